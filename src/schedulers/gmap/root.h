/* Roots: plans that ignore deadlines, and put each application's serial schedule on one server. */
#ifndef GMAP_ROOT_H
#define GMAP_ROOT_H

#include "model/random.h"
#include "schedulers/gmap/plan.h"

/* By its number, a root takes the applications by ascending length, parallelism or slack, or
 * shuffled. `p1` is the chance of taking a server that fits. */
Plan *root_new(const Batch *batch, int number, double p1, Random *random);

#endif
