/* The options that ask for traces, for any command that simulates. */
#ifndef CLI_TRACE_ARGUMENTS_H
#define CLI_TRACE_ARGUMENTS_H

#include "cli/cli.h"

typedef struct {
    char **formats, **from, **to, **hosts, **workflows;
} TraceArguments;

/* Entries for a command's table of options. */
#define TRACE_OPTIONS(arguments)                                                               \
    OPTION("trace", 0, &(arguments)->formats, "paje,perfetto",                                 \
           "Write these traces too; needs -o"),                                                \
        OPTION("trace-from", 0, &(arguments)->from, "TIME", "Trace nothing before this time"), \
        OPTION("trace-to", 0, &(arguments)->to, "TIME", "Trace nothing after this time"),      \
        OPTION("trace-host", 0, &(arguments)->hosts, "NAME",                                   \
               "Trace only this host; may hold * and ?, and be repeated"),                     \
        OPTION("trace-workflow", 0, &(arguments)->workflows, "NAME",                           \
               "Trace only this workflow; likewise")

/* The options point into the arguments. */
bool trace_arguments_parse(const TraceArguments *arguments, slotsim_trace *options, GError **error);
void trace_arguments_clear(TraceArguments *arguments);

#endif
