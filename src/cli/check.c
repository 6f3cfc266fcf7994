/* slotsim check */
#include <glib/gstdio.h>
#include <math.h>

#include "cli/cli.h"
#include "cli/terminal.h"
#include "generate/scenarios.h"
#include "model/scenario.h"
#include "output/json.h"
#include "output/text.h"
#include "output/whole_file.h"

static const slotsim_parameter SCENARIOS_PARAMETER = {"--scenarios", SLOTSIM_COUNT, "50", 1, 1e7};
static const char *const FILE_NAMES[] = {"platform.xml", "workload.xml"};

typedef struct {
    const char *scheduler;
    const char *kept; /* the folder for a failing scenario, or NULL */
    bool force;
    char *scratch;
    int scenarios, done, runs;
    Terminal terminal;
} Check;

static bool show_progress(void *self, const slotsim_progress *progress G_GNUC_UNUSED)
{
    Check *check = self;
    return terminal_show(&check->terminal, "%d of %d scenarios", check->done, check->scenarios);
}

static bool write_files(const RandomScenario *scenario, const char *folder, bool force,
                        GError **error)
{
    const char *const texts[] = {scenario->platform, scenario->workload};
    g_mkdir_with_parents(folder, 0777);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *path = g_build_filename(folder, FILE_NAMES[i], NULL);
        if (!write_whole_file(path, texts[i], force, error))
            return false;
    }
    return true;
}

static void remove_scratch(const char *folder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FILE_NAMES); i++) {
        g_autofree char *path = g_build_filename(folder, FILE_NAMES[i], NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

/* The key of the first figure in which they differ, or NULL. */
static const char *first_difference(const slotsim_results *one, const slotsim_results *other)
{
    const char *key = NULL;
    for (int index = 0; (key = slotsim_figure_key(one, 0, index)); index++) {
        const double a = slotsim_get_figure(one, 0, key), b = slotsim_get_figure(other, 0, key);
        if (a != b && !(isnan(a) && isnan(b)))
            break;
    }
    return key;
}

static bool check_model(Check *check, slotsim_inputs *inputs, uint32_t seed, const char *model,
                        bool twice, GError **error)
{
    const slotsim_options options = {model, .check = true,
                                     .listener = {.progress = show_progress, .self = check}};
    slotsim_error fault;
    slotsim_results *first = slotsim_run(inputs, check->scheduler, seed, &options, &fault);
    slotsim_results *second =
        first && twice ? slotsim_run(inputs, check->scheduler, seed, &options, &fault) : NULL;
    const char *key = second ? first_difference(first, second) : NULL;
    if (fault.status)
        cli_fail(&fault, error);
    else if (key)
        fail(error, FAULT_RUN,
             "two runs gave different values of %s; draw random numbers with slotsim_random, "
             "and let no clock, file or address decide",
             key);
    check->runs += 1 + twice;
    slotsim_free_results(first);
    slotsim_free_results(second);
    return !*error;
}

static char *command_to_repeat(const Check *check, char **settings, uint32_t seed,
                               const char *model)
{
    GString *command = g_string_new("slotsim run");
    for (size_t i = 0; i < G_N_ELEMENTS(FILE_NAMES); i++) {
        g_autofree char *path = g_build_filename(check->kept, FILE_NAMES[i], NULL);
        g_autofree char *quoted = g_shell_quote(path);
        g_string_append_printf(command, " -%c %s", FILE_NAMES[i][0], quoted);
    }
    g_autofree char *scheduler = g_shell_quote(check->scheduler),
                    *assignments = g_strjoinv(" --set ", settings);
    g_string_append_printf(command, " -s %s --model %s --seed %u --check --set %s", scheduler,
                           model, seed, assignments);
    return g_string_free(command, false);
}

static void explain(const Check *check, const RandomScenario *scenario, char **settings,
                    uint32_t seed, const char *model, GError **error)
{
    g_autoptr(GError) fault = g_steal_pointer(error);
    g_autoptr(GError) unwritten = NULL;
    const bool kept = check->kept && write_files(scenario, check->kept, check->force, &unwritten);
    g_autofree char *command = kept ? command_to_repeat(check, settings, seed, model) : NULL;
    fail(error, FAULT_RUN, "scenario %u fails under the %s model: %s\n%s%s", seed, model,
         fault->message,
         kept        ? "To repeat it:\n  "
         : unwritten ? "Its files were not kept: "
                     : "Add -o DIR to keep its files.",
         kept        ? command
         : unwritten ? unwritten->message
                     : "");
}

static bool check_scenario(Check *check, uint32_t seed, GError **error)
{
    g_auto(RandomScenario) scenario = random_scenario(seed);
    if (!write_files(&scenario, check->scratch, true, error))
        return false;
    g_autofree char *platform = g_build_filename(check->scratch, FILE_NAMES[0], NULL);
    g_autofree char *workload = g_build_filename(check->scratch, FILE_NAMES[1], NULL);
    g_auto(GStrv) settings = g_strsplit(scenario.settings, " ", -1);
    g_auto(GStrv) models = g_strsplit(MODEL_PARAMETER.choices, " ", -1);
    slotsim_error fault;
    slotsim_inputs *inputs = slotsim_load(
        &(slotsim_files){platform, (const char *[]){workload, NULL},
                         .settings = (const char *const *)settings, .skip_hashes = true},
        &fault);
    if (!inputs)
        return cli_fail(&fault, error);
    const guint count = g_strv_length(models);
    guint model = 0;
    while (model < count && check_model(check, inputs, seed, models[model],
                                        seed / SHAPE_COUNT % count == model, error))
        model++;
    slotsim_free_inputs(inputs);
    if (*error && (*error)->code == FAULT_RUN && !check->terminal.stopped)
        explain(check, &scenario, settings, seed, models[model], error);
    return !*error;
}

static bool check_all(Check *check, double first_seed, GError **error)
{
    g_autofree char *scratch = check->scratch = g_dir_make_tmp("slotsim-XXXXXX", NULL);
    if (!scratch)
        return fail(error, FAULT_RUN, "cannot make a folder in %s; set TMPDIR", g_get_tmp_dir());
    while (check->done < check->scenarios &&
           check_scenario(check, (uint32_t)first_seed + (uint32_t)check->done, error))
        check->done++;
    remove_scratch(scratch);
    return !*error;
}

void command_check(char **arguments, GPtrArray *notices G_GNUC_UNUSED, GError **error)
{
    g_auto(GStrv) scheduler = NULL;
    g_auto(GStrv) scenarios = NULL;
    g_auto(GStrv) seed = NULL;
    g_auto(GStrv) folder = NULL;
    gboolean force = false, json = false;
    const GOptionEntry entries[] = {
        OPTION("scheduler", 's', &scheduler, "NAME[:k=v,...]", "A name, or a plug-in's path"),
        OPTION("scenarios", 0, &scenarios, "N", "How many; default: 50"),
        OPTION("seed", 0, &seed, "N", "Of the first; default: 1"),
        OPTION("output", 'o', &folder, "DIR", "Write the files of a scenario that fails here"),
        FLAG("force", &force, "Replace those that are in DIR"),
        FLAG("json", &json, "Print the counts as JSON"),
        {0},
    };
    const Usage usage = {
        "-s SCHEDULER [OPTION...]",
        "Holds a scheduler against the invariant suite, on random scenarios under every model.",
        entries};
    g_auto(GStrv) operands = cli_parse(arguments, &usage, error);
    double count = 0, first_seed = 0;
    if (!operands || !cli_number(scenarios, &SCENARIOS_PARAMETER, &count, error) ||
        !cli_number(seed, &SEED_PARAMETER, &first_seed, error))
        return;
    Check check = {cli_single(scheduler, "-s", NULL, error), cli_single(folder, "-o", NULL, error),
                   force, .scenarios = (int)count};
    if (!*error && !scheduler)
        fail(error, FAULT_INPUT, "no scheduler is given; usage: slotsim check %s", usage.synopsis);
    if (*error)
        return;
    terminal_begin(&check.terminal);
    const bool passed = check_all(&check, first_seed, error);
    terminal_end(&check.terminal);
    if (!passed)
        return;
    g_autoptr(json_t) counts = json_pack("{so si si}", "scheduler", json_text(check.scheduler),
                                         "scenarios", check.done, "runs", check.runs);
    if (json)
        json_print(counts, stdout);
    else
        printf("%s kept the invariants in %s of %s.\n", check.scheduler,
               counted(check.runs, "run").text, counted(check.done, "scenario").text);
}
