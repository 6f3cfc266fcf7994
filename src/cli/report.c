/* slotsim report */
#include "report/report.h"

#include <stdio.h>

#include "cli/cli.h"

void command_report(char **arguments, GPtrArray *notices G_GNUC_UNUSED, GError **error)
{
    gboolean force = false;
    const GOptionEntry entries[] = {
        FLAG("force", &force, "Not needed: an earlier report is always replaced"),
        {0},
    };
    const Usage usage = {
        "DIR [OPTION...]",
        "Writes DIR/report.html from the results of a run, a comparison or a sweep.", entries,
        .least_operands = 1, .most_operands = 1};
    g_auto(GStrv) operands = cli_parse(arguments, &usage, error);
    if (!operands || !report_write(operands[0], error))
        return;
    g_autofree char *path = g_build_filename(operands[0], "report.html", NULL);
    puts(path);
}
