/* slotsim compare */
#include "cli/setup.h"
#include "experiment/batch.h"
#include "output/text.h"

static const slotsim_parameter SEEDS_PARAMETER = {"--seeds", SLOTSIM_COUNT, "1", .min = 1,
                                                  .max = MOST_COMPARED_RUNS};

typedef struct {
    double seeds, processes;
} Extent;

static bool parse_options(char **arguments, Setup *setup, Extent *extent, GError **error)
{
    g_auto(GStrv) seeds = NULL;
    g_auto(GStrv) jobs = NULL;
    const GOptionEntry entries[] = {
        OPTION("scheduler", 's', &setup->given.schedulers, "NAME[:k=v,...]",
               "Once for each; the first is the baseline"),
        OPTION("seeds", 0, &seeds, "N", "Run each on N seeds, from --seed up; default: 1"),
        OPTION("jobs", 0, &jobs, "N", "Runs at a time; default: one for each core"),
        {0},
    };
    const Usage usage = {
        "-p PLATFORM -w WORKLOAD -s A -s B... [OPTION...]",
        "Runs several schedulers on the same inputs and seeds, and prints a table.", entries};
    if (!setup_parse(setup, arguments, &usage, error))
        return false;
    return cli_number(seeds, &SEEDS_PARAMETER, &extent->seeds, error) &&
           cli_number(jobs, &JOBS_PARAMETER, &extent->processes, error);
}

/* Tells each scheduler's first failure; its others mostly repeat it, and are in the JSON. */
static int tell_failures(const slotsim_results *results, int first_run, int seeds)
{
    slotsim_run_info earliest = {0};
    int failures = 0;
    for (int run = first_run; run < first_run + seeds; run++)
        if (slotsim_get_run(results, run).error && failures++ == 0)
            earliest = slotsim_get_run(results, run);
    if (failures == 0)
        return 0;
    fprintf(stderr, "slotsim: %s failed on seed %u", earliest.scheduler, earliest.seed);
    if (failures > 1)
        fprintf(stderr, " and %s", counted(failures - 1, "other").text);
    fprintf(stderr, ": %s\n", earliest.error);
    return failures;
}

static void check_runs(const Setup *setup, int seeds, GError **error)
{
    const int runs = slotsim_run_count(setup->results);
    int failures = 0;
    for (int run = 0; run < runs; run += seeds)
        failures += tell_failures(setup->results, run, seeds);
    if (failures > 0 && !*error)
        fail(error, FAULT_RUN, "%d of %s failed%s", failures, counted(runs, "run").text,
             setup->options.folder && !slotsim_has_folder(setup->results) ? "; nothing was written"
                                                                          : "");
}

static void write_report(const char *folder, bool quietly, GError **error)
{
    if (!quietly)
        print_row(stdout, "Results", "%s", folder);
    fflush(stdout);
    slotsim_error fault;
    if (!slotsim_write_report(folder, &fault))
        cli_fail(&fault, error);
    else if (!quietly)
        print_row(stdout, "Report", "%s/report.html", folder);
}

void command_compare(char **arguments, GPtrArray *notices G_GNUC_UNUSED, GError **error)
{
    g_auto(Setup) setup = {0};
    Extent extent = {0};
    if (!parse_options(arguments, &setup, &extent, error) || !setup_load(&setup, error))
        return;
    setup.options.jobs = (int)extent.processes;
    slotsim_error fault;
    setup.results = slotsim_compare(setup.inputs, (const char *const *)setup.given.schedulers,
                                    setup.seed, (int)extent.seeds, &setup.options, &fault);
    if (!setup_print(&setup, &fault, error))
        return;
    if (slotsim_has_folder(setup.results))
        write_report(setup.options.folder, setup.given.json, error);
    fflush(stdout);
    check_runs(&setup, (int)extent.seeds, error);
}
