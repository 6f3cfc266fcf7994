#include "cli/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "model/units.h"

#define ERASE_LINE "\r\033[K"

enum { QUIET_US = 700000 }; /* a short run shows nothing */

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number G_GNUC_UNUSED)
{
    interrupted = 1;
}

static void describe_tasks(const void *subject, const Progress *progress, double elapsed_s)
{
    const Terminal *terminal = subject;
    const double done = (double)progress->tasks_done;
    fprintf(stderr, "%3d%%", (int)(100 * done / terminal->tasks / terminal->runs));
    if (terminal->runs > 1)
        fprintf(stderr, " of %s runs", units_format(terminal->runs, SLOTSIM_COUNT).text);
    else
        fprintf(stderr, "  %s of %s tasks, %s simulated", units_format(done, SLOTSIM_COUNT).text,
                units_format(terminal->tasks, SLOTSIM_COUNT).text,
                units_format(progress->now_s, SLOTSIM_SECONDS).text);
    fprintf(stderr, " in %d s", (int)elapsed_s);
}

static bool keep_going(void *self, const Progress *progress)
{
    Terminal *terminal = self;
    const gint64 elapsed_us = g_get_monotonic_time() - terminal->started_us;
    if (terminal->on_terminal && elapsed_us > QUIET_US) {
        fputs(ERASE_LINE, stderr);
        terminal->describe(terminal->subject, progress, (double)elapsed_us / G_USEC_PER_SEC);
        terminal->shown = true;
    }
    return !interrupted;
}

bool terminal_was_interrupted(void)
{
    return interrupted;
}

void terminal_begin(Terminal *terminal, const Workload *workload)
{
    terminal_begin_batch(terminal, workload, 1);
}

void terminal_begin_batch(Terminal *terminal, const Workload *workload, int runs)
{
    *terminal = (Terminal){
        .describe = describe_tasks,
        .subject = terminal,
        .tasks = (double)(workload->tasks[SLOTSIM_MAP] + workload->tasks[SLOTSIM_REDUCE]),
        .runs = runs};
    terminal_begin_own(terminal);
}

void terminal_begin_own(Terminal *terminal)
{
    terminal->watcher = (Watcher){keep_going, terminal};
    terminal->started_us = g_get_monotonic_time();
    terminal->on_terminal = isatty(STDERR_FILENO);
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
