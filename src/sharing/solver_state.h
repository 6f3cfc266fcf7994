/* What the two halves of the max-min solver share. */
#ifndef SHARING_SOLVER_STATE_H
#define SHARING_SOLVER_STATE_H

#include "model/heap.h"
#include "sharing/maxmin.h"

typedef struct {
    int resource, place; /* place among the resource's members */
} Hop;

struct Flow {
    HeapNode ending; /* first, so that a node is its flow */
    bool unfixed;    /* during a solve */
    bool provisional;
    int arrival; /* place among the arrivals, or -1 once it has a rate */
    int hop_count;
    double rate;
    double remaining, since; /* what was left at that time */
    double amount;
    void *owner;
    Hop hops[];
};

typedef struct {
    HeapNode queued; /* first, likewise */
    int unrated;     /* members without a rate: arrivals, or during a solve those not yet fixed */
    double load;     /* the sum of the members' rates */
    Capacity capacity;
    double level; /* the rate of the flows that it limited when last solved, or INFINITY */
    Flow **members;
    int count, room;
    bool stale;
} Resource;

/* The changes that wait for a solve. */
typedef struct {
    int changes;
    double sum_of_times_s;
    double due_s;
    bool resized; /* a capacity has changed, so new rates say nothing about the past */
} Batch;

struct Solver {
    Resource *resources;
    int resource_count, resource_room;
    int *stale; /* resources whose members may need other rates; a solve extends the list */
    int stale_count;
    Flow **arrivals;
    int arrival_count, arrival_room;
    Heap endings, bottlenecks;
    uint64_t effort;

    bool batching;
    int changes; /* since the last settling */
    Batch batch;
    double credit; /* visits that may still be spent */
    double patience_s;
};

typedef struct {
    double now;
    double changed_s; /* when, on average, the batch's changes happened */
    bool amends;
    bool reorders_once; /* so many flows are involved that it pays to reorder the endings last */
    int fixed;
    double amounts, rates, turnover; /* sums over the fixed flows */
} Pass;

/* Gives new rates to the flows that the stale resources reach, and to the arrivals. */
Pass solver_fill(Solver *solver, double now);

static inline void mark_stale(Solver *solver, int index)
{
    if (!solver->resources[index].stale) {
        solver->resources[index].stale = true;
        solver->stale[solver->stale_count++] = index;
    }
}

static inline double remaining_at(const Flow *flow, double now)
{
    const double left = flow->remaining - flow->rate * (now - flow->since);
    return left > 0 ? left : 0;
}

/* Returns when the flow will end. */
static inline double set_rate(Flow *flow, double rate, double now)
{
    flow->remaining = remaining_at(flow, now);
    flow->since = now;
    flow->rate = rate;
    return rate > 0 ? now + flow->remaining / rate : INFINITY;
}

static inline void add_load(Solver *solver, const Flow *flow, double rate)
{
    for (int i = 0; i < flow->hop_count; i++) {
        Resource *resource = &solver->resources[flow->hops[i].resource];
        resource->load += rate;
        resource->unrated--;
    }
}

/* An equal part of what is free, for each member that has no rate yet. */
static inline double free_share(const Resource *resource)
{
    const double share = (resource->capacity.total - resource->load) / resource->unrated;
    return MIN(share, resource->capacity.per_flow);
}

#endif
