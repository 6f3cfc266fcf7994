#include "sim/inflows.h"

#include <math.h>

enum { MOST_ROUTES = 1000000 };

/* Whether no transfer can beat the declared bandwidths. */
static bool links_are_plain(const Scenario *scenario)
{
    const Platform *platform = scenario->cluster->platform;
    for (guint i = 0; i < platform->profiles->len; i++)
        if (g_str_equal(g_array_index(platform->profiles, Profile, i).attribute, "bandwidth_file"))
            return false;
    return platform->wifi_line == 0 && !(scenario->simgrid_options && *scenario->simgrid_options);
}

/* The workers without map slots on which the workload puts replicas. */
static GArray *find_stores(const Sim *sim)
{
    const Cluster *cluster = sim->cluster;
    const GPtrArray *names = sim->workload->replica_hosts;
    GArray *stores = g_array_new(false, false, sizeof(int));
    g_autofree bool *seen = g_new0(bool, cluster->worker_count);
    for (guint i = 0; i < names->len; i++) {
        const int worker =
            cluster->worker_of_host[platform_find_host(cluster->platform, names->pdata[i])];
        if (!seen[worker] && cluster->workers[worker].slots[SLOTSIM_MAP] == 0)
            g_array_append_val(stores, worker);
        seen[worker] = true;
    }
    return stores;
}

static double fastest_route(Sim *sim, const GArray *stores, int worker)
{
    Kernel *kernel = &sim->kernel;
    double fastest = 0;
    for (guint i = 0; i < stores->len; i++) {
        Route route;
        if (!routes_find(kernel->routes, g_array_index(stores, int, i), worker, &route, NULL))
            return INFINITY;
        const Path path = route_path(kernel->routes, &route);
        double rate = INFINITY;
        for (int k = 0; k < path.count; k++)
            rate = fmin(rate, links_at(&kernel->links, path.links[k])->declared_bandwidth);
        fastest = fmax(fastest, rate);
    }
    return fastest;
}

void inflows_report(Sim *sim)
{
    const Cluster *cluster = sim->cluster;
    const bool by_formula = sim->scenario->model == MODEL_PAPER;
    g_autoptr(GArray) stores = find_stores(sim);
    const double routes = (double)stores->len * cluster->worker_count;
    if (!by_formula && (routes == 0 || routes > MOST_ROUTES || !links_are_plain(sim->scenario)))
        return;
    for (int worker = 0; worker < cluster->worker_count; worker++) {
        const int *slots = cluster->workers[worker].slots;
        if (slots[SLOTSIM_MAP] == 0 && (!by_formula || slots[SLOTSIM_REDUCE] == 0))
            continue;
        const double rate = by_formula ? routes_bandwidth_into(sim->kernel.routes, worker, NULL)
                                       : fastest_route(sim, stores, worker);
        NOTIFY(sim->observers, inflow_known, worker, rate);
    }
}
