/* What is needed to repeat a run, and everything about it that depends on the wall clock. */
#ifndef EXPERIMENT_MANIFEST_H
#define EXPERIMENT_MANIFEST_H

#include "experiment/inputs.h"
#include "model/scenario.h"
#include "output/json.h"

/* For a run that began at `started_us` (g_get_real_time) and has just ended. Its policy may have
 * chosen another speculation than the setting. */
json_t *manifest_new(const Scenario *scenario, const Inputs *inputs,
                     slotsim_speculation speculation, gint64 started_us);

#endif
