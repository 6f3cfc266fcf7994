#include "model/history.h"

#include <math.h>

History *history_new(void)
{
    History *history = g_new(History, 1);
    *history = (History){
        .epoch_ms = NAN,
        .jobs = g_array_new(false, false, sizeof(RecordedJob)),
        .tasks = g_array_new(false, false, sizeof(RecordedTask)),
        .attempts = g_array_new(false, false, sizeof(RecordedAttempt)),
        .hosts = g_array_new(false, false, sizeof(RecordedHost)),
        .split_hosts = g_array_new(false, false, sizeof(int)),
        .host_index = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(1 << 16),
    };
    return history;
}

void history_free(History *history)
{
    if (!history)
        return;
    g_array_unref(history->jobs);
    g_array_unref(history->tasks);
    g_array_unref(history->attempts);
    g_array_unref(history->hosts);
    g_array_unref(history->split_hosts);
    g_hash_table_unref(history->host_index);
    g_string_chunk_free(history->strings);
    g_free(history);
}

int history_add_host(History *history, const char *name, const char *rack)
{
    if (!name || !*name)
        return -1;
    int position = GPOINTER_TO_INT(g_hash_table_lookup(history->host_index, name)) - 1;
    if (position < 0) {
        char *kept = g_string_chunk_insert(history->strings, name);
        position = (int)history->hosts->len;
        g_array_append_vals(history->hosts, &(RecordedHost){kept}, 1);
        g_hash_table_insert(history->host_index, kept, GINT_TO_POINTER(position + 1));
    }
    RecordedHost *host = history_host(history, position);
    if (!host->rack && rack && *rack)
        host->rack = g_string_chunk_insert_const(history->strings, rack + (*rack == '/'));
    return position;
}

static RecordedLocality locality_of(const History *history, const RecordedTask *task,
                                    const RecordedAttempt *attempt)
{
    if (task->kind != RECORDED_MAP || task->split_host_count == 0 || attempt->host < 0)
        return RECORDED_NO_SPLIT;
    if (attempt->locality != RECORDED_NO_SPLIT)
        return attempt->locality;
    const char *rack = history_host(history, attempt->host)->rack;
    RecordedLocality nearest = RECORDED_OFF_RACK;
    for (int replica = 0; replica < task->split_host_count; replica++) {
        const int host = history_split_host(history, task, replica);
        if (host == attempt->host)
            return RECORDED_NODE_LOCAL;
        if (rack && history_host(history, host)->rack == rack)
            nearest = RECORDED_RACK_LOCAL;
    }
    return nearest;
}

static bool has_shuffle(const RecordedJob *job)
{
    return job->task_count[RECORDED_REDUCE] > 0 || job->declared_tasks[RECORDED_REDUCE] > 0;
}

static void complete_task(const History *history, const RecordedJob *job, RecordedTask *task)
{
    RecordedAttempt *first = NULL;
    for (int i = task->first_attempt; i < task->first_attempt + task->attempt_count; i++) {
        RecordedAttempt *attempt = history_attempt(history, i);
        attempt->locality = locality_of(history, task, attempt);
        if (!isnan(attempt->start_s) && (!first || attempt->start_s < first->start_s))
            first = attempt;
        if (attempt->outcome == RECORDED_SUCCEEDED &&
            (task->successful_attempt < 0 ||
             !(attempt->finish_s < history_attempt(history, task->successful_attempt)->finish_s)))
            task->successful_attempt = i;
    }
    if (first && !job->yarn)
        first->assigned_s = task->start_s;
    if (task->successful_attempt < 0)
        return;
    const RecordedAttempt *done = history_attempt(history, task->successful_attempt);
    if (isnan(task->input_bytes))
        task->input_bytes = task->kind == RECORDED_REDUCE ? done->shuffle_bytes : done->read_bytes;
    task->output_bytes = task->kind == RECORDED_MAP && has_shuffle(job) ? done->map_output_bytes
                                                                        : done->written_bytes;
}

/* What the reduces fetched is the better measure: a map's figure may count its spills. */
static void match_shuffle(const History *history, const RecordedJob *job)
{
    double fetched = 0, left = 0;
    for (int i = 0; i < job->task_count[RECORDED_REDUCE]; i++) {
        const RecordedTask *reduce = history_task(history, job, RECORDED_REDUCE, i);
        fetched += reduce->successful_attempt >= 0 ? reduce->input_bytes : NAN;
    }
    const int maps = job->task_count[RECORDED_MAP];
    if (!(fetched > 0) || job->task_count[RECORDED_REDUCE] < job->declared_tasks[RECORDED_REDUCE])
        return;
    for (int i = 0; i < maps; i++)
        left += fmax(history_task(history, job, RECORDED_MAP, i)->output_bytes, 0);
    for (int i = 0; i < maps; i++) {
        double *output = &history_task(history, job, RECORDED_MAP, i)->output_bytes;
        *output = left > 0 ? *output * (fetched / left) : fetched / maps;
    }
}

void history_add_job(History *history, const RecordedJob *job)
{
    for (RecordedKind kind = 0; kind < RECORDED_KINDS; kind++)
        for (int i = 0; i < job->task_count[kind]; i++)
            complete_task(history, job, history_task(history, job, kind, i));
    match_shuffle(history, job);
    g_array_append_vals(history->jobs, job, 1);
}
