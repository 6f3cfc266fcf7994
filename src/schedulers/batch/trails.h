/* What ants walk on: for each task, the machines that it may go to and the pheromone on each. */
#ifndef BATCH_TRAILS_H
#define BATCH_TRAILS_H

#include "model/random.h"
#include "schedulers/batch/batch.h"

typedef struct {
    double alpha, beta; /* exponents of the pheromone and of the heuristic */
    double q0;          /* how often an ant takes the best machine, and draws none */
    double weight;      /* of the makespan; the cost has the rest */
    int candidates;     /* most machines that a task may go to */
} AntRules;

typedef struct {
    const Batch *batch;
    AntRules rules;
    Appraisal unit; /* greedy's, which makes a tour's length about 1 */
    int *order;     /* the task of each row, longest first */
    int width;      /* of a row */
    /* Row by row: */
    int *machines;
    double *distances; /* 1/η, without what the machine has queued */
    double *pheromone;
} Trails;

Trails trails_new(const Batch *batch, AntRules rules);
void trails_clear(Trails *trails);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trails, trails_clear)

typedef struct {
    int *columns; /* its choice in each row */
    double length;
} Tour;

static inline size_t trails_pair(const Trails *trails, int row, int column)
{
    return (size_t)row * (size_t)trails->width + (size_t)column;
}

/* One ant's walk. Several may walk at once, each with a `ready_s` of its own that has the pool's
 * ready times and gets them back. */
void trails_walk(const Trails *trails, Random random, double *ready_s, Tour *tour);

/* On the tour's pairs, the pheromone becomes `kept` x itself + `deposit` / the tour's length. */
void trails_update(Trails *trails, const Tour *tour, double kept, double deposit);
void trails_evaporate(Trails *trails, double kept);

void trails_to_plan(const Trails *trails, const Tour *tour, Step *plan);

#endif
