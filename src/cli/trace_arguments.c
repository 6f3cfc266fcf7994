#include "cli/trace_arguments.h"

#include <math.h>

#include "model/parameters.h"

static const slotsim_parameter FORMAT = {
    .name = "--trace", .kind = SLOTSIM_CHOICE, .choices = "paje perfetto"};
static const slotsim_parameter FROM = {
    .name = "--trace-from", .kind = SLOTSIM_SECONDS, .max = INFINITY};
static const slotsim_parameter TO = {
    .name = "--trace-to", .kind = SLOTSIM_SECONDS, .max = INFINITY};

static bool parse_formats(char **lists, slotsim_trace *options, GError **error)
{
    g_autofree char *joined = g_strjoinv(",", lists);
    g_auto(GStrv) names = g_strsplit(joined, ",", -1);
    for (char **name = names; *name; name++) {
        double format = 0;
        if (!parameter_parse(&FORMAT, *name, &format, error))
            return false;
        *(format == 0 ? &options->paje : &options->perfetto) = true;
    }
    return true;
}

bool trace_arguments_parse(const TraceArguments *arguments, slotsim_trace *options, GError **error)
{
    *options = (slotsim_trace){.hosts = (const char *const *)arguments->hosts,
                               .workflows = (const char *const *)arguments->workflows};
    if (!arguments->formats && !arguments->from && !arguments->to && !arguments->hosts &&
        !arguments->workflows)
        return true;
    if (arguments->formats && !parse_formats(arguments->formats, options, error))
        return false;
    if (!options->paje && !options->perfetto)
        return fail(error, FAULT_INPUT, "no trace format is given; add --trace paje,perfetto");
    if (!cli_number(arguments->from, &FROM, &options->from_s, error) ||
        !cli_number(arguments->to, &TO, &options->to_s, error))
        return false;
    return !arguments->to || options->to_s > 0 ||
           fail(error, FAULT_INPUT, "the trace would be empty; make --trace-to later than 0");
}

void trace_arguments_clear(TraceArguments *arguments)
{
    char **lists[] = {arguments->formats, arguments->from, arguments->to, arguments->hosts,
                      arguments->workflows};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
}
