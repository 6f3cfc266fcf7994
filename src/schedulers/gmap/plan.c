#include "schedulers/gmap/plan.h"

#include <math.h>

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

Plan *plan_new(const Batch *batch)
{
    const int most = batch_most_bundles(batch), servers = batch->cloud->count;
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.batch = batch,
                   .schedules = g_new(Schedule, batch->count),
                   .loads = g_new(Load, servers),
                   .lifted.application = SLOTSIM_NONE,
                   .late = g_new(int, batch->count),
                   .late_place = g_new(int, batch->count),
                   .scratch = scratch_new(most, servers),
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
    schedule_clear(&plan->mark.schedule);
    scratch_free(plan->scratch);
    g_free(plan->late_place);
    g_free(plan->schedules);
    g_free(plan->loads);
    g_free(plan->late);
    g_free(plan);
}

/* `sign` is 1 to count something and -1 to take it back. */
static void count_lateness(Plan *plan, int application, int sign)
{
    const double lateness_s = plan->schedules[application].lateness_s;
    int *place = plan->late_place;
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

static void count_leases(Plan *plan, int application, int sign, double *energy_j)
{
    const Schedule *schedule = &plan->schedules[application];
    for (int i = 0; i < schedule->lease_count; i++) {
        /* Loads change fastest at their ends. */
        const Lease *lease = &schedule->leases[sign > 0 ? i : schedule->lease_count - 1 - i];
        const VmKind *kind = application_kind(plan->batch->applications[application], lease->kind);
        load_add(&plan->loads[lease->server], demand_times(kind->demand, sign), lease->start_s,
                 lease->end_s, energy_j);
    }
}

static void put_back(Plan *plan)
{
    if (plan->lifted.application != SLOTSIM_NONE)
        count_leases(plan, plan->lifted.application, 1, NULL);
    plan->lifted.application = SLOTSIM_NONE;
}

static void lift(Plan *plan, int application)
{
    if (plan->lifted.application == application)
        return;
    put_back(plan);
    plan->lifted.application = application;
    plan->lifted.others_energy_j = plan->rank.energy_j;
    count_leases(plan, application, -1, &plan->lifted.others_energy_j);
}

const Load *plan_loads(Plan *plan)
{
    put_back(plan);
    return plan->loads;
}

void plan_remove(Plan *plan, int application)
{
    lift(plan, application);
    count_lateness(plan, application, -1);
    plan->rank.energy_j = plan->lifted.others_energy_j;
    plan->schedules[application].lease_count = 0;
    plan->schedules[application].lateness_s = 0;
}

/* Leaves the rank for the caller to set. */
static void replace_schedule(Plan *plan, int application, const Schedule *schedule)
{
    plan_remove(plan, application);
    schedule_copy(&plan->schedules[application], schedule, bundle_count(plan, application));
    count_lateness(plan, application, 1);
}

void plan_copy(Plan *to, const Plan *from, const int *differing, int count)
{
    for (int i = 0; i < count; i++)
        replace_schedule(to, differing[i], &from->schedules[differing[i]]);
    put_back(to); /* the others' energy is no longer known */
    to->rank = from->rank;
}

void plan_mark(Plan *plan, int application)
{
    plan->mark.application = application;
    plan->mark.rank = plan->rank;
    schedule_copy(&plan->mark.schedule, &plan->schedules[application],
                  bundle_count(plan, application));
}

void plan_undo(Plan *plan)
{
    replace_schedule(plan, plan->mark.application, &plan->mark.schedule);
    plan->rank = plan->mark.rank;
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

void plan_time(Plan *plan, int application)
{
    plan_remove(plan, application);
    plan->rank.energy_j +=
        schedule_time(&plan->schedules[application], plan->batch->applications[application],
                      plan->batch->cloud, plan->loads, plan->scratch);
    count_lateness(plan, application, 1);
}

void plan_recount(Plan *plan)
{
    put_back(plan);
    for (int i = 0; i < plan->batch->count; i++) {
        count_leases(plan, i, -1, NULL);
        count_lateness(plan, i, -1);
    }
    plan->rank.energy_j = 0;
    for (int i = 0; i < plan->batch->count; i++) {
        count_leases(plan, i, 1, &plan->rank.energy_j);
        count_lateness(plan, i, 1);
    }
}
