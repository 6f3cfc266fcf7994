#include "schedulers/batch/monitor.h"

#include <glib.h>
#include <math.h>

#include "schedulers/batch/dispatcher.h"

static const double LEAST_SPARE_PART = 0.05;

/* Samples to learn from that take twenty times as long as starting threads. */
enum { SAMPLES_FOR_THREADS = 500 };

typedef struct {
    Predictor predictor;
    const slotsim_usage *news;
    int news_count;
    double forecast;
} Watched;

struct Monitor {
    slotsim_context *sim;
    MonitorRules rules;
    int64_t periods;
    Watched *workers; /* NULL if nothing is predicted */
    int worker_count;
};

Monitor *monitor_new(slotsim_context *sim, MonitorRules rules, uint32_t seed)
{
    const int count = rules.prediction == PREDICT_NONE ? 0 : slotsim_worker_count(sim);
    Monitor *monitor = g_new(Monitor, 1);
    *monitor = (Monitor){sim, rules, .workers = g_new0(Watched, count), .worker_count = count};
    for (int worker = 0; worker < count; worker++)
        monitor->workers[worker].predictor =
            (Predictor){rules.prediction == PREDICT_BY_NETWORK,
                        random_stream(seed, RANDOM_SCHEDULER, worker, 0, 0)};
    if (count > 0)
        slotsim_sample_usage(sim, rules.period_s);
    return monitor;
}

void monitor_free(Monitor *monitor)
{
    for (int worker = 0; worker < monitor->worker_count; worker++)
        predictor_clear(&monitor->workers[worker].predictor);
    g_free(monitor->workers);
    g_free(monitor);
}

static void digest(void *data, int worker)
{
    const Monitor *monitor = data;
    Watched *watched = &monitor->workers[worker];
    for (int i = 0; i < watched->news_count; i++)
        predictor_observe(&watched->predictor, watched->news[i].share, watched->news[i].periods);
    watched->forecast = predictor_forecast(&watched->predictor, monitor->rules.horizon);
}

void monitor_catch_up(Monitor *monitor)
{
    const int64_t periods = slotsim_periods_by(slotsim_now(monitor->sim), monitor->rules.period_s);
    if (periods == monitor->periods)
        return;
    double to_learn = 0;
    for (int worker = 0; worker < monitor->worker_count; worker++) {
        Watched *watched = &monitor->workers[worker];
        watched->news_count = slotsim_take_usage(monitor->sim, worker, &watched->news);
        if (watched->predictor.has_network &&
            (watched->predictor.learner || watched->news_count > 1))
            to_learn += (double)(periods - monitor->periods);
    }
    monitor->periods = periods;
    if (to_learn >= SAMPLES_FOR_THREADS) {
        slotsim_parallel(monitor->sim, monitor->worker_count, digest, monitor);
        return;
    }
    for (int worker = 0; worker < monitor->worker_count; worker++)
        digest(monitor, worker);
}

double monitor_spare_part(const Monitor *monitor, int worker)
{
    return monitor->workers ? MAX(LEAST_SPARE_PART, 1 - monitor->workers[worker].forecast) : 1;
}

MonitorScore monitor_score(const Monitor *monitor)
{
    double samples = 0, squared_error = 0, last_squared_error = 0;
    for (int worker = 0; worker < monitor->worker_count; worker++) {
        const Predictor *predictor = &monitor->workers[worker].predictor;
        if (!worker_runs_tasks(slotsim_get_worker(monitor->sim, worker)))
            continue;
        samples += (double)predictor->samples;
        squared_error += predictor->squared_error;
        last_squared_error += predictor->last_squared_error;
    }
    const bool has_network = monitor->rules.prediction == PREDICT_BY_NETWORK;
    return (MonitorScore){(double)monitor->periods,
                          samples > 0 && has_network ? squared_error / samples : NAN,
                          samples > 0 ? last_squared_error / samples : NAN};
}
