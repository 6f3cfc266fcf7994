#include "sim/usage.h"

#include <math.h>

typedef struct {
    double share,
        since_s;      /* of its speed that the load takes now, and up to when that is counted */
    double earlier_s; /* share x time, in the open period before then */
    bool varied;      /* in the open period */
    int64_t periods;  /* that are closed */
    GArray *samples;  /* slotsim_usage */
    guint taken;      /* of those; they go when more are taken */
} Meter;

struct Usage {
    double period_s;
    Meter meters[];
};

static void add_samples(Meter *meter, double share, int64_t periods)
{
    const slotsim_usage added = {CLAMP(share, 0, 1), periods};
    GArray *samples = meter->samples;
    meter->periods += periods;
    slotsim_usage *last = samples->len > meter->taken
                              ? &g_array_index(samples, slotsim_usage, samples->len - 1)
                              : NULL;
    if (last && last->share == added.share)
        last->periods += periods;
    else if (periods > 0)
        g_array_append_val(samples, added);
}

static void close_periods(Meter *meter, double period_s, double now)
{
    const int64_t periods = slotsim_periods_by(now, period_s);
    if (periods == meter->periods)
        return;
    if (meter->varied) {
        const double rest_s = (double)(meter->periods + 1) * period_s - meter->since_s;
        add_samples(meter, (meter->earlier_s + meter->share * rest_s) / period_s, 1);
    }
    add_samples(meter, meter->share, periods - meter->periods);
    meter->since_s = (double)periods * period_s;
    meter->earlier_s = 0;
    meter->varied = false;
}

/* The paper model plays no profile. */
static double share_taken(const Sim *sim, int worker)
{
    return sim->scenario->model == MODEL_PAPER ? 0 : 1 - kernel_speed_part(&sim->kernel, worker);
}

static void speed_changed(void *owner, int worker)
{
    Sim *sim = owner;
    Meter *meter = &sim->usage->meters[worker];
    const double now = sim->kernel.now, share = share_taken(sim, worker);
    if (share == meter->share)
        return;
    close_periods(meter, sim->usage->period_s, now);
    if (now > meter->since_s + instant_width(now)) {
        meter->earlier_s += meter->share * (now - meter->since_s);
        meter->since_s = now;
        meter->varied = true;
    }
    meter->share = share;
}

void slotsim_sample_usage(slotsim_context *sim, double period_s)
{
    if (sim->usage || sim->master.arrived > 0 || !(period_s >= 1e-3 && isfinite(period_s))) {
        fail(&sim->kernel.error, FAULT_RUN,
             "scheduler '%s' broke a rule: usage sampling begins once, in its start hook, with a "
             "period of 1 ms or more",
             sim->policy->name);
        return;
    }
    const int workers = sim->cluster->worker_count;
    sim->usage = g_malloc(sizeof(Usage) + (size_t)workers * sizeof(Meter));
    sim->usage->period_s = period_s;
    for (int worker = 0; worker < workers; worker++)
        sim->usage->meters[worker] = (Meter){
            share_taken(sim, worker), .samples = g_array_new(false, false, sizeof(slotsim_usage))};
    sim->kernel.speed_changed = speed_changed;
    sim->kernel.speed_watcher = sim;
}

int slotsim_take_usage(slotsim_context *sim, int worker, const slotsim_usage **samples)
{
    *samples = NULL;
    if (!sim->usage)
        return 0;
    Meter *meter = &sim->usage->meters[worker];
    if (meter->taken > 0)
        g_array_remove_range(meter->samples, 0, meter->taken);
    meter->taken = 0;
    close_periods(meter, sim->usage->period_s, sim->kernel.now);
    meter->taken = meter->samples->len;
    *samples = (const slotsim_usage *)meter->samples->data;
    return (int)meter->taken;
}

int64_t slotsim_periods_by(double time_s, double period_s)
{
    return (int64_t)fmin((time_s + instant_width(time_s)) / period_s, 0x1p62);
}

void usage_free(Sim *sim)
{
    for (int worker = 0; sim->usage && worker < sim->cluster->worker_count; worker++)
        g_array_unref(sim->usage->meters[worker].samples);
    g_clear_pointer(&sim->usage, g_free);
}
