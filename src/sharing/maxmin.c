/* Flows as they come and go, and when to solve for their rates.
 *
 * A solve visits every flow that a change can reach, so under load the batching solver lets changes
 * gather. Until the next solve an arrival runs at a provisional rate and the others keep theirs;
 * the solve then credits or debits each flow for the time it ran at the wrong rate, which cancels
 * the error of waiting to first order. When to solve depends on the simulation's state alone. */
#include "sharing/maxmin.h"

#include "sharing/solver_state.h"

/* Each start and end pays for this many visits, so a flow sees about twice as many solves. */
static const double VISITS_PER_CHANGE = 2;
/* Visits that quiet times can save up for a burst. */
static const double SAVED_VISITS = 100000;
/* Solves of this few flows cost nothing. */
enum { FEW_FLOWS = 32 };
/* No change waits longer than this part of a typical flow's duration. */
static const double PATIENCE = 0.2;
/* Contention is chaotic: the least shift reshuffles who meets whom. That averages out over many
 * flows in a row, but not over few. So while a flow lasts this part of the time simulated so far,
 * solves are free, up to a number of visits for the whole run. */
static const double LONG_FLOW = 0.01;
static const uint64_t LONG_FLOW_VISITS = 20000000;

enum { CACHE_LINE = 64 };
static const double FULL = 1 - 1e-9;

Solver *solver_new(bool batching)
{
    Solver *solver = g_new0(Solver, 1);
    solver->batching = batching;
    solver->credit = SAVED_VISITS;
    solver->batch.due_s = INFINITY;
    return solver;
}

void solver_free(Solver *solver)
{
    for (int i = 0; i < solver->arrival_count; i++)
        g_free(solver->arrivals[i]);
    for (int i = 0; i < solver->endings.count; i++)
        g_free(solver->endings.entries[i].node);
    for (int i = 0; i < solver->resource_count; i++)
        g_free(solver->resources[i].members);
    heap_clear(&solver->endings);
    heap_clear(&solver->bottlenecks);
    g_free(solver->resources);
    g_free(solver->stale);
    g_free(solver->arrivals);
    g_free(solver);
}

int solver_add_resource(Solver *solver, Capacity capacity)
{
    if (solver->resource_count == solver->resource_room) {
        solver->resource_room = 2 * solver->resource_room + 16;
        solver->resources = g_renew(Resource, solver->resources, solver->resource_room);
        solver->stale = g_renew(int, solver->stale, solver->resource_room);
    }
    solver->resources[solver->resource_count] = (Resource){.capacity = capacity, .level = INFINITY};
    return solver->resource_count++;
}

int solver_resource_count(const Solver *solver)
{
    return solver->resource_count;
}

void solver_set_capacity(Solver *solver, int resource, Capacity capacity, bool urgent)
{
    urgent |= capacity.total == 0 || solver->resources[resource].capacity.total == 0;
    solver->resources[resource].capacity = capacity;
    solver->resources[resource].level = INFINITY;
    if (solver->resources[resource].count > 0) {
        mark_stale(solver, resource);
        solver->batch.resized |= urgent;
        solver->changes++;
    }
}

Flow *solver_start(Solver *solver, double amount, const int *resources, int count, void *owner)
{
    Flow *flow = g_malloc(sizeof *flow + (size_t)count * sizeof(Hop));
    *flow = (Flow){.remaining = amount,
                   .amount = amount,
                   .owner = owner,
                   .arrival = solver->arrival_count,
                   .hop_count = count};
    for (int i = 0; i < count; i++) {
        Resource *resource = &solver->resources[resources[i]];
        if (resource->count == resource->room) {
            resource->room = 2 * resource->room + 4;
            resource->members = g_renew(Flow *, resource->members, resource->room);
        }
        flow->hops[i] = (Hop){resources[i], resource->count};
        resource->members[resource->count++] = flow;
        resource->unrated++;
    }
    if (solver->arrival_count == solver->arrival_room) {
        solver->arrival_room = 2 * solver->arrival_room + 16;
        solver->arrivals = g_renew(Flow *, solver->arrivals, solver->arrival_room);
    }
    solver->arrivals[solver->arrival_count++] = flow;
    solver->changes++;
    return flow;
}

static void leave_resource(Solver *solver, const Flow *flow, Hop hop)
{
    Resource *resource = &solver->resources[hop.resource];
    Flow *last = resource->members[--resource->count];
    resource->members[hop.place] = last;
    Hop *moved = last->hops;
    while (moved->resource != hop.resource || moved->place != resource->count)
        moved++;
    moved->place = hop.place;
    resource->unrated -= flow->arrival >= 0;

    if (resource->count == 0) {
        resource->load = 0;
        resource->level = INFINITY;
        return;
    }
    if (resource->load >= resource->capacity.total * FULL) /* else it held nobody back */
        mark_stale(solver, hop.resource);
    resource->load -= flow->rate;
}

static void remove_flow(Solver *solver, Flow *flow)
{
    for (int i = 0; i < flow->hop_count; i++) {
        leave_resource(solver, flow, flow->hops[i]);
        flow->hops[i].resource = -1;
    }
    if (flow->arrival >= 0) {
        Flow *last = solver->arrivals[--solver->arrival_count];
        solver->arrivals[flow->arrival] = last;
        last->arrival = flow->arrival;
    }
    heap_remove(&solver->endings, &flow->ending);
    solver->changes++;
    g_free(flow);
}

double solver_remaining(const Flow *flow, double now)
{
    return remaining_at(flow, now);
}

double solver_stop(Solver *solver, Flow *flow, double now)
{
    const double remaining = remaining_at(flow, now);
    remove_flow(solver, flow);
    return remaining;
}

void *solver_take_finished(Solver *solver, double by)
{
    if (heap_least_key(&solver->endings) > by)
        return NULL;
    Flow *flow = (Flow *)heap_least(&solver->endings);
    void *owner = flow->owner;
    remove_flow(solver, flow);
    if (solver->endings.count >
        0) { /* with thousands of flows, the next owner has left the cache */
        const char *next = ((const Flow *)heap_least(&solver->endings))->owner;
        __builtin_prefetch(next - CACHE_LINE);
        __builtin_prefetch(next);
        __builtin_prefetch(next + CACHE_LINE);
    }
    return owner;
}

static void admit(Solver *solver, Flow *flow, double rate, double now)
{
    flow->arrival = -1;
    add_load(solver, flow, rate);
    heap_set(&solver->endings, &flow->ending, set_rate(flow, rate, now));
}

/* A flow that can have all it could ever take without slowing another needs no solve. */
static bool admit_if_harmless(Solver *solver, Flow *flow, double now)
{
    double most = INFINITY, free = INFINITY;
    for (int i = 0; i < flow->hop_count; i++) {
        const Resource *resource = &solver->resources[flow->hops[i].resource];
        most = MIN(most, MIN(resource->capacity.total, resource->capacity.per_flow));
        const double share = free_share(resource);
        free = MIN(free, share);
    }
    if (free < most)
        return false;
    admit(solver, flow, most, now);
    return true;
}

static void screen_arrivals(Solver *solver, double now)
{
    int kept = 0;
    for (int i = 0; i < solver->arrival_count; i++) {
        Flow *flow = solver->arrivals[i];
        if (admit_if_harmless(solver, flow, now))
            continue;
        for (int hop = 0; hop < flow->hop_count; hop++)
            mark_stale(solver, flow->hops[hop].resource);
        flow->arrival = kept;
        solver->arrivals[kept++] = flow;
    }
    solver->arrival_count = kept;
}

/* On each resource: what the flows that it limits get, or else what is free; and at least an equal
 * part, as no max-min rate is less. */
static double provisional_rate(const Solver *solver, const Flow *flow)
{
    double rate = INFINITY;
    for (int i = 0; i < flow->hop_count; i++) {
        const Resource *resource = &solver->resources[flow->hops[i].resource];
        const double equal = resource->capacity.total / resource->count;
        const double likely = resource->level < INFINITY ? resource->level : free_share(resource);
        rate = MIN(rate, MIN(resource->capacity.per_flow, MAX(equal, likely)));
    }
    return rate;
}

static void solve(Solver *solver, double now)
{
    const Pass pass = solver_fill(solver, now);
    solver->effort += (uint64_t)pass.fixed;
    const bool flows_are_long = pass.amounts > LONG_FLOW * pass.now * pass.rates;
    const bool is_free =
        pass.fixed <= FEW_FLOWS || (flows_are_long && solver->effort < LONG_FLOW_VISITS);
    solver->credit = CLAMP(solver->credit, 0, SAVED_VISITS) - (is_free ? 0 : pass.fixed);
    solver->patience_s = pass.turnover > 0 ? PATIENCE * pass.fixed / pass.turnover : 0;
    solver->batch = (Batch){.due_s = INFINITY};
}

static void put_off(Solver *solver, double now)
{
    Batch *batch = &solver->batch;
    batch->due_s = MIN(batch->due_s, now + solver->patience_s);
    for (int i = 0; i < solver->arrival_count; i++) {
        Flow *flow = solver->arrivals[i];
        flow->provisional = true;
        admit(solver, flow, provisional_rate(solver, flow), now);
    }
    solver->arrival_count = 0;
}

double solver_settle(Solver *solver, double now)
{
    Batch *batch = &solver->batch;
    solver->credit += solver->changes * VISITS_PER_CHANGE;
    if (solver->arrival_count > 0)
        screen_arrivals(solver, now);
    if (solver->stale_count > 0) {
        const bool waits = solver->batching && solver->credit < 0 && !batch->resized &&
                           MIN(batch->due_s, now + solver->patience_s) > now;
        if (waits || batch->changes > 0) {
            batch->changes += solver->changes;
            batch->sum_of_times_s += solver->changes * now;
        }
        if (waits)
            put_off(solver, now);
        else
            solve(solver, now);
    }
    solver->changes = 0;
    const double ending_s = heap_least_key(&solver->endings);
    return MIN(ending_s, batch->due_s);
}

double solver_rate(const Flow *flow)
{
    return flow->rate;
}

uint64_t solver_effort(const Solver *solver)
{
    return solver->effort;
}
