#include "schedulers/gmap/plan.h"

#include <math.h>
#include <string.h>

typedef struct {
    double end_s;
    int server; /* of the bundle that ends last */
} StageEnd;

struct Workspace {
    int *late_place;      /* by application: its position in Plan.late */
    int *lease_of_vm;     /* its latest */
    StageEnd *stage_ends; /* of the application being timed */
    double *output_parts; /* by server; all 0 between stages */
    struct {
        int application;
        Schedule schedule;
        Rank rank;
    } mark;
};

static int compare_sums(double a, double b)
{
    return fabs(a - b) <= 1e-10 * MAX(fabs(a), fabs(b)) ? 0 : (a > b) - (a < b);
}

int rank_compare(Rank a, Rank b, bool counts_energy)
{
    if (a.missed != b.missed)
        return a.missed - b.missed;
    const int by_lateness = compare_sums(a.lateness_s, b.lateness_s);
    return by_lateness != 0 || !counts_energy ? by_lateness : compare_sums(a.energy_j, b.energy_j);
}

int batch_most_bundles(const Batch *batch)
{
    int most = 0;
    for (int i = 0; i < batch->count; i++)
        most = MAX(most, (int)batch->applications[i]->bundles->len);
    return most;
}

static Schedule schedule_new(int bundles)
{
    return (Schedule){g_new0(Run, bundles), g_new(Lease, bundles)};
}

static void schedule_clear(Schedule *schedule)
{
    g_free(schedule->runs);
    g_free(schedule->leases);
}

static void schedule_copy(Schedule *to, const Schedule *from, int bundles)
{
    memcpy(to->runs, from->runs, (size_t)bundles * sizeof(Run));
    memcpy(to->leases, from->leases, (size_t)from->lease_count * sizeof(Lease));
    to->lease_count = from->lease_count;
    to->lateness_s = from->lateness_s;
}

Plan *plan_new(const Batch *batch)
{
    const int most = batch_most_bundles(batch), servers = batch->cloud->count;
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.batch = batch,
                   .schedules = g_new(Schedule, batch->count),
                   .loads = g_new(Load, servers),
                   .late = g_new(int, batch->count),
                   .workspace = g_new(Workspace, 1)};
    *plan->workspace = (Workspace){.late_place = g_new(int, batch->count),
                                   .lease_of_vm = g_new(int, most),
                                   .stage_ends = g_new(StageEnd, most),
                                   .output_parts = g_new0(double, servers),
                                   .mark.schedule = schedule_new(most)};
    for (int i = 0; i < batch->count; i++)
        plan->schedules[i] = schedule_new(bundle_count(plan, i));
    for (int server = 0; server < servers; server++)
        plan->loads[server] = load_borrow(&batch->cloud->loads[server]);
    return plan;
}

void plan_free(Plan *plan)
{
    for (int i = 0; i < plan->batch->count; i++)
        schedule_clear(&plan->schedules[i]);
    for (int server = 0; server < plan->batch->cloud->count; server++)
        load_clear(&plan->loads[server]);
    schedule_clear(&plan->workspace->mark.schedule);
    g_free(plan->workspace->late_place);
    g_free(plan->workspace->lease_of_vm);
    g_free(plan->workspace->stage_ends);
    g_free(plan->workspace->output_parts);
    g_free(plan->workspace);
    g_free(plan->schedules);
    g_free(plan->loads);
    g_free(plan->late);
    g_free(plan);
}

/* ---- Keeping the loads and the rank. `sign` is 1 to count something and -1 to take it back. ----
 */

static void count_lateness(Plan *plan, int application, int sign)
{
    const double lateness_s = plan->schedules[application].lateness_s;
    int *place = plan->workspace->late_place;
    Rank *rank = &plan->rank;
    if (lateness_s == 0)
        return;
    if (sign > 0) {
        plan->late[place[application] = rank->missed++] = application;
    } else {
        const int last = plan->late[--rank->missed];
        plan->late[place[last] = place[application]] = last;
    }
    rank->lateness_s = rank->missed > 0 ? rank->lateness_s + sign * lateness_s : 0;
}

static void count_schedule(Plan *plan, int application, int sign, double *energy_j)
{ const Schedule *schedule = &plan->schedules[application];
    for (int i = 0; i < schedule->lease_count; i++) {
        /* Loads change fastest at their ends. */
        const Lease *lease = &schedule->leases[sign > 0 ? i : schedule->lease_count - 1 - i];
        const VmKind *kind = application_kind(plan->batch->applications[application], lease->kind);
        load_add(&plan->loads[lease->server], demand_times(kind->demand, sign),
                             lease->start_s, lease->end_s, energy_j); }
    count_lateness(plan, application, sign);
}

void plan_remove(Plan *plan, int application)
{
    count_schedule(plan, application, -1, &plan->rank.energy_j);
    plan->schedules[application].lease_count = 0;
    plan->schedules[application].lateness_s = 0;
}

/* Leaves the rank for the caller to set. */
static void replace_schedule(Plan *plan, int application, const Schedule *schedule)
{
    count_schedule(plan, application, -1, NULL);
    schedule_copy(&plan->schedules[application], schedule, bundle_count(plan, application));
    count_schedule(plan, application, 1, NULL);
}

void plan_copy(Plan *to, const Plan *from, const int *differing, int count)
{
    for (int i = 0; i < count; i++)
        replace_schedule(to, differing[i], &from->schedules[differing[i]]);
    to->rank = from->rank;
}

void plan_mark(Plan *plan, int application)
{
    Workspace *space = plan->workspace;
    space->mark.application = application;
    space->mark.rank = plan->rank;
    schedule_copy(&space->mark.schedule, &plan->schedules[application],
                  bundle_count(plan, application));
}

void plan_undo(Plan *plan)
{
    const Workspace *space = plan->workspace;
    replace_schedule(plan, space->mark.application, &space->mark.schedule);
    plan->rank = space->mark.rank; 
}

int plan_vm_count(const Plan *plan)
{
    int count = 0;
    for (int i = 0; i < plan->batch->count; i++) {
        const Schedule *schedule = &plan->schedules[i];
        g_autofree bool *seen = g_new0(bool, bundle_count(plan, i));
        for (int bundle = 0; schedule->lease_count > 0 && bundle < bundle_count(plan, i);
             bundle++) {
            count += !seen[schedule->runs[bundle].vm.number];
            seen[schedule->runs[bundle].vm.number] = true;
        }
    }
    return count;
}

/* ---- Timing ---- */

typedef struct {
    const Cloud *cloud;
    const Application *application;
    Schedule *schedule;
    Load *loads;
    Workspace *space;
    double energy_j;
} Timing;

static double edges_arrive(const Timing *timing, int node, int server)
{
    const Adjacency before = timing->application->graph->before;
    const Cloud *cloud = timing->cloud;
    double time_s = cloud->now_s;
    for (int arc = before.first[node]; arc < before.first[node + 1]; arc++) {
        const StageEnd sender = timing->space->stage_ends[before.nodes[arc]];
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
                        cost.fetch_bytes * timing->space->output_parts[server];
    return bundle->tasks * cloud->launch_wait_s +
           slotsim_duration(cost, cloud->servers[server].speed[phase], cloud->bandwidths[server],
                            cost.fetch_bytes <= 0);
}

static void time_run(Timing *timing, Run *run, int kind_number, double ready_s, double length_s)
{
    const VmKind *kind = application_kind(timing->application, kind_number);
    Load *load = &timing->loads[run->vm.server];
    int *latest = &timing->space->lease_of_vm[run->vm.number];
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
        double *part = &timing->space->output_parts[timing->schedule->runs[i].vm.server];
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

void plan_time(Plan *plan, int application)
{
    plan_remove(plan, application);
    Timing timing = {plan->batch->cloud, plan->batch->applications[application],
                     &plan->schedules[application], plan->loads, plan->workspace};
    for (int vm = 0; vm < bundle_count(plan, application); vm++)
        timing.space->lease_of_vm[vm] = SLOTSIM_NONE;
    double end_s = 0;
    for (int i = 0; i < timing.application->graph->count; i++) {
        const int node = timing.application->order[i];
        timing.space->stage_ends[node] = time_stage(&timing, node);
        end_s = MAX(end_s, timing.space->stage_ends[node].end_s);
    }
    timing.schedule->lateness_s = application_lateness(timing.application, end_s);
    plan->rank.energy_j += timing.energy_j;
    count_lateness(plan, application, 1);
}
