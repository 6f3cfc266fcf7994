/* The shuffle, as a reduce does it. */
#ifndef SIM_SHUFFLE_H
#define SIM_SHUFFLE_H

#include "sim/state.h"

/* How many fetches a reduce of this job can run at once. */
int copier_width(const Sim *sim, const JobRun *job);

/* A reduce's copier fetches through the attempt's moves, and calls worker_continue when it has
 * everything. It starts paused. */
Copier *copier_new(Attempt *attempt);
void copier_resume(Copier *copier);
void copier_pause(Copier *copier);
void copier_free(Copier *copier);
/* Of the fetches so far, those under way included. */
double copier_bytes_asked(const Copier *copier);

#endif
