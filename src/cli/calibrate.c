/* slotsim calibrate */
#include <math.h>

#include "cli/cli.h"
#include "experiment/calibrate.h"
#include "model/parameters.h"
#include "output/text.h"
#include "report/report.h"

static bool read_what_if(char **assignments, WhatIf *what_if, GError **error)
{
    for (int id = 0; id < WHAT_IF_COUNT; id++)
        what_if->value[id] = NAN;
    for (; assignments && *assignments; assignments++)
        if (!parameters_assign(WHAT_IFS, *assignments, what_if->value, error))
            return fail_within(error, (Origin){"--what-if", 0});
    return true;
}

static void print_next_steps(const CalibrationRequest *request)
{
    const char *folder = request->folder;
    g_autofree char *word = g_regex_match_simple("^[\\w./+-]+$", folder, G_REGEX_RAW, 0)
                                ? g_strdup(folder)
                                : g_shell_quote(folder);
    putchar('\n');
    print_row(stdout, "Report", "%s/report.html", folder);
    print_row(stdout, "To predict",
              "slotsim run -p %s/%s.xml -d %s/deployment.xml -w %s/workload.xml", word,
              request->what_if ? "what-if" : "platform", word, word);
    print_row(stdout, "  other settings",
              "add --set reduces=N, --set slowstart=SHARE or --set parallel-copies=N");
    print_row(stdout, "  other scheduler", "add -s NAME");
    print_row(stdout, "  other jobs", "give -w another history");
    if (request->what_if)
        print_row(stdout, "  as it is now", "give -p %s/platform.xml", word);
    else
        print_row(stdout, "  other hardware",
                  "calibrate with --what-if more-hosts=N or --what-if bandwidth=10Gbps");
    puts("Errors grow outside the range of reduces and slow starts that was fitted.");
}

void command_calibrate(char **arguments, GPtrArray *notices, GError **error)
{
    g_auto(GStrv) folders = NULL;
    g_auto(GStrv) predicted = NULL;
    g_auto(GStrv) changes = NULL;
    gboolean force = false, json = false;
    const GOptionEntry entries[] = {
        OPTION("output", 'o', &folders, "DIR",
               "Write the platform, deployment, workload and report here"),
        FLAG("force", &force, "Replace those that are in DIR"),
        OPTION("predict", 0, &predicted, "HISTORY",
               "Test the fit on jobs that it has not seen; may be repeated"),
        OPTION("what-if", 0, &changes, "KEY=VALUE",
               "Also write the platform what-if.xml, with more-hosts=N or bandwidth=RATE"),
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
    WhatIf what_if;
    if (!read_what_if(changes, &what_if, error))
        return;
    const CalibrationRequest request = {
        {(const char *const *)operands, (const char *const *)predicted},
        folder,
        force,
        changes ? &what_if : NULL};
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
    print_next_steps(&request);
}
