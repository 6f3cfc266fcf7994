#include "cli/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "model/units.h"

#define ERASE_LINE "\r\033[K"

static const double QUIET_S = 0.7; /* a short run shows nothing */

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number G_GNUC_UNUSED)
{
    interrupted = 1;
}

double terminal_elapsed_s(const Terminal *terminal)
{
    return (double)(g_get_monotonic_time() - terminal->started_us) / G_USEC_PER_SEC;
}

bool terminal_was_interrupted(void)
{
    return interrupted;
}

bool terminal_show(Terminal *terminal, const char *format, ...)
{
    if (terminal->on_terminal && terminal_elapsed_s(terminal) > QUIET_S) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *line = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        fprintf(stderr, ERASE_LINE "%s", line);
        terminal->shown = true;
    }
    return !interrupted;
}

static bool show_progress(void *self, const slotsim_progress *progress)
{
    Terminal *terminal = self;
    const double done = (double)progress->tasks_done, tasks = (double)progress->tasks;
    const int percent = (int)(100 * done / tasks);
    const int seconds = (int)terminal_elapsed_s(terminal);
    if (progress->runs > 1)
        return terminal_show(terminal, "%3d%% of %s runs in %d s", percent,
                             units_format(progress->runs, SLOTSIM_COUNT).text, seconds);
    return terminal_show(terminal, "%3d%%  %s of %s tasks, %s simulated in %d s", percent,
                         units_format(done, SLOTSIM_COUNT).text,
                         units_format(tasks, SLOTSIM_COUNT).text,
                         units_format(progress->simulated_s, SLOTSIM_SECONDS).text, seconds);
}

static void print_notice(void *self G_GNUC_UNUSED, const char *text)
{
    cli_print_notice(text);
}

slotsim_listener terminal_listener(Terminal *terminal)
{
    return (slotsim_listener){print_notice, show_progress, terminal};
}

void terminal_begin(Terminal *terminal)
{
    *terminal = (Terminal){g_get_monotonic_time(), isatty(STDERR_FILENO)};
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction inherited;
        sigaction(signals[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(signals[i], &(struct sigaction){.sa_handler = interrupt}, NULL);
    }
}

void terminal_end(const Terminal *terminal)
{
    if (terminal->shown)
        fputs(ERASE_LINE, stderr);
}
