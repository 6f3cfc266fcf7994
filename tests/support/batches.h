/* Batches for the planners' tests, and what a plan comes to. */
#ifndef SUPPORT_BATCHES_H
#define SUPPORT_BATCHES_H

#include "schedulers/batch/batch.h"

typedef struct {
    Pool pool;
    Batch batch;
    BatchTask *tasks;
    int *holders;
    Step *plan;
} Instance;

/* Speeds 1000 and 500, prices 3 and 1, lengths 2000, 3000, 4000 and 7000, and every transfer 1 s:
 * run times (3, 5), (4, 7), (5, 9) and (8, 15). */
Instance *worked_instance(void);
/* With `coarse`, times are a few binary fractions, so ties are exact and many. */
Instance *random_instance(GRand *random, int hosts, int most_slots, int tasks, bool coarse);
void batch_instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, batch_instance_free)

/* The machine of each task, as in "1,0,1,0". Fails the test unless each has exactly one. */
char *instance_machines(const Instance *instance);

#endif
