#include "model/scenario.h"

#include <math.h>
#include <string.h>

#include "model/limits.h"
#include "model/units.h"

const slotsim_parameter MODEL_PARAMETER = {.name = "--model",
                                           .kind = SLOTSIM_CHOICE,
                                           .fallback = "fast",
                                           .choices = "fast exact simgrid paper"};

const slotsim_parameter SEED_PARAMETER = {"--seed", SLOTSIM_COUNT, "1", .max = G_MAXUINT32};

enum { MAP_OUTPUT_LOCAL, MAP_OUTPUT_REPLICATED };

void scenario_adapt_cluster(Cluster *cluster, SharingModel model, GPtrArray *notices)
{
    static const struct {
        SettingId id;
        double value;
        const char *text;
    } imposed[] = {{SET_HEARTBEAT, 0, "0"},
                   {SET_SLOWSTART, 1, "1"},
                   {SET_MAP_CONTENTION, 0, "0"},
                   {SET_REDUCE_CONTENTION, 0, "0"},
                   {SET_MAP_OUTPUT, MAP_OUTPUT_REPLICATED, "replicated"}};
    for (size_t i = 0; model == MODEL_PAPER && i < G_N_ELEMENTS(imposed); i++) {
        const double stated = cluster->stated.value[imposed[i].id];
        if (!isnan(stated) && stated != imposed[i].value)
            notice(notices, "--model paper always runs with %s=%s; the value you set is left out",
                   SETTINGS[imposed[i].id].name, imposed[i].text);
        cluster->settings.value[imposed[i].id] = imposed[i].value;
    }
}

void scenario_add_notices(const Scenario *scenario, GPtrArray *notices)
{
    if (scenario->model == MODEL_PAPER && scenario->workload->traffic->len > 0)
        notice(notices, "--model paper shares no link, so the background traffic is left out");
}

bool scenario_replicates(const Scenario *scenario, const Job *job, slotsim_phase phase)
{
    return phase == job_last_phase(job) ||
           scenario_setting(scenario, SET_MAP_OUTPUT) == MAP_OUTPUT_REPLICATED;
}

slotsim_task_cost scenario_task_cost(const Scenario *scenario, const Job *job, slotsim_phase phase,
                                     int task)
{
    const slotsim_task_size size = job_task_size(job, phase, task);
    const Phase *maps = &job->phases[SLOTSIM_MAP];
    if (scenario->model == MODEL_PAPER) /* in which a reduce fetches one map's output */
        return (slotsim_task_cost){phase == SLOTSIM_MAP ? size.input_bytes
                                                        : maps->total.output_bytes / maps->tasks,
                                   size.work_flop, size.output_bytes};
    const bool sends = scenario_replicates(scenario, job, phase) &&
                       scenario_setting(scenario, SET_REPLICATION) > 1;
    return (slotsim_task_cost){job_bytes_to_get(job, phase, task), size.work_flop,
                               sends ? size.output_bytes : 0};
}

static bool check_replica_hosts(const Scenario *scenario, const Job *job, GError **error)
{
    const GArray *details = job->phases[SLOTSIM_MAP].details;
    for (guint i = 0; details && i < details->len; i++) {
        const TaskDetail *detail = &g_array_index(details, TaskDetail, i);
        const Origin origin = {job->origin.file, detail->line};
        for (int k = 0; k < detail->replica_count; k++) {
            const char *name = scenario->workload->replica_hosts->pdata[detail->first_replica + k];
            const int host =
                platform_require_host(scenario->cluster->platform, name, origin, error);
            if (host < 0)
                return false;
            if (scenario->cluster->worker_of_host[host] < 0)
                return fail_at(error, origin,
                               "host '%s' is not a worker, so it holds no replica; name a worker",
                               name);
        }
    }
    return true;
}

static bool check_jobs(const Scenario *scenario, GError **error)
{
    const double block_bytes = scenario_setting(scenario, SET_BLOCK_SIZE);
    double blocks = 0;
    for (int id = 0; id < (int)scenario->workload->jobs->len; id++) {
        const Job *job = workload_job(scenario->workload, id);
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            if (job->phases[phase].tasks > 0 && scenario->cluster->slots[phase] == 0)
                return fail_at(error, job->origin,
                               "job '%s' has %ss, but no worker has a %s slot; give some with "
                               "--set %s-slots=1, or in the platform or deployment",
                               job->name, PHASE_NAMES[phase], PHASE_NAMES[phase],
                               PHASE_NAMES[phase]);
        blocks += job->phases[job_last_phase(job)].total.output_bytes / block_bytes;
        if (blocks > MOST_BLOCKS)
            return fail_at(error, job->origin,
                           "with job '%s' the workload writes more than %s blocks; check its "
                           "sizes, or raise block-size",
                           job->name, units_format(MOST_BLOCKS, SLOTSIM_COUNT).text);
        if (!check_replica_hosts(scenario, job, error))
            return false;
    }
    return true;
}

static bool check_traffic(const Scenario *scenario, GError **error)
{
    const Platform *platform = scenario->cluster->platform;
    const GArray *all = scenario->workload->traffic;
    double periods = 0;
    for (guint i = 0; i < all->len; i++) {
        const Traffic *traffic = &g_array_index(all, Traffic, i);
        if (platform_require_host(platform, traffic->from, traffic->origin, error) < 0 ||
            platform_require_host(platform, traffic->to, traffic->origin, error) < 0)
            return false;
        const double cycle_s = traffic->mean_on_s + traffic->mean_off_s;
        periods += cycle_s > 0 ? fmax(1, (traffic->end_s - traffic->start_s) / cycle_s) : 1;
        if (periods > MOST_TRAFFIC_PERIODS)
            return fail_at(error, traffic->origin,
                           "the traffic would come on more than %s times; lengthen on and off, or "
                           "end it sooner",
                           units_format(MOST_TRAFFIC_PERIODS, SLOTSIM_COUNT).text);
    }
    return true;
}

static bool check_model(const Scenario *scenario, GError **error)
{
    const char *const *options = scenario->simgrid_options;
    if (options && *options && scenario->model != MODEL_SIMGRID)
        return fail(error, FAULT_INPUT,
                    "--cfg configures SimGrid's own sharing; add --model simgrid");
    for (; options && *options; options++) {
        if (!strchr(*options, ':'))
            return fail(error, FAULT_INPUT, "--cfg %s: write NAME:VALUE, as in network/model:LV08",
                        *options);
        if (strstr(*options, "network/model:ns-3"))
            return fail(error, FAULT_INPUT,
                        "--cfg %s: packet-level simulation is not supported; choose a flow model "
                        "such as LV08",
                        *options);
    }
    const Platform *platform = scenario->cluster->platform;
    if (platform->wifi_line > 0 && scenario->model != MODEL_SIMGRID)
        return fail_at(error, (Origin){platform->file, platform->wifi_line},
                       "only SimGrid can share a WIFI link; use --model simgrid");
    return true;
}

static bool has_room_for(const Cluster *cluster, const slotsim_vm_type *type, int phase)
{
    for (int i = 0; i < cluster->worker_count; i++)
        if (cluster->workers[i].slots[phase] >= type->cpu &&
            cluster->workers[i].memory >= type->memory)
            return true;
    return false;
}

static bool check_vm_types(const Scenario *scenario, GError **error)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
        for (int id = 0; id < (int)scenario->workload->jobs->len; id++) {
            const Phase *tasks = &workload_job(scenario->workload, id)->phases[phase];
            const VmType *type = tasks->tasks > 0 ? tasks->vm : NULL;
            if (type && g_hash_table_add(checked, (void *)type) &&
                !has_room_for(scenario->cluster, &type->view, phase))
                return fail_at(error, type->origin,
                               "VM type '%s' needs %d %s slots and %s of memory, and no worker has "
                               "both; shrink it, or raise slots or memory",
                               type->view.name, type->view.cpu, PHASE_NAMES[phase],
                               units_format(type->view.memory, SLOTSIM_BYTES).text);
        }
    }
    return true;
}

bool scenario_check(const Scenario *scenario, GError **error)
{
    return check_model(scenario, error) && check_jobs(scenario, error) &&
           check_vm_types(scenario, error) && check_traffic(scenario, error);
}
