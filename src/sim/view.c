/* The read-only half of the scheduler interface. */
#include "sim/controller.h"
#include "sim/namenode.h"
#include "sim/rules.h"
#include "sim/slots.h"
#include "sim/splits.h"

double slotsim_now(const slotsim_context *sim)
{
    return sim->kernel.now;
}

double slotsim_heartbeat_interval(const slotsim_context *sim)
{
    return sim->heartbeats.interval_s;
}

bool slotsim_caps_load(const slotsim_context *sim)
{
    return sim_setting(sim, SET_LOAD_CAP) != 0;
}

bool slotsim_reduces_first(const slotsim_context *sim)
{
    return sim_setting(sim, SET_REDUCES_FIRST) != 0;
}

int slotsim_worker_count(const slotsim_context *sim)
{
    return sim->cluster->worker_count;
}

const slotsim_worker *slotsim_get_worker(const slotsim_context *sim, int worker)
{
    return &sim->cluster->workers[may_ask_of_worker(sim, worker) ? worker : 0];
}

int slotsim_cluster_slots(const slotsim_context *sim, slotsim_phase phase)
{
    return may_ask_of_phase(sim, phase) ? sim->cluster->slots[phase] : 0;
}

int slotsim_free_slots(const slotsim_context *sim, int worker, slotsim_phase phase)
{
    return may_ask_of_worker(sim, worker) && may_ask_of_phase(sim, phase)
               ? sim->workers[worker].free[phase]
               : 0;
}

int slotsim_running_on(const slotsim_context *sim, int worker, slotsim_phase phase)
{
    return may_ask_of_worker(sim, worker) && may_ask_of_phase(sim, phase)
               ? sim->workers[worker].running[phase]
               : 0;
}

const slotsim_attempt *slotsim_attempt_in(const slotsim_context *sim, int worker, int slot)
{
    const bool exists = may_ask_of_worker(sim, worker) && slot >= 0 &&
                        slot < worker_slot_count(&sim->cluster->workers[worker]);
    return exists ? (const slotsim_attempt *)sim->workers[worker].slots[slot] : NULL;
}

const slotsim_workflow *slotsim_get_workflow(const slotsim_context *sim, int workflow)
{
    if (workflow < 0 || workflow >= (int)sim->workload->workflows->len ||
        !sim->workflows[workflow].arrived)
        return NULL;
    return &workload_workflow(sim->workload, workflow)->view;
}

const slotsim_job *slotsim_get_job(const slotsim_context *sim, int job)
{
    if (job < 0 || job >= (int)sim->workload->jobs->len ||
        !sim->workflows[sim->jobs[job].view.workflow].arrived)
        return NULL;
    return &sim->jobs[job].view;
}

int64_t slotsim_unfinished(const slotsim_context *sim, slotsim_phase phase)
{
    return may_ask_of_phase(sim, phase) ? sim->unfinished[phase] : 0;
}

slotsim_task_size slotsim_declared_size(const slotsim_context *sim, const slotsim_job *job,
                                        slotsim_phase phase, int task)
{
    if (!may_ask_of_task(sim, job, phase, task))
        return (slotsim_task_size){0};
    return job_task_size(((const JobRun *)job)->spec, phase, task);
}

int slotsim_replicas(const slotsim_context *sim, const slotsim_job *job, int map,
                     const int **workers)
{
    const JobRun *run = (const JobRun *)job;
    return may_ask_of_task(sim, job, SLOTSIM_MAP, map) && run->replicas
               ? namenode_locate(run, map, workers)
               : 0;
}

slotsim_locality slotsim_map_locality(const slotsim_context *sim, const slotsim_job *job, int map,
                                      int worker)
{
    const int *replicas = NULL;
    const int count =
        may_ask_of_worker(sim, worker) ? slotsim_replicas(sim, job, map, &replicas) : 0;
    slotsim_locality nearest = count > 0 ? SLOTSIM_OFF_RACK : SLOTSIM_NO_SPLIT;
    for (int i = 0; i < count; i++)
        nearest = MIN(nearest, placement_locality(sim->cluster, replicas[i], worker));
    return nearest;
}

int slotsim_next_task(slotsim_context *sim, const slotsim_job *job, slotsim_phase phase, int worker)
{
    JobRun *run = (JobRun *)job;
    if (!may_ask_of_worker(sim, worker) || !may_ask_of_phase(sim, phase) ||
        job->pending[phase] == 0 || slots_hold_back(sim, run, phase, worker))
        return SLOTSIM_NONE;
    const int near =
        phase == SLOTSIM_MAP ? splits_nearest(sim->cluster, run, worker) : SLOTSIM_NONE;
    if (near != SLOTSIM_NONE)
        return near;
    int *first = &run->first_pending[phase];
    while (run->tasks[phase][*first].status != TASK_PENDING)
        (*first)++;
    return *first;
}

double slotsim_random(slotsim_context *sim)
{
    return random_unit(&sim->policy_random);
}

slotsim_phase_shape slotsim_declared_shape(const slotsim_context *sim, const slotsim_job *job,
                                           slotsim_phase phase)
{
    const Job *spec = ((const JobRun *)job)->spec;
    const int tasks = may_ask_of_phase(sim, phase) ? job->tasks[phase] : 0;
    if (tasks == 0)
        return (slotsim_phase_shape){0};
    const slotsim_task_size total = spec->phases[phase].total;
    const slotsim_task_size mean = {total.input_bytes / tasks, total.work_flop / tasks,
                                    total.output_bytes / tasks};
    return (slotsim_phase_shape){tasks, job->uniform ? job_task_size(spec, phase, 0) : mean};
}

double slotsim_bandwidth(slotsim_context *sim, int worker)
{
    if (!may_ask_of_worker(sim, worker))
        return INFINITY;
    double *bandwidth = &sim->workers[worker].bandwidth;
    if (*bandwidth == 0 && !sim->kernel.error)
        *bandwidth = routes_bandwidth_into(sim->kernel.routes, worker, &sim->kernel.error);
    return *bandwidth > 0 ? *bandwidth : INFINITY;
}

slotsim_task_cost slotsim_estimate(const slotsim_context *sim, const slotsim_job *job,
                                   slotsim_phase phase, int task)
{
    if (!may_ask_of_task(sim, job, phase, task))
        return (slotsim_task_cost){0};
    return scenario_task_cost(sim->scenario, ((const JobRun *)job)->spec, phase, task);
}

int slotsim_expected_holders(slotsim_context *sim, const slotsim_job *job, slotsim_phase phase,
                             int task, bool first_replica_only, const int **workers)
{
    const JobRun *run = (const JobRun *)job;
    if (!may_ask_of_task(sim, job, phase, task))
        return 0;
    if (phase == SLOTSIM_REDUCE) {
        *workers = sim->forecast.reduce_holders;
        return namenode_all_map_output(sim, run, first_replica_only, sim->forecast.reduce_holders);
    }
    const int count = namenode_forecast(sim, run, task, workers);
    return first_replica_only ? MIN(count, 1) : count;
}

bool slotsim_output_follows_tasks(const slotsim_context *sim)
{
    return sim->scenario->model != MODEL_PAPER;
}

static double narrowest(Sim *sim, int from, int to, bool as_declared)
{
    double latency_s = 0, bandwidth = INFINITY;
    if (!may_ask_of_worker(sim, from) || !may_ask_of_worker(sim, to))
        return INFINITY;
    const Path path = controller_path(sim, from, to, &latency_s);
    for (int i = 0; i < path.count; i++) {
        const Link *link = links_at(&sim->kernel.links, path.links[i]);
        bandwidth = MIN(bandwidth, as_declared ? link->declared_bandwidth : link->bandwidth);
    }
    return bandwidth;
}

double slotsim_route_bandwidth(slotsim_context *sim, int from, int to)
{
    return narrowest(sim, from, to, false);
}

double slotsim_declared_route_bandwidth(slotsim_context *sim, int from, int to)
{
    return narrowest(sim, from, to, true);
}

double slotsim_common_bandwidth(slotsim_context *sim, const int from[2], const int to[2])
{
    double latency_s = 0, bandwidth = INFINITY;
    for (int i = 0; i < 2; i++)
        if (!may_ask_of_worker(sim, from[i]) || !may_ask_of_worker(sim, to[i]))
            return INFINITY;
    const Path first = controller_path(sim, from[0], to[0], &latency_s);
    g_autofree int *links = g_memdup2(first.links, (size_t)first.count * sizeof *links);
    const Path second = controller_path(sim, from[1], to[1], &latency_s);
    for (int i = 0; i < first.count; i++) {
        const Link *link = links_at(&sim->kernel.links, links[i]);
        for (int k = 0; k < second.count; k++)
            if (second.links[k] == links[i] && link->shared)
                bandwidth = MIN(bandwidth, link->declared_bandwidth);
    }
    return bandwidth;
}

bool slotsim_shares_links(const slotsim_context *sim)
{
    return sim->scenario->model != MODEL_PAPER;
}

bool slotsim_estimates_are_floors(const slotsim_context *sim)
{
    return !slotsim_shares_links(sim) && sim_setting(sim, SET_NOISE) == 0;
}

int slotsim_queue_count(const slotsim_context *sim)
{
    return (int)sim->scenario->scheduler->queues->list->len;
}

const slotsim_queue *slotsim_get_queue(const slotsim_context *sim, int queue)
{
    const Queues *queues = sim->scenario->scheduler->queues;
    return queue == SLOTSIM_NONE ? &queues->undeclared : queues_at(queues, queue);
}

slotsim_queue_place slotsim_place_of(const slotsim_context *sim, int workflow)
{
    return queues_place(sim->scenario->scheduler->queues, slotsim_get_workflow(sim, workflow));
}

double slotsim_user_max_jobs(const slotsim_context *sim, const char *user)
{
    const Queues *queues = sim->scenario->scheduler->queues;
    const double *limit = g_hash_table_lookup(queues->user_max_jobs, user);
    return limit ? *limit : queues->default_user_max_jobs;
}
