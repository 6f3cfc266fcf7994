#include "sim/master.h"

#include "sim/delays.h"
#include "sim/heartbeat.h"
#include "sim/map_outputs.h"
#include "sim/namenode.h"
#include "sim/plans.h"
#include "sim/slots.h"
#include "sim/speculation.h"
#include "sim/splits.h"
#include "sim/worker.h"

typedef enum {
    NEWS_JOB_READY,
    NEWS_REDUCES_RELEASED,
    NEWS_ATTEMPT_ENDED,
    NEWS_JOB_ENDED,
    NEWS_ALARM,
} NewsKind;

typedef struct {
    NewsKind kind;
    void *subject;
} News;

typedef struct {
    Timer timer;
    Sim *sim;
    int tag;
} Alarm;

#define CALL_POLICY(sim, hook, ...) \
    ((sim)->policy->hook ? (sim)->policy->hook(sim, (sim)->policy_state, __VA_ARGS__) : (void)0)

static void add_news(Sim *sim, NewsKind kind, void *subject)
{
    const News news = {kind, subject};
    g_array_append_val(sim->master.news, news);
    sim->heartbeats.changed = true;
}

void master_wake(void *sim)
{
    actor_wake(&((Sim *)sim)->kernel, &((Sim *)sim)->master.actor);
}

/* ---- Jobs ---- */

static void make_pending(Sim *sim, JobRun *job, slotsim_phase phase, int tasks)
{
    job->view.pending[phase] += tasks;
    sim->pending[phase] += tasks;
}

static void open_phase(Sim *sim, JobRun *job, slotsim_phase phase)
{
    const int tasks = job->view.tasks[phase];
    job->tasks[phase] = g_new0(TaskState, tasks);
    make_pending(sim, job, phase, tasks);
    sim->unfinished[phase] += tasks;
    plans_phase_opened(sim, job, phase);
    add_news(sim, phase == SLOTSIM_MAP ? NEWS_JOB_READY : NEWS_REDUCES_RELEASED, job);
}

static void release_reduces_if_due(Sim *sim, JobRun *job)
{
    /* The margin keeps 0.07 x 100 at 7 maps, where rounding would make it 8. */
    const double needed =
        sim_setting(sim, SET_SLOWSTART) * job->view.tasks[SLOTSIM_MAP] * (1 - 1e-12);
    if (job->view.tasks[SLOTSIM_REDUCE] == 0 || job->past_slowstart ||
        job->view.done[SLOTSIM_MAP] < needed)
        return;
    job->past_slowstart = true;
    if (!delay_hold(sim, &sim->master.reduce_release, job))
        open_phase(sim, job, SLOTSIM_REDUCE);
}

static void begin_job(Sim *sim, JobRun *job)
{
    job->view.ready_s = job->ready_s;
    if (job->view.tasks[SLOTSIM_REDUCE] > 0 && sim->scenario->model != MODEL_PAPER)
        job->map_outputs = map_outputs_new(sim, job);
    open_phase(sim, job, SLOTSIM_MAP);
    release_reduces_if_due(sim, job);
}

/* Start-up counts in a job's time, but a policy hears of the job only when it has tasks to run. */
static void start_up(Sim *sim, JobRun *job)
{
    slotsim_job observed = job->view;
    observed.ready_s = job->ready_s = sim->kernel.now;
    NOTIFY(sim->observers, job_ready, &observed);
    if (!delay_hold(sim, &sim->master.startup, job))
        begin_job(sim, job);
}

void master_job_placed(Sim *sim, JobRun *job)
{
    g_queue_push_tail_link(&sim->master.placed_jobs, &job->letter);
    master_wake(sim);
}

static void end_workflow(Sim *sim, int workflow)
{
    const WorkflowEnd end = {workflow, sim->kernel.now, sim->workflows[workflow].rejected,
                             sim->workflows[workflow].planned_end_s};
    NOTIFY(sim->observers, workflow_ended, &end);
    sim->kernel.finished = ++sim->master.workflows_ended == (int)sim->workload->workflows->len;
}

static void end_job(Sim *sim, JobRun *job)
{
    job->view.end_s = sim->kernel.now;
    NOTIFY(sim->observers, job_ended, &job->view);
    add_news(sim, NEWS_JOB_ENDED, job);
    if (job->view.successor_count == 0)
        namenode_forget(job);
    for (int i = 0; i < job->view.successor_count; i++) {
        JobRun *successor = &sim->jobs[job->view.successors[i]];
        if (--successor->unended_predecessors == 0)
            namenode_request_placement(sim, successor);
    }
    if (--sim->workflows[job->view.workflow].unended_jobs == 0)
        end_workflow(sim, job->view.workflow);
}

static void forget_tasks(JobRun *job)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        g_clear_pointer(&job->tasks[phase], g_free);
        g_clear_pointer(&job->pace[phase], pace_free);
    }
    g_clear_pointer(&job->replicas, g_free);
    g_clear_pointer(&job->splits, splits_free);
    g_clear_pointer(&job->map_outputs, map_outputs_free);
}

/* ---- Tasks ---- */

void master_take_task(Sim *sim, JobRun *job, slotsim_phase phase, int task)
{
    job->tasks[phase][task].status = TASK_ACTIVE;
    make_pending(sim, job, phase, -1);
}

void master_kill(Sim *sim, Attempt *attempt)
{
    slotsim_attempt *view = &attempt->view;
    JobRun *job = attempt->job;
    worker_abandon(attempt);
    if (view->outcome == SLOTSIM_RUNNING)
        slots_leave(sim, attempt, SLOTSIM_KILLED);
    view->outcome = SLOTSIM_KILLED;
    add_news(sim, NEWS_ATTEMPT_ENDED, attempt);
    if (attempt->twin) {
        g_steal_pointer(&attempt->twin)->twin = NULL;
        return;
    }
    job->tasks[view->phase][view->task].status = TASK_PENDING;
    job->first_pending[view->phase] = MIN(job->first_pending[view->phase], view->task);
    make_pending(sim, job, view->phase, 1);
    if (view->phase == SLOTSIM_MAP)
        splits_put_back(sim->cluster, job, view->task);
}

static void finish_task(Sim *sim, Attempt *attempt)
{
    const slotsim_attempt *view = &attempt->view;
    JobRun *job = attempt->job;
    slots_leave(sim, attempt, SLOTSIM_DONE);
    add_news(sim, NEWS_ATTEMPT_ENDED, attempt);
    if (attempt->twin)
        master_kill(sim, attempt->twin);
    job->tasks[view->phase][view->task].status = TASK_DONE;
    job->view.done[view->phase]++;
    job->last_worker = view->worker;
    sim->unfinished[view->phase]--;
    sim->progress->tasks_done++;

    namenode_set_writer(sim, job, view->phase, view->task, view->worker);
    if (view->phase == job_last_phase(job->spec)) {
        if (job->view.done[view->phase] == job->view.tasks[view->phase] &&
            !delay_hold(sim, &sim->master.commit, job))
            end_job(sim, job);
        return;
    }
    if (job->map_outputs)
        map_outputs_add(job->map_outputs, attempt);
    release_reduces_if_due(sim, job);
    if (job_maps_done(job)) {
        slots_note_maps_done(sim, job);
        plans_phase_opened(sim, job, SLOTSIM_REDUCE); /* the ramp-up limit may have held them */
    }
}

/* ---- The policy ---- */

static void ring_alarm(void *owner)
{
    Alarm *alarm = owner;
    add_news(alarm->sim, NEWS_ALARM, alarm);
    master_wake(alarm->sim);
}

void master_set_alarm(Sim *sim, double when_s, int tag)
{
    Alarm *alarm = g_new(Alarm, 1);
    *alarm = (Alarm){{.fire = ring_alarm, .owner = alarm}, sim, tag};
    g_hash_table_add(sim->master.alarms, alarm);
    timer_set(&sim->kernel, &alarm->timer, when_s);
}

static void deliver(Sim *sim, News news)
{
    switch (news.kind) {
    case NEWS_JOB_READY:
        CALL_POLICY(sim, job_ready, news.subject);
        break;
    case NEWS_REDUCES_RELEASED:
        CALL_POLICY(sim, reduces_released, news.subject);
        break;
    case NEWS_ATTEMPT_ENDED:
        CALL_POLICY(sim, attempt_ended, news.subject);
        attempt_free(news.subject);
        break;
    case NEWS_JOB_ENDED:
        CALL_POLICY(sim, job_ended, news.subject);
        forget_tasks(news.subject);
        break;
    case NEWS_ALARM:
        CALL_POLICY(sim, timer_fired, ((Alarm *)news.subject)->tag);
        g_hash_table_remove(sim->master.alarms, news.subject);
        break;
    }
}

void master_deliver_news(Sim *sim)
{
    GArray *news = sim->master.news;
    for (guint i = 0; i < news->len; i++)
        deliver(sim, g_array_index(news, News, i));
    news->len = 0;
}

/* ---- Workflows ---- */

static void announce_workflow(Sim *sim, int id)
{
    sim->workflows[id].arrived = true;
    sim->master.arriving = id;
    sim->heartbeats.changed = true;
    CALL_POLICY(sim, workflow_arrived, id);
    sim->master.arriving = SLOTSIM_NONE;
    master_deliver_news(sim);
}

static void admit_workflow(Sim *sim, int id)
{
    sim->workflows[id].admitted = true;
    if (sim->workflows[id].rejected) {
        end_workflow(sim, id);
        return;
    }
    const slotsim_workflow *workflow = &workload_workflow(sim->workload, id)->view;
    JobRun *jobs = &sim->jobs[workflow->first_job];
    for (int i = 0; i < workflow->job_count; i++)
        if (jobs[i].view.predecessor_count == 0 && !job_is_merged_away(jobs[i].spec))
            namenode_request_placement(sim, &jobs[i]);
}

static void admit_arrivals(Sim *sim)
{
    Master *master = &sim->master;
    const double now = sim->kernel.now;
    const int first = master->arrived;
    for (; master->arrived < (int)sim->workload->workflows->len; master->arrived++) {
        const int id = master->arrival_order[master->arrived];
        const double submit_s = workload_workflow(sim->workload, id)->view.submit_s;
        if (submit_s > now + instant_width(now)) {
            timer_set(&sim->kernel, &master->arrival, submit_s);
            break;
        }
        announce_workflow(sim, id);
    }
    if (master->arrived == first)
        return;
    CALL_POLICY(sim, arrivals_ended, &master->arrival_order[first], master->arrived - first);
    master_deliver_news(sim);
    for (int i = first; i < master->arrived; i++)
        admit_workflow(sim, master->arrival_order[i]);
}

static void serve(void *owner)
{
    Sim *sim = owner;
    Master *master = &sim->master;
    sim->progress->now_s = sim->kernel.now;
    for (Attempt *attempt; (attempt = actor_receive(&master->actor));) {
        attempt->addressee = NULL;
        finish_task(sim, attempt);
    }
    for (JobRun *job; (job = delay_take(sim, &master->commit));)
        end_job(sim, job);
    for (JobRun *job; (job = delay_take(sim, &master->reduce_release));)
        open_phase(sim, job, SLOTSIM_REDUCE);
    for (JobRun *job; (job = delay_take(sim, &master->startup));)
        begin_job(sim, job);
    while (master->placed_jobs.head)
        start_up(sim, g_queue_pop_head_link(&master->placed_jobs)->data);
    master_deliver_news(sim);
    admit_arrivals(sim);
    /* Jobs with the namenode come back in this instant, and must not miss its heartbeat. */
    if (!sim->namenode.woken)
        heartbeats_serve(sim);
}

static int compare_arrivals(const void *left, const void *right, void *workload)
{
    const double a = workload_workflow(workload, *(const int *)left)->view.submit_s;
    const double b = workload_workflow(workload, *(const int *)right)->view.submit_s;
    return (a > b) - (a < b);
}

void master_init(Sim *sim)
{
    const int workflows = (int)sim->workload->workflows->len;
    int *order = g_new(int, workflows);
    for (int id = 0; id < workflows; id++)
        order[id] = id;
    g_qsort_with_data(order, workflows, sizeof *order, compare_arrivals, (void *)sim->workload);
    sim->master =
        (Master){.actor = {.name = "master",
                           .host = sim->cluster->role_host[ROLE_MASTER],
                           .rank = RANK_MASTER,
                           .serve = serve,
                           .owner = sim},
                 .arrival_order = order,
                 .arrival = {.fire = master_wake, .owner = sim},
                 .startup = delay_new(sim, sim_setting(sim, SET_JOB_STARTUP),
                                      sim_setting(sim, SET_PARALLEL_STARTUPS)),
                 .reduce_release = delay_new(sim, sim_setting(sim, SET_REDUCE_DELAY), NAN),
                 .commit = delay_new(sim, sim_setting(sim, SET_JOB_COMMIT), NAN),
                 .news = g_array_new(false, false, sizeof(News)),
                 .alarms = g_hash_table_new_full(NULL, NULL, g_free, NULL),
                 .arriving = SLOTSIM_NONE};
    master_wake(sim);
}

void master_clear(Sim *sim)
{
    while (sim->attempts.head) {
        worker_abandon(sim->attempts.head->data);
        attempt_free(sim->attempts.head->data);
    }
    for (guint id = 0; id < sim->workload->jobs->len; id++)
        forget_tasks(&sim->jobs[id]);
    g_free(sim->master.arrival_order);
    g_array_unref(sim->master.news);
    /* Timers that are cancelled later move others in the heap, so none of those may be freed. */
    GHashTableIter alarms;
    g_hash_table_iter_init(&alarms, sim->master.alarms);
    for (void *alarm; g_hash_table_iter_next(&alarms, &alarm, NULL);)
        timer_cancel(&sim->kernel, &((Alarm *)alarm)->timer);
    g_hash_table_unref(sim->master.alarms);
}
