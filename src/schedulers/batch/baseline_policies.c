/* Round robin, Min-Min and Max-Min. Each plans a job's maps when it is ready, and its reduces at
 * slow start. */
#include "schedulers/batch/baselines.h"
#include "schedulers/batch/dispatcher.h"

typedef struct {
    Dispatcher *dispatcher;
    int next_machine[SLOTSIM_PHASES];
} Baseline;

/* The turn carries over from job to job, or small jobs would all meet on the first machines. */
static void round_robin(void *state, const Batch *batch, slotsim_phase phase, Step *plan)
{
    int *next = &((Baseline *)state)->next_machine[phase];
    plan_round_robin(batch, *next, plan);
    *next = (*next + batch->task_count) % batch->pool->machine_count;
}

static void min_min(void *state G_GNUC_UNUSED, const Batch *batch,
                    slotsim_phase phase G_GNUC_UNUSED, Step *plan)
{
    plan_min_min(batch, plan);
}

static void max_min(void *state G_GNUC_UNUSED, const Batch *batch,
                    slotsim_phase phase G_GNUC_UNUSED, Step *plan)
{
    plan_max_min(batch, plan);
}

static void job_ready(slotsim_context *sim G_GNUC_UNUSED, void *state, const slotsim_job *job)
{
    dispatcher_plan(((Baseline *)state)->dispatcher, job, SLOTSIM_MAP);
}

static void reduces_released(slotsim_context *sim G_GNUC_UNUSED, void *state,
                             const slotsim_job *job)
{
    dispatcher_plan(((Baseline *)state)->dispatcher, job, SLOTSIM_REDUCE);
}

static void start_round_robin(slotsim_context *sim, void *state, const double *values G_GNUC_UNUSED)
{
    ((Baseline *)state)->dispatcher =
        dispatcher_new(sim, (BatchPlanner){round_robin, .self = state});
}

static void start_min_min(slotsim_context *sim, void *state, const double *values G_GNUC_UNUSED)
{
    ((Baseline *)state)->dispatcher = dispatcher_new(sim, (BatchPlanner){min_min});
}

static void start_max_min(slotsim_context *sim, void *state, const double *values G_GNUC_UNUSED)
{
    ((Baseline *)state)->dispatcher = dispatcher_new(sim, (BatchPlanner){max_min});
}

static void stop(void *state)
{
    dispatcher_free(((Baseline *)state)->dispatcher);
}

#define BASELINE_HOOKS                                                                            \
    .interface_version = SLOTSIM_INTERFACE_VERSION, .state_size = sizeof(Baseline), .stop = stop, \
    .job_ready = job_ready, .reduces_released = reduces_released

const slotsim_scheduler MIN_MIN_SCHEDULER = {
    BASELINE_HOOKS,
    .name = "min-min",
    .summary = "Plans next the task whose earliest finish is the first",
    .start = start_min_min,
};

const slotsim_scheduler MAX_MIN_SCHEDULER = {
    BASELINE_HOOKS,
    .name = "max-min",
    .summary = "Plans next the task whose earliest finish is the last",
    .start = start_max_min,
};

const slotsim_scheduler ROUND_ROBIN_SCHEDULER = {
    BASELINE_HOOKS,
    .name = "round-robin",
    .summary = "Deals tasks to the slots in turn",
    .start = start_round_robin,
};
