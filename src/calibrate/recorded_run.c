#include "calibrate/recorded_run.h"

#include <glib/gstdio.h>
#include <math.h>

#include "calibrate/statistics.h"
#include "output/result_folder.h"
#include "output/tables.h"

typedef struct {
    const Evidence *evidence;
    int job_count, task_count;
    slotsim_job *jobs;
    slotsim_attempt *attempts;
    GArray *boundaries; /* of the tasks, and after those of the jobs */
} Timeline;

static slotsim_locality locality_of(const Evidence *evidence, const Cluster *cluster,
                                    const SeenTask *task)
{
    slotsim_locality nearest = task->replica_count > 0 ? SLOTSIM_OFF_RACK : SLOTSIM_NO_SPLIT;
    for (int i = 0; i < task->replica_count; i++) {
        const int host = evidence_replica(evidence, task, i);
        if (host == task->host)
            return SLOTSIM_NODE_LOCAL;
        if (cluster->workers[host].rack == cluster->workers[task->host].rack)
            nearest = SLOTSIM_RACK_LOCAL;
    }
    return nearest;
}

/* Without length a span would have no boundaries. */
static Span span_of(double from_s, double until_s)
{
    return (Span){0, from_s, fmax(until_s, nextafter(from_s, INFINITY))};
}

static void lay_out(Timeline *timeline, const Cluster *cluster)
{
    const Evidence *evidence = timeline->evidence;
    g_autofree Span *spans = g_new(Span, timeline->task_count + timeline->job_count);
    for (int i = 0; i < timeline->task_count; i++) {
        const SeenTask *task = evidence_task(evidence, i);
        timeline->attempts[i] = (slotsim_attempt){
            .job = task->job,
            .phase = task->phase,
            .task = i - evidence_job(evidence, task->job)->first_task[task->phase],
            .worker = task->host,
            .locality = locality_of(evidence, cluster, task),
            .outcome = SLOTSIM_DONE,
            .start_s = task->start_s,
            .input_end_s = task->phase == SLOTSIM_MAP ? task->start_s
                                                      : fmax(task->start_s, task->shuffle_end_s),
            .compute_end_s = task->end_s,
            .end_s = task->end_s};
        spans[i] = span_of(task->start_s, task->end_s);
    }
    for (int id = 0; id < timeline->job_count; id++) {
        const SeenJob *job = evidence_job(evidence, id);
        timeline->jobs[id] =
            (slotsim_job){.name = job->record->id,
                          .id = id,
                          .workflow = id,
                          .tasks = {job->tasks[SLOTSIM_MAP], job->tasks[SLOTSIM_REDUCE]},
                          .ready_s = job->submit_s,
                          .start_s = job->first_start_s[SLOTSIM_MAP],
                          .end_s = job->end_s,
                          .planned_end_s = NAN,
                          .predicted_end_s = NAN};
        /* Hosts' clocks may have a task end after its job. */
        const double over_s =
            fmax(job->end_s, fmax(job->last_end_s[SLOTSIM_MAP], job->last_end_s[SLOTSIM_REDUCE]));
        spans[timeline->task_count + id] =
            span_of(job->submit_s, nextafter(nextafter(over_s, INFINITY), INFINITY));
    }
    timeline->boundaries = spans_boundaries(spans, timeline->task_count + timeline->job_count);
}

static void free_pool(void *pool)
{
    g_array_unref(pool);
}

/* Gives each attempt the lowest free slot, and each worker as many slots as that takes. */
static void assign_slots(const Timeline *timeline, Cluster *cluster)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func(free_pool);
    for (int i = 0; i < cluster->worker_count * SLOTSIM_PHASES; i++)
        g_ptr_array_add(pools, g_array_new(false, true, sizeof(bool)));
    FOR_EACH_ITEM (Boundary, boundary, timeline->boundaries) {
        if (boundary->span >= timeline->task_count)
            continue;
        slotsim_attempt *attempt = &timeline->attempts[boundary->span];
        slotsim_worker *worker = &cluster->workers[attempt->worker];
        const slotsim_phase pool = worker->shared_slots ? SLOTSIM_MAP : attempt->phase;
        GArray *taken = pools->pdata[attempt->worker * SLOTSIM_PHASES + (int)pool];
        while (boundary->begins && attempt->slot < (int)taken->len &&
               g_array_index(taken, bool, attempt->slot))
            attempt->slot++;
        g_array_set_size(taken, MAX(taken->len, (guint)attempt->slot + 1));
        g_array_index(taken, bool, attempt->slot) = boundary->begins;
        if ((int)taken->len <= worker->slots[pool])
            continue;
        for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
            worker->slots[phase] += phase == pool || worker->shared_slots;
            cluster->slots[phase] += phase == pool || worker->shared_slots;
        }
        cluster->containers += worker->shared_slots;
    }
    for (slotsim_attempt *attempt = timeline->attempts;
         attempt < timeline->attempts + timeline->task_count; attempt++)
        attempt->slot += worker_first_slot(&cluster->workers[attempt->worker], attempt->phase);
}

static void play(const Timeline *timeline, const Observers *observers)
{
    FOR_EACH_ITEM (Boundary, boundary, timeline->boundaries) {
        if (boundary->span < timeline->task_count) {
            const slotsim_attempt *attempt = &timeline->attempts[boundary->span];
            if (boundary->begins)
                NOTIFY(observers, stay_started, &timeline->jobs[attempt->job], attempt);
            else
                NOTIFY(observers, stay_ended, &timeline->jobs[attempt->job], attempt);
        } else if (!boundary->begins) {
            const slotsim_job *job = &timeline->jobs[boundary->span - timeline->task_count];
            NOTIFY(observers, job_ended, job);
            NOTIFY(observers, workflow_ended,
                   &(WorkflowEnd){job->workflow, job->end_s, false, NAN});
        }
    }
}

static bool write_folder(const Timeline *timeline, const Scenario *scenario, const char *path,
                         Summary *summary, GError **error)
{
    g_autoptr(ResultFolder) folder = result_folder_open(path, false, error);
    Observers observers = {0};
    Tables *tables = folder ? tables_open(scenario, folder->staging, &observers, error) : NULL;
    if (!tables)
        return false;
    Metrics *metrics = metrics_new(scenario, &observers);
    play(timeline, &observers);
    *summary = metrics_finish(metrics);
    static const Figure unrecorded[] = {FIGURE_NETWORK_BYTES, FIGURE_PREEMPTIONS,
                                        FIGURE_BACKUPS,       FIGURE_WASTED_SLOT_TIME,
                                        FIGURE_ENERGY,        FIGURE_ALWAYS_ON_ENERGY};
    for (size_t i = 0; i < G_N_ELEMENTS(unrecorded); i++)
        summary->figures[unrecorded[i]] = NAN;
    g_autoptr(json_t) figures = summary_to_json(summary, scenario);
    if (!tables_close(tables, error))
        return false;
    /* The report would draw it as if it had been measured. */
    g_autofree char *power = g_build_filename(folder->staging, "power.csv", NULL);
    g_unlink(power);
    return result_folder_add_json(folder, "summary.json", figures, error) &&
           result_folder_commit(folder, error);
}

bool recorded_run_write(const Evidence *evidence, const Scenario *scenario, const char *path,
                        Summary *summary, GError **error)
{
    const int job_count = evidence_recording(evidence, 0)->job_count;
    const SeenJob *last = evidence_job(evidence, job_count - 1);
    const int task_count = last->first_task[SLOTSIM_REDUCE] + last->tasks[SLOTSIM_REDUCE];
    g_autofree slotsim_job *jobs = g_new(slotsim_job, job_count);
    g_autofree slotsim_attempt *attempts = g_new0(slotsim_attempt, task_count);
    Timeline timeline = {evidence, job_count, task_count, jobs, attempts};

    Cluster cluster = *scenario->cluster;
    g_autofree slotsim_worker *workers =
        g_memdup2(cluster.workers, (size_t)cluster.worker_count * sizeof *workers);
    cluster.workers = workers;
    Scenario recorded = *scenario;
    recorded.cluster = &cluster;
    lay_out(&timeline, &cluster);
    assign_slots(&timeline, &cluster);
    const bool written = write_folder(&timeline, &recorded, path, summary, error);
    g_array_unref(timeline.boundaries);
    return written;
}
