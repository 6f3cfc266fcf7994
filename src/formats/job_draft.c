#include "formats/job_draft.h"

#include <math.h>
#include <string.h>

#include "model/limits.h"

static void start_job(JobDraft *draft)
{
    draft->job = (RecordedJob){.submit_s = NAN,
                               .launch_s = NAN,
                               .finish_s = NAN,
                               .master_host = -1,
                               .master_start_s = NAN,
                               .declared_tasks = {-1, -1}};
    for (int id = 0; id < CONF_COUNT; id++)
        draft->job.conf[id] = NAN;
    g_array_set_size(draft->tasks, 0);
    g_array_set_size(draft->attempts, 0);
}

JobDraft job_draft_open(History *history)
{
    JobDraft draft = {history, .tasks = g_array_new(false, false, sizeof(RecordedTask)),
                      .attempts = g_array_new(false, false, sizeof(DraftAttempt))};
    start_job(&draft);
    return draft;
}

void job_draft_close(JobDraft *draft)
{
    g_array_unref(draft->tasks);
    g_array_unref(draft->attempts);
}

static RecordedTask *draft_task(const JobDraft *draft, int task)
{
    return &g_array_index(draft->tasks, RecordedTask, task);
}

RecordedTask *job_draft_add_task(JobDraft *draft, const char *id, RecordedKind kind)
{
    const RecordedTask task = {.id = g_string_chunk_insert(draft->history->strings, id),
                               .kind = kind,
                               .start_s = NAN,
                               .finish_s = NAN,
                               .input_bytes = NAN,
                               .output_bytes = NAN,
                               .first_split_host = (int)draft->history->split_hosts->len,
                               .successful_attempt = -1};
    g_array_append_val(draft->tasks, task);
    return draft_task(draft, (int)draft->tasks->len - 1);
}

RecordedAttempt *job_draft_add_attempt(JobDraft *draft, int task)
{
    const DraftAttempt attempt = {{-1, RECORDED_UNFINISHED, RECORDED_NO_SPLIT, NAN, NAN, NAN, NAN,
                                   NAN, NAN, NAN, NAN, NAN, NAN},
                                  task};
    g_array_append_val(draft->attempts, attempt);
    draft_task(draft, task)->attempt_count++;
    return &g_array_index(draft->attempts, DraftAttempt, draft->attempts->len - 1).recorded;
}

void job_draft_add_split_host(JobDraft *draft, int host)
{
    RecordedTask *task = draft_task(draft, (int)draft->tasks->len - 1);
    if (host < 0 || task->split_host_count == MOST_REPLICAS)
        return;
    for (int i = 0; i < task->split_host_count; i++)
        if (history_split_host(draft->history, task, i) == host)
            return;
    g_array_append_val(draft->history->split_hosts, host);
    task->split_host_count++;
}

bool job_draft_check_size(const JobDraft *draft, const Record *at, GError **error)
{
    const History *history = draft->history;
    return MAX(history->tasks->len + draft->tasks->len,
               history->attempts->len + draft->attempts->len) <= MOST_RECORDED_TASKS ||
           fail_at(error, record_origin(at), "more than %d tasks or attempts; use fewer jobs",
                   MOST_RECORDED_TASKS);
}

static int compare_tasks(const void *left, const void *right, void *draft)
{
    const RecordedTask *a = draft_task(draft, *(const int *)left);
    const RecordedTask *b = draft_task(draft, *(const int *)right);
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    const int longer = (int)strlen(a->id) - (int)strlen(b->id);
    return longer != 0 ? longer : strcmp(a->id, b->id);
}

static void move_tasks(JobDraft *draft)
{
    History *history = draft->history;
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(int));
    for (int task = 0; task < (int)draft->tasks->len; task++)
        g_array_append_val(order, task);
    g_array_sort_with_data(order, compare_tasks, draft);
    int next_attempt = (int)history->attempts->len;
    int next_task = (int)history->tasks->len;
    for (guint i = 0; i < order->len; i++) {
        RecordedTask *task = draft_task(draft, g_array_index(order, int, i));
        task->first_attempt = next_attempt;
        next_attempt += task->attempt_count;
        draft->job.task_count[task->kind]++;
        g_array_append_vals(history->tasks, task, 1);
    }
    for (int kind = 0; kind < RECORDED_KINDS; kind++) {
        draft->job.first_task[kind] = next_task;
        next_task += draft->job.task_count[kind];
    }
    g_array_set_size(history->attempts, (guint)next_attempt);
    for (guint i = 0; i < draft->attempts->len; i++) {
        const DraftAttempt *attempt = &g_array_index(draft->attempts, DraftAttempt, i);
        *history_attempt(history, draft_task(draft, attempt->task)->first_attempt++) =
            attempt->recorded;
    }
}

/* A job's id holds the time when its cluster started: YARN's in milliseconds, Hadoop 1's as a date
 * of twelve digits. */
static bool is_yarn_id(const char *id)
{
    return g_str_has_prefix(id, "job_") && strspn(id + strlen("job_"), "0123456789") == 13;
}

bool job_draft_commit(JobDraft *draft, GError **error)
{
    RecordedJob *job = &draft->job;
    if (isnan(job->submit_s))
        return fail_at(error, job->origin, "job '%s' has no \"submitTime\"; add it", job->id);
    if (draft->history->jobs->len == MOST_JOBS)
        return fail_at(error, job->origin, "more than %d jobs; split the trace", MOST_JOBS);
    job->yarn = job->master_host >= 0 || is_yarn_id(job->id);
    move_tasks(draft);
    history_add_job(draft->history, job);
    start_job(draft);
    return true;
}

const char *job_draft_text(const JobDraft *draft, const char *text)
{
    return text && *text ? g_string_chunk_insert_const(draft->history->strings, text) : NULL;
}

double job_draft_time(const JobDraft *draft, const Record *object, const char *key)
{
    const slotsim_parameter range = {key, SLOTSIM_NUMBER, .min = -1, .max = 1000 * MOST_SECONDS};
    const double ms = record_number(object, &range);
    /* What never happened has time 0 in some versions, but a trace may well start at 0. */
    if (!(ms > 0 || (ms == 0 && g_str_equal(key, "submitTime"))))
        return NAN;
    if (isnan(draft->history->epoch_ms))
        draft->history->epoch_ms = ms;
    return (ms - draft->history->epoch_ms) / 1000;
}
