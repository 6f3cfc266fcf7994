#include "schedulers/gmap/root.h"

#include <math.h>

typedef enum { BY_LENGTH, BY_PARALLELISM, BY_SLACK, SHUFFLED, ORDERS } Order;

static double key_of(const Application *application, Order order, double now_s, Random *random)
{
    switch (order) {
    case BY_LENGTH:
        return application->serial_s;
    case BY_PARALLELISM:
        return application_parallelism(application);
    case BY_SLACK:
        return application_slack(application, now_s);
    default:
        return random_unit(random);
    }
}

static bool fits_below_optimum(const Load *load, Demand demand, double start_s, double end_s)
{
    const int slots = load_peak_slots(load, start_s, end_s) + demand_slots(demand);
    return slots <= load->server->power.optimum * server_slots(load->server) + 1e-9 &&
           load_has_room(load, demand, start_s, end_s);
}

/* The most efficient of those that have room first; SLOTSIM_NONE if none ever has. */
static int first_with_room(const Cloud *cloud, const Load *loads, Demand demand, double length_s)
{
    int best = SLOTSIM_NONE;
    double best_s = INFINITY;
    for (int i = 0; i < cloud->count && best_s > cloud->now_s; i++) {
        const Load *load = &loads[cloud->by_efficiency[i]];
        if (!server_can_host(load->server, demand))
            continue;
        const double start_s = load_first_room(load, demand, cloud->now_s, length_s);
        if (start_s < best_s) {
            best = cloud->by_efficiency[i];
            best_s = start_s;
        }
    }
    return best;
}

static int choose_server(Plan *plan, Demand demand, double length_s, double p1, Random *random)
{
    const Cloud *cloud = plan->batch->cloud;
    const Load *loads = plan_loads(plan);
    for (int i = 0; i < cloud->count; i++) {
        const int server = cloud->by_efficiency[i];
        if (fits_below_optimum(&loads[server], demand, cloud->now_s, cloud->now_s + length_s) &&
            random_unit(random) < p1)
            return server;
    }
    return first_with_room(cloud, loads, demand, length_s);
}

static void place(Plan *plan, int index, double p1, Random *random)
{
    const Application *application = plan->batch->applications[index];
    const int kinds = (int)application->kinds->len;
    Demand whole = {0};
    for (int kind = 0; kind < kinds; kind++)
        whole = demand_plus(whole, application_kind(application, kind)->demand);
    const int home = choose_server(plan, whole, application->serial_s, p1, random);

    /* If no server is large enough for all its VMs, each finds its own. */
    g_autofree int *servers = g_new(int, kinds);
    for (int kind = 0; kind < kinds; kind++)
        servers[kind] = home != SLOTSIM_NONE
                            ? home
                            : choose_server(plan, application_kind(application, kind)->demand,
                                            application->serial_s, p1, random);
    for (int bundle = 0; bundle < bundle_count(plan, index); bundle++) {
        const int kind = kind_of_bundle(application, bundle);
        plan->schedules[index].runs[bundle].vm = (Vm){kind, servers[kind]};
    }
    plan_time(plan, index);
}

Plan *root_new(const Batch *batch, int number, double p1, Random *random)
{
    g_autofree double *keys = g_new(double, batch->count);
    for (int i = 0; i < batch->count; i++)
        keys[i] = key_of(batch->applications[i], number % ORDERS, batch->cloud->now_s, random);
    g_autofree int *order = sorted_positions(keys, batch->count);
    Plan *plan = plan_new(batch);
    for (int i = 0; i < batch->count; i++)
        place(plan, order[i], p1, random);
    return plan;
}
