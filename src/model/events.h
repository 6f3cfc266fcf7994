/* The one stream of events that a simulation produces and every output observes. */
#ifndef MODEL_EVENTS_H
#define MODEL_EVENTS_H

#include <glib.h>
#include <slotsim/scheduler.h>

typedef enum { MOVE_READ, MOVE_SHUFFLE, MOVE_WRITE, MOVE_PURPOSES } MovePurpose;

/* Data that an attempt got or stored. Within one worker, `from` equals `to`. The paper model
 * does not say where data goes or comes from, so there the far end may be SLOTSIM_NONE. */
typedef struct {
    const slotsim_attempt *attempt;
    MovePurpose purpose;
    int from, to;
    double bytes; /* those that arrived, if the attempt was killed on the way */
} DataMove;

typedef struct {
    int workflow;
    double end_s;
    bool rejected;
    double planned_end_s; /* NaN without a plan */
} WorkflowEnd;

/* A booking that a task claimed, once its transfer is over. */
typedef struct {
    const slotsim_attempt *attempt;
    slotsim_quote quote;
    double end_s;
    double bytes; /* that it carried */
    double overrun_s;
    bool arrived; /* or else its attempt was killed or suspended first */
} Reservation;

/* The time that an attempt spent out of its slot, from the end of its last stay. */
typedef struct {
    const slotsim_attempt *attempt;
    double end_s;
    bool resumed; /* or else killed */
} Suspension;

/* What a link carried in the whole run. */
typedef struct {
    const char *name;
    double bytes;          /* of tasks */
    double reserved_bytes; /* of those, on bookings */
    double background_bytes;
    double capacity_bytes; /* what it could have carried; NaN for a fat pipe */
    int number;            /* as in a LinkLoad */
} LinkUse;

static inline double link_utilisation(const LinkUse *use)
{
    return (use->bytes + use->background_bytes) / use->capacity_bytes;
}

typedef enum {
    LOAD_UNRESERVED,
    LOAD_RESERVED,
    LOAD_BACKGROUND,
    LOAD_CAPACITY,
    LOAD_KINDS
} LoadKind;

/* Bytes that each of some links carried, or could have, in a period that has just ended. */
typedef struct {
    LoadKind kind;
    const int *links;
    int link_count;
    double bytes;
    double start_s, end_s;
} LinkLoad;

/* Events come in order of time. Every hook is optional, and keeps no pointer that it is given. */
typedef struct {
    /* With the work that the merged job has less than its members had. */
    void (*jobs_merged)(void *self, double vanished_flop);
    void (*job_ready)(void *self, const slotsim_job *job);
    /* A map's input, or a block about to be written. */
    void (*block_placed)(void *self, const int *workers, int count);
    void (*stay_started)(void *self, const slotsim_job *job, const slotsim_attempt *attempt);
    /* Only on workers whose power goes by cores. Computing stops before a stay ends. */
    void (*computing_changed)(void *self, const slotsim_attempt *attempt, bool computing,
                              double now_s);
    /* A profile has left the worker this part of its speed. */
    void (*speed_changed)(void *self, int worker, double part, double now_s);
    void (*data_moved)(void *self, const DataMove *move);
    void (*stay_ended)(void *self, const slotsim_job *job, const slotsim_attempt *attempt);
    void (*suspension_ended)(void *self, const slotsim_job *job, const Suspension *suspension);
    void (*job_ended)(void *self, const slotsim_job *job);
    void (*workflow_ended)(void *self, const WorkflowEnd *end);
    void (*figure_reported)(void *self, int figure, double value);
    void (*reservations_opened)(void *self, const slotsim_reservation_rules *rules);
    void (*reservation_ended)(void *self, const slotsim_job *job, const Reservation *reservation);
    /* After the last workflow, for each link that carried anything. Bytes are counted link by link
     * only if some observer has this hook. */
    void (*link_used)(void *self, const LinkUse *use);
    /* The same bytes as they pass, if some observer has `link_used`. */
    void (*links_loaded)(void *self, const LinkLoad *load);
    /* After the last workflow, where it is known: the most bytes per second that a task gets from
     * a worker without map slots. Under the paper model, the rate of all its transfers. */
    void (*inflow_known)(void *self, int worker, double rate);
    /* By the setting, and again if the policy overrides that. */
    void (*speculation_chosen)(void *self, slotsim_speculation rule);
} ObserverHooks;

enum { MOST_OBSERVERS = 16 };

typedef struct {
    int count;
    struct {
        const ObserverHooks *hooks;
        void *self;
    } each[MOST_OBSERVERS];
} Observers;

static inline void observers_add(Observers *observers, const ObserverHooks *hooks, void *self)
{
    g_assert(observers->count < MOST_OBSERVERS);
    observers->each[observers->count].hooks = hooks;
    observers->each[observers->count++].self = self;
}

#define NOTIFY(observers, hook, ...)                                                          \
    do {                                                                                      \
        for (int at_ = 0; at_ < (observers)->count; at_++)                                    \
            if ((observers)->each[at_].hooks->hook)                                           \
                (observers)->each[at_].hooks->hook((observers)->each[at_].self, __VA_ARGS__); \
    } while (0)

/* Times closer than this are one instant, so that rounding cannot reorder events that coincide on
 * paper: a task that ends on a heartbeat frees its slot for that heartbeat. */
static inline double instant_width(double time_s)
{
    return 1e-9 + time_s * 2e-15;
}

#endif
