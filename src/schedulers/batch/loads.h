/* When each machine of a pool is free while a plan grows, and the search for a task's best ones.
 *
 * Each node of a tree over the machines has the best of everything below it, so it bounds what they
 * can offer. The answers are those that trying every machine would give, ties included. */
#ifndef BATCH_LOADS_H
#define BATCH_LOADS_H

#include "schedulers/batch/batch.h"

typedef struct Loads Loads;

Loads *loads_new(const Pool *pool);
void loads_free(Loads *loads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loads, loads_free)

/* Queues the task on the machine. */
void loads_add(Loads *loads, const BatchTask *task, int machine);

/* A machine's distance from a task is `time` x its finish + `cost` x its price there. */
typedef struct {
    double time, cost;
} Weights;

static inline double weighted_run(Weights weights, double price_per_s, double run_s)
{
    return (weights.time + weights.cost * price_per_s) * run_s;
}

typedef struct {
    double distance;
    int machine;
} Neighbour;

/* Fills `nearest`, the nearest first. The pool must have `count` machines. */
void loads_nearest(const Loads *loads, const BatchTask *task, Weights weights, Neighbour *nearest,
                   int count);

/* Queues the task where it finishes first, and returns that machine. */
int loads_add_earliest(Loads *loads, const BatchTask *task);
/* When it would finish there. */
double loads_earliest_s(Loads *loads, const BatchTask *task);
/* When it would finish on a host that has its input. */
double loads_local_s(const Loads *loads, slotsim_task_cost cost, int host);
/* The first such time over its holders; INFINITY without any. */
double loads_earliest_local_s(const Loads *loads, const BatchTask *task);

/* Of a complete binary tree with room for that many. */
static inline int leaves_for(int count)
{
    return count > 1 ? 1 << g_bit_storage((gulong)count - 1) : 1;
}

#endif
