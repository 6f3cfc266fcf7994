/* How slow a slot a stage should accept. A stage ends with its slowest task, so it does better to
 * wait for a good slot than to take one in which a task would outlast that wait. */
#ifndef PROFIT_PATIENCE_H
#define PROFIT_PATIENCE_H

#include "schedulers/profit/backlog.h"

/* Sets the stage's limit to the time in which the slots could run all its pending tasks. */
void patience_set(Stage *stage, slotsim_context *sim, const Supply *supply, const Backlog *backlog);

/* The limit grows by this part of the time waited, so every slot is accepted in the end. */
static const double PATIENCE_LOST = 0.25;

/* How long until the stage accepts a slot in which a task takes `task_s`; at most 0 if it does. */
static inline double patience_wait_s(const Stage *stage, double task_s, double now)
{
    const Patience *patience = &stage->patience;
    const double in_hand_s = stage->account->target_s - stage->after_s - now;
    const double limit_s = MAX(patience->limit_s, MIN(in_hand_s, patience->ample_s));
    return (task_s - limit_s) / PATIENCE_LOST - (now - patience->since_s);
}

#endif
