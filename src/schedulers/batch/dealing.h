/* How the master divides a batch among aggregators, each of which plans for one pool. */
#ifndef BATCH_DEALING_H
#define BATCH_DEALING_H

#include "schedulers/batch/batch.h"

/* Gives each task a pool: the longest first, to the pool that would get through its queued work,
 * what it was dealt and the task soonest. Holders are not looked at. Some pool must have a machine.
 */
void deal(const BatchTask *tasks, int task_count, const Pool *pools, int pool_count, int *pool_of);

#endif
