#include "schedulers/job_queue.h"

JobQueue job_queue_new(slotsim_phase phase)
{
    return (JobQueue){phase, g_sequence_new(NULL)};
}

void job_queue_clear(JobQueue *queue)
{
    g_clear_pointer(&queue->jobs, g_sequence_free);
}

int job_queue_compare_arrivals(const slotsim_job *a, const slotsim_job *b)
{
    if (a->ready_s != b->ready_s)
        return a->ready_s < b->ready_s ? -1 : 1;
    return a->id - b->id;
}

int job_queue_compare(const void *left, const void *right, void *sim)
{
    const slotsim_job *a = left, *b = right;
    const int a_priority = slotsim_get_workflow(sim, a->workflow)->priority;
    const int b_priority = slotsim_get_workflow(sim, b->workflow)->priority;
    return a_priority != b_priority ? b_priority - a_priority : job_queue_compare_arrivals(a, b);
}

void job_queue_add(JobQueue *queue, slotsim_context *sim, const slotsim_job *job)
{
    g_sequence_insert_sorted(queue->jobs, (void *)job, job_queue_compare, sim);
}

int64_t job_queue_load_cap(const slotsim_context *sim, int worker, slotsim_phase phase,
                           int64_t tasks)
{
    const int64_t slots = slotsim_get_worker(sim, worker)->slots[phase];
    const int64_t all_slots = slotsim_cluster_slots(sim, phase);
    return slotsim_caps_load(sim) ? (slots * tasks + all_slots - 1) / all_slots : slots;
}

int job_queue_allowance(const JobQueue *queue, const slotsim_context *sim, int worker)
{
    const slotsim_phase phase = queue->phase;
    const int free = slotsim_free_slots(sim, worker, phase);
    if (free == 0)
        return 0;
    const int64_t share = job_queue_load_cap(sim, worker, phase, slotsim_unfinished(sim, phase));
    return (int)MIN(free, share - slotsim_running_on(sim, worker, phase));
}

const slotsim_attempt *job_queue_launch(JobQueue *queue, slotsim_context *sim, int worker,
                                        bool only_if_maps_done)
{
    const slotsim_phase phase = queue->phase;
    for (GSequenceIter *place = g_sequence_get_begin_iter(queue->jobs);
         !g_sequence_iter_is_end(place); place = g_sequence_iter_next(place)) {
        const slotsim_job *job = g_sequence_get(place);
        if (only_if_maps_done && job->done[SLOTSIM_MAP] < job->tasks[SLOTSIM_MAP])
            continue;
        const int task = slotsim_next_task(sim, job, phase, worker);
        if (task == SLOTSIM_NONE)
            continue;
        const slotsim_attempt *attempt = slotsim_launch(sim, job, phase, task, worker);
        if (job->pending[phase] == 0)
            g_sequence_remove(place);
        return attempt;
    }
    return NULL;
}
