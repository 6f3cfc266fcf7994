#include "output/power_history.h"

#include "output/time_bins.h"

void power_history_start(PowerHistory *history, double start_s, double idle_w)
{
    *history = (PowerHistory){.end_s = start_s, .drawn.always_on = idle_w};
}

static void advance(PowerHistory *history, double now_s)
{
    history->width_s = MAX(history->width_s, FIRST_BIN_WIDTH_S);
    while (now_s > POWER_BINS * history->width_s) {
        history->width_s *= 2;
        time_bins_pair_up(history->on_demand_j, POWER_BINS);
        time_bins_pair_up(history->always_on_j, POWER_BINS);
    }
    const double from = history->end_s / history->width_s, to = now_s / history->width_s;
    const double seconds = now_s - history->end_s;
    /* The running sums may end a rounding error below zero. */
    time_bins_spread(history->on_demand_j, from, to, MAX(history->drawn.on_demand, 0) * seconds);
    time_bins_spread(history->always_on_j, from, to, MAX(history->drawn.always_on, 0) * seconds);
    history->end_s = now_s;
}

void power_history_change(PowerHistory *history, double now_s, Watts change)
{
    if (now_s > history->end_s)
        advance(history, now_s);
    history->drawn.on_demand += change.on_demand;
    history->drawn.always_on += change.always_on;
}

void power_history_visit(const PowerHistory *history,
                         void (*visit)(void *self, const PowerBin *bin), void *self)
{
    const double width_s = history->width_s;
    for (int bin = 0; width_s > 0 && bin * width_s < history->end_s; bin++) {
        const double start_s = bin * width_s, end_s = MIN(start_s + width_s, history->end_s);
        visit(self, &(PowerBin){start_s, end_s, history->on_demand_j[bin] / (end_s - start_s),
                                history->always_on_j[bin] / (end_s - start_s)});
    }
}
