#include "calibrate/fitted_workload.h"

#include <math.h>

#include "calibrate/statistics.h"
#include "formats/trace_jobs.h"

/* One that is inferred is late by the wait for a free slot. */
static const double SLOWSTART_SLACK = 0.1;

typedef struct {
    const Fit *fit;
    const Evidence *evidence;
    const Import *into;
    bool keeps_times; /* of each task, in place of its program's costs */
    TraceHosts *hosts;
} Builder;

static double flop_of(const Builder *builder, double seconds)
{
    return seconds * builder->into->settings->value[SET_REFERENCE_SPEED];
}

static TaskDetail *add_task(const Builder *builder, const SeenJob *job, const SeenTask *task,
                            Phase *phase)
{
    TaskDetail *detail = trace_add_task(builder->into, phase, job->record->origin.line);
    detail->output_bytes = round(task->output_bytes);
    if (task->phase == SLOTSIM_MAP)
        detail->input_bytes = round(task->input_bytes);
    else if (job->map_output_bytes > 0)
        detail->share =
            tidy(task->input_bytes / job->map_output_bytes * job->tasks[SLOTSIM_REDUCE]);
    for (int i = 0; i < task->replica_count; i++)
        trace_hosts_add(
            builder->hosts, detail,
            evidence_host(builder->evidence, evidence_replica(builder->evidence, task, i))->name);
    return detail;
}

static void add_phase(const Builder *builder, const SeenJob *job, slotsim_phase id, Phase *phase)
{
    Cost cost = fit_cost_of(builder->fit, builder->evidence, job, id);
    g_autofree double *times_s =
        builder->keeps_times ? fit_times_alone(builder->fit, job, id) : NULL;
    for (int i = 0; times_s && i < job->tasks[id]; i++)
        cost.fixed_s = fmin(cost.fixed_s, times_s[i]);
    if (!sized_by_output(job, id)) {
        *(id == SLOTSIM_MAP ? &phase->work_flop : &phase->setup_flop) =
            tidy(flop_of(builder, cost.fixed_s));
        phase->work_per_byte = tidy(flop_of(builder, cost.s_per_byte));
    }
    for (int i = 0; i < job->tasks[id]; i++) {
        const SeenTask *task = evidence_phase(builder->evidence, job, id) + i;
        TaskDetail *detail = add_task(builder, job, task, phase);
        if (times_s)
            detail->work_flop = fmax(flop_of(builder, times_s[i]) - phase->setup_flop, 0);
        else if (sized_by_output(job, id))
            detail->work_flop = tidy(flop_of(builder, cost_time(cost, task->output_bytes)));
    }
}

static bool add_job(const Builder *builder, const SeenJob *seen, GError **error)
{
    const RecordedJob *record = seen->record;
    const slotsim_workflow labels = {.user = record->user,
                                     .queue = record->queue,
                                     .priority = record->priority,
                                     .submit_s = round(seen->submit_s * 1000) / 1000};
    Job *job = trace_begin_job(builder->into, record->id, record->origin, &labels, error);
    if (!job)
        return false;
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++)
        if (seen->tasks[phase] > 0)
            add_phase(builder, seen, phase, &job->phases[phase]);
    return workload_end_workflow(builder->into->workload, NULL, error);
}

static bool add_jobs(Builder builder, const Recording *recording, GError **error)
{
    g_auto(TraceHosts) hosts = trace_hosts_open(builder.into);
    builder.hosts = &hosts;
    for (int i = 0; i < recording->job_count; i++)
        if (!add_job(&builder, evidence_job(builder.evidence, recording->first_job + i), error))
            return false;
    if (builder.into->notices)
        trace_hosts_add_notice(&hosts, recording->name);
    return true;
}

Workload *fitted_workload(const Fit *fit, const Evidence *evidence, const Recording *recording,
                          const Cluster *cluster, GError **error)
{
    g_autoptr(Workload) workload = workload_new();
    const Settings defaults = settings_defaults();
    const Import into = {workload, &defaults, .cluster = cluster};
    return add_jobs((Builder){fit, evidence, &into}, recording, error) ? g_steal_pointer(&workload)
                                                                       : NULL;
}

/* Against their mean, so that a platform made faster as a whole is faster for these jobs. */
static double *relative_speeds(const Evidence *evidence, const Cluster *cluster)
{
    double mean = 0;
    for (int worker = 0; worker < cluster->worker_count; worker++)
        mean += cluster_host(cluster, worker)->speed / cluster->worker_count;
    double *speeds = g_new(double, evidence->hosts->len);
    for (int host = 0; host < (int)evidence->hosts->len; host++) {
        const int place =
            platform_find_host(cluster->platform, evidence_host(evidence, host)->name);
        speeds[host] = place >= 0 ? platform_host(cluster->platform, place)->speed / mean : 1;
    }
    return speeds;
}

/* The deployment has the slow start of another history. */
static void note_slowstart(const Fit *fit, const char *file, GPtrArray *notices)
{
    Settings own = settings_silent();
    fit_add_configuration(fit, fit->evidence, evidence_recording(fit->evidence, 0), &own);
    bool matters = false;
    FOR_EACH_ITEM (SeenJob, job, fit->evidence->jobs)
        matters |= job->tasks[SLOTSIM_REDUCE] > 0 && job->tasks[SLOTSIM_MAP] > 1;
    if (matters &&
        fabs(own.value[SET_SLOWSTART] - fit_setting(fit, SET_SLOWSTART)) > SLOWSTART_SLACK)
        notice(notices,
               "%s: seems to have run with another slow start; to match it, add --set "
               "slowstart=%g",
               file, own.value[SET_SLOWSTART]);
}

bool fitted_workload_import(const History *history, const char *file, const Import *into,
                            GError **error)
{
    g_autoptr(Evidence) evidence = evidence_new();
    if (!evidence_add(evidence, file, history, into->notices))
        return fail_at(error, (Origin){file, 0}, NO_JOB_OF_USE);
    g_autofree double *speeds = relative_speeds(evidence, into->cluster);
    g_autoptr(Fit) fit = fit_new_on_cluster(evidence, into->settings, speeds);
    note_slowstart(fit, file, into->notices);
    return add_jobs((Builder){fit, evidence, into, true}, evidence_recording(evidence, 0), error);
}
