/* The load that the policy's own tasks put on the links, from declared sizes and bandwidths.
 *
 * Two kinds of border are watched: each worker's link, and the trunk of each zone. Zones are the
 * sites or the racks, whichever have the narrower trunks. A task loads a border with the bytes that
 * it sends across, over the time that it would take alone. A load of 1 just fills a link. */
#ifndef PROFIT_FABRIC_H
#define PROFIT_FABRIC_H

#include <slotsim/scheduler.h>

typedef enum { WORKER_LINK, TRUNK, BORDER_KINDS } BorderKind;
enum { INWARD, OUTWARD, WAYS };

/* Bytes across a task's own borders, or bytes per second. */
typedef struct {
    double across[BORDER_KINDS][WAYS];
} Crossing;

typedef struct {
    double bandwidth;
    double share; /* of all workers, those behind it */
    double rate[WAYS];
} Border;

typedef struct {
    Border trunk;
    double leaving; /* the chance that a block written here is copied to another zone */
    bool has_slots[SLOTSIM_PHASES];
    double homed_s; /* the price of the jobs whose home it is */
} Zone;

typedef struct {
    Border *links; /* by worker */
    Zone *zones;
    int zone_count, *zone_of;
    double bandwidth[BORDER_KINDS]; /* of all borders together */
    double narrowest_link;
    Crossing total, *rates; /* the second by slot */
    int *first_slot;        /* by worker */
} Fabric;

Fabric *fabric_new(slotsim_context *sim);
void fabric_free(Fabric *fabric);

/* Of a task that fetches these parts of its input from other workers, and from other zones. */
Crossing fabric_crossing(const Fabric *fabric, int worker, slotsim_task_cost cost,
                         double off_worker, double off_zone);
/* The time that the bytes would take on an idle network. */
double fabric_idle_s(const Fabric *fabric, int worker, const Crossing *bytes);
/* The greatest load on one of the worker's borders, in the ways that the bytes go. */
double fabric_load(const Fabric *fabric, int worker, BorderKind kind, const Crossing *bytes);

void fabric_note_start(Fabric *fabric, const slotsim_attempt *attempt, const Crossing *bytes,
                       double task_s);
/* Also takes an attempt whose start was not noted. */
void fabric_note_end(Fabric *fabric, const slotsim_attempt *attempt);

/* Seconds of the whole network that such a task takes, wherever it runs. */
double fabric_price_s(const Fabric *fabric, slotsim_task_cost cost, double off_worker,
                      double off_zone);

#endif
