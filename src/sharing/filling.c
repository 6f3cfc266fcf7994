/* One solve, by progressive filling: the resource with the least share to give fixes the rates of
 * its flows, then the next. */
#include "sharing/solver_state.h"

static inline void reopen(Solver *solver, Resource *resource)
{
    resource->load = 0;
    resource->level = INFINITY;
    resource->unrated = resource->count;
    if (resource->count > 0)
        heap_set_unordered(&solver->bottlenecks, &resource->queued, free_share(resource));
}

/* Extends the stale resources to all that they reach through flows. Returns how many flows. */
static int gather(Solver *solver)
{
    int flows = 0;
    for (int next = 0; next < solver->stale_count; next++) {
        Resource *resource = &solver->resources[solver->stale[next]];
        reopen(solver, resource);
        for (int i = 0; i < resource->count; i++) {
            Flow *flow = resource->members[i];
            if (flow->unfixed)
                continue;
            flow->unfixed = true;
            flows++;
            for (int hop = 0; hop < flow->hop_count; hop++)
                mark_stale(solver, flow->hops[hop].resource);
        }
    }
    return flows;
}

/* When the changes are all over the place, finding what they reach costs more than it saves. */
static int gather_all(Solver *solver)
{
    for (int i = 0; i < solver->resource_count; i++)
        reopen(solver, &solver->resources[i]);
    for (int i = 0; i < solver->endings.count; i++)
        ((Flow *)solver->endings.entries[i].node)->unfixed = true;
    for (int i = 0; i < solver->arrival_count; i++)
        solver->arrivals[i]->unfixed = true;
    return solver->endings.count + solver->arrival_count;
}

/* The resource with the least share to give. Shares only grow during a solve, so a key is a lower
 * bound, brought up to date when it comes first. */
static Resource *next_bottleneck(Heap *bottlenecks)
{
    for (;;) {
        Resource *resource = (Resource *)heap_least(bottlenecks);
        const double share = resource->unrated > 0 ? free_share(resource) : 0;
        if (share > heap_least_key(bottlenecks)) {
            heap_set(bottlenecks, &resource->queued, share);
            continue;
        }
        heap_remove(bottlenecks, &resource->queued);
        if (resource->unrated > 0)
            return resource;
    }
}

static inline void fix_rate(Solver *solver, Pass *pass, Flow *flow, double rate)
{
    add_load(solver, flow, rate);
    pass->fixed++;
    pass->amounts += flow->amount;
    pass->rates += rate;
    pass->turnover += rate / flow->amount;

    const bool had_rate = flow->arrival < 0;
    const double wrong_since = flow->provisional ? flow->since : MAX(flow->since, pass->changed_s);
    flow->unfixed = flow->provisional = false;
    flow->arrival = -1;
    if (had_rate && flow->rate == rate)
        return;
    if (had_rate && pass->amends)
        flow->remaining -= (rate - flow->rate) * (pass->now - wrong_since);
    if (pass->reorders_once)
        heap_set_unordered(&solver->endings, &flow->ending, set_rate(flow, rate, pass->now));
    else
        heap_set(&solver->endings, &flow->ending, set_rate(flow, rate, pass->now));
}

Pass solver_fill(Solver *solver, double now)
{
    const Batch *batch = &solver->batch;
    const bool widespread = batch->changes > 0 && solver->stale_count > solver->resource_count / 8;
    const int flows = widespread ? gather_all(solver) : gather(solver);
    heap_restore(&solver->bottlenecks);
    Pass pass = {.now = now,
                 .amends = batch->changes > 0 && !batch->resized,
                 .changed_s = batch->sum_of_times_s / MAX(batch->changes, 1),
                 .reorders_once = flows > solver->endings.count / 4};
    for (double level = 0; pass.fixed < flows;) {
        Resource *bottleneck = next_bottleneck(&solver->bottlenecks);
        const double share = free_share(bottleneck);
        bottleneck->level = level = MAX(level, share); /* rounding must not lower it */
        for (int i = 0; bottleneck->unrated > 0; i++)
            if (bottleneck->members[i]->unfixed)
                fix_rate(solver, &pass, bottleneck->members[i], level);
    }
    if (pass.reorders_once)
        heap_restore(&solver->endings);
    for (int i = 0; i < solver->stale_count; i++)
        solver->resources[solver->stale[i]].stale = false;
    heap_remove_all(&solver->bottlenecks);
    solver->stale_count = solver->arrival_count = 0;
    return pass;
}
