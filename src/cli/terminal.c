#include "cli/terminal.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "model/units.h"

#define ERASE_LINE "\r\033[K"

static const double QUIET_S = 0.7; /* a short run shows nothing */

double terminal_elapsed_s(const Terminal *terminal)
{
    return (double)(g_get_monotonic_time() - terminal->started_us) / G_USEC_PER_SEC;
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
    terminal->stopped = interruption_waits();
    return !terminal->stopped;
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
    *terminal = (Terminal){interruptions_hold(), g_get_monotonic_time(), isatty(STDERR_FILENO)};
}

void terminal_erase(const Terminal *terminal)
{
    if (terminal->shown)
        fputs(ERASE_LINE, stderr);
}

void terminal_end(const Terminal *terminal)
{
    terminal_erase(terminal);
    if (terminal->stopped) /* the work's own error tells of it */
        interruptions_dismiss();
    interruptions_release(&terminal->hold);
}
