/* The workflows under way, in the order in which to serve them, each with a tier and a target. */
#ifndef PROFIT_AGENDA_H
#define PROFIT_AGENDA_H

#include "schedulers/profit/account.h"

typedef struct {
    GPtrArray *accounts; /* by workflow; NULL before its arrival and after its end */
    GArray *sequence;    /* workflows as last ordered, and later arrivals; some may have ended */
    int active;
    guint ordered; /* the length of the sequence then */
    double ordered_s;
    int last_tier;
    /* Tasks and arrivals earn the steps that ordering takes, so its time is linear in them. */
    double review_steps, search_steps, last_review_steps;
} Agenda;

void agenda_init(Agenda *agenda);
void agenda_clear(Agenda *agenda);

/* Opens accounts for workflows that arrive together. */
void agenda_admit(Agenda *agenda, const slotsim_context *sim, Supply *supply, const int *workflows,
                  int count);
void agenda_note_start(Agenda *agenda);
void agenda_close(Agenda *agenda, Account *account);

/* Orders the workflows anew, if some are new or the order is older than `stale_s`, and if the
 * steps for that have been earned. Returns whether it did. */
bool agenda_review(Agenda *agenda, double now, double stale_s);

static inline Stage *agenda_stage(const Agenda *agenda, const slotsim_job *job, slotsim_phase phase)
{
    return account_stage(agenda->accounts->pdata[job->workflow], job->id, phase);
}

#endif
