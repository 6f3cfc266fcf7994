/* A lower bound on the penalty of any schedule that runs all the jobs as they now are. It holds
 * where no task can take less than its estimate. */
#ifndef PROFIT_BOUND_H
#define PROFIT_BOUND_H

#include <slotsim/scheduler.h>

typedef struct Bound Bound;

Bound *bound_new(slotsim_context *sim);
void bound_free(Bound *bound);

/* The workflow ends now. */
void bound_note_end(Bound *bound, const slotsim_context *sim, int workflow);
/* Bounds the workflows that have ended since the last call as if there were no others, and returns
 * the sum over all calls: NaN until one of them has had a deadline and a penalty. */
double bound_so_far(Bound *bound, const slotsim_context *sim);

#endif
