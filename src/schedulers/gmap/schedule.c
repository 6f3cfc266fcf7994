#include "schedulers/gmap/schedule.h"

#include <math.h>
#include <string.h>

Schedule schedule_new(int bundles)
{
    return (Schedule){g_new0(Run, bundles), g_new(Lease, bundles)};
}

void schedule_clear(Schedule *schedule)
{
    g_free(schedule->runs);
    g_free(schedule->leases);
}

void schedule_copy(Schedule *to, const Schedule *from, int bundles)
{
    memcpy(to->runs, from->runs, (size_t)bundles * sizeof(Run));
    memcpy(to->leases, from->leases, (size_t)from->lease_count * sizeof(Lease));
    to->lease_count = from->lease_count;
    to->lateness_s = from->lateness_s;
}

typedef struct {
    double end_s;
    int server; /* of the bundle that ends last */
} StageEnd;

/* A server's load with the leases that have been timed so far. */
typedef struct {
    Load load;
    uint64_t timing; /* the last that used it */
} TrialLoad;

struct Scratch {
    int servers;
    uint64_t timings;
    TrialLoad *trial_loads; /* by server */
    int *lease_of_vm;       /* its latest */
    StageEnd *stage_ends;
    double *output_parts; /* by server; all 0 between stages */
};

Scratch *scratch_new(int most_bundles, int servers)
{
    Scratch *scratch = g_new(Scratch, 1);
    *scratch = (Scratch){.servers = servers,
                         .trial_loads = g_new0(TrialLoad, servers),
                         .lease_of_vm = g_new(int, most_bundles),
                         .stage_ends = g_new(StageEnd, most_bundles),
                         .output_parts = g_new0(double, servers)};
    return scratch;
}

void scratch_free(Scratch *scratch)
{
    for (int server = 0; server < scratch->servers; server++)
        load_clear(&scratch->trial_loads[server].load);
    g_free(scratch->trial_loads);
    g_free(scratch->lease_of_vm);
    g_free(scratch->stage_ends);
    g_free(scratch->output_parts);
    g_free(scratch);
}

typedef struct {
    const Cloud *cloud;
    const Application *application;
    Schedule *schedule;
    const Load *loads;
    Scratch *scratch;
    double energy_j;
} Timing;

static double edges_arrive(const Timing *timing, int node, int server)
{
    const Adjacency before = timing->application->graph->before;
    const Cloud *cloud = timing->cloud;
    double time_s = cloud->now_s;
    for (int arc = before.first[node]; arc < before.first[node + 1]; arc++) {
        const StageEnd sender = timing->scratch->stage_ends[before.nodes[arc]];
        const double bytes = g_array_index(timing->application->arc_bytes, double, arc);
        const double transfer_s =
            bytes > 0 && sender.server != server
                ? bytes / cloud->routes[(size_t)sender.server * (size_t)cloud->count + server]
                : 0;
        time_s = MAX(time_s, sender.end_s + transfer_s);
    }
    return time_s;
}

static double duration_on(const Timing *timing, const Bundle *bundle, slotsim_phase phase,
                          int server)
{
    const Cloud *cloud = timing->cloud;
    slotsim_task_cost cost = bundle->cost;
    cost.fetch_bytes -= bundle_bytes_on(timing->application, bundle, server) +
                        cost.fetch_bytes * timing->scratch->output_parts[server];
    return bundle->tasks * cloud->launch_wait_s +
           slotsim_duration(cost, cloud->servers[server].speed[phase], cloud->bandwidths[server],
                            cost.fetch_bytes <= 0);
}

static Load *trial_load(const Timing *timing, int server)
{
    TrialLoad *trial = &timing->scratch->trial_loads[server];
    if (trial->timing != timing->scratch->timings)
        load_assign(&trial->load, &timing->loads[server]);
    trial->timing = timing->scratch->timings;
    return &trial->load;
}

static void time_run(Timing *timing, Run *run, int kind_number, double ready_s, double length_s)
{
    const VmKind *kind = application_kind(timing->application, kind_number);
    Load *load = trial_load(timing, run->vm.server);
    int *latest = &timing->scratch->lease_of_vm[run->vm.number];
    Lease *lease = *latest == SLOTSIM_NONE ? NULL : &timing->schedule->leases[*latest];
    run->start_s = lease ? MAX(ready_s, lease->end_s) : ready_s;
    const bool stays = lease && (kind->type || run->start_s == lease->end_s) &&
                       load_has_room(load, kind->demand, lease->end_s, run->start_s + length_s);
    if (!stays) {
        run->start_s = load_first_room(load, kind->demand, run->start_s, length_s);
        lease = &timing->schedule->leases[ *latest = timing->schedule->lease_count++];
        *lease = (Lease){run->vm.server, kind_number, run->start_s, run->start_s};
    }
    run->lease = *latest;
    run->end_s = run->start_s + length_s;
    load_add(load, kind->demand, lease->end_s, run->end_s, &timing->energy_j);
    lease->end_s = run->end_s;
}

static void note_outputs(const Timing *timing, int node, bool present)
{
    const Stage *stage = application_stage(timing->application, node);
    for (int i = stage->first_bundle; i < stage->first_bundle + stage->bundle_count; i++) {
        double *part = &timing->scratch->output_parts[timing->schedule->runs[i].vm.server];
        *part = present ? *part + application_bundle(timing->application, i)->output_part : 0;
    }
}

static StageEnd time_stage(Timing *timing, int node)
{
    const Application *application = timing->application;
    const Stage *stage = application_stage(application, node);
    const slotsim_phase phase = application_kind(application, stage->kind)->phase;
    if (stage->shuffles_from != SLOTSIM_NONE)
        note_outputs(timing, stage->shuffles_from, true);
    StageEnd last = {-INFINITY};
    double ready_s = 0;
    for (int i = stage->first_bundle; i < stage->first_bundle + stage->bundle_count; i++) {
        Run *run = &timing->schedule->runs[i];
        if (i == stage->first_bundle || stage->has_edge_data)
            ready_s = edges_arrive(timing, node, run->vm.server);
        time_run(timing, run, stage->kind, ready_s,
                 duration_on(timing, application_bundle(application, i), phase, run->vm.server));
        if (run->end_s >= last.end_s)
            last = (StageEnd){run->end_s, run->vm.server};
    }
    if (stage->shuffles_from != SLOTSIM_NONE)
        note_outputs(timing, stage->shuffles_from, false);
    return last;
}

double schedule_time(Schedule *schedule, const Application *application, const Cloud *cloud,
                     const Load *loads, Scratch *scratch)
{
    Timing timing = {cloud, application, schedule, loads, scratch};
    scratch->timings++;
    for (guint vm = 0; vm < application->bundles->len; vm++)
        scratch->lease_of_vm[vm] = SLOTSIM_NONE;
    double end_s = 0;
    for (int i = 0; i < application->graph->count; i++) {
        const int node = application->order[i];
        scratch->stage_ends[node] = time_stage(&timing, node);
        end_s = MAX(end_s, scratch->stage_ends[node].end_s);
    }
    schedule->lateness_s = application_lateness(application, end_s);
    return timing.energy_j;
}
