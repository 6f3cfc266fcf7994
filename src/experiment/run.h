/* One simulation, with its outputs. */
#ifndef EXPERIMENT_RUN_H
#define EXPERIMENT_RUN_H

#include "experiment/inputs.h"
#include "experiment/isolate.h"
#include "output/summary.h"
#include "output/trace.h"

typedef struct {
    const char *folder; /* NULL writes nothing */
    bool force;
    const Inputs *inputs; /* for the folder's manifest */
    bool check;           /* run the invariant suite too */
    const Watcher *watcher;
    TraceOptions trace; /* into the folder */
    Groups **groups;    /* unless NULL, is given the groups of a run that succeeds */
    /* Where the simulation would follow a plan exactly, stop once that is made: figures that need
     * the tasks to run are then NaN. It has no effect with `folder`, `check` or `groups`. */
    bool stop_at_plan;
} RunOptions;

bool run_scenario(const Scenario *scenario, const RunOptions *options, Summary *summary,
                  GError **error);

/* Has SimGrid load the cluster's platform, and looks for missing routes. Those are only a notice:
 * a deployment may well avoid them. */
bool run_platform_check(const Cluster *cluster, GPtrArray *notices, GError **error);

#endif
