/* Runs a scenario on SimGrid. A process can do so only once, and SimGrid may abort it, so callers
 * go through experiment/isolate.h. */
#ifndef SIM_SIMULATION_H
#define SIM_SIMULATION_H

#include "model/events.h"
#include "model/scenario.h"
#include "sim/progress.h"

bool simulate(const Scenario *scenario, const Observers *observers, Progress *progress,
              GError **error);

/* Whether simulate_planning is worth trying. */
bool simulation_may_follow_plan(const Scenario *scenario);
/* In place of `simulate`: lets the policy plan, and runs no task. If the simulation would follow
 * the plan exactly, the observers hear of merged jobs and of each workflow's end, in the workload's
 * order. Otherwise, and after any error, it returns false. */
bool simulate_planning(const Scenario *scenario, const Observers *observers, Progress *progress);

/* Loads the platform, sets `loaded`, and looks for a route from the first worker to every other and
 * back. */
bool simulation_check_platform(const Scenario *scenario, Progress *progress, bool *loaded,
                               GError **error);

/* The caller frees it. */
char *simulation_simgrid_version(void);

/* Words the last output of a process that SimGrid aborted as an error. */
bool simulation_fail_after_abort(const Scenario *scenario, const Progress *progress,
                                 const char *output, GError **error);

#endif
