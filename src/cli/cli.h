/* What the commands share. A command gets its own name as its first argument. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <slotsim/parameter.h>
#include <slotsim/slotsim.h>

#include "model/error.h"

/* A command that fails sets the error, which is never NULL. */
typedef void Command(char **arguments, GPtrArray *notices, GError **error);

Command command_run, command_compare, command_sweep, command_inspect, command_convert,
    command_generate, command_calibrate, command_report, command_check, command_schedulers;

typedef struct {
    const char *synopsis; /* what follows the command's name */
    const char *summary;
    const GOptionEntry *options;
    bool lists_settings;
    int least_operands, most_operands;
} Usage;

/* Returns the arguments that are not options, for the caller to g_strfreev. NULL after an error,
 * or after printing the help. */
char **cli_parse(char **arguments, const Usage *usage, GError **error);

/* Makes the library's fault the command's. Returns false. */
bool cli_fail(const slotsim_error *fault, GError **error);

/* Lists each with its default and its help. */
void cli_print_parameters(const slotsim_parameter *parameters);

void cli_print_notice(const char *text);
/* Prints the notices so far to stderr, and forgets them. */
void cli_flush_notices(GPtrArray *notices);

/* Values are taken as bytes, like file names: the locale has no say in them. */
#define OPTION(name, letter, where, placeholder, help)                         \
    {                                                                          \
        name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, where, help, placeholder \
    }
#define FLAG(name, where, help)                          \
    {                                                    \
        name, 0, 0, G_OPTION_ARG_NONE, where, help, NULL \
    }

/* The value of an option that may be given once, or `fallback`. Sets the error, unless one is set
 * already, if it is given twice. */
const char *cli_single(char **values, const char *option, const char *fallback, GError **error);

/* Reads an option that may be given once; `value` stays if there is no default either. */
bool cli_number(char **values, const slotsim_parameter *parameter, double *value, GError **error);

#endif
