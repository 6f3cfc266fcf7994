#include "schedulers/gmap/cloud.h"

#include <math.h>

#include "schedulers/planning/graph.h"

Cloud *cloud_new(const slotsim_worker *servers, int count)
{
    Cloud *cloud = g_new(Cloud, 1);
    *cloud = (Cloud){.count = count,
                     .servers = g_memdup2(servers, (size_t)count * sizeof *servers),
                     .bandwidths = g_new(double, count),
                     .loads = g_new(Load, count)};
    g_autofree double *steepness = g_new(double, count);
    for (int i = 0; i < count; i++) {
        const slotsim_worker *server = &cloud->servers[i];
        cloud->bandwidths[i] = INFINITY;
        cloud->loads[i] = load_empty(server);
        steepness[i] = server->power.linear_w + server->power.quadratic_w;
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            if (server->slots[phase] > 0)
                cloud->fastest[phase] = MAX(cloud->fastest[phase], server->speed[phase]);
    }
    cloud->by_efficiency = sorted_positions(steepness, count);
    return cloud;
}

void cloud_free(Cloud *cloud)
{
    for (int i = 0; i < cloud->count; i++)
        load_clear(&cloud->loads[i]);
    g_free(cloud->servers);
    g_free(cloud->by_efficiency);
    g_free(cloud->bandwidths);
    g_free(cloud->routes);
    g_free(cloud->loads);
    g_free(cloud);
}
