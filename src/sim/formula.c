#include "sim/formula.h"

#include "sim/namenode.h"
#include "sim/slots.h"
#include "sim/worker.h"

static slotsim_task_cost cost_of(const Attempt *attempt)
{
    slotsim_task_cost cost = scenario_task_cost(attempt->sim->scenario, attempt->job->spec,
                                                attempt->view.phase, attempt->view.task);
    cost.work_flop = attempt->size.work_flop; /* with its noise */
    return cost;
}

static bool is_local(const Attempt *attempt)
{
    if (attempt->view.phase == SLOTSIM_MAP)
        return attempt->view.locality == SLOTSIM_NODE_LOCAL;
    int holders[MOST_REPLICAS];
    const int count =
        namenode_all_map_output(attempt->sim, attempt->job, attempt->first_replica_only, holders);
    return placement_holds(holders, count, attempt->view.worker);
}

/* The part of a stage that is over, `spent_s` after the stage began. */
static double part_over(double spent_s, double stage_s)
{
    return spent_s >= stage_s ? 1 : fmax(spent_s, 0) / fmax(stage_s, G_MINDOUBLE);
}

static void report_moves(const Attempt *attempt, double spent_s)
{
    const slotsim_attempt *view = &attempt->view;
    const slotsim_task_cost cost = cost_of(attempt);
    const double write_from_s = attempt->formula.fetch_s + attempt->formula.compute_s;
    const double launch_s = attempt->launch_left_s;
    const DataMove moves[] = {
        {view, view->phase == SLOTSIM_MAP ? MOVE_READ : MOVE_SHUFFLE,
         attempt->formula.local ? view->worker : SLOTSIM_NONE, view->worker,
         cost.fetch_bytes * part_over(spent_s - launch_s, attempt->formula.fetch_s - launch_s)},
        {view, MOVE_WRITE, view->worker, SLOTSIM_NONE,
         cost.send_bytes *
             part_over(spent_s - write_from_s, attempt->formula.whole_s - write_from_s)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++)
        NOTIFY(attempt->sim->observers, data_moved, &moves[i]);
}

/* Gives the stay the times at which its stages ended, or were cut short. */
static void close_stay(Attempt *attempt)
{
    timer_cancel(&attempt->sim->kernel, &attempt->formula.core_turn);
    slotsim_attempt *view = &attempt->view;
    const double now = attempt->sim->kernel.now;
    const double since_s = attempt->formula.since_s;
    const double fetched_s = since_s - attempt->formula.spent_s + attempt->formula.fetch_s;
    const double computed_s = fetched_s + attempt->formula.compute_s;
    view->input_end_s = fetched_s >= since_s ? MIN(fetched_s, now) : view->start_s;
    view->compute_end_s = computed_s >= since_s ? MIN(computed_s, now) : view->start_s;
    attempt->formula.spent_s += now - since_s;
}

static void finish(void *owner)
{
    Attempt *attempt = owner;
    close_stay(attempt);
    report_moves(attempt, INFINITY);
    attempt->stage = STAGE_FINISHED;
    worker_report(attempt);
}

/* Has the observers hear when the attempt computes, which the formula itself does not need. */
static void follow_core(void *owner)
{
    Attempt *attempt = owner;
    Kernel *kernel = &attempt->sim->kernel;
    const double from_s =
        attempt->formula.since_s - attempt->formula.spent_s + attempt->formula.fetch_s;
    const double until_s = from_s + attempt->formula.compute_s;
    const double past_s = kernel->now + instant_width(kernel->now);
    slots_note_computing(attempt, from_s <= past_s && past_s < until_s);
    if (past_s < until_s) {
        attempt->formula.core_turn = (Timer){.fire = follow_core, .owner = attempt};
        timer_set(kernel, &attempt->formula.core_turn, from_s <= past_s ? until_s : from_s);
    }
}

void formula_run(Attempt *attempt)
{
    Sim *sim = attempt->sim;
    if (!attempt->formula.end.fire) {
        const slotsim_task_cost cost = cost_of(attempt);
        const double speed = sim->cluster->workers[attempt->view.worker].speed[attempt->view.phase];
        const double bandwidth = slotsim_bandwidth(sim, attempt->view.worker);
        const double launch_s = attempt->launch_left_s;
        const bool local = is_local(attempt);
        attempt->formula.end = (Timer){.fire = finish, .owner = attempt};
        attempt->formula.local = local;
        attempt->formula.fetch_s = launch_s + (local ? 0 : cost.fetch_bytes / bandwidth);
        attempt->formula.compute_s = cost.work_flop / speed;
        attempt->formula.whole_s = launch_s + slotsim_duration(cost, speed, bandwidth, local);
    }
    attempt->formula.since_s = sim->kernel.now;
    timer_set(&sim->kernel, &attempt->formula.end,
              sim->kernel.now + (attempt->formula.whole_s - attempt->formula.spent_s));
    if (sim->cluster->workers[attempt->view.worker].power.by_cores)
        follow_core(attempt);
}

void formula_pause(Attempt *attempt)
{
    if (attempt->stage == STAGE_FINISHED)
        return;
    timer_cancel(&attempt->sim->kernel, &attempt->formula.end);
    close_stay(attempt);
}

void formula_abandon(const Attempt *attempt)
{
    if (attempt->stage != STAGE_FINISHED && attempt->formula.end.fire)
        report_moves(attempt, attempt->formula.spent_s);
}
