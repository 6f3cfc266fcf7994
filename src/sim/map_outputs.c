#include "sim/map_outputs.h"

#include "sim/namenode.h"

/* Reduces that keep up with the maps would fetch every output by itself, pool or no pool. So pooled
 * outputs gather for this part of a map's duration, but never past the job's last map. */
static const double GATHERING = 0.05;

typedef struct {
    int map, worker;
    double bytes;
} Output;

int map_outputs_most_holders(const Sim *sim, const JobRun *job)
{
    const int holders =
        scenario_replicates(sim->scenario, job->spec, SLOTSIM_MAP) ? sim->placement.replication : 1;
    return MIN(job->view.tasks[SLOTSIM_MAP] * holders, sim->cluster->worker_count);
}

static Tally tally_new(int most_sources, int origins)
{
    return (Tally){g_new(Source, most_sources), 0, most_sources, g_new0(int, origins), origins};
}

static void tally_clear(Tally *tally)
{
    g_free(tally->sources);
    g_free(tally->position_of);
}

static Source *tally_source(Tally *tally, int origin)
{
    if (tally->position_of[origin] == 0) {
        tally->sources[tally->count++] = (Source){.origin = origin};
        tally->position_of[origin] = tally->count;
    }
    return &tally->sources[tally_find(tally, origin)];
}

static void serve_output(MapOutputs *outputs, Output output)
{
    Pools *pools = outputs->pools;
    const int origin = pools ? pools_find(pools, output.worker) : output.worker;
    Source *source = tally_source(outputs->served, origin);
    if (pools) {
        source->bytes += output.bytes;
        pools_add_output(pools, output.worker, output.bytes);
    }
    const int position = tally_find(outputs->served, origin);
    outputs->log[outputs->log_length++] = position;

    int holders[MOST_REPLICAS];
    const int count =
        namenode_map_output(outputs->sim, outputs->job, output.map, output.worker, holders);
    for (int i = pools ? 0 : 1; i < count; i++) {
        Source *holder = tally_source(&outputs->by_worker, holders[i]);
        const Copy copy = {position, output.worker, holder->last_copy, output.bytes};
        holder->last_copy = (int)g_array_append_val(outputs->copies, copy)->len;
    }
}

static void release(void *owner)
{
    MapOutputs *outputs = owner;
    Kernel *kernel = &outputs->sim->kernel;
    timer_cancel(kernel, &outputs->release);
    for (guint i = 0; i < outputs->held->len; i++)
        serve_output(outputs, g_array_index(outputs->held, Output, i));
    outputs->held->len = 0;
    for (const GList *link = outputs->hungry.head; link; link = link->next)
        deferred_request(kernel, link->data);
}

void map_outputs_add(MapOutputs *outputs, const Attempt *map)
{
    const Output output = {map->view.task, map->view.worker, map->size.output_bytes};
    if (output.bytes > 0) {
        tally_source(&outputs->by_worker, output.worker)->bytes += output.bytes;
        g_array_append_val(outputs->held, output);
    }
    Kernel *kernel = &outputs->sim->kernel;
    if (job_maps_done(outputs->job) || (!outputs->pools && output.bytes > 0))
        release(outputs);
    else if (output.bytes > 0 && !heap_holds(&outputs->release.node))
        timer_set(kernel, &outputs->release,
                  kernel->now + GATHERING * (kernel->now - map->view.start_s));
}

MapOutputs *map_outputs_new(Sim *sim, JobRun *job)
{
    MapOutputs *outputs = g_new(MapOutputs, 1);
    *outputs = (MapOutputs){
        .sim = sim,
        .job = job,
        .by_worker = tally_new(map_outputs_most_holders(sim, job), sim->cluster->worker_count),
        .served = &outputs->by_worker,
        .pools = pools_new(sim, job),
        .log = g_new(int, job->view.tasks[SLOTSIM_MAP]),
        .copies = g_array_new(false, false, sizeof(Copy)),
        .held = g_array_new(false, false, sizeof(Output)),
        .release = {.fire = release, .owner = outputs},
    };
    if (outputs->pools) {
        const int count = pools_count(outputs->pools);
        outputs->by_pool = tally_new(count + 1, count + 1);
        outputs->served = &outputs->by_pool;
        tally_source(outputs->served, count);
    }
    return outputs;
}

void map_outputs_free(MapOutputs *outputs)
{
    timer_cancel(&outputs->sim->kernel, &outputs->release);
    tally_clear(&outputs->by_worker);
    tally_clear(&outputs->by_pool);
    g_clear_pointer(&outputs->pools, pools_free);
    g_free(outputs->log);
    g_array_unref(outputs->copies);
    g_array_unref(outputs->held);
    g_free(outputs);
}

bool slotsim_map_output_at(const slotsim_context *sim G_GNUC_UNUSED, const slotsim_job *job,
                           int index, int *worker, double *part)
{
    const JobRun *run = (const JobRun *)job;
    if (!run->map_outputs || index < 0 || index >= run->map_outputs->by_worker.count)
        return false;
    const Source *source = &run->map_outputs->by_worker.sources[index];
    *worker = source->origin;
    *part = source->bytes / run->spec->phases[SLOTSIM_MAP].total.output_bytes;
    return true;
}
