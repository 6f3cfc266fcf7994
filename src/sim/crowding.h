/* Applies map-contention and reduce-contention, in the same way under every sharing model: a task
 * that is slowed is given more to do. */
#ifndef SIM_CROWDING_H
#define SIM_CROWDING_H

#include "sim/state.h"

void crowding_init(Sim *sim, int worker);

/* Call when an attempt starts or stops computing. */
static inline void crowding_changed(const Attempt *attempt)
{
    Deferred *review = &attempt->sim->workers[attempt->view.worker].crowding;
    if (review->run)
        deferred_request(&attempt->sim->kernel, review);
}

#endif
