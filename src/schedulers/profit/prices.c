#include "schedulers/profit/prices.h"

#include <math.h>
#include <string.h>

#include "schedulers/planning/graph.h"

enum { HALVINGS = 40 };

/* Where a step's tasks would take no time, on a link without limit, rents would be infinite. */
static const double LEAST_TIME = 1e-6;
/* The rents are set again when the mix has grown by this factor. */
static const double GROWTH = 1.25;

void market_init(Market *market, slotsim_context *sim, slotsim_phase phase)
{
    const int count = slotsim_worker_count(sim);
    g_autofree double *keys = g_new(double, count);
    for (int worker = 0; worker < count; worker++)
        keys[worker] =
            slotsim_bandwidth(sim, worker) / slotsim_get_worker(sim, worker)->speed[phase];
    g_autofree int *order = sorted_positions(keys, count);

    *market =
        (Market){.kinds = g_new(Kind, count), .kind_of = g_new(int, count), .settled_mix_s = -1};
    double slots = 0, per_flop = 0, per_byte = 0;
    Kind *last = NULL;
    for (int i = 0; i < count; i++) {
        const slotsim_worker *worker = slotsim_get_worker(sim, order[i]);
        const Kind kind = {worker->speed[phase], slotsim_bandwidth(sim, order[i])};
        market->kind_of[order[i]] = SLOTSIM_NONE;
        if (worker->slots[phase] == 0)
            continue;
        if (!last || last->speed != kind.speed || last->bandwidth != kind.bandwidth) {
            last = &market->kinds[market->kind_count++];
            *last = kind;
        }
        market->kind_of[order[i]] = market->kind_count - 1;
        last->slots += worker->slots[phase];
        slots += worker->slots[phase];
        per_flop += worker->slots[phase] / kind.speed;
        per_byte += worker->slots[phase] / kind.bandwidth;
    }
    market->speed = per_flop > 0 ? slots / per_flop : INFINITY;
    market->bandwidth = per_byte > 0 ? slots / per_byte : INFINITY;
}

void market_clear(Market *market)
{
    g_free(market->kinds);
    g_free(market->kind_of);
}

static double on_mean_slot_s(const Market *market, double work_flop, double bytes)
{
    return work_flop / market->speed + bytes / market->bandwidth;
}

static double step_of(const Market *market, double work_flop, double bytes)
{
    const double mean_s = on_mean_slot_s(market, work_flop, bytes);
    return mean_s > 0 ? bytes / market->bandwidth / mean_s * MIX_STEPS : 0;
}

void market_add(Market *market, double tasks, double work_flop, double bytes)
{
    const double total_s = tasks * on_mean_slot_s(market, work_flop, bytes);
    market->mix_s[lround(step_of(market, work_flop, bytes))] += total_s;
    market->whole_mix_s += total_s;
}

void market_empty(Market *market)
{
    memset(market->mix_s, 0, sizeof market->mix_s);
    market->whole_mix_s = 0;
    market->settled_mix_s = -1;
}

/* What the kind needs for a second of the mean slot's time. */
static double time_on(const Market *market, const Kind *kind, int step)
{
    const double sending = (double)step / MIX_STEPS;
    const double slowness = isinf(market->bandwidth) ? 1 : market->bandwidth / kind->bandwidth;
    return (1 - sending) * market->speed / kind->speed + sending * slowness;
}

/* Gives each kind in turn `span_s` of the mix, and returns whether that takes all of it. A task at
 * the border between two kinds must cost the same on both, which fixes one rent by the other. */
static bool deal(Market *market, double span_s)
{
    int step = 0, last_step = MIX_STEPS;
    while (last_step > 0 && market->mix_s[last_step] == 0)
        last_step--;
    double left_s = market->mix_s[0], border_cost = 1;
    for (Kind *kind = market->kinds; kind < market->kinds + market->kind_count; kind++) {
        double time = fmax(time_on(market, kind, step), LEAST_TIME), room_s = kind->slots * span_s;
        kind->rent = border_cost / time;
        while (step < last_step && left_s * time <= room_s) {
            room_s -= left_s * time;
            left_s = market->mix_s[++step];
            time = fmax(time_on(market, kind, step), LEAST_TIME);
        }
        left_s -= room_s / time;
        border_cost = kind->rent * time;
    }
    return step == last_step && left_s <= 0;
}

void market_settle_if_grown(Market *market)
{
    if (market->kind_count == 0 || market->whole_mix_s <= GROWTH * market->settled_mix_s)
        return;
    market->settled_mix_s = market->whole_mix_s;
    double short_s = 0, enough_s = market->whole_mix_s; /* one mean slot alone would do */
    for (int i = 0; i < HALVINGS; i++) {
        const double span_s = (short_s + enough_s) / 2;
        if (deal(market, span_s))
            enough_s = span_s;
        else
            short_s = span_s;
    }
    deal(market, enough_s);

    double all_rents = 0;
    for (int i = 0; i < market->kind_count; i++)
        all_rents += market->kinds[i].slots * market->kinds[i].rent;
    for (int i = 0; i < market->kind_count; i++)
        market->kinds[i].rent /= all_rents;
    for (int step = 0; step <= MIX_STEPS; step++) {
        market->price[step] = market->least[step] = INFINITY;
        for (int i = 0; i < market->kind_count; i++) {
            const double time = time_on(market, &market->kinds[i], step);
            market->price[step] = MIN(market->price[step], market->kinds[i].rent * time);
            market->least[step] = MIN(market->least[step], time);
        }
    }
}

/* Both tables are minima of straight lines, so the line between two entries lies below the truth.
 */
static double look_up(const Market *market, const double *table, double work_flop, double bytes)
{
    const double step = step_of(market, work_flop, bytes);
    const int below = MIN((int)step, MIX_STEPS - 1);
    return on_mean_slot_s(market, work_flop, bytes) *
           (table[below] + (step - below) * (table[below + 1] - table[below]));
}

double market_price_s(const Market *market, double work_flop, double bytes)
{
    return look_up(market, market->price, work_flop, bytes);
}

double market_least_s(const Market *market, double work_flop, double bytes)
{
    return look_up(market, market->least, work_flop, bytes);
}
