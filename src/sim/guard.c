#include "sim/guard.h"

#include "model/units.h"
#include "sim/state.h"

enum {
    NO_HOOK,
    START,
    STOP,
    WORKFLOW_ARRIVED,
    JOB_READY,
    REDUCES_RELEASED,
    SLOTS_OFFERED,
    ATTEMPT_ENDED,
    JOB_ENDED,
    TIMER_FIRED,
    BACKUP_STARTED,
    ARRIVALS_ENDED,
    HOOKS
};

/* What any policy may spend without a task finishing; a large run gets more. */
enum { LEAST_PATIENCE = 1000000, PATIENCE_PER_ITEM = 4 };

typedef struct {
    Sim *sim;
    const slotsim_scheduler *policy;
    void *state;
    int64_t patience;
    int64_t tasks_done, kills; /* the second since the first last changed */
    int64_t idle_calls;
    double last_call_s;
} Guard;

const char *guard_hook_name(int hook)
{
    static const char *const names[HOOKS] = {NULL,
                                             "start",
                                             "stop",
                                             "workflow_arrived",
                                             "job_ready",
                                             "reduces_released",
                                             "slots_offered",
                                             "attempt_ended",
                                             "job_ended",
                                             "timer_fired",
                                             "backup_started",
                                             "arrivals_ended"};
    return hook >= 0 && hook < HOOKS ? names[hook] : NULL;
}

/* Whether more time would bring something about without the policy. */
static bool is_under_way(const Sim *sim)
{
    if (sim->kernel.activities_running > 0 ||
        sim->master.arrived < (int)sim->workload->workflows->len)
        return true;
    /* The paper model's attempts are timers, and none waits for another. */
    for (const GList *link = sim->attempts.head; link && sim->scenario->model == MODEL_PAPER;
         link = link->next)
        if (((const Attempt *)link->data)->view.outcome == SLOTSIM_RUNNING)
            return true;
    return false;
}

static void check_headway(Guard *guard, int hook)
{
    Sim *sim = guard->sim;
    const double now = sim->kernel.now;
    if (sim->progress->tasks_done != guard->tasks_done)
        guard->kills = guard->idle_calls = 0;
    if (now > guard->last_call_s + instant_width(now) && is_under_way(sim))
        guard->idle_calls = 0;
    guard->tasks_done = sim->progress->tasks_done;
    guard->last_call_s = now;
    guard->idle_calls++;
    if (sim->kernel.error || MAX(guard->idle_calls, guard->kills) <= guard->patience)
        return;
    const Readable count = units_format((double)guard->patience, SLOTSIM_COUNT);
    if (guard->kills > guard->patience)
        fail(&sim->kernel.error, FAULT_RUN,
             "at %.9g s scheduler '%s' stalled: it killed %s attempts, and no task finished "
             "meanwhile",
             now, guard->policy->name, count.text);
    else
        fail(&sim->kernel.error, FAULT_RUN,
             "at %.9g s scheduler '%s' stalled: it was called %s times, last in %s, while no task "
             "got any further; does it set a timer again and again, and launch nothing?",
             now, guard->policy->name, count.text, guard_hook_name(hook));
}

static void enter(const Guard *guard, int hook)
{
    guard->sim->progress->hook_calls++;
    guard->sim->progress->hook = hook;
}

/* Once the run has failed the policy is left alone, or it could keep an instant from ending. */
#define PASS_ON(guarded, number, name, ...)                         \
    do {                                                            \
        Guard *guard = guarded;                                     \
        if (!guard->policy->name || guard->sim->kernel.error)       \
            break;                                                  \
        const int outer = guard->sim->progress->hook;               \
        enter(guard, number);                                       \
        guard->policy->name(guard->sim, guard->state, __VA_ARGS__); \
        guard->sim->progress->hook = outer;                         \
        check_headway(guard, number);                               \
    } while (0)

static void start(slotsim_context *sim, void *self, const double *parameters)
{
    const slotsim_scheduler *policy = sim->scenario->scheduler->plugin->unguarded;
    const int64_t items = sim->workload->tasks[SLOTSIM_MAP] + sim->workload->tasks[SLOTSIM_REDUCE] +
                          sim->cluster->slots[SLOTSIM_MAP] + sim->cluster->slots[SLOTSIM_REDUCE];
    *(Guard *)self = (Guard){sim, policy, g_malloc0(policy->state_size),
                             LEAST_PATIENCE + PATIENCE_PER_ITEM * items};
    PASS_ON(self, START, start, parameters);
}

static void stop(void *self)
{
    const Guard *guard = self;
    enter(guard, STOP);
    if (guard->policy->stop)
        guard->policy->stop(guard->state);
    guard->sim->progress->hook = NO_HOOK;
    g_free(guard->state);
}

static void workflow_arrived(slotsim_context *sim G_GNUC_UNUSED, void *self, int workflow)
{
    PASS_ON(self, WORKFLOW_ARRIVED, workflow_arrived, workflow);
}

static void job_ready(slotsim_context *sim G_GNUC_UNUSED, void *self, const slotsim_job *job)
{
    PASS_ON(self, JOB_READY, job_ready, job);
}

static void reduces_released(slotsim_context *sim G_GNUC_UNUSED, void *self, const slotsim_job *job)
{
    PASS_ON(self, REDUCES_RELEASED, reduces_released, job);
}

static void slots_offered(slotsim_context *sim G_GNUC_UNUSED, void *self, int worker)
{
    PASS_ON(self, SLOTS_OFFERED, slots_offered, worker);
}

static void attempt_ended(slotsim_context *sim G_GNUC_UNUSED, void *self,
                          const slotsim_attempt *attempt)
{
    ((Guard *)self)->kills += attempt->outcome == SLOTSIM_KILLED;
    PASS_ON(self, ATTEMPT_ENDED, attempt_ended, attempt);
}

static void job_ended(slotsim_context *sim G_GNUC_UNUSED, void *self, const slotsim_job *job)
{
    PASS_ON(self, JOB_ENDED, job_ended, job);
}

static void timer_fired(slotsim_context *sim G_GNUC_UNUSED, void *self, int tag)
{
    PASS_ON(self, TIMER_FIRED, timer_fired, tag);
}

static void backup_started(slotsim_context *sim G_GNUC_UNUSED, void *self,
                           const slotsim_attempt *attempt)
{
    PASS_ON(self, BACKUP_STARTED, backup_started, attempt);
}

static void arrivals_ended(slotsim_context *sim G_GNUC_UNUSED, void *self, const int *workflows,
                           int count)
{
    PASS_ON(self, ARRIVALS_ENDED, arrivals_ended, workflows, count);
}

slotsim_scheduler guard_policy(const slotsim_scheduler *unguarded)
{
    slotsim_scheduler guarded = *unguarded;
    guarded.state_size = sizeof(Guard);
    guarded.start = start;
    guarded.stop = stop;
    guarded.workflow_arrived = workflow_arrived;
    guarded.job_ready = job_ready;
    guarded.reduces_released = reduces_released;
    guarded.attempt_ended = attempt_ended;
    guarded.job_ended = job_ended;
    guarded.timer_fired = timer_fired;
    guarded.backup_started = backup_started;
    guarded.arrivals_ended = arrivals_ended;
    /* The engine makes no offers to a policy that takes none. */
    guarded.slots_offered = unguarded->slots_offered ? slots_offered : NULL;
    return guarded;
}
