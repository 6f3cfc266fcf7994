/* Attends a running simulation: shows its progress if stderr is a terminal, and turns Ctrl-C into
 * an orderly stop. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "experiment/isolate.h"

typedef struct {
    Watcher watcher;
    /* Writes the line to stderr. */
    void (*describe)(const void *subject, const Progress *progress, double elapsed_s);
    const void *subject;
    double tasks; /* of one run */
    int runs;
    gint64 started_us;
    bool on_terminal, shown;
} Terminal;

void terminal_begin(Terminal *terminal, const Workload *workload);
/* For several runs of the workload, whose tasks the watcher is given as one sum. */
void terminal_begin_batch(Terminal *terminal, const Workload *workload, int runs);
/* For a terminal whose `describe` and `subject` are set, and nothing else. */
void terminal_begin_own(Terminal *terminal);
bool terminal_was_interrupted(void);
void terminal_end(const Terminal *terminal);

#endif
