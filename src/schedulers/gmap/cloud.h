/* The servers that GMaP plans for, and what earlier plans have left on them. */
#ifndef GMAP_CLOUD_H
#define GMAP_CLOUD_H

#include "schedulers/gmap/load.h"

typedef struct {
    int count;
    slotsim_worker *servers;
    int *by_efficiency; /* the servers, the least α + β first */
    double fastest[SLOTSIM_PHASES];

    /* For the caller to set: */
    double *bandwidths; /* of each server's link; INFINITY at first */
    double *routes;     /* bandwidth from x to y at [x * count + y]; NULL until an edge has data */
    Load *loads;        /* empty at first */
    double now_s;
    double launch_wait_s; /* that every task may spend waiting for a heartbeat */
} Cloud;

Cloud *cloud_new(const slotsim_worker *servers, int count);
void cloud_free(Cloud *cloud);

#endif
