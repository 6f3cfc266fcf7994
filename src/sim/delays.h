/* Jobs that each wait the same length of time, and so come out in the order in which they went in.
 * The master is woken when one is due. */
#ifndef SIM_DELAYS_H
#define SIM_DELAYS_H

#include "sim/state.h"

/* At most `width` jobs spend the time at once, and the others queue. NaN is no limit. */
Delay delay_new(Sim *sim, double length_s, double width);

/* False if the delay has no length, so that the job need not wait. */
bool delay_hold(Sim *sim, Delay *delay, JobRun *job);
/* The next job whose time is up, or NULL. */
JobRun *delay_take(Sim *sim, Delay *delay);

#endif
