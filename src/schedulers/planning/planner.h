/* What list planners share: they gather the workflows that arrive together, order their jobs, and
 * give each job's tasks their places around what is planned already. */
#ifndef PLANNING_PLANNER_H
#define PLANNING_PLANNER_H

#include "schedulers/planning/conversion.h"
#include "schedulers/planning/timetable.h"

typedef struct {
    Timetable *timetable;
    Nominal nominal;
    Goal goal;
    bool first_replica_only;
    int most_quoted;     /* workers that are quoted for one task; 0 plans without reservations */
    GArray *arrivals;    /* workflows that have no plan yet */
    GArray *jobs, *keys; /* the list */
} Planner;

/* The means over all slots, for a job that can count on one. */
Nominal nominal_of(slotsim_context *sim);

void planner_init(Planner *planner, slotsim_context *sim, Goal goal, bool fills_gaps);
void planner_clear(Planner *planner);

/* Call from workflow_arrived. The policy's timer then fires once the instant's arrivals are in. */
void planner_add_arrival(Planner *planner, slotsim_context *sim, int workflow);

/* The list goes by key, then in the order of these calls. No job may come before a predecessor. */
void planner_list_job(Planner *planner, int job, double key);

/* Plans the listed jobs, longer tasks first within a phase, and forgets list and arrivals. */
void planner_place_list(Planner *planner, slotsim_context *sim);

/* The steps of that, for policies with lists and rules of their own. */

/* Earlier plans may be running ahead or behind by now. */
void planner_catch_up(Planner *planner, const slotsim_context *sim);
/* The best place by quotes for the map last asked about, with its read booked if it is remote. */
slotsim_placement planner_book_map(const Planner *planner, slotsim_context *sim, const int *holders,
                                   int count, double bytes);
void planner_commit(Planner *planner, slotsim_context *sim, const slotsim_job *job,
                    slotsim_phase phase, int task, slotsim_placement placement);

/* For a policy's list of parameters; and the rules that their values give. */
#define RESERVATION_PARAMETERS                                                                    \
    {"time-slot", SLOTSIM_SECONDS, "1s", 1e-3, 86400, "Length of a time slot in the ledger"},     \
        {"reservable", SLOTSIM_NUMBER, "0.9", 0.01, 1, "The part of a link that may be booked"},  \
    {                                                                                             \
        "book-shuffle", SLOTSIM_CHOICE, "true", 0, 0, "Also book fetches of a time slot or more", \
            "false true"                                                                          \
    }

static inline slotsim_reservation_rules reservation_rules(const double *values)
{
    return (slotsim_reservation_rules){values[0], values[1], values[2] != 0};
}

/* A workflow's jobs as they are now, without those that were merged away. */
typedef struct {
    Graph *graph;
    int *jobs; /* by node */
    JobShape *shapes;
} Outline;

Outline outline_of(const slotsim_context *sim, int workflow);
void outline_clear(Outline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

/* Call from workflow_arrived. Merges the jobs that the conversion puts together. */
void convert_workflow(slotsim_context *sim, int workflow, const Conversion *conversion);

#endif
