/* A process of a pool. It does the runs that it is handed, one at a time, and answers each. */
#ifndef EXPERIMENT_RUNNER_H
#define EXPERIMENT_RUNNER_H

#include <stdatomic.h>

#include "experiment/child.h"
#include "experiment/isolate.h"

/* Runs in the runner, on its own copy of `self`, and appends the run's result to `answer`. */
typedef bool RunnerWork(void *self, int run, const Watcher *watcher, GString *answer,
                        GError **error);

/* Lies in memory that the runner shares with its parent. */
typedef struct {
    Progress progress;
    volatile double peak_bytes; /* of the simulation */
    /* A runner is asked to stop a run, not killed, so that it removes the run's files. */
    atomic_bool stop;
} Gauges;

typedef struct {
    Child process; /* its id is 0 while there is none */
    Gauges *gauges;
} Runner;

bool runner_start(Runner *runner, RunnerWork *work, void *self, GError **error);
void runner_hand(const Runner *runner, int run);
/* Waits for the answer, or for the run's error. A runner that has died is ended. */
bool runner_await(Runner *runner, GString *answer, GError **error);
/* Of a runner that has no run in hand. */
void runner_end(Runner *runner);

#endif
