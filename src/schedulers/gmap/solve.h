/* GMaP from roots to the final plan, and its two references. */
#ifndef GMAP_SOLVE_H
#define GMAP_SOLVE_H

#include "schedulers/gmap/plan.h"

typedef enum { METHOD_GMAP, METHOD_BDOPS, METHOD_BASELINE } Method;

/* Calls `work` once for each piece, in any order or at the same time. */
typedef void Spreader(const void *self, int count, void (*work)(void *data, int piece), void *data);

typedef struct {
    Method method;
    int roots, depth;
    double depth_scale, p1, p2, p3;
    bool drops_late;
    uint32_t seed;
    Spreader *spread;
    const void *spreader;
} Options;

typedef struct {
    Plan *plan;  /* without the applications that were dropped */
    Plan *bdops; /* the root of least energy, without them too */
} Solution;

/* The batch must hold an application. */
Solution gmap_solve(const Batch *batch, const Options *options);
void solution_clear(Solution *solution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Solution, solution_clear)

#endif
