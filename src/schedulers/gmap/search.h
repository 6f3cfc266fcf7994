/* Migrate and pack: a local search from one root. */
#ifndef GMAP_SEARCH_H
#define GMAP_SEARCH_H

#include "model/random.h"
#include "schedulers/gmap/plan.h"

typedef struct {
    int64_t steps;
    double p2; /* the chance of moving to a server that the application uses */
    double p3; /* the chance of keeping a move that ranks worse */
    /* If not, energy is no part of a rank, nothing is packed, and the search ends as soon as no
     * deadline is missed. */
    bool saves_energy;
} Search;

/* Changes `plan`, and returns the best one met on the way. */
Plan *search_from(Plan *plan, const Search *search, Random *random);

/* Removes late applications, the latest first. Each may first use the room that others have left.
 */
void drop_late_applications(Plan *plan);

#endif
