/* slotsim run */
#include "cli/setup.h"
#include "output/text.h"

void command_run(char **arguments, GPtrArray *notices G_GNUC_UNUSED, GError **error)
{
    g_auto(Setup) setup = {0};
    const GOptionEntry entries[] = {
        OPTION("scheduler", 's', &setup.given.schedulers, "NAME[:k=v,...]",
               "A name, or a plug-in's path; default: fifo"),
        {0},
    };
    const Usage usage = {"-p PLATFORM -w WORKLOAD [OPTION...]",
                         "Simulates a workload on a platform and prints a summary.", entries};
    if (!setup_parse(&setup, arguments, &usage, error))
        return;
    const char *scheduler = cli_single(setup.given.schedulers, "-s", NULL, error);
    if (*error || !setup_load(&setup, error))
        return;
    slotsim_error fault;
    setup.results = slotsim_run(setup.inputs, scheduler, setup.seed, &setup.options, &fault);
    if (!setup_print(&setup, &fault, error) || setup.given.json || !setup.options.folder)
        return;
    putchar('\n');
    print_row(stdout, "Results", "%s", setup.options.folder);
}
