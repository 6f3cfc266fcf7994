/* A free slot chooses among the most urgent stages the task that suits it best. */
#ifndef PROFIT_DISPATCH_H
#define PROFIT_DISPATCH_H

#include "schedulers/profit/agenda.h"
#include "schedulers/profit/backlog.h"

typedef struct {
    Supply supply;
    Agenda agenda;
    Backlog backlogs[SLOTSIM_PHASES];
} Dispatch;

/* Launches tasks while the worker has room and some stage wants it. Returns the time at which a
 * stage that turned it down would accept, or INFINITY if only an event can change that. */
double dispatch_fill(Dispatch *dispatch, slotsim_context *sim, int worker);

#endif
