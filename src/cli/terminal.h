/* Attends long work: shows its progress if stderr is a terminal, and turns Ctrl-C into an orderly
 * stop. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <glib.h>
#include <slotsim/slotsim.h>

typedef struct {
    gint64 started_us;
    bool on_terminal, shown;
} Terminal;

void terminal_begin(Terminal *terminal);
/* Replaces the line of progress. Returns false once the user has asked to stop. */
bool terminal_show(Terminal *terminal, const char *format, ...) G_GNUC_PRINTF(2, 3);
double terminal_elapsed_s(const Terminal *terminal);
bool terminal_was_interrupted(void);
void terminal_end(const Terminal *terminal);

/* Prints the library's notices, and shows its progress. */
slotsim_listener terminal_listener(Terminal *terminal);

#endif
