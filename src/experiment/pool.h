/* Shares runs among processes, within the machine's cores and memory. */
#ifndef EXPERIMENT_POOL_H
#define EXPERIMENT_POOL_H

#include "experiment/runner.h"

/* The --jobs and --memory options. */
extern const slotsim_parameter JOBS_PARAMETER, MEMORY_PARAMETER;

typedef struct {
    int count;
    /* For each run, a number that it shares with its neighbours on the same inputs; or NULL if all
     * do. A runner keeps to one group while it can, so it may keep what it has loaded. */
    const int *groups;
    RunnerWork *work;
    /* Runs in the parent, once for each run, in the order of their ends. `failure` is NULL if the
     * run succeeded. Returning false stops the pool. */
    bool (*take)(void *self, int run, const GString *answer, const GError *failure, GError **error);
    void *self;
} PoolWork;

typedef struct {
    int processes;       /* 0 means one for each core */
    double memory_bytes; /* 0 means most of what is available */
} PoolBounds;

typedef struct {
    int runs_ended, most_at_once;
    double peak_bytes; /* of the largest run */
} PoolUse;

/* How many of that many runs go at a time, if memory allows. */
int pool_size(PoolBounds bounds, int runs);

/* The watcher sees the sum of the runs in flight. It and `use` may be NULL. False if the pool was
 * stopped or could not start. No process is left either way. */
bool pool_run(const PoolWork *work, PoolBounds bounds, const Watcher *watcher, PoolUse *use,
              GError **error);

#endif
