/* A job's overheads, and the settings under which it ran. */
#include <math.h>

#include "calibrate/fit.h"
#include "calibrate/statistics.h"

enum { MOST_PARALLEL_STARTUPS = 16, STARTUP_STEPS = 200 };

/* A queue of start-ups is taken to exist only if it leaves at most this part of the error. */
static const double ERROR_LEFT_BY_QUEUE = 0.8;

/* From when a task may start until it runs, on average over the first `hosts` to report. */
static double dispatch_time(const Fit *fit, int hosts)
{
    return fit_setting(fit, SET_TASK_LAUNCH) +
           fit_setting(fit, SET_HEARTBEAT) * hosts / fit->evidence->hosts->len / 2;
}

/* When the maps must have become pending, for the first on each host to start when they did.
 * `first_s` is NaN for each host, and stays so. */
static double maps_pending_since(const Fit *fit, const SeenJob *job, double *first_s)
{
    const SeenTask *maps = evidence_phase(fit->evidence, job, SLOTSIM_MAP);
    for (int i = 0; i < job->tasks[SLOTSIM_MAP]; i++)
        first_s[maps[i].host] = fmin(first_s[maps[i].host], maps[i].start_s);
    g_autoptr(GArray) starts_s = sample_new();
    for (int i = 0; i < job->tasks[SLOTSIM_MAP]; i++) {
        sample_add(starts_s, first_s[maps[i].host]);
        first_s[maps[i].host] = NAN;
    }
    return sample_quantile(starts_s, 0.5) - dispatch_time(fit, (int)starts_s->len);
}

/* By job. A job's own first tasks may have waited for slots, so this counts from its launch. */
static double *find_startup_ends(const Fit *fit)
{
    const Evidence *evidence = fit->evidence;
    g_autofree double *first_s = g_new(double, evidence->hosts->len);
    for (guint host = 0; host < evidence->hosts->len; host++)
        first_s[host] = NAN;
    double *ends_s = g_new(double, evidence->jobs->len);
    g_autoptr(GArray) after_launch_s = sample_new();
    for (int id = 0; id < (int)evidence->jobs->len; id++) {
        ends_s[id] = maps_pending_since(fit, evidence_job(evidence, id), first_s);
        sample_add(after_launch_s, ends_s[id] - evidence_job(evidence, id)->launch_s);
    }
    const double usual_s = sample_quantile(after_launch_s, 0.5);
    for (int id = 0; id < (int)evidence->jobs->len; id++)
        if (!isnan(evidence_job(evidence, id)->launch_s))
            ends_s[id] = evidence_job(evidence, id)->launch_s + usual_s;
    return ends_s;
}

typedef struct {
    double length_s;
    int width; /* 0 for no limit */
    double error;
} Startup;

/* Each job's error counts as a share of its time. */
static double startup_error(const Evidence *evidence, const double *ends_s, Startup startup)
{
    double error = 0;
    FOR_EACH_ITEM (Recording, recording, evidence->recordings) {
        double free_s[MOST_PARALLEL_STARTUPS] = {0};
        for (int i = 0; i < recording->job_count; i++) {
            const SeenJob *job = evidence_job(evidence, recording->first_job + i);
            double end_s = job->submit_s + startup.length_s;
            if (startup.width > 0) {
                double *turn_s = &free_s[i % startup.width];
                end_s = *turn_s = fmax(end_s, *turn_s + startup.length_s);
            }
            error += fabs(end_s - ends_s[recording->first_job + i]) / (job->end_s - job->submit_s);
        }
    }
    return error;
}

static Startup best_startup(const Evidence *evidence, const double *ends_s, int width,
                            double least_s, double most_s)
{
    Startup best = {.error = INFINITY};
    for (int step = 0; step <= STARTUP_STEPS; step++) {
        Startup tried = {least_s + (most_s - least_s) * step / STARTUP_STEPS, width};
        tried.error = startup_error(evidence, ends_s, tried);
        best = tried.error < best.error ? tried : best;
    }
    return best;
}

static void fit_startup(Fit *fit)
{
    const Evidence *evidence = fit->evidence;
    g_autofree double *ends_s = find_startup_ends(fit);
    g_autoptr(GArray) delays_s = sample_new();
    for (int id = 0; id < (int)evidence->jobs->len; id++)
        sample_add(delays_s, ends_s[id] - evidence_job(evidence, id)->submit_s);
    const double least_s = sample_quantile(delays_s, 0), most_s = sample_quantile(delays_s, 0.75);
    Startup best = best_startup(evidence, ends_s, 0, least_s, most_s);
    best.error *= ERROR_LEFT_BY_QUEUE;
    for (int width = MOST_PARALLEL_STARTUPS; width > 0; width--) {
        const Startup queued = best_startup(evidence, ends_s, width, least_s, most_s);
        best = queued.error < best.error ? queued : best;
    }
    fit->settings.value[SET_JOB_STARTUP] = tidy(best.length_s);
    if (best.width > 0)
        fit->settings.value[SET_PARALLEL_STARTUPS] = best.width;
}

static bool reduces_followed_maps(const SeenJob *job)
{
    return job->first_start_s[SLOTSIM_REDUCE] >= job->last_end_s[SLOTSIM_MAP];
}

/* NaN if it is not known how many maps the reduces waited for. */
static double slowstart_time(const Evidence *evidence, const SeenJob *job)
{
    const double slowstart = job->record->conf[CONF_SLOWSTART];
    if (!(slowstart > 0 && slowstart <= 1))
        return reduces_followed_maps(job) ? job->last_end_s[SLOTSIM_MAP] : NAN;
    const int maps = job->tasks[SLOTSIM_MAP];
    g_autoptr(GArray) ends_s = sample_new();
    for (int i = 0; i < maps; i++)
        sample_add(ends_s, evidence_phase(evidence, job, SLOTSIM_MAP)[i].end_s);
    return sample_quantile(ends_s, (ceil(slowstart * maps * (1 - 1e-12)) - 1) / MAX(maps - 1, 1));
}

void fit_job_overheads(Fit *fit)
{
    fit_startup(fit);
    g_autoptr(GArray) commits_s = sample_new();
    g_autoptr(GArray) delays_s = sample_new();
    FOR_EACH_ITEM (SeenJob, job, fit->evidence->jobs) {
        sample_add(commits_s, job->end_s - fmax(job->last_end_s[SLOTSIM_MAP],
                                                job->last_end_s[SLOTSIM_REDUCE]));
        sample_add(delays_s,
                   job->first_start_s[SLOTSIM_REDUCE] - slowstart_time(fit->evidence, job));
    }
    fit->settings.value[SET_JOB_COMMIT] = tidy(sample_quantile(commits_s, 0.5));
    /* The longer delays are waits for a slot. */
    fit->settings.value[SET_REDUCE_DELAY] =
        tidy(sample_quantile(delays_s, 0.25) - dispatch_time(fit, 1));
}

/* The most that slow start can have been. */
static double slowstart_bound(const Fit *fit, const Evidence *evidence, const SeenJob *job)
{
    if (job->tasks[SLOTSIM_REDUCE] == 0 || reduces_followed_maps(job))
        return 1;
    const double released_s = job->first_start_s[SLOTSIM_REDUCE] -
                              fit_setting(fit, SET_REDUCE_DELAY) -
                              fit_setting(fit, SET_TASK_LAUNCH);
    const SeenTask *maps = evidence_phase(evidence, job, SLOTSIM_MAP);
    double done = 0, first_end_s = INFINITY;
    for (int i = 0; i < job->tasks[SLOTSIM_MAP]; i++) {
        done += maps[i].end_s <= released_s;
        first_end_s = fmin(first_end_s, maps[i].end_s);
    }
    done = fmax(done, first_end_s <= job->first_start_s[SLOTSIM_REDUCE]);
    return tidy(fmax(done - 0.5, 0) / job->tasks[SLOTSIM_MAP]); /* which rounds up to that many */
}

/* That of the recording's first job, if it is one that a setting can have. */
static double configured(const SeenJob *job, RecordedSetting key, SettingId id, double fallback)
{
    const double value = job->record->conf[key];
    return value >= SETTINGS[id].min && value <= SETTINGS[id].max ? value : fallback;
}

static double usual_replicas(const Evidence *evidence)
{
    g_autoptr(GArray) counts = sample_new();
    FOR_EACH_ITEM (SeenTask, task, evidence->tasks)
        if (task->replica_count > 0)
            sample_add(counts, task->replica_count);
    return fmax(floor(sample_quantile(counts, 0.5)), 1);
}

void fit_add_configuration(const Fit *fit, const Evidence *evidence, const Recording *recording,
                           Settings *settings)
{
    const SeenJob *jobs = evidence_job(evidence, recording->first_job);
    double slowstart = 1;
    for (int i = 0; i < recording->job_count; i++)
        slowstart = fmin(slowstart, slowstart_bound(fit, evidence, &jobs[i]));
    double *value = settings->value;
    value[SET_SLOWSTART] = configured(jobs, CONF_SLOWSTART, SET_SLOWSTART, slowstart);
    value[SET_PARALLEL_COPIES] =
        floor(configured(jobs, CONF_PARALLEL_COPIES, SET_PARALLEL_COPIES, NAN));
    value[SET_RAMPUP] = configured(jobs, CONF_RAMPUP, SET_RAMPUP, NAN);
    value[SET_BLOCK_SIZE] = floor(configured(jobs, CONF_BLOCK_BYTES, SET_BLOCK_SIZE, NAN));
    if (isnan(fit_setting(fit, SET_REPLICATION))) /* the cluster's, so the same for all */
        value[SET_REPLICATION] =
            floor(configured(jobs, CONF_REPLICATION, SET_REPLICATION, usual_replicas(evidence)));
}

static bool are_same(const Settings *a, const Settings *b)
{
    for (int id = 0; id < SETTING_COUNT; id++)
        if (a->value[id] != b->value[id] && !(isnan(a->value[id]) && isnan(b->value[id])))
            return false;
    return true;
}

Recording fit_configured_part(const Fit *fit, const Evidence *evidence, int first_job,
                              Settings *settings)
{
    const Settings before = *settings;
    const Recording *whole =
        evidence_recording(evidence, evidence_job(evidence, first_job)->recording);
    Recording part = evidence_stretch(evidence, first_job);
    fit_add_configuration(fit, evidence, &part, settings);
    while (first_job + part.job_count < whole->first_job + whole->job_count) {
        const Recording next = evidence_stretch(evidence, first_job + part.job_count);
        Settings its = before;
        fit_add_configuration(fit, evidence, &next, &its);
        if (!are_same(settings, &its))
            break;
        part.job_count += next.job_count;
    }
    return part;
}
