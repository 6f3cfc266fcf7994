#include "schedulers/gmap/tenancy.h"

#include <math.h>

typedef struct {
    int server;
    Demand demand;
    double start_s, end_s;
} Surplus;

void tenancy_init(Tenancy *tenancy)
{
    tenancy->surplus = g_array_new(false, false, sizeof(Surplus));
}

void tenancy_clear(Tenancy *tenancy)
{
    g_array_unref(tenancy->surplus);
}

static Demand one_slot(slotsim_phase phase)
{
    Demand demand = {0};
    demand.slots[phase] = 1;
    return demand;
}

void tenancy_update(Tenancy *tenancy, const slotsim_context *sim, Cloud *cloud)
{
    cloud->now_s = slotsim_now(sim);
    for (int server = 0; server < cloud->count; server++) {
        const slotsim_worker *worker = &cloud->servers[server];
        load_clear(&cloud->loads[server]);
        for (int slot = 0; slot < server_slots(worker); slot++)
            load_add(&cloud->loads[server],
                     one_slot(slot < worker->slots[SLOTSIM_MAP] ? SLOTSIM_MAP : SLOTSIM_REDUCE),
                     cloud->now_s, slotsim_slot_planned_until(sim, server, slot), NULL);
    }
    Surplus *all = (Surplus *)tenancy->surplus->data;
    guint kept = 0;
    for (guint i = 0; i < tenancy->surplus->len; i++) {
        if (all[i].end_s <= cloud->now_s)
            continue;
        load_add(&cloud->loads[all[i].server], all[i].demand, all[i].start_s, all[i].end_s, NULL);
        all[kept++] = all[i];
    }
    g_array_set_size(tenancy->surplus, kept);
}

typedef struct {
    const Lease *lease;
    const VmKind *kind;
    int *slot;
} Claim;

static int by_server_then_time(const void *left, const void *right)
{
    const Lease *a = ((const Claim *)left)->lease, *b = ((const Claim *)right)->lease;
    if (a->server != b->server)
        return a->server - b->server;
    if (a->start_s != b->start_s)
        return a->start_s < b->start_s ? -1 : 1;
    return (a->end_s > b->end_s) - (a->end_s < b->end_s);
}

/* The slot that has been free for the shortest time, which leaves idle ones idle for later batches.
 * A task that takes no time may find none, and gets the one that is free first. */
static int choose_slot(const slotsim_worker *server, const double *free_s, const Claim *claim)
{
    const slotsim_phase phase = claim->kind->phase;
    const int first =
        phase == SLOTSIM_REDUCE && !server->shared_slots ? server->slots[SLOTSIM_MAP] : 0;
    const double start_s = claim->lease->start_s;
    int best = first;
    for (int slot = first + 1; slot < first + server->slots[phase]; slot++)
        if (free_s[best] > start_s ? free_s[slot] < free_s[best]
                                   : free_s[slot] > free_s[best] && free_s[slot] <= start_s)
            best = slot;
    return best;
}

static void settle_claims(const slotsim_context *sim, GArray *claims)
{
    g_array_sort(claims, by_server_then_time);
    g_autofree double *free_s = NULL;
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = &g_array_index(claims, Claim, i);
        const int server = claim->lease->server;
        const slotsim_worker *worker = slotsim_get_worker(sim, server);
        if (i == 0 || claim[-1].lease->server != server) {
            g_free(free_s);
            free_s = g_new0(double, server_slots(worker));
            for (int slot = 0; slot < server_slots(worker); slot++)
                free_s[slot] = slotsim_slot_planned_until(sim, server, slot);
        }
        *claim->slot = choose_slot(worker, free_s, claim);
        free_s[*claim->slot] = MAX(free_s[*claim->slot], claim->lease->end_s);
    }
}

static void note_surplus(Tenancy *tenancy, const Claim *claim)
{
    const Lease *lease = claim->lease;
    const Surplus surplus = {
        lease->server,
        demand_plus(claim->kind->demand, demand_times(one_slot(claim->kind->phase), -1)),
        lease->start_s, lease->end_s};
    if (demand_slots(surplus.demand) > 0 || surplus.demand.memory > 0)
        g_array_append_val(tenancy->surplus, surplus);
}

/* A bundle, as the engine is to hear of it. */
typedef struct {
    const slotsim_job *job;
    const VmKind *kind;
    const Bundle *bundle;
    const Run *run;
    int slot;
} Order;

/* The engine does not see a VM's CPU and memory, so a typed VM must keep to its times. */
static void queue_bundle(slotsim_context *sim, const Order *order)
{
    const Run *run = order->run;
    const int tasks = order->bundle->tasks;
    slotsim_placement placement = {run->vm.server, order->slot, .end_s = run->start_s,
                                   .after_maps = true};
    for (int i = 0; i < tasks; i++) {
        placement.start_s = placement.end_s;
        placement.end_s =
            i + 1 == tasks
                ? run->end_s
                : fmin(run->start_s + (run->end_s - run->start_s) * (i + 1) / tasks, run->end_s);
        placement.punctual = i == 0 && order->kind->type;
        slotsim_plan(sim, order->job, order->kind->phase, order->bundle->first_task + i, placement);
    }
}

/* In the serial order, which the engine keeps among tasks that take no time. */
static void list_orders(GArray *orders, const slotsim_context *sim, const Application *application,
                        const Schedule *schedule, int workflow, const int *slots)
{
    const int stages = application->graph->count;
    g_autofree int *jobs = g_new(int, stages);
    for (int node = 0, job = slotsim_get_workflow(sim, workflow)->first_job - 1; node < stages;
         node++) {
        job += application_kind(application, application_stage(application, node)->kind)->phase ==
               SLOTSIM_MAP;
        jobs[node] = job;
    }
    for (int i = 0; i < stages; i++) {
        const int node = application->order[i];
        const Stage *stage = application_stage(application, node);
        for (int k = stage->first_bundle; k < stage->first_bundle + stage->bundle_count; k++) {
            const Order order = {slotsim_get_job(sim, jobs[node]),
                                 application_kind(application, stage->kind),
                                 application_bundle(application, k), &schedule->runs[k],
                                 slots[schedule->runs[k].lease]};
            g_array_append_val(orders, order);
        }
    }
}

static int by_time(const void *left, const void *right)
{
    const Run *a = ((const Order *)left)->run, *b = ((const Order *)right)->run;
    if (a->start_s != b->start_s)
        return a->start_s < b->start_s ? -1 : 1;
    return (a->end_s > b->end_s) - (a->end_s < b->end_s);
}

void tenancy_commit(Tenancy *tenancy, slotsim_context *sim, const Plan *plan, const int *workflows)
{
    const Batch *batch = plan->batch;
    g_autoptr(GPtrArray) slots = g_ptr_array_new_with_free_func(g_free); /* by application, lease */
    g_autoptr(GArray) claims = g_array_new(false, false, sizeof(Claim));
    for (int i = 0; i < batch->count; i++) {
        const Schedule *schedule = &plan->schedules[i];
        g_ptr_array_add(slots, g_new(int, schedule->lease_count));
        for (int k = 0; k < schedule->lease_count; k++) {
            const Lease *lease = &schedule->leases[k];
            const Claim claim = {lease, application_kind(batch->applications[i], lease->kind),
                                 (int *)slots->pdata[i] + k};
            g_array_append_val(claims, claim);
            note_surplus(tenancy, &claim);
        }
    }
    settle_claims(sim, claims);

    g_autoptr(GArray) orders = g_array_new(false, false, sizeof(Order));
    for (int i = 0; i < batch->count; i++)
        if (plan->schedules[i].lease_count > 0)
            list_orders(orders, sim, batch->applications[i], &plan->schedules[i], workflows[i],
                        slots->pdata[i]);
    g_array_sort(orders, by_time); /* so that each task joins the end of its slot's queue */
    for (guint i = 0; i < orders->len; i++)
        queue_bundle(sim, &g_array_index(orders, Order, i));
}
