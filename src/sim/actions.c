/* The actions of the scheduler interface. Each is checked before the engine carries it out. */
#include "sim/jobs.h"
#include "sim/master.h"
#include "sim/plans.h"
#include "sim/rules.h"
#include "sim/slots.h"
#include "sim/worker.h"

static bool refuse_task(Sim *sim, const char *verb, const JobRun *job, slotsim_phase phase,
                        int task, const char *reason)
{
    return refuse(sim, "it tried to %s %s %d of job '%s', but %s", verb, PHASE_NAMES[phase], task,
                  job->view.name, reason);
}

static bool refuse_attempt(Sim *sim, const char *verb, const Attempt *attempt, const char *reason)
{
    return refuse_task(sim, verb, attempt->job, attempt->view.phase, attempt->view.task, reason);
}

static bool check_slot(Sim *sim, const char *verb, const JobRun *job, slotsim_phase phase, int task,
                       int worker)
{
    if (worker < 0 || worker >= sim->cluster->worker_count)
        return refuse_task(sim, verb, job, phase, task, "the worker it named does not exist");
    if (sim->workers[worker].free[phase] == 0) {
        g_autofree char *reason = g_strdup_printf(
            "'%s' has no free %s slot", sim->cluster->workers[worker].name, PHASE_NAMES[phase]);
        return refuse_task(sim, verb, job, phase, task, reason);
    }
    if (slots_hold_back(sim, job, phase, worker))
        return refuse_task(sim, verb, job, phase, task, "the ramp-up limit is reached");
    return true;
}

static bool check_task(Sim *sim, const char *verb, const JobRun *job, slotsim_phase phase, int task)
{
    if (!job || (phase != SLOTSIM_MAP && phase != SLOTSIM_REDUCE))
        return refuse(sim, "it tried to %s a task of no job, or of no phase", verb);
    return (task >= 0 && task < job->view.tasks[phase]) ||
           refuse_task(sim, verb, job, phase, task, "there is no such task");
}

static bool check_pending(Sim *sim, const JobRun *job, slotsim_phase phase, int task)
{
    if (!check_task(sim, "launch", job, phase, task))
        return false;
    if (!job->tasks[phase] && isnan(job->view.end_s))
        return refuse_task(sim, "launch", job, phase, task,
                           isnan(job->view.ready_s) ? "the job is not ready"
                                                    : "slow start has not released its reduces");
    if (!job->tasks[phase] || job->tasks[phase][task].status != TASK_PENDING)
        return refuse_task(sim, "launch", job, phase, task, "it is running or done");
    return true;
}

/* The attempt behind a view, if it is in one of the two states. */
static Attempt *check_attempt(Sim *sim, const char *verb, const slotsim_attempt *view,
                              slotsim_outcome state, slotsim_outcome or_state)
{
    static const char *const states[] = {"it is running", "it is done", "it was killed",
                                         "it is suspended"};
    Attempt *attempt = (Attempt *)view;
    if (sim->kernel.error)
        return NULL;
    if (!attempt)
        refuse(sim, "it tried to %s no attempt", verb);
    else if (view->outcome != state && view->outcome != or_state)
        refuse_attempt(sim, verb, attempt, states[view->outcome]);
    return sim->kernel.error ? NULL : attempt;
}

static const slotsim_attempt *start_stay(Sim *sim, Attempt *attempt)
{
    slots_enter(sim, attempt, slots_first_free(sim, attempt->view.worker, attempt->view.phase));
    worker_continue(attempt);
    return &attempt->view;
}

const slotsim_attempt *slotsim_launch(slotsim_context *sim, const slotsim_job *job,
                                      slotsim_phase phase, int task, int worker)
{
    JobRun *run = (JobRun *)job;
    if (sim->kernel.error || !check_pending(sim, run, phase, task) ||
        !check_slot(sim, "launch", run, phase, task, worker))
        return NULL;
    master_take_task(sim, run, phase, task);
    return start_stay(sim, attempt_new(sim, run, phase, task, worker, false));
}

const slotsim_attempt *slotsim_backup(slotsim_context *sim, const slotsim_attempt *original,
                                      int worker)
{
    Attempt *first = check_attempt(sim, "back up", original, SLOTSIM_RUNNING, SLOTSIM_SUSPENDED);
    if (!first || !check_slot(sim, "back up", first->job, original->phase, original->task, worker))
        return NULL;
    if (first->twin &&
        first->twin->is_speculative) /* the policy cannot know of it, and goes first */
        master_kill(sim, first->twin);
    if (first->twin || worker == original->worker) {
        refuse_attempt(sim, "back up", first,
                       first->twin ? "it has a backup" : "on the worker that runs it");
        return NULL;
    }
    first->twin = attempt_new(sim, first->job, original->phase, original->task, worker, false);
    first->twin->twin = first;
    return start_stay(sim, first->twin);
}

void slotsim_kill(slotsim_context *sim, const slotsim_attempt *attempt)
{
    Attempt *checked = check_attempt(sim, "kill", attempt, SLOTSIM_RUNNING, SLOTSIM_SUSPENDED);
    if (checked)
        master_kill(sim, checked);
}

void slotsim_suspend(slotsim_context *sim, const slotsim_attempt *attempt)
{
    Attempt *checked = check_attempt(sim, "suspend", attempt, SLOTSIM_RUNNING, SLOTSIM_RUNNING);
    if (!checked)
        return;
    worker_pause(checked);
    slots_leave(sim, checked, SLOTSIM_SUSPENDED);
}

void slotsim_resume(slotsim_context *sim, const slotsim_attempt *attempt)
{
    Attempt *checked = check_attempt(sim, "resume", attempt, SLOTSIM_SUSPENDED, SLOTSIM_SUSPENDED);
    if (checked &&
        check_slot(sim, "resume", checked->job, attempt->phase, attempt->task, attempt->worker))
        start_stay(sim, checked);
}

void slotsim_resume_after(slotsim_context *sim, const slotsim_attempt *attempt, double cost_s)
{
    Attempt *checked = check_attempt(sim, "resume", attempt, SLOTSIM_SUSPENDED, SLOTSIM_SUSPENDED);
    if (!checked)
        return;
    if (!isfinite(cost_s) || cost_s < 0) {
        refuse_attempt(sim, "resume", checked, "the cost is not a length of time");
        return;
    }
    checked->resume_cost_s = cost_s;
    slotsim_resume(sim, attempt);
}

void slotsim_predict(slotsim_context *sim, const slotsim_job *job, double end_s)
{
    if (sim->kernel.error)
        return;
    if (!job || !isfinite(end_s) || end_s < 0)
        refuse(sim, "it predicted the end of no job, or an impossible time");
    else if (isnan(job->end_s))
        sim->jobs[job->id].view.predicted_end_s = end_s;
}

void slotsim_report(slotsim_context *sim, int figure, double value)
{
    if (sim->kernel.error)
        return;
    if (figure < 0 || figure >= scheduler_figure_count(sim->policy))
        refuse(sim, "it reported figure %d, which it does not declare", figure);
    else
        NOTIFY(sim->observers, figure_reported, figure, value);
}

void slotsim_reject(slotsim_context *sim, int workflow)
{
    if (sim->kernel.error)
        return;
    if (!slotsim_get_workflow(sim, workflow) || sim->workflows[workflow].admitted)
        refuse(sim, "it tried to reject a workflow other than the one arriving");
    else if (!isnan(sim->workflows[workflow].planned_end_s))
        refuse(sim, "it tried to reject a workflow that it has planned");
    else
        sim->workflows[workflow].rejected = true;
}

static bool is_mergeable_chain(const Sim *sim, const int *chain, int count)
{
    for (int i = 0; i < count; i++) {
        const slotsim_job *job = slotsim_get_job(sim, chain[i]);
        if (!job || job->workflow != sim->master.arriving || job->tasks[SLOTSIM_MAP] == 0 ||
            !isnan(job->planned_end_s) || (i > 0 && job->predecessor_count != 1) ||
            (i < count - 1 && (job->successor_count != 1 || job->successors[0] != chain[i + 1])))
            return false;
    }
    return count > 0;
}

static bool is_sound(slotsim_phase_shape shape, int least_tasks)
{
    return shape.tasks >= least_tasks && shape.tasks <= MOST_TASKS_PER_PHASE &&
           shape.size.input_bytes >= 0 && shape.size.work_flop >= 0 && shape.size.output_bytes >= 0;
}

void slotsim_merge_jobs(slotsim_context *sim, const int *chain, int count,
                        const slotsim_phase_shape phases[SLOTSIM_PHASES])
{
    if (sim->kernel.error)
        return;
    if (!is_mergeable_chain(sim, chain, count))
        refuse(sim,
               "it tried to merge jobs that are not an unplanned chain of the arriving workflow");
    else if (!is_sound(phases[SLOTSIM_MAP], 1) || !is_sound(phases[SLOTSIM_REDUCE], 0))
        refuse(sim, "it tried to merge jobs into one with no maps, or with impossible sizes");
    else
        jobs_merge(sim, chain, count, phases);
}

static bool is_slot_for(const Sim *sim, slotsim_placement placement, slotsim_phase phase)
{
    if (placement.worker < 0 || placement.worker >= sim->cluster->worker_count)
        return false;
    const slotsim_worker *worker = &sim->cluster->workers[placement.worker];
    const int position = placement.slot - worker_first_slot(worker, phase);
    return position >= 0 && position < worker->slots[phase];
}

void slotsim_plan(slotsim_context *sim, const slotsim_job *job, slotsim_phase phase, int task,
                  slotsim_placement placement)
{
    JobRun *run = (JobRun *)job;
    if (sim->kernel.error || !check_task(sim, "plan", run, phase, task))
        return;
    if (!is_slot_for(sim, placement, phase))
        refuse_task(sim, "plan", run, phase, task, "it named no slot of that phase");
    else if (!(placement.start_s >= 0 && placement.start_s <= placement.end_s &&
               isfinite(placement.end_s)))
        refuse_task(sim, "plan", run, phase, task, "its times are impossible");
    else
        plans_add(sim, run, phase, task, placement);
}

void slotsim_set_timer(slotsim_context *sim, double when_s, int tag)
{
    if (sim->kernel.error)
        return;
    if (!isfinite(when_s) || when_s < sim->kernel.now - instant_width(sim->kernel.now))
        refuse(sim, "it set a timer for %g s, which is not a time to come", when_s);
    else
        master_set_alarm(sim, when_s, tag);
}

void slotsim_keep_offering(slotsim_context *sim)
{
    sim->heartbeats.more_wanted = true;
}
