#include "sim/heartbeat.h"

#include "sim/master.h"
#include "sim/plans.h"
#include "sim/slots.h"
#include "sim/speculation.h"

/* A policy that asks for offers again and again on an idle cluster is stuck. */
enum { MOST_IDLE_ROUNDS = 100000, MOST_IDLE_OFFERS = 100000000 };

void heartbeats_init(Sim *sim)
{
    sim->heartbeats = (Heartbeats){.timer = {.fire = master_wake, .owner = sim},
                                   .interval_s = sim_setting(sim, SET_HEARTBEAT)};
}

static bool is_before(Beat a, Beat b)
{
    return a.cycle < b.cycle || (a.cycle == b.cycle && a.worker < b.worker);
}

static double time_of(const Sim *sim, Beat beat)
{
    const double interval_s = sim->heartbeats.interval_s;
    return (double)beat.cycle * interval_s + beat.worker * interval_s / sim->cluster->worker_count;
}

static Beat beat_at(const Sim *sim, int64_t cycle, int worker)
{
    return worker < sim->cluster->worker_count ? (Beat){cycle, worker} : (Beat){cycle + 1, 0};
}

static Beat first_beat_to_come(const Sim *sim)
{
    const double now = sim->kernel.now;
    const double intervals = MAX(now - instant_width(now), 0) / sim->heartbeats.interval_s;
    const int64_t cycle = (int64_t)intervals;
    const Beat beat =
        beat_at(sim, cycle, (int)ceil((intervals - (double)cycle) * sim->cluster->worker_count));
    return is_before(beat, sim->heartbeats.next) ? sim->heartbeats.next : beat;
}

static int earlier_worker(int a, int b)
{
    return a == SLOTSIM_NONE || b == SLOTSIM_NONE ? MAX(a, b) : MIN(a, b);
}

static int next_useful_worker(const Sim *sim, int from, bool eager)
{
    int worker = plans_next_worker(sim, from);
    if (sim->speculation)
        worker = earlier_worker(worker, speculation_next_worker(sim, from));
    if (!sim->policy->slots_offered)
        return worker;
    const bool wanted[SLOTSIM_PHASES] = {eager || sim->pending[SLOTSIM_MAP] > 0,
                                         eager || sim->pending[SLOTSIM_REDUCE] > 0};
    return earlier_worker(worker, slots_next_worker(sim, from, wanted));
}

static int64_t pending_tasks(const Sim *sim)
{
    return sim->pending[SLOTSIM_MAP] + sim->pending[SLOTSIM_REDUCE];
}

static void offer(Sim *sim, int worker)
{
    plans_launch(sim, worker);
    const int64_t pending = pending_tasks(sim);
    if (sim->policy->slots_offered)
        sim->policy->slots_offered(sim, sim->policy_state, worker);
    master_deliver_news(sim);
    /* A policy that took some tasks and left others may want the next slot at the next heartbeat.
     */
    if (sim->speculation && !sim->kernel.error &&
        (pending_tasks(sim) == pending || pending_tasks(sim) == 0)) {
        speculation_offer(sim, worker);
        master_deliver_news(sim);
    }
}

/* Without an interval, every worker is offered in turn until a whole round changes nothing. */
static void offer_at_once(Sim *sim)
{
    Heartbeats *beats = &sim->heartbeats;
    const bool eager = beats->more_wanted;
    beats->more_wanted = false;
    while (beats->changed && !sim->kernel.error) {
        beats->changed = false;
        for (int worker = 0; (worker = next_useful_worker(sim, worker, eager)) != SLOTSIM_NONE;)
            offer(sim, worker++);
    }
}

static bool is_stuck(Sim *sim)
{
    Heartbeats *beats = &sim->heartbeats;
    const bool idle = !beats->changed && sim->kernel.activities_running == 0;
    beats->idle_offers = idle ? beats->idle_offers + 1 : 0;
    return beats->idle_offers >
           MIN((int64_t)MOST_IDLE_ROUNDS * sim->cluster->worker_count, MOST_IDLE_OFFERS);
}

/* False if offers should pause. */
static bool find_useful_beat(Sim *sim, Beat *beat)
{
    Heartbeats *beats = &sim->heartbeats;
    const Beat first = first_beat_to_come(sim), round_later = {first.cycle + 1, first.worker};
    if (beats->more_wanted && !is_stuck(sim))
        beats->quiet_from = beats->eager_until = round_later;
    if (beats->changed)
        beats->quiet_from = round_later;
    beats->changed = beats->more_wanted = false;

    for (int eager = is_before(first, beats->eager_until); eager >= 0; eager--) {
        *beat = (Beat){first.cycle, next_useful_worker(sim, first.worker, eager)};
        if (beat->worker == SLOTSIM_NONE)
            *beat = (Beat){first.cycle + 1, next_useful_worker(sim, 0, eager)};
        if (beat->worker != SLOTSIM_NONE &&
            is_before(*beat, eager ? beats->eager_until : beats->quiet_from))
            return true;
    }
    return false;
}

void heartbeats_serve(Sim *sim)
{
    Heartbeats *beats = &sim->heartbeats;
    Kernel *kernel = &sim->kernel;
    const double width_s = instant_width(kernel->now);
    if (sim->speculation)
        speculation_survey_if_due(sim);
    if (beats->interval_s <= 4 * width_s) {
        offer_at_once(sim);
        return;
    }
    for (Beat beat; !kernel->error && find_useful_beat(sim, &beat);) {
        const double when_s = time_of(sim, beat);
        if (when_s > kernel->now + width_s) {
            timer_set(kernel, &beats->timer, when_s);
            return;
        }
        beats->next = beat_at(sim, beat.cycle, beat.worker + 1);
        offer(sim, beat.worker);
    }
    timer_cancel(kernel, &beats->timer);
}
