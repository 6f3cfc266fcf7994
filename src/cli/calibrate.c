/* slotsim calibrate */
#include "experiment/calibrate.h"
#include "cli/cli.h"
#include "output/text.h"
#include "report/report.h"

void command_calibrate(char **arguments, GPtrArray *notices, GError **error)
{
    g_auto(GStrv) folders = NULL;
    g_auto(GStrv) predicted = NULL;
    gboolean force = false, json = false;
    const GOptionEntry entries[] = {
        OPTION("output", 'o', &folders, "DIR",
               "Write the platform, deployment, workload and report here"),
        FLAG("force", &force, "Replace those that are in DIR"),
        OPTION("predict", 0, &predicted, "HISTORY",
               "Test the fit on jobs that it has not seen; may be repeated"),
        FLAG("json", &json, "Print the result as JSON"),
        {0},
    };
    const Usage usage = {
        "HISTORY... -o DIR [OPTION...]",
        "Fits a cluster to Rumen traces or job histories (.jhist files, or folders of them).\n"
        "The workload has the first one's jobs.",
        entries, .least_operands = 1, .most_operands = G_MAXINT};
    g_auto(GStrv) operands = cli_parse(arguments, &usage, error);
    const char *folder = cli_single(folders, "-o", "", error);
    if (!operands || *error)
        return;
    if (!*folder) {
        fail(error, FAULT_INPUT, "no folder is given; usage: slotsim calibrate %s", usage.synopsis);
        return;
    }
    const CalibrationRequest request = {
        {(const char *const *)operands, (const char *const *)predicted}, folder, force};
    g_autoptr(Calibration) calibration = calibrate(&request, notices, error);
    if (!calibration || !report_write(folder, error))
        return;
    cli_flush_notices(notices);
    if (json) {
        g_autoptr(json_t) result = calibration_to_json(calibration);
        json_print(result, stdout);
        return;
    }
    calibration_print(calibration, stdout);
    putchar('\n');
    print_row(stdout, "Inputs", "%s/{platform,deployment,workload}.xml", folder);
    print_row(stdout, "Report", "%s/report.html", folder);
}
