#include "experiment/run.h"

#include <stdalign.h>

#include "experiment/forecast.h"
#include "experiment/manifest.h"
#include "model/interruption.h"
#include "output/invariants.h"
#include "output/result_folder.h"
#include "output/tables.h"
#include "sim/simulation.h"

typedef struct {
    const char *folder;
    const RunOptions *options;
    Summary summary;
    slotsim_speculation speculation;
    alignas(Groups) char groups[];
} Observation;

/* The observers that write a result folder. Each may be NULL. */
typedef struct {
    Tables *tables;
    LinkHistory *links;
    Trace *trace;
} Writers;

static bool open_writers(Writers *writers, const Scenario *scenario, const Observation *observation,
                         Observers *observers, GError **error)
{
    const TraceOptions *trace = &observation->options->trace;
    writers->links = link_history_new(scenario->cluster, observers);
    writers->tables = tables_open(scenario, observation->folder, observers, error);
    if (!writers->tables || !trace_is_wanted(trace))
        return writers->tables != NULL;
    writers->trace = trace_open(trace, scenario, observation->folder, observers, error);
    return writers->trace != NULL;
}

static bool close_writers(const Writers *writers, GError **error)
{
    g_autoptr(LinkHistory) links = writers->links;
    bool written = true;
    if (writers->tables) {
        tables_add_link_use(writers->tables, links);
        written = tables_close(writers->tables, error);
    }
    if (writers->trace) {
        trace_add_link_use(writers->trace, links);
        written &= trace_close(writers->trace, written ? error : NULL);
    }
    return written;
}

static void note_speculation(void *observation, slotsim_speculation rule)
{
    ((Observation *)observation)->speculation = rule;
}

static bool observe(const Scenario *scenario, Progress *progress, void *result, GError **error)
{
    static const ObserverHooks hooks = {.speculation_chosen = note_speculation};
    Observation *observation = result;
    Observers observers = {0};
    observers_add(&observers, &hooks, observation);
    Writers writers = {0};
    if (observation->folder && !open_writers(&writers, scenario, observation, &observers, error)) {
        close_writers(&writers, NULL);
        return false;
    }
    Metrics *metrics = metrics_new(scenario, &observers);
    Invariants *invariants =
        observation->options->check ? invariants_new(scenario, &observers) : NULL;

    bool sound = simulate(scenario, &observers, progress, error);
    const Groups *groups = metrics_groups(metrics);
    memcpy(observation->groups, groups, groups_size(groups));
    observation->summary = metrics_finish(metrics);
    if (invariants)
        sound &= invariants_finish(invariants, sound ? error : NULL);
    return close_writers(&writers, sound ? error : NULL) && sound;
}

/* NULL on failure. The caller frees it. */
static Observation *observe_in_isolation(const Scenario *scenario, const RunOptions *options,
                                         const char *folder, GError **error)
{
    g_autofree Groups *blank = groups_new(scenario->workload);
    const size_t size = sizeof(Observation) + groups_size(blank);
    g_autofree Observation *observation = g_malloc0(size);
    *observation = (Observation){folder, options};
    return isolate(scenario, &(Isolated){observe, observation, size}, options->watcher, error)
               ? g_steal_pointer(&observation)
               : NULL;
}

static bool complete_folder(ResultFolder *folder, const Scenario *scenario,
                            const Observation *observation, gint64 started_us, GError **error)
{
    const Groups *groups = (const Groups *)observation->groups;
    g_autoptr(json_t) figures = summary_to_json(&observation->summary, scenario);
    groups_add_to_json(groups, figures);
    g_autoptr(json_t) manifest =
        manifest_new(scenario, observation->options->inputs, observation->speculation, started_us);
    return groups_write_csv(groups, folder->staging, error) &&
           result_folder_add_json(folder, "summary.json", figures, error) &&
           result_folder_add_json(folder, "manifest.json", manifest, error) &&
           result_folder_commit(folder, error);
}

bool run_scenario(const Scenario *scenario, const RunOptions *options, Summary *summary,
                  GError **error)
{
    if (!scenario_check(scenario, error) || !trace_check(&options->trace, scenario, error))
        return false;
    if (options->stop_at_plan && !options->folder && !options->check && !options->groups) {
        Forecast forecast;
        if (!forecast_scenario(scenario, options->watcher, &forecast, error))
            return false;
        *summary = forecast.summary;
        if (forecast.is_exact)
            return true;
    }
    g_autoptr(ResultFolder) folder = NULL;
    if (options->folder) {
        folder = result_folder_open(options->folder, options->force, error);
        if (!folder)
            return false;
    }

    const gint64 started_us = g_get_real_time();
    g_autofree Observation *observation =
        observe_in_isolation(scenario, options, folder ? folder->staging : NULL, error);
    if (!observation ||
        (folder && !complete_folder(folder, scenario, observation, started_us, error)))
        return false;
    *summary = observation->summary;
    const Groups *groups = (const Groups *)observation->groups;
    if (options->groups)
        *options->groups = g_memdup2(groups, groups_size(groups));
    return true;
}

static bool check_platform(const Scenario *scenario, Progress *progress, void *loaded,
                           GError **error)
{
    return simulation_check_platform(scenario, progress, loaded, error);
}

bool run_platform_check(const Cluster *cluster, GPtrArray *notices, GError **error)
{
    const Scenario scenario = {.cluster = cluster};
    bool loaded = false;
    g_autoptr(GError) fault = NULL;
    HOLD_INTERRUPTIONS;
    if (isolate(&scenario, &(Isolated){check_platform, &loaded, sizeof loaded}, &UNTIL_INTERRUPTED,
                &fault))
        return true;
    if (loaded)
        notice(notices, "%s", fault->message);
    else
        g_propagate_error(error, g_steal_pointer(&fault));
    return loaded;
}
