#include "schedulers/profit/homes.h"

static double job_price_s(const Stage *maps)
{
    double price_s = 0;
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        price_s += maps->job->tasks[phase] * stage_task_price_s(&maps[phase]);
    return price_s;
}

/* By zone, for the caller to g_free. */
static int *count_splits(const Fabric *fabric, const slotsim_context *sim, const slotsim_job *job)
{
    int *splits = g_new0(int, fabric->zone_count);
    g_autofree int *counted = g_new0(int, fabric->zone_count); /* the last map, + 1 */
    for (int map = 0; map < job->tasks[SLOTSIM_MAP]; map++) {
        const int *holders = NULL;
        const int count = slotsim_replicas(sim, job, map, &holders);
        for (int i = 0; i < count; i++) {
            const int zone = fabric->zone_of[holders[i]];
            splits[zone] += counted[zone] != map + 1;
            counted[zone] = map + 1;
        }
    }
    return splits;
}

void home_choose(Fabric *fabric, const slotsim_context *sim, Stage *maps)
{
    g_autofree int *splits = count_splits(fabric, sim, maps->job);
    double best_s = INFINITY;
    for (int index = 0; index < fabric->zone_count; index++) {
        const Zone *zone = &fabric->zones[index];
        const double far_bytes =
            (maps->job->tasks[SLOTSIM_MAP] - splits[index]) * maps->cost.fetch_bytes;
        const double wait_s = far_bytes / zone->trunk.bandwidth + zone->homed_s / zone->trunk.share;
        if (zone->has_slots[SLOTSIM_MAP] && zone->has_slots[SLOTSIM_REDUCE] && wait_s < best_s) {
            best_s = wait_s;
            maps[SLOTSIM_MAP].home = maps[SLOTSIM_REDUCE].home = index;
        }
    }
    if (maps->home != SLOTSIM_NONE)
        fabric->zones[maps->home].homed_s += job_price_s(maps);
}

void home_leave(Fabric *fabric, const Stage *maps)
{
    fabric->zones[maps->home].homed_s -= job_price_s(maps);
}
