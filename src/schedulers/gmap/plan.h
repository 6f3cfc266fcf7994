/* A plan maps bundles to VMs and VMs to servers. Times follow from that, one application at a time:
 * each is timed in the room that the others leave, so a change costs only that application's work.
 */
#ifndef GMAP_PLAN_H
#define GMAP_PLAN_H

#include "schedulers/gmap/application.h"

/* The applications that are planned together. */
typedef struct {
    const Cloud *cloud;
    Application *const *applications;
    int count;
} Batch;

/* Numbered within its application, and below the number of bundles. */
typedef struct {
    int number, server;
} Vm;

/* Where and when a bundle runs. */
typedef struct {
    Vm vm;
    int lease;
    double start_s, end_s;
} Run;

/* A VM's time on its server, from boot to teardown. */
typedef struct {
    int server, kind;
    double start_s, end_s;
} Lease;

typedef struct {
    Run *runs; /* by bundle */
    Lease *leases;
    int lease_count; /* 0 while the application is not in the plan */
    double lateness_s;
} Schedule;

/* Compared in this order. The energy is what the batch adds to the cloud's earlier loads. */
typedef struct {
    int missed;
    double lateness_s, energy_j;
} Rank;

/* Negative if `a` is better. Differences that rounding could explain do not count. */
int rank_compare(Rank a, Rank b, bool counts_energy);

typedef struct Workspace Workspace;

typedef struct {
    const Batch *batch;
    Schedule *schedules; /* by application */
    Load *loads;         /* by server */
    Rank rank;
    int *late; /* the rank.missed applications that are, in any order */
    Workspace *workspace;
} Plan;

/* No application is in it yet. */
Plan *plan_new(const Batch *batch);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Puts the application in the plan, or times it anew, on the VMs that its runs name. Their servers
 * must be able to host them. Each VM runs its bundles in the serial order. It boots when the first
 * is ready and its server has room; if there is no room to keep it for the next, it boots again. */
void plan_time(Plan *plan, int application);
void plan_remove(Plan *plan, int application);
/* For two plans of one batch that differ only in those applications. */
void plan_copy(Plan *to, const Plan *from, const int *differing, int count);

/* plan_undo goes back to plan_mark, if only that application has changed since. */
void plan_mark(Plan *plan, int application);
void plan_undo(Plan *plan);

int plan_vm_count(const Plan *plan);

static inline int bundle_count(const Plan *plan, int application)
{
    return (int)plan->batch->applications[application]->bundles->len;
}

/* Of the largest application. */
int batch_most_bundles(const Batch *batch);

#endif
