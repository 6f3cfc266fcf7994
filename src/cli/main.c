#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "model/interruption.h"

static const struct {
    const char *name, *summary;
    Command *run;
} COMMANDS[] = {
    {"run", "Simulate a workload on a platform", command_run},
    {"compare", "Run several schedulers on the same inputs and seeds", command_compare},
    {"sweep", "Run an experiment file, here or on Slurm, into one table", command_sweep},
    {"inspect", "Check an input file and say what it holds", command_inspect},
    {"report", "Write an HTML report of a run, a comparison or a sweep", command_report},
    {"convert", "Write a trace or a workflow file as a native workload", command_convert},
    {"generate", "Make a platform or a workload from a preset", command_generate},
    {"check", "Test a scheduler on random scenarios", command_check},
    {"calibrate", "Fit a platform and a workload to Hadoop job histories", command_calibrate},
    {"schedulers", "List the schedulers, or one's parameters", command_schedulers},
};

static void print_usage(FILE *stream)
{
    fputs("slotsim simulates MapReduce clusters.\n\nUsage: slotsim COMMAND [OPTION...]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-12s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n'slotsim COMMAND --help' lists a command's options; --version prints the version.\n",
          stream);
}

static void dispatch(char **arguments, GPtrArray *notices, GError **error)
{
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, arguments[0])) {
        print_usage(stdout);
        return;
    }
    if (g_str_equal(arguments[0], "--version")) {
        puts("slotsim " SLOTSIM_VERSION);
        return;
    }
    const char *names[G_N_ELEMENTS(COMMANDS) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (g_str_equal(arguments[0], COMMANDS[i].name)) {
            COMMANDS[i].run(arguments, notices, error);
            return;
        }
        names[i] = COMMANDS[i].name;
    }
    g_autofree char *hint = suggest(arguments[0], names);
    fail(error, FAULT_INPUT, "unknown command '%s'; %s", arguments[0], hint);
}

/* Work that would leave anything behind holds interruptions back until it has tidied up. */
static void stop_at_once(int signal_number G_GNUC_UNUSED)
{
    static const char message[] = "slotsim: interrupted\n";
    G_GNUC_UNUSED const ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(FAULT_RUN);
}

/* GLib reports an allocation that fails as a fatal error, and then traps. */
static void stop_without_memory(const char *domain, GLogLevelFlags level, const char *message,
                                void *data)
{
    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, data);
        return;
    }
    fputs("slotsim: out of memory; allow it more, or use smaller inputs\n", stderr);
    _exit(FAULT_RUN);
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit is then an error like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    interruptions_handle(stop_at_once);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      stop_without_memory, NULL);
    if (argc < 2) {
        print_usage(stderr);
        return FAULT_INPUT;
    }
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    dispatch(argv + 1, notices, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        fail(&error, FAULT_RUN, "cannot write to standard output: %s", g_strerror(errno));
    cli_flush_notices(notices);
    if (error)
        fprintf(stderr, "slotsim: %s\n", error->message);
    return error ? error->code : 0;
}
