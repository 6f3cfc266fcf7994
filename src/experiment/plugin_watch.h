/* What the parent process does about a plug-in that hangs or crashes in the child. */
#ifndef EXPERIMENT_PLUGIN_WATCH_H
#define EXPERIMENT_PLUGIN_WATCH_H

#include "model/scenario.h"
#include "sim/progress.h"

/* Zeroed at first. */
typedef struct {
    int64_t hook_calls;
    gint64 looked_us, waited_us;
} PluginWatch;

static inline bool scenario_has_plugin(const Scenario *scenario)
{
    return scenario->scheduler && scenario->scheduler->plugin;
}

/* Call a few times a second. Fails once one call of a hook has outlasted `hook-limit`. */
bool plugin_watch(PluginWatch *watch, const Scenario *scenario, const Progress *progress,
                  GError **error);

/* For a child that ended, with this status from waitpid, before its work did. False, with the error
 * set, if a plug-in is to blame. */
bool plugin_is_innocent(const Scenario *scenario, const Progress *progress, int status,
                        GError **error);

#endif
