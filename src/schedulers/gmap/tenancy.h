/* Hands plans to the engine, and knows what they still occupy when the next batch arrives. */
#ifndef GMAP_TENANCY_H
#define GMAP_TENANCY_H

#include "schedulers/gmap/plan.h"

typedef struct {
    GArray *surplus; /* what VMs hold beyond the one slot that the engine knows of */
} Tenancy;

void tenancy_init(Tenancy *tenancy);
void tenancy_clear(Tenancy *tenancy);

/* Brings the cloud's time and loads up to date. A slot counts as held until its queue is done. */
void tenancy_update(Tenancy *tenancy, const slotsim_context *sim, Cloud *cloud);

/* Gives each lease a slot and queues its tasks there. `workflows` is by application. */
void tenancy_commit(Tenancy *tenancy, slotsim_context *sim, const Plan *plan, const int *workflows);

#endif
