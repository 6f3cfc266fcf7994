/* A plan maps bundles to VMs and VMs to servers. Times follow from that, one application at a time:
 * each is timed in the room that the others leave, so a change costs only that application's work.
 */
#ifndef GMAP_PLAN_H
#define GMAP_PLAN_H

#include "schedulers/gmap/schedule.h"

/* The applications that are planned together. */
typedef struct {
    const Cloud *cloud;
    Application *const *applications;
    int count;
} Batch;

/* Compared in this order. The energy is what the batch adds to the cloud's earlier loads. */
typedef struct {
    int missed;
    double lateness_s, energy_j;
} Rank;

/* Negative if `a` is better. Differences that rounding could explain do not count. */
int rank_compare(Rank a, Rank b, bool counts_energy);

typedef struct {
    const Batch *batch;
    Schedule *schedules; /* by application */
    Load *loads;         /* by server, without the application that is lifted */
    struct {             /* the last one timed stays out of the loads, since it is often the next */
        int application; /* or SLOTSIM_NONE */
        double others_energy_j;
    } lifted;
    Rank rank;
    int *late;       /* the rank.missed applications that are, in any order */
    int *late_place; /* by application: its position in that list */
    Scratch *scratch;
    struct {
        int application;
        Schedule schedule;
        Rank rank;
    } mark;
} Plan;

/* No application is in it yet. */
Plan *plan_new(const Batch *batch);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Puts the application in the plan, or times it anew, on the VMs that its runs name. */
void plan_time(Plan *plan, int application);
void plan_remove(Plan *plan, int application);
/* For two plans of one batch that differ only in those applications. */
void plan_copy(Plan *to, const Plan *from, const int *differing, int count);

/* plan_undo goes back to plan_mark, if only that application has changed since. */
void plan_mark(Plan *plan, int application);
void plan_undo(Plan *plan);

/* By server, with every application. They last until the plan changes. */
const Load *plan_loads(Plan *plan);

/* Sums the energy afresh, without the rounding that changes leave behind. */
void plan_recount(Plan *plan);
int plan_vm_count(const Plan *plan);

static inline int bundle_count(const Plan *plan, int application)
{
    return (int)plan->batch->applications[application]->bundles->len;
}

/* Of the largest application. */
int batch_most_bundles(const Batch *batch);

#endif
