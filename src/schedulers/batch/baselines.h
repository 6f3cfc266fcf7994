/* The classic heuristics. Each fills a step for every task of a batch that has some. */
#ifndef BATCH_BASELINES_H
#define BATCH_BASELINES_H

#include "schedulers/batch/batch.h"

/* Task 0 goes to `first_machine`, and each further task to the next machine. */
void plan_round_robin(const Batch *batch, int first_machine, Step *plan);
/* The longest task first, each where it finishes first. */
void plan_greedy(const Batch *batch, Step *plan);
/* The next task is always the one whose earliest finish is the first, or the last. */
void plan_min_min(const Batch *batch, Step *plan);
void plan_max_min(const Batch *batch, Step *plan);

#endif
