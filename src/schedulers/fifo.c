/* Hadoop's default scheduler (JobQueueTaskScheduler): jobs are served by priority, then in the
 * order in which they became ready, and the first job with a task to run gets the slot even if its
 * input is far away. */
#include "schedulers/job_queue.h"

typedef struct {
    JobQueue maps, reduces;
} Fifo;

static void offer_to_reduces(slotsim_context *sim, Fifo *fifo, int worker)
{
    if (job_queue_allowance(&fifo->reduces, sim, worker) > 0)
        job_queue_launch(&fifo->reduces, sim, worker, false);
}

static void slots_offered(slotsim_context *sim, void *state, int worker)
{
    Fifo *fifo = state;
    const bool reduces_first = slotsim_reduces_first(sim);
    if (reduces_first)
        offer_to_reduces(sim, fifo, worker);
    for (int maps = job_queue_allowance(&fifo->maps, sim, worker); maps > 0; maps--) {
        const slotsim_attempt *attempt = job_queue_launch(&fifo->maps, sim, worker, false);
        /* One off-rack map is enough: the rest may be local to a worker that reports soon. */
        if (!attempt || attempt->locality == SLOTSIM_OFF_RACK)
            break;
    }
    if (!reduces_first)
        offer_to_reduces(sim, fifo, worker);
}

static void job_ready(slotsim_context *sim, void *state, const slotsim_job *job)
{
    job_queue_add(&((Fifo *)state)->maps, sim, job);
}

static void reduces_released(slotsim_context *sim, void *state, const slotsim_job *job)
{
    job_queue_add(&((Fifo *)state)->reduces, sim, job);
}

static void start(slotsim_context *sim G_GNUC_UNUSED, void *state,
                  const double *parameters G_GNUC_UNUSED)
{
    *(Fifo *)state = (Fifo){job_queue_new(SLOTSIM_MAP), job_queue_new(SLOTSIM_REDUCE)};
}

static void stop(void *state)
{
    job_queue_clear(&((Fifo *)state)->maps);
    job_queue_clear(&((Fifo *)state)->reduces);
}

const slotsim_scheduler FIFO_SCHEDULER = {
    .interface_version = SLOTSIM_INTERFACE_VERSION,
    .name = "fifo",
    .summary = "Hadoop's default: jobs by priority, then in order of arrival",
    .state_size = sizeof(Fifo),
    .start = start,
    .stop = stop,
    .job_ready = job_ready,
    .reduces_released = reduces_released,
    .slots_offered = slots_offered,
};

static void start_late(slotsim_context *sim, void *state, const double *parameters)
{
    start(sim, state, parameters);
    slotsim_use_speculation(sim, SLOTSIM_SPECULATE_LATE);
}

const slotsim_scheduler LATE_SCHEDULER = {
    .interface_version = SLOTSIM_INTERFACE_VERSION,
    .name = "late",
    .summary = "FIFO, with backups of the slow tasks that would end last",
    .state_size = sizeof(Fifo),
    .start = start_late,
    .stop = stop,
    .job_ready = job_ready,
    .reduces_released = reduces_released,
    .slots_offered = slots_offered,
};
