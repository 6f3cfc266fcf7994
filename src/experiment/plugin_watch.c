#include "experiment/plugin_watch.h"

#include <sys/wait.h>

#include "model/units.h"
#include "sim/guard.h"

/* A longer gap between two looks means that we were stopped too, as by Ctrl-Z. */
enum { LONGEST_GAP_US = G_USEC_PER_SEC };

bool plugin_watch(PluginWatch *watch, const Scenario *scenario, const Progress *progress,
                  GError **error)
{
    const gint64 now_us = g_get_monotonic_time();
    const char *hook = guard_hook_name(progress->hook);
    const bool same_call = hook && progress->hook_calls == watch->hook_calls;
    watch->waited_us =
        same_call ? watch->waited_us + MIN(now_us - watch->looked_us, LONGEST_GAP_US) : 0;
    watch->hook_calls = progress->hook_calls;
    watch->looked_us = now_us;
    if (!same_call ||
        (double)watch->waited_us <= scenario_setting(scenario, SET_HOOK_LIMIT) * G_USEC_PER_SEC)
        return true;
    return fail(error, FAULT_RUN,
                "at %.9g s scheduler '%s' (%s) stalled: %s has not returned after %s; if it needs "
                "that long, raise the limit, as with --set hook-limit=1h",
                progress->now_s, scenario->scheduler->policy->name,
                scenario->scheduler->plugin->file, hook,
                units_format(scenario_setting(scenario, SET_HOOK_LIMIT), SLOTSIM_SECONDS).text);
}

bool plugin_is_innocent(const Scenario *scenario, const Progress *progress, int status,
                        GError **error)
{
    g_autofree char *cause = WIFSIGNALED(status)
                                 ? g_strdup(g_strsignal(WTERMSIG(status)))
                                 : g_strdup_printf("exit status %d", WEXITSTATUS(status));
    if (progress->doing == DOING_PLUGIN)
        return fail(
            error, FAULT_INPUT,
            "it crashed while it was loaded (%s); see that the file is whole, and that each "
            "of its lists ends with {0}",
            cause);
    if (!scenario_has_plugin(scenario) || progress->doing != DOING_SIMULATION)
        return true;
    const SchedulerChoice *scheduler = scenario->scheduler;
    const char *hook = guard_hook_name(progress->hook);
    if (hook)
        return fail(error, FAULT_RUN, "at %.9g s scheduler '%s' (%s) crashed in %s: %s",
                    progress->now_s, scheduler->policy->name, scheduler->plugin->file, hook, cause);
    return fail(error, FAULT_RUN,
                "at %.9g s the simulation crashed between two calls of scheduler '%s' (%s): %s; it "
                "may have written outside its own memory, so check its .state_size",
                progress->now_s, scheduler->policy->name, scheduler->plugin->file, cause);
}
