/* The options of every command that simulates, and what they ask of the library. */
#ifndef CLI_SETUP_H
#define CLI_SETUP_H

#include "cli/cli.h"
#include "cli/terminal.h"
#include "cli/trace_arguments.h"

typedef struct {
    char **platform, **workloads, **deployment, **schedulers, **folder;
    char **model, **seed, **settings, **simgrid_options;
    gboolean force, json, check;
    TraceArguments trace;
} SetupOptions;

typedef struct {
    SetupOptions given;
    /* Set by setup_load: */
    slotsim_inputs *inputs;
    slotsim_options options;
    uint32_t seed;
    Terminal terminal;
    /* Set by the command: */
    slotsim_results *results;
} Setup;

/* The options of `usage` are the command's own, and include a -s for `given.schedulers`. False
 * after an error, or after printing the help. */
bool setup_parse(Setup *setup, char **arguments, const Usage *usage, GError **error);

/* Reads the inputs, and begins to attend the terminal. */
bool setup_load(Setup *setup, GError **error);
/* Prints the results. If there are none, the library's fault becomes the error. */
bool setup_print(const Setup *setup, const slotsim_error *fault, GError **error);

void setup_clear(Setup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Setup, setup_clear)

#endif
