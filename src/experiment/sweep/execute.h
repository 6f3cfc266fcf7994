/* Makes runs of a plan on this machine. */
#ifndef EXPERIMENT_SWEEP_EXECUTE_H
#define EXPERIMENT_SWEEP_EXECUTE_H

#include "experiment/pool.h"
#include "experiment/sweep/journal.h"

typedef struct {
    const Plan *plan;
    Journal *journal; /* is given each run as it ends; NULL keeps nothing */
    PoolBounds bounds;
    const Watcher *watcher;
} Execution;

/* `runs` holds ints. A run that fails is no error here. `use` may be NULL. */
bool execute_runs(const Execution *execution, const GArray *runs, PoolUse *use, GError **error);

/* Loads every set of inputs, for the first seed, and checks each treatment against its own. */
bool execute_check_inputs(const Plan *plan, GPtrArray *notices, GError **error);

#endif
