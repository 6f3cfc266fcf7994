/* The relative deviation index: how far a run lies from the best of its group, as a percentage of
 * the way to the worst. */
#ifndef EXPERIMENT_SWEEP_RDI_H
#define EXPERIMENT_SWEEP_RDI_H

#include "experiment/sweep/plan.h"

/* Replaces each run's response by its index. A NaN stays, and is left out of its group. */
void rdi_compute(const Plan *plan, double *responses);

#endif
