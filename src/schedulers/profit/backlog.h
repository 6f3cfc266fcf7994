/* The stages of one phase that have tasks to start, by urgency: a sorted shortlist that slots
 * choose from, and a heap behind it. */
#ifndef PROFIT_BACKLOG_H
#define PROFIT_BACKLOG_H

#include "schedulers/profit/account.h"

/* Each has a seat: one bit of a word. */
enum { SHORTLIST = 32 };

/* No stage that was on the shortlist at this version wants the worker before this time. */
typedef struct {
    int64_t version;
    double until_s;
} Refusal;

typedef struct {
    const slotsim_context *sim;
    Stage *shortlist[SHORTLIST]; /* the least keys first */
    int count;
    Heap rest;
    guint64 seats;     /* those taken */
    guint64 *holds;    /* by worker: the seats of the stages of which it may hold a pending split */
    int64_t version;   /* grows with each stage that gets a key */
    Refusal *refusals; /* by worker */
    int64_t pending;   /* tasks */
    int64_t started;
    double task_s; /* a running mean of those started; 0 before the first */
} Backlog;

void backlog_init(Backlog *backlog, const slotsim_context *sim);
void backlog_clear(Backlog *backlog);

void backlog_add(Backlog *backlog, Stage *stage);
/* A task of the stage at this place of the shortlist has started. After its last, the stage goes.
 */
void backlog_note_start(Backlog *backlog, int position, double task_s);
/* Call when targets or tiers have changed. */
void backlog_rekey(Backlog *backlog);

#endif
