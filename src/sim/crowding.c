#include "sim/crowding.h"

#include "model/contention.h"

static bool is_computing(const Attempt *attempt)
{
    return attempt && activity_is_running(&attempt->compute);
}

static void stretch(Attempt *attempt, int computing, int cores)
{
    Sim *sim = attempt->sim;
    const double contention = sim_setting(
        sim, attempt->view.phase == SLOTSIM_MAP ? SET_MAP_CONTENTION : SET_REDUCE_CONTENTION);
    /* The sharing of cores is one cause of contention, and must not count twice. */
    const double by_cores = fmax(1, (double)computing / cores);
    const double factor = fmax(1, contention_slowdown(contention, computing) / by_cores);
    if (factor == attempt->stretch)
        return;
    activity_stop(&sim->kernel, &attempt->compute);
    attempt->compute.remaining *= factor / attempt->stretch;
    attempt->stretch = factor;
    activity_start(&sim->kernel, &attempt->compute);
}

static void review(void *owner)
{
    const WorkerRun *run = owner;
    int computing = 0;
    for (int slot = 0; slot < worker_slot_count(run->described); slot++)
        computing += is_computing(run->slots[slot]);
    for (int slot = 0; slot < worker_slot_count(run->described); slot++)
        if (is_computing(run->slots[slot]))
            stretch(run->slots[slot], computing, run->described->cores);
}

void crowding_init(Sim *sim, int worker)
{
    WorkerRun *run = &sim->workers[worker];
    run->described = &sim->cluster->workers[worker];
    if (sim_setting(sim, SET_MAP_CONTENTION) > 0 || sim_setting(sim, SET_REDUCE_CONTENTION) > 0)
        run->crowding = (Deferred){.run = review, .owner = run};
}
