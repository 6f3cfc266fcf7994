/* Ctrl-C and its kin: SIGINT, SIGTERM and SIGHUP. Work that must tidy up after itself holds them
 * back, and asks now and then whether one waits. Its child processes inherit the hold, so they end
 * only when they are told to. */
#ifndef MODEL_INTERRUPTION_H
#define MODEL_INTERRUPTION_H

#include <glib.h>
#include <signal.h>
#include <stdbool.h>

/* Those that the process ignores, as under nohup, stay ignored. */
void interruptions_handle(void (*handler)(int signal_number));

typedef struct {
    sigset_t blocked_before;
} InterruptionHold;

InterruptionHold interruptions_hold(void);
/* One that waits then takes effect, unless an outer hold remains. */
void interruptions_release(const InterruptionHold *hold);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InterruptionHold, interruptions_release)
/* Until the end of the block. */
#define HOLD_INTERRUPTIONS G_GNUC_UNUSED g_auto(InterruptionHold) hold = interruptions_hold()
/* Ends every hold, in a child that is about to run another program. */
void interruptions_release_all(void);

bool interruption_waits(void);
/* Forgets those that wait. */
void interruptions_dismiss(void);

#endif
