#include "calibrate/evidence.h"

#include <math.h>

#include "model/limits.h"

Evidence *evidence_new(void)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence = (Evidence){.recordings = g_array_sized_new(false, false, sizeof(Recording), 1),
                           .jobs = g_array_sized_new(false, false, sizeof(SeenJob), 1),
                           .tasks = g_array_sized_new(false, false, sizeof(SeenTask), 1),
                           .hosts = g_array_new(false, false, sizeof(RecordedHost)),
                           .replicas = g_array_new(false, false, sizeof(int)),
                           .host_index = g_hash_table_new(g_str_hash, g_str_equal)};
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    if (!evidence)
        return;
    g_array_unref(evidence->recordings);
    g_array_unref(evidence->jobs);
    g_array_unref(evidence->tasks);
    g_array_unref(evidence->hosts);
    g_array_unref(evidence->replicas);
    g_hash_table_unref(evidence->host_index);
    g_free(evidence);
}

int evidence_find_host(const Evidence *evidence, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(evidence->host_index, name)) - 1;
}

static int add_host(Evidence *evidence, const RecordedHost *host)
{
    int number = evidence_find_host(evidence, host->name);
    if (number < 0) {
        number = (int)evidence->hosts->len;
        g_array_append_vals(evidence->hosts, host, 1);
        g_hash_table_insert(evidence->host_index, (char *)host->name, GINT_TO_POINTER(number + 1));
    }
    RecordedHost *kept = &g_array_index(evidence->hosts, RecordedHost, number);
    kept->rack = kept->rack ? kept->rack : host->rack;
    return number;
}

/* NULL unless the task succeeded at a known time and place. */
static const RecordedAttempt *timed_attempt(const History *history, const RecordedTask *task)
{
    const RecordedAttempt *done =
        task->successful_attempt >= 0 ? history_attempt(history, task->successful_attempt) : NULL;
    return done && done->host >= 0 && done->finish_s >= done->start_s ? done : NULL;
}

static bool is_of_use(const History *history, const RecordedJob *job)
{
    if (job->outcome != RECORDED_SUCCEEDED || !(job->finish_s > job->submit_s))
        return false;
    for (int i = 0; i < job->task_count[RECORDED_MAP]; i++)
        if (timed_attempt(history, history_task(history, job, RECORDED_MAP, i)))
            return true;
    return false;
}

typedef struct {
    Evidence *evidence;
    const History *history;
    double zero_s;
    int tasks_left_out;
} Gatherer;

static bool holds_replica(const Evidence *evidence, const SeenTask *map, int host)
{
    for (int i = 0; i < map->replica_count; i++)
        if (evidence_replica(evidence, map, i) == host)
            return true;
    return false;
}

static void add_replicas(const Gatherer *from, const RecordedTask *record, SeenTask *map)
{
    Evidence *evidence = from->evidence;
    map->first_replica = (int)evidence->replicas->len;
    for (int i = 0; i < record->split_host_count && map->replica_count < MOST_REPLICAS; i++) {
        const int host = add_host(
            evidence, history_host(from->history, history_split_host(from->history, record, i)));
        if (!holds_replica(evidence, map, host)) {
            g_array_append_val(evidence->replicas, host);
            map->replica_count++;
        }
    }
    if (map->replica_count > 0 && !holds_replica(evidence, map, map->host))
        map->remote_bytes = map->input_bytes;
}

static void add_phase(Gatherer *from, SeenJob *job, slotsim_phase phase)
{
    Evidence *evidence = from->evidence;
    job->first_task[phase] = (int)evidence->tasks->len;
    job->first_start_s[phase] = job->last_end_s[phase] = NAN;
    for (int i = 0; i < job->record->task_count[phase]; i++) {
        const RecordedTask *record =
            history_task(from->history, job->record, (RecordedKind)phase, i);
        const RecordedAttempt *done = timed_attempt(from->history, record);
        if (!done) {
            from->tasks_left_out++;
            continue;
        }
        const bool shuffled =
            done->shuffle_end_s >= done->start_s && done->shuffle_end_s <= done->finish_s;
        SeenTask task = {.job = (int)evidence->jobs->len,
                         .host = add_host(evidence, history_host(from->history, done->host)),
                         .phase = phase,
                         .start_s = done->start_s - from->zero_s,
                         .shuffle_end_s = shuffled ? done->shuffle_end_s - from->zero_s : NAN,
                         .end_s = done->finish_s - from->zero_s,
                         .cpu_s = done->cpu_s > 0 ? done->cpu_s : NAN,
                         .input_bytes = fmax(record->input_bytes, 0),
                         .output_bytes = fmax(record->output_bytes, 0)};
        if (phase == SLOTSIM_MAP) {
            add_replicas(from, record, &task);
            job->input_bytes += task.input_bytes;
            job->map_output_bytes += task.output_bytes;
        }
        g_array_append_val(evidence->tasks, task);
        job->tasks[phase]++;
        job->first_start_s[phase] = fmin(job->first_start_s[phase], task.start_s);
        job->last_end_s[phase] = fmax(job->last_end_s[phase], task.end_s);
    }
}

/* The reduces get all that the maps left, in the recorded proportions, as they do in a simulation.
 */
static void divide_shuffle(const Evidence *evidence, const SeenJob *job, double *left_on_host)
{
    const SeenTask *maps = evidence_phase(evidence, job, SLOTSIM_MAP);
    SeenTask *reduces = evidence_phase(evidence, job, SLOTSIM_REDUCE);
    const int count = job->tasks[SLOTSIM_REDUCE];
    double fetched = 0;
    for (int i = 0; i < count; i++)
        fetched += reduces[i].input_bytes;
    for (int i = 0; i < job->tasks[SLOTSIM_MAP]; i++)
        left_on_host[maps[i].host] += maps[i].output_bytes;
    for (int i = 0; i < count; i++) {
        const double share = fetched > 0 ? reduces[i].input_bytes / fetched : 1.0 / count;
        reduces[i].input_bytes = share * job->map_output_bytes;
        reduces[i].remote_bytes =
            share * fmax(job->map_output_bytes - left_on_host[reduces[i].host], 0);
    }
    for (int i = 0; i < job->tasks[SLOTSIM_MAP]; i++)
        left_on_host[maps[i].host] = 0;
}

static int compare_submissions(const void *left, const void *right)
{
    const RecordedJob *a = *(const RecordedJob *const *)left,
                      *b = *(const RecordedJob *const *)right;
    return (a->submit_s > b->submit_s) - (a->submit_s < b->submit_s);
}

bool evidence_add(Evidence *evidence, const char *name, const History *history, GPtrArray *notices)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    for (int job = 0; job < (int)history->jobs->len; job++)
        if (is_of_use(history, history_job(history, job)))
            g_ptr_array_add(records, history_job(history, job));
    if (records->len < history->jobs->len)
        notice(notices, "%s: left out %u of %u jobs, which did not succeed or lack their times",
               name, history->jobs->len - records->len, history->jobs->len);
    if (records->len == 0)
        return false;
    g_ptr_array_sort(records, compare_submissions);

    Gatherer from = {evidence, history, ((const RecordedJob *)records->pdata[0])->submit_s};
    const Recording recording = {name, (int)evidence->jobs->len, (int)records->len};
    g_autofree double *left_on_host = g_new0(double, evidence->hosts->len + history->hosts->len);
    for (guint i = 0; i < records->len; i++) {
        const RecordedJob *record = records->pdata[i];
        SeenJob job = {.record = record,
                       .recording = (int)evidence->recordings->len,
                       .submit_s = record->submit_s - from.zero_s,
                       .launch_s = record->launch_s - from.zero_s,
                       .end_s = record->finish_s - from.zero_s};
        add_phase(&from, &job, SLOTSIM_MAP);
        add_phase(&from, &job, SLOTSIM_REDUCE);
        divide_shuffle(evidence, &job, left_on_host);
        g_array_append_val(evidence->jobs, job);
    }
    g_array_append_val(evidence->recordings, recording);
    if (from.tasks_left_out > 0)
        notice(notices, "%s: left out %d tasks whose successful attempt lacks its host or times",
               name, from.tasks_left_out);
    return true;
}

Recording evidence_stretch(const Evidence *evidence, int first_job)
{
    const SeenJob *first = evidence_job(evidence, first_job);
    const Recording *whole = evidence_recording(evidence, first->recording);
    double end_s = first->end_s;
    int next = first_job + 1;
    while (next < whole->first_job + whole->job_count &&
           evidence_job(evidence, next)->submit_s < end_s)
        end_s = fmax(end_s, evidence_job(evidence, next++)->end_s);
    return (Recording){whole->name, first_job, next - first_job};
}
