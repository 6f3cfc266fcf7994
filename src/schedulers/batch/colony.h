/* Ant colony search for a batch's plan: IACO, after Deol and NagaRaju (2021), or the plain kind. */
#ifndef BATCH_COLONY_H
#define BATCH_COLONY_H

#include "schedulers/batch/trails.h"

/* How IACO's ants follow each other. Under both, each updates the pheromone in its turn. */
typedef enum {
    WALK_AUTO,    /* abreast if the batch is large enough for threads */
    WALK_IN_TURN, /* each sees the update of the one before */
    WALK_ABREAST, /* all see the pheromone as it was when the iteration began */
} Walk;

typedef struct {
    AntRules rules;
    int ants, iterations;
    /* Plain ants always walk abreast. Then all pheromone evaporates, and each adds to its pairs. */
    bool is_plain;
    double r, r1; /* evaporation on an ant's pairs, and on those of the best tour */
    Walk walk;
    /* As slotsim_parallel, with its first argument. */
    void (*parallel)(const slotsim_context *sim, int count, void (*work)(void *data, int piece),
                     void *data);
    const slotsim_context *sim;
} Colony;

/* Returns the number of scores that it evaluated. */
double plan_by_colony(const Batch *batch, const Colony *colony, uint32_t seed, Step *plan);

#endif
