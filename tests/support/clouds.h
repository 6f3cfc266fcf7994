/* Small instances for GMaP's planner, in whole seconds, and a reckoning of plans second by second
 * that shares no code with it. */
#ifndef SUPPORT_CLOUDS_H
#define SUPPORT_CLOUDS_H

#include "schedulers/gmap/solve.h"
#include "support/checks.h"

enum { MOST_USERS = 8, MOST_SERVERS = 4, HORIZON_S = 400 };

typedef struct {
    Cloud *cloud;
    Application *users[MOST_USERS];
    Batch batch;
} Instance;

/* Of speed 1, with α = 0.5, β = 10 and Opt = 0.7. */
slotsim_worker plain_server(int slots, double static_w);

/* Moving a byte between two servers takes a second. */
Instance *instance_new(const slotsim_worker *servers, int count);
void instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)

/* The caller adds its tasks and edges, and characterises it. */
Application *add_user(Instance *instance, double deadline_s);
void add_task(Application *user, const slotsim_vm_type *type, double duration_s);

/* The usual parameters, with the roots run one after another. */
Options options_for(Method method, uint32_t seed);

/* What each server hosts in each second. */
typedef struct {
    int cpu[MOST_SERVERS][HORIZON_S];
    double memory[MOST_SERVERS][HORIZON_S];
} Census;

void census_add(Census *census, int server, const slotsim_vm_type *type, double start_s,
                double end_s);
/* Fails the test if a server is ever overfull. */
double census_energy(const Census *census, const Cloud *cloud);

#endif
