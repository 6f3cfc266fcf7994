/* Attends long work: shows its progress if stderr is a terminal, and turns Ctrl-C into an orderly
 * stop. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <slotsim/slotsim.h>

#include "model/interruption.h"

typedef struct {
    InterruptionHold hold;
    gint64 started_us;
    bool on_terminal, shown;
    bool stopped; /* the work was told that the user has asked to stop */
} Terminal;

void terminal_begin(Terminal *terminal);
/* Replaces the line of progress. Returns false once the user has asked to stop. */
bool terminal_show(Terminal *terminal, const char *format, ...) G_GNUC_PRINTF(2, 3);
double terminal_elapsed_s(const Terminal *terminal);
void terminal_erase(const Terminal *terminal);
void terminal_end(const Terminal *terminal);

/* Prints the library's notices, and shows its progress. */
slotsim_listener terminal_listener(Terminal *terminal);

#endif
