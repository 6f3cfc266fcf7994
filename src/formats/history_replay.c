/* Recorded jobs as a workload. docs/hadoop-traces.md gives the rules. */
#include <math.h>

#include "formats/history_files.h"
#include "formats/trace_jobs.h"
#include "model/units.h"

enum { JOBS_ALL, JOBS_SUCCEEDED };

typedef struct {
    const History *history;
    const Import *into;
    TraceHosts *hosts;
    double first_submit_s;
    int tasks_left_out;
} Replay;

static double duration_of(const RecordedAttempt *attempt)
{
    return attempt->finish_s - attempt->start_s;
}

/* The attempt that stands for a task: the one that succeeded, else the longest, else NULL. */
static const RecordedAttempt *chosen_attempt(const History *history, const RecordedTask *task)
{
    const RecordedAttempt *longest = NULL;
    for (int i = task->first_attempt; i < task->first_attempt + task->attempt_count; i++) {
        const RecordedAttempt *attempt = history_attempt(history, i);
        if (!(duration_of(attempt) >= 0))
            continue;
        if (i == task->successful_attempt)
            return attempt;
        if (!longest || duration_of(attempt) > duration_of(longest))
            longest = attempt;
    }
    return longest;
}

static bool is_usable(const Replay *replay, const RecordedJob *job)
{
    if (replay->into->settings->value[SET_TRACE_JOBS] == JOBS_SUCCEEDED &&
        job->outcome != RECORDED_SUCCEEDED)
        return false;
    for (int i = 0; i < job->task_count[RECORDED_MAP]; i++) {
        const RecordedAttempt *attempt =
            chosen_attempt(replay->history, history_task(replay->history, job, RECORDED_MAP, i));
        if (attempt && attempt->outcome == RECORDED_SUCCEEDED)
            return true;
    }
    return false;
}

/* Until its shuffle ends a reduce waits or fetches, and the simulation does both anew. Where that
 * end is not recorded, the maps' end stands for it. */
static double working_time(const RecordedAttempt *attempt, RecordedKind kind, double maps_end_s)
{
    const double fed_s = isnan(attempt->shuffle_end_s) ? maps_end_s : attempt->shuffle_end_s;
    const double from_s = kind == RECORDED_MAP ? attempt->start_s : fmax(attempt->start_s, fed_s);
    return fmax(0, whole_milliseconds(attempt->finish_s - from_s));
}

static double end_of_maps(const History *history, const RecordedJob *job)
{
    double end_s = NAN;
    for (int i = 0; i < job->task_count[RECORDED_MAP]; i++) {
        const RecordedAttempt *attempt =
            chosen_attempt(history, history_task(history, job, RECORDED_MAP, i));
        end_s = attempt ? fmax(end_s, attempt->finish_s) : end_s;
    }
    return end_s;
}

static void add_tasks(Replay *replay, const RecordedJob *recorded, RecordedKind kind, Job *job)
{
    const History *history = replay->history;
    const double maps_end_s = kind == RECORDED_REDUCE ? end_of_maps(history, recorded) : NAN;
    const bool ends_job = job->phases[SLOTSIM_REDUCE].tasks == 0;
    for (int i = 0; i < recorded->task_count[kind]; i++) {
        const RecordedTask *task = history_task(history, recorded, kind, i);
        const RecordedAttempt *attempt = chosen_attempt(history, task);
        replay->tasks_left_out += !attempt;
        if (!attempt)
            continue;
        TaskDetail *detail = trace_add_task(replay->into, &job->phases[kind], job->origin.line);
        detail->work_flop = round(working_time(attempt, kind, maps_end_s) *
                                  replay->into->settings->value[SET_REFERENCE_SPEED]);
        /* fmax turns what was not recorded into zero. */
        detail->output_bytes = fmax(task->output_bytes, 0);
        if (kind == RECORDED_REDUCE) {
            detail->share = task->input_bytes;
            continue;
        }
        detail->input_bytes = fmax(task->input_bytes, 0);
        if (ends_job) /* its reduces may never have run */
            detail->output_bytes = fmax(attempt->written_bytes, 0);
        for (int k = 0; k < task->split_host_count; k++)
            trace_hosts_add(replay->hosts, detail,
                            history_host(history, history_split_host(history, task, k))->name);
    }
}

/* A reduce whose part is not recorded gets the others' mean. */
static void complete_shares(Phase *reduces)
{
    double sum = 0, known = 0;
    for (int i = 0; i < reduces->tasks; i++) {
        const double share = g_array_index(reduces->details, TaskDetail, i).share;
        sum += fmax(share, 0);
        known += !isnan(share);
    }
    for (int i = 0; i < reduces->tasks; i++) {
        double *share = &g_array_index(reduces->details, TaskDetail, i).share;
        *share = sum == 0 ? NAN : isnan(*share) ? sum / known : *share;
    }
}

/* The parts for reduces that never ran were never fetched. */
static void trim_shuffle(Job *job, const RecordedJob *recorded)
{
    const int planned =
        MAX(recorded->task_count[RECORDED_REDUCE], recorded->declared_tasks[RECORDED_REDUCE]);
    const Phase *maps = &job->phases[SLOTSIM_MAP], *reduces = &job->phases[SLOTSIM_REDUCE];
    for (int i = 0; reduces->tasks > 0 && i < maps->tasks; i++)
        g_array_index(maps->details, TaskDetail, i).output_bytes *=
            (double)reduces->tasks / planned;
}

static bool add_job(Replay *replay, const RecordedJob *recorded, GError **error)
{
    const slotsim_workflow labels = {
        .user = recorded->user,
        .queue = recorded->queue,
        .priority = recorded->priority,
        .submit_s = whole_milliseconds(recorded->submit_s - replay->first_submit_s)};
    Job *job = trace_begin_job(replay->into, recorded->id, recorded->origin, &labels, error);
    if (!job)
        return false;
    add_tasks(replay, recorded, RECORDED_REDUCE, job);
    add_tasks(replay, recorded, RECORDED_MAP, job);
    complete_shares(&job->phases[SLOTSIM_REDUCE]);
    trim_shuffle(job, recorded);
    return workload_end_workflow(replay->into->workload, NULL, error);
}

/* These hold for the whole run, so a job's own values cannot be applied; the user is told. */
static void note_other_settings(const Import *into, const RecordedJob *job, const char *file)
{
    static const struct {
        RecordedSetting recorded;
        SettingId id;
    } pairs[] = {{CONF_SLOWSTART, SET_SLOWSTART},
                 {CONF_PARALLEL_COPIES, SET_PARALLEL_COPIES},
                 {CONF_REPLICATION, SET_REPLICATION}};
    g_autoptr(GString) options = g_string_new(NULL);
    for (size_t i = 0; into->cluster && i < G_N_ELEMENTS(pairs); i++) {
        const double value = job->conf[pairs[i].recorded];
        if (!isnan(value) && value != into->settings->value[pairs[i].id] &&
            isnan(into->cluster->stated.value[pairs[i].id]))
            g_string_append_printf(options, " --set %s=%g", SETTINGS[pairs[i].id].name, value);
    }
    if (options->len > 0)
        notice(into->notices, "%s: job '%s' ran with other settings; to match them, add%s", file,
               job->id, options->str);
}

/* Jobs of one sort, of which a notice names the first. */
typedef struct {
    int count;
    const RecordedJob *first;
} Tally;

static void count_job(Tally *tally, const RecordedJob *job)
{
    if (tally->count++ == 0)
        tally->first = job;
}

static void note_jobs(const Replay *replay, const char *file, Tally tally, const char *what)
{
    if (tally.count > 0)
        notice(replay->into->notices, "%s: %s: '%s'%s%s%s", file, what, tally.first->id,
               tally.count > 1 ? " and " : "",
               tally.count > 1 ? units_format(tally.count - 1, SLOTSIM_COUNT).text : "",
               tally.count > 1 ? " more" : "");
}

static bool lists_more_than_declared(const RecordedJob *job)
{
    for (RecordedKind kind = RECORDED_MAP; kind <= RECORDED_REDUCE; kind++)
        if (job->declared_tasks[kind] >= 0 && job->task_count[kind] > job->declared_tasks[kind])
            return true;
    return false;
}

bool history_replay(const History *history, const char *file, const Import *into, GError **error)
{
    g_auto(TraceHosts) hosts = trace_hosts_open(into);
    Replay replay = {history, into, &hosts, INFINITY};
    const bool only_succeeded = into->settings->value[SET_TRACE_JOBS] == JOBS_SUCCEEDED;
    Tally used = {0}, unused = {0}, cut_short = {0}, overfull = {0};
    for (int i = 0; i < (int)history->jobs->len; i++)
        if (is_usable(&replay, history_job(history, i)))
            replay.first_submit_s = fmin(replay.first_submit_s, history_job(history, i)->submit_s);
    for (int i = 0; i < (int)history->jobs->len; i++) {
        const RecordedJob *job = history_job(history, i);
        const bool usable = is_usable(&replay, job);
        count_job(usable ? &used : &unused, job);
        if (usable && job->outcome != RECORDED_SUCCEEDED)
            count_job(&cut_short, job);
        if (usable && lists_more_than_declared(job))
            count_job(&overfull, job);
        if (usable && !add_job(&replay, job, error))
            return false;
    }
    if (used.count == 0)
        return fail_at(error, (Origin){file, 0},
                       "holds no usable job: none %s; give the record of a job that ran further",
                       only_succeeded ? "succeeded" : "has a map that succeeded");
    note_jobs(&replay, file, unused,
              only_succeeded ? "left out, as they did not succeed"
                             : "left out, as no map succeeded");
    note_jobs(&replay, file, cut_short,
              "replayed as far as they ran, though they did not succeed (see trace-jobs)");
    note_jobs(&replay, file, overfull, "list more tasks than they declare, and run with them all");
    if (replay.tasks_left_out > 0)
        notice(into->notices, "%s: tasks without a timed attempt are left out: %s", file,
               units_format(replay.tasks_left_out, SLOTSIM_COUNT).text);
    trace_hosts_add_notice(&hosts, file);
    note_other_settings(into, used.first, file);
    return true;
}
