/* Runs work that needs SimGrid in a child process. SimGrid allows one engine in a process and
 * aborts on faults; this way the caller can run many simulations, and gets errors. */
#ifndef EXPERIMENT_ISOLATE_H
#define EXPERIMENT_ISOLATE_H

#include "model/scenario.h"
#include "sim/progress.h"

enum { WATCH_INTERVAL_MS = 200, MOST_MESSAGE_BYTES = 8192 };

/* Called in the parent a few times a second. Returning false stops the child. */
typedef struct {
    bool (*keep_going)(void *self, const Progress *progress);
    void *self;
    /* Unless NULL, is told the child's memory as it goes, and its peak at the end. */
    void (*weigh)(void *self, double bytes);
} Watcher;

/* For work that nobody else watches. */
extern const Watcher UNTIL_INTERRUPTED;

/* The error of work that its watcher stopped. */
bool fail_as_interrupted(GError **error);

typedef struct {
    /* Runs in the child. What it leaves in `result` is copied back, so it holds no pointer. */
    bool (*work)(const Scenario *scenario, Progress *progress, void *result, GError **error);
    void *result; /* also carries the work's arguments there */
    size_t result_size;
} Isolated;

/* `watcher` may be NULL. */
bool isolate(const Scenario *scenario, const Isolated *job, const Watcher *watcher, GError **error);

#endif
