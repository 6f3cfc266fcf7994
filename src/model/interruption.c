#include "model/interruption.h"

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* A signal that is blocked would wait even though it is ignored. */
static sigset_t heeded_signals(void)
{
    sigset_t heeded;
    sigemptyset(&heeded);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction action;
        if (sigaction(SIGNALS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&heeded, SIGNALS[i]);
    }
    return heeded;
}

void interruptions_handle(void (*handler)(int signal_number))
{
    const struct sigaction action = {.sa_handler = handler, .sa_mask = heeded_signals()};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        if (sigismember(&action.sa_mask, SIGNALS[i]))
            sigaction(SIGNALS[i], &action, NULL);
}

InterruptionHold interruptions_hold(void)
{
    const sigset_t heeded = heeded_signals();
    InterruptionHold hold;
    pthread_sigmask(SIG_BLOCK, &heeded, &hold.blocked_before);
    return hold;
}

void interruptions_release(const InterruptionHold *hold)
{
    pthread_sigmask(SIG_SETMASK, &hold->blocked_before, NULL);
}

void interruptions_release_all(void)
{
    const sigset_t heeded = heeded_signals();
    pthread_sigmask(SIG_UNBLOCK, &heeded, NULL);
}

bool interruption_waits(void)
{
    sigset_t waiting;
    sigpending(&waiting);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        if (sigismember(&waiting, SIGNALS[i]))
            return true;
    return false;
}

void interruptions_dismiss(void)
{
    const sigset_t heeded = heeded_signals();
    while (sigtimedwait(&heeded, NULL, &(struct timespec){0}) > 0)
        ;
}
