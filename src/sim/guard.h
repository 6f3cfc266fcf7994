/* Stands between the engine and a plug-in's hooks. It notes which one is running, for the parent
 * process to name should it crash or hang, and ends a run that the policy keeps going for ever. */
#ifndef SIM_GUARD_H
#define SIM_GUARD_H

#include "model/scenario.h"

/* The table that the engine calls in place of the scenario's `plugin->unguarded`. */
slotsim_scheduler guard_policy(const slotsim_scheduler *unguarded);

/* Of Progress.hook; NULL for none. */
const char *guard_hook_name(int hook);

#endif
