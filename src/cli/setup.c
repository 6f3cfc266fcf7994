#include "cli/setup.h"

#include "model/scenario.h"

static void append_entries(GArray *all, const GOptionEntry *entries)
{
    for (; entries->long_name; entries++)
        g_array_append_vals(all, entries, 1);
}

bool setup_parse(Setup *setup, char **arguments, const Usage *usage, GError **error)
{
    SetupOptions *options = &setup->given;
    const GOptionEntry files[] = {
        OPTION("platform", 'p', &options->platform, "FILE", "SimGrid platform XML"),
        OPTION("workload", 'w', &options->workloads, "FILE",
               "A workload or trace; may be repeated"),
        OPTION("deployment", 'd', &options->deployment, "FILE", "SimGrid deployment XML"),
        {0},
    };
    const GOptionEntry others[] = {
        OPTION("output", 'o', &options->folder, "DIR", "Write the summary and CSV files here"),
        FLAG("force", &options->force, "Replace a result that is in DIR"),
        TRACE_OPTIONS(&options->trace),
        OPTION("model", 0, &options->model, "NAME", "fast (the default), exact, simgrid or paper"),
        OPTION("seed", 0, &options->seed, "N", "Default: 1"),
        OPTION("set", 0, &options->settings, "KEY=VALUE", "Override a setting; may be repeated"),
        OPTION("cfg", 0, &options->simgrid_options, "NAME:VALUE",
               "An option of SimGrid's, for --model simgrid"),
        FLAG("check", &options->check, "Hold every run against the invariant suite"),
        FLAG("json", &options->json, "Print the result as JSON"),
        {0},
    };
    g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
    append_entries(entries, files);
    append_entries(entries, usage->options);
    append_entries(entries, others);
    const Usage whole = {usage->synopsis, usage->summary, &g_array_index(entries, GOptionEntry, 0),
                         .lists_settings = true};
    g_auto(GStrv) operands = cli_parse(arguments, &whole, error);
    if (operands && (!options->platform || !options->workloads))
        return fail(error, FAULT_INPUT, "no %s is given; usage: slotsim %s %s",
                    options->platform ? "workload" : "platform", arguments[0], usage->synopsis);
    return operands != NULL;
}

bool setup_load(Setup *setup, GError **error)
{
    const SetupOptions *given = &setup->given;
    setup->options =
        (slotsim_options){.model = cli_single(given->model, "--model", NULL, error),
                          .simgrid_options = (const char *const *)given->simgrid_options,
                          .check = given->check,
                          .folder = cli_single(given->folder, "-o", NULL, error),
                          .force = given->force,
                          .listener = terminal_listener(&setup->terminal)};
    const slotsim_files files = {.platform = cli_single(given->platform, "-p", NULL, error),
                                 .workloads = (const char *const *)given->workloads,
                                 .deployment = cli_single(given->deployment, "-d", NULL, error),
                                 .settings = (const char *const *)given->settings,
                                 .skip_hashes = !setup->options.folder,
                                 .listener = setup->options.listener};
    double seed = 0;
    if (!cli_number(given->seed, &SEED_PARAMETER, &seed, error) ||
        !trace_arguments_parse(&given->trace, &setup->options.trace, error))
        return false;
    setup->seed = (uint32_t)seed;
    slotsim_error fault;
    setup->inputs = slotsim_load(&files, &fault);
    if (!setup->inputs)
        return cli_fail(&fault, error);
    terminal_begin(&setup->terminal);
    return true;
}

bool setup_print(const Setup *setup, const slotsim_error *fault, GError **error)
{
    terminal_end(&setup->terminal);
    if (!setup->results)
        return cli_fail(fault, error);
    (setup->given.json ? slotsim_print_json : slotsim_print)(setup->results, stdout);
    return true;
}

void setup_clear(Setup *setup)
{
    const SetupOptions *options = &setup->given;
    char **lists[] = {options->platform,   options->workloads, options->deployment,
                      options->schedulers, options->folder,    options->model,
                      options->seed,       options->settings,  options->simgrid_options};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    trace_arguments_clear(&setup->given.trace);
    slotsim_free_results(setup->results);
    slotsim_free_inputs(setup->inputs);
}
