/* One application's bundles on VMs, and the times that follow from that. */
#ifndef GMAP_SCHEDULE_H
#define GMAP_SCHEDULE_H

#include "schedulers/gmap/application.h"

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

Schedule schedule_new(int bundles);
void schedule_clear(Schedule *schedule);
void schedule_copy(Schedule *to, const Schedule *from, int bundles);

/* Working memory for schedule_time. */
typedef struct Scratch Scratch;

Scratch *scratch_new(int most_bundles, int servers);
void scratch_free(Scratch *scratch);

/* Times a schedule that has no leases, on the VMs that its runs name; their servers must be able to
 * host them. Each VM runs its bundles in the serial order. It boots when the first is ready and its
 * server has room; if there is no room to keep it for the next, it boots again. Returns the joules
 * that the leases would add to `loads`. */
double schedule_time(Schedule *schedule, const Application *application, const Cloud *cloud,
                     const Load *loads, Scratch *scratch);

#endif
