#include "experiment/sweep/execute.h"

#include <math.h>

#include "experiment/run.h"
#include "model/cores.h"

/* The instance that a process loaded last, which its next run will probably use too. */
typedef struct {
    int instance;
    Inputs *inputs;
    GError *error; /* if it could not be loaded */
    GPtrArray *notices;
} Loaded;

static void loaded_clear(Loaded *loaded)
{
    g_clear_pointer(&loaded->inputs, inputs_free);
    g_clear_pointer(&loaded->notices, g_ptr_array_unref);
    g_clear_error(&loaded->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loaded, loaded_clear)

static void add_notices(GPtrArray *notices, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        if (!g_ptr_array_find_with_equal_func(notices, more->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(notices, g_strdup(more->pdata[i]));
}

static bool prepare(const Plan *plan, int run, Loaded *loaded, Scenario *scenario,
                    GPtrArray *notices, GError **error)
{
    *scenario = plan_scenario(plan, run);
    if (!loaded->notices || loaded->instance != plan_instance(plan, run)) {
        loaded_clear(loaded);
        loaded->instance = plan_instance(plan, run);
        loaded->notices = g_ptr_array_new_with_free_func(g_free);
        loaded->inputs = instance_load(plan_treatment(plan, run)->inputs, scenario->seed,
                                       plan->hashes, loaded->notices, &loaded->error);
    }
    if (!loaded->inputs)
        return fail(error, (Fault)loaded->error->code, "%s", loaded->error->message);
    scenario->cluster = loaded->inputs->cluster;
    scenario->workload = loaded->inputs->workload;
    add_notices(notices, loaded->notices);
    const Queues *queues = scenario->scheduler->queues;
    if (queues)
        add_notices(notices, queues->notices);
    return !queues || queues_check(queues, scenario->workload, error);
}

typedef struct {
    const Execution *execution;
    const GArray *runs;
    Loaded loaded; /* each runner has its own */
} Work;

static bool make_run(void *self, int index, const Watcher *watcher, GString *answer, GError **error)
{
    Work *work = self;
    const Plan *plan = work->execution->plan;
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    Scenario scenario;
    if (!prepare(plan, g_array_index(work->runs, int, index), &work->loaded, &scenario, notices,
                 error))
        return false;
    double *threads = &work->loaded.inputs->cluster->settings.value[SET_THREADS];
    if (isnan(*threads)) /* by default every run's search would take every core */
        *threads =
            MAX(1, usable_cores() / pool_size(work->execution->bounds, (int)work->runs->len));
    const RunOptions options = {.watcher = watcher, .stop_at_plan = plan->design->stop_at_plan};
    const gint64 started_us = g_get_monotonic_time();
    Summary summary;
    if (!run_scenario(&scenario, &options, &summary, error))
        return false;
    const double wall_s = (double)(g_get_monotonic_time() - started_us) / G_USEC_PER_SEC;

    scenario_add_notices(&scenario, notices);
    json_t *lines = json_array();
    for (guint i = 0; i < notices->len; i++)
        json_array_append_new(lines, json_text(notices->pdata[i]));
    g_autoptr(json_t) entry =
        json_pack("{so so sf}", "summary", summary_to_json(&summary, &scenario), "notices", lines,
                  "wall_s", wall_s);
    g_autofree char *text = json_dumps(entry, JSON_COMPACT);
    g_string_append(answer, text);
    return true;
}

static bool record_run(void *self, int index, const GString *answer, const GError *failure,
                       GError **error)
{
    const Work *work = self;
    Journal *journal = work->execution->journal;
    g_autoptr(json_t) entry =
        failure ? json_pack("{so si}", "error", json_text(failure->message), "fault", failure->code)
                : json_loads(answer->str, 0, NULL);
    return !journal || journal_add(journal, g_array_index(work->runs, int, index), entry, error);
}

bool execute_runs(const Execution *execution, const GArray *runs, PoolUse *use, GError **error)
{
    g_autofree int *instances = g_new(int, runs->len);
    for (guint i = 0; i < runs->len; i++)
        instances[i] = plan_instance(execution->plan, g_array_index(runs, int, i));
    const PoolWork work = {(int)runs->len, instances, make_run, record_run,
                           &(Work){execution, runs}};
    return pool_run(&work, execution->bounds, execution->watcher, use, error);
}

bool execute_check_inputs(const Plan *plan, GPtrArray *notices, GError **error)
{
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(int));
    for (int run = 0; run < plan->runs; run += plan->design->seeds)
        g_array_append_val(runs, run);
    plan_sort_by_instance(plan, runs);
    g_auto(Loaded) loaded = {0};
    for (guint i = 0; i < runs->len; i++) {
        Scenario scenario;
        if (!prepare(plan, g_array_index(runs, int, i), &loaded, &scenario, notices, error) ||
            !scenario_check(&scenario, error))
            return fail_within(error, (Origin){plan->design->file, 0});
    }
    return true;
}
