/* What a server hosts over time, and the energy that this takes. */
#ifndef GMAP_LOAD_H
#define GMAP_LOAD_H

#include <slotsim/scheduler.h>

/* Whole numbers all, so that taking a demand away undoes adding it exactly. */
typedef struct {
    int slots[SLOTSIM_PHASES];
    double memory;
} Demand;

typedef struct {
    double from_s;
    Demand hosted;
} LoadStep;

/* The first step reaches back for ever, and the last one hosts nothing. While `room` is 0 the steps
 * are borrowed, and the first change copies them. */
typedef struct {
    const slotsim_worker *server;
    LoadStep *steps;
    int count, room;
} Load;

static inline Demand demand_times(Demand demand, int factor)
{
    return (Demand){{demand.slots[SLOTSIM_MAP] * factor, demand.slots[SLOTSIM_REDUCE] * factor},
                    demand.memory * factor};
}

static inline Demand demand_plus(Demand a, Demand b)
{
    return (Demand){{a.slots[SLOTSIM_MAP] + b.slots[SLOTSIM_MAP],
                     a.slots[SLOTSIM_REDUCE] + b.slots[SLOTSIM_REDUCE]},
                    a.memory + b.memory};
}

static inline int demand_slots(Demand demand)
{
    return demand.slots[SLOTSIM_MAP] + demand.slots[SLOTSIM_REDUCE];
}

/* Its CPU. */
static inline int server_slots(const slotsim_worker *server)
{
    return server->slots[SLOTSIM_MAP] + (server->shared_slots ? 0 : server->slots[SLOTSIM_REDUCE]);
}

static inline bool server_can_host(const slotsim_worker *server, Demand demand)
{
    return demand.slots[SLOTSIM_MAP] <= server->slots[SLOTSIM_MAP] &&
           demand.slots[SLOTSIM_REDUCE] <= server->slots[SLOTSIM_REDUCE] &&
           demand_slots(demand) <= server_slots(server) && demand.memory <= server->memory;
}

Load load_empty(const slotsim_worker *server);
/* The original must outlive the copy, unchanged. */
Load load_borrow(const Load *original);
void load_clear(Load *load);
/* Keeps the memory of `to`, which may be all zeros. */
void load_assign(Load *to, const Load *from);

/* A negative demand takes an earlier one away. Unless `energy_j` is NULL, the joules that the
 * change adds are added to it. */
void load_add(Load *load, Demand demand, double start_s, double end_s, double *energy_j);

/* Even an empty span needs room at its start. */
bool load_has_room(const Load *load, Demand demand, double start_s, double end_s);
/* The earliest start with room for that long. The server must be able to host the demand. */
double load_first_room(const Load *load, Demand demand, double from_s, double length_s);
int load_peak_slots(const Load *load, double start_s, double end_s);

#endif
