#include "schedulers/batch/dealing.h"

#include <math.h>

/* An aggregator's summary. */
typedef struct {
    double speed, work_flop;
} Capacity;

void deal(const BatchTask *tasks, int task_count, const Pool *pools, int pool_count, int *pool_of)
{
    g_autofree Capacity *groups = g_new0(Capacity, pool_count);
    double flop_per_byte = 0, machines = 0;
    for (int group = 0; group < pool_count; group++) {
        const Pool *pool = &pools[group];
        for (int machine = 0; machine < pool->machine_count; machine++) {
            const PoolHost *host = pool_host_of(pool, machine);
            groups[group].speed += host->speed;
            groups[group].work_flop += host->speed * pool->machines[machine].ready_s;
            flop_per_byte += host->speed / host->bandwidth;
        }
        machines += pool->machine_count;
    }
    flop_per_byte /= machines;

    g_autofree int *order = tasks_longest_first(tasks, task_count);
    for (int i = 0; i < task_count; i++) {
        const slotsim_task_cost cost = tasks[order[i]].cost;
        /* Tasks that only move data would otherwise all go to one pool. */
        const double length = cost.work_flop > 0
                                  ? cost.work_flop
                                  : (cost.fetch_bytes + cost.send_bytes) * flop_per_byte;
        int best = 0;
        double best_s = INFINITY;
        for (int group = 0; group < pool_count; group++) {
            const Capacity *own = &groups[group];
            const double end_s = own->speed > 0 ? (own->work_flop + length) / own->speed : INFINITY;
            if (end_s < best_s) {
                best = group;
                best_s = end_s;
            }
        }
        groups[best].work_flop += length;
        pool_of[order[i]] = best;
    }
}
