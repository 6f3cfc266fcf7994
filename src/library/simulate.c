#include "experiment/choice.h"
#include "experiment/compare.h"
#include "library/library.h"
#include "output/text.h"
#include "schedulers/registry.h"

/* Which runs to make. */
typedef struct {
    const char *const *schedulers;
    uint32_t first_seed;
    int seeds;
    bool is_comparison;
} Extent;

static bool check_extent(const Extent *extent, GError **error)
{
    if (!extent->schedulers || !*extent->schedulers)
        return fail(error, FAULT_INPUT,
                    "no scheduler is given; name each with -s ('slotsim schedulers' lists them)");
    if (extent->seeds < 1)
        return fail(error, FAULT_INPUT, "there is no seed to run; ask for one or more");
    if ((double)extent->first_seed + extent->seeds - 1 > SEED_PARAMETER.max)
        return fail(error, FAULT_INPUT, "the last seed would be over %.0f; lower --seed or --seeds",
                    SEED_PARAMETER.max);
    if ((double)extent->seeds * g_strv_length((char **)extent->schedulers) > MOST_COMPARED_RUNS)
        return fail(error, FAULT_INPUT, "that is more than %s; lower --seeds",
                    counted(MOST_COMPARED_RUNS, "run").text);
    return true;
}

static bool check_trace(const slotsim_options *options, GError **error)
{
    const slotsim_trace *trace = &options->trace;
    if (!trace->paje && !trace->perfetto)
        return true;
    if (!options->folder)
        return fail(error, FAULT_INPUT, "--trace needs a folder to write to; add -o DIR");
    return (trace->from_s >= 0 && (trace->to_s == 0 || trace->to_s > trace->from_s)) ||
           fail(error, FAULT_INPUT,
                "the trace would be empty; make --trace-to later than --trace-from");
}

static void free_choice(void *choice)
{
    scheduler_choice_free(choice);
}

/* A plug-in that began as a copy of another often keeps its name. */
static void note_namesake(const GPtrArray *earlier, const SchedulerChoice *choice,
                          GPtrArray *notices)
{
    for (guint i = 0; choice->plugin && i < earlier->len; i++) {
        const SchedulerChoice *other = earlier->pdata[i];
        if (other->plugin && other->plugin->file != choice->plugin->file &&
            g_str_equal(other->label, choice->label))
            notice(notices,
                   "%s and %s are both called '%s' in the results; give each a .name of its own",
                   other->plugin->file, choice->plugin->file, choice->label);
    }
}

static bool choose_schedulers(slotsim_results *results, const char *const *names, Call *call)
{
    for (; *names; names++) {
        SchedulerChoice *choice = scheduler_choose(*names, &call->error);
        if (!choice)
            return false;
        note_namesake(results->schedulers, choice, call->notices);
        g_ptr_array_add(results->schedulers, choice);
        for (guint i = 0; choice->queues && i < choice->queues->notices->len; i++)
            notice(call->notices, "%s", (const char *)choice->queues->notices->pdata[i]);
        if (choice->queues &&
            !queues_check(choice->queues, results->inputs->loaded->workload, &call->error))
            return false;
    }
    return true;
}

static bool prepare(slotsim_results *results, const Extent *extent, const slotsim_options *options,
                    Call *call)
{
    double model = MODEL_FAST;
    if (!check_extent(extent, &call->error) || !check_trace(options, &call->error) ||
        (options->model &&
         !parameter_parse(&MODEL_PARAMETER, options->model, &model, &call->error)) ||
        !choose_schedulers(results, extent->schedulers, call))
        return false;
    scenario_adapt_cluster(&results->cluster, (SharingModel)model, call->notices);
    const Scenario base = {.cluster = &results->cluster,
                           .workload = results->inputs->loaded->workload,
                           .model = (SharingModel)model,
                           .simgrid_options = (const char *const *)results->simgrid_options,
                           .seed = extent->first_seed};
    results->runs =
        comparison_new(&base, (const SchedulerChoice *const *)results->schedulers->pdata,
                       (int)results->schedulers->len, extent->seeds);
    scenario_add_notices(&results->runs->records[0].scenario, call->notices);
    call_flush_notices(call);
    return true;
}

typedef struct {
    slotsim_listener listener;
    slotsim_progress progress;
} Relay;

static bool relay_progress(void *self, const Progress *progress)
{
    Relay *relay = self;
    relay->progress.tasks_done = progress->tasks_done;
    relay->progress.simulated_s = progress->now_s;
    return relay->listener.progress(relay->listener.self, &relay->progress);
}

static void carry_out(slotsim_results *results, const slotsim_options *options, GError **error)
{
    const Inputs *inputs = results->inputs->loaded;
    const int runs = slotsim_run_count(results);
    const gint64 *tasks = inputs->workload->tasks;
    Relay relay = {options->listener, {runs, runs * (tasks[SLOTSIM_MAP] + tasks[SLOTSIM_REDUCE])}};
    const Watcher watcher = {relay_progress, &relay};
    const slotsim_trace *trace = &options->trace;
    RunOptions run = {.folder = options->folder,
                      .force = options->force,
                      .inputs = inputs,
                      .check = options->check,
                      .watcher = options->listener.progress ? &watcher : NULL,
                      .trace = {{[TRACE_PAJE] = trace->paje, [TRACE_PERFETTO] = trace->perfetto},
                                trace->from_s,
                                trace->to_s,
                                trace->hosts && *trace->hosts ? trace->hosts : NULL,
                                trace->workflows && *trace->workflows ? trace->workflows : NULL}};
    if (results->is_comparison) {
        compare_schedulers(results->runs, &run, MAX(options->jobs, 0), &results->has_folder, error);
        return;
    }
    RunRecord *only = results->runs->records;
    run.groups = &only->groups;
    results->has_folder = run_scenario(&only->scenario, &run, &only->summary, error) && run.folder;
}

static slotsim_results *simulate_all(slotsim_inputs *inputs, const Extent *extent,
                                     const slotsim_options *options, slotsim_error *error)
{
    static const slotsim_options defaults = {0};
    options = options ? options : &defaults;
    Call call = call_begin(&options->listener);
    slotsim_results *results = g_new(slotsim_results, 1);
    *results = (slotsim_results){g_rc_box_acquire(inputs), *inputs->loaded->cluster,
                                 g_ptr_array_new_with_free_func(free_choice),
                                 g_strdupv((char **)options->simgrid_options),
                                 .is_comparison = extent->is_comparison};
    if (prepare(results, extent, options, &call))
        carry_out(results, options, &call.error);
    if (!call_end(&call, error))
        g_clear_pointer(&results, slotsim_free_results);
    return results;
}

slotsim_results *slotsim_run(slotsim_inputs *inputs, const char *scheduler, uint32_t seed,
                             const slotsim_options *options, slotsim_error *error)
{
    const char *const only[] = {scheduler ? scheduler : SCHEDULERS[0]->name, NULL};
    return simulate_all(inputs, &(Extent){only, seed, 1}, options, error);
}

slotsim_results *slotsim_compare(slotsim_inputs *inputs, const char *const *schedulers,
                                 uint32_t first_seed, int seeds, const slotsim_options *options,
                                 slotsim_error *error)
{
    return simulate_all(inputs, &(Extent){schedulers, first_seed, seeds, true}, options, error);
}

void slotsim_free_results(slotsim_results *results)
{
    if (!results)
        return;
    comparison_free(results->runs);
    g_strfreev(results->simgrid_options);
    g_ptr_array_unref(results->schedulers);
    slotsim_free_inputs(results->inputs);
    g_free(results);
}
