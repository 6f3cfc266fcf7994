/* Rumen traces: one JSON object for each job, with its tasks and their attempts. */
#include <math.h>
#include <string.h>

#include "formats/hadoop_values.h"
#include "formats/history_files.h"
#include "formats/job_draft.h"

char *rumen_unescape(const char *name)
{
    char *plain = g_strdup(name), *end = plain;
    for (; plain && *name; name++)
        if (*name != '\\')
            *end++ = *name;
    if (end)
        *end = '\0';
    return plain;
}

static int read_host_name(History *history, const char *text)
{
    g_autofree char *path = rumen_unescape(text);
    char *slash = path ? strrchr(path, '/') : NULL;
    if (!slash)
        return history_add_host(history, path, NULL);
    *slash = '\0';
    return history_add_host(history, slash + 1, path);
}

static int read_location(History *history, const Record *location)
{
    g_autoptr(GString) path = g_string_new(NULL);
    FOR_EACH_RECORD (layer, record_holder(location, "layers", RECORD_LIST))
        g_string_append(g_string_append_c(path, '/'), layer->text ? layer->text : "");
    return read_host_name(history, path->str);
}

static void read_attempt(JobDraft *draft, const Record *object, RecordedKind kind)
{
    RecordedAttempt *attempt = job_draft_add_attempt(draft, (int)draft->tasks->len - 1);
    attempt->host = read_host_name(draft->history, record_text(object, "hostName"));
    if (attempt->host < 0)
        attempt->host = read_location(draft->history, record_member(object, "location"));
    attempt->outcome = hadoop_outcome(record_text(object, "result"));
    attempt->start_s = job_draft_time(draft, object, "startTime");
    attempt->finish_s = job_draft_time(draft, object, "finishTime");
    attempt->read_bytes = hadoop_count(object, "hdfsBytesRead");
    attempt->written_bytes = hadoop_count(object, "hdfsBytesWritten");
    const double cpu_ms =
        hadoop_count(record_member(object, "resourceUsageMetrics"), "cumulativeCpuUsage");
    attempt->cpu_s = cpu_ms > 0 ? cpu_ms / 1000 : NAN; /* 0 where it was not measured */
    if (kind == RECORDED_MAP) {
        attempt->map_output_bytes = hadoop_count(object, "fileBytesWritten");
        if (isnan(attempt->map_output_bytes))
            attempt->map_output_bytes = hadoop_count(object, "mapOutputBytes");
    } else if (kind == RECORDED_REDUCE) {
        attempt->shuffle_end_s = job_draft_time(draft, object, "shuffleFinished");
        attempt->sort_end_s = job_draft_time(draft, object, "sortFinished");
        attempt->shuffle_bytes = hadoop_count(object, "reduceShuffleBytes");
    }
}

static RecordedKind kind_of(const Record *task)
{
    if (!g_str_equal(task->key, "otherTasks"))
        return g_str_equal(task->key, "mapTasks") ? RECORDED_MAP : RECORDED_REDUCE;
    const char *type = record_text(task, "taskType");
    return type && strstr(type, "SETUP") ? RECORDED_SETUP : RECORDED_CLEANUP;
}

static bool read_task(void *self, const Record *object, GError **error)
{
    JobDraft *draft = self;
    const char *id = record_text(object, "taskID");
    RecordedTask *task = job_draft_add_task(draft, id ? id : "", kind_of(object));
    task->outcome = hadoop_outcome(record_text(object, "taskStatus"));
    task->start_s = job_draft_time(draft, object, "startTime");
    task->finish_s = job_draft_time(draft, object, "finishTime");
    task->input_bytes = hadoop_count(object, "inputBytes");
    FOR_EACH_RECORD (location, record_holder(object, "preferredLocations", RECORD_LIST))
        job_draft_add_split_host(draft, read_location(draft->history, location));
    FOR_EACH_RECORD (attempt, record_holder(object, "attempts", RECORD_LIST)) {
        read_attempt(draft, attempt, task->kind);
        if (!job_draft_check_size(draft, attempt, error))
            return false;
    }
    return job_draft_check_size(draft, object, error);
}

static bool read_job(void *self, const Record *object, GError **error)
{
    JobDraft *draft = self;
    RecordedJob *job = &draft->job;
    job->origin = record_origin(object);
    job->id = job_draft_text(draft, record_text(object, "jobID"));
    if (!job->id)
        return fail_at(error, job->origin, "the job has no \"jobID\"; add it");
    if (!record_holder(object, "mapTasks", RECORD_LIST))
        return fail_at(error, job->origin, "job '%s' has no \"mapTasks\"; add them", job->id);
    record_holder(object, "reduceTasks", RECORD_LIST);
    job->name = job_draft_text(draft, record_text(object, "jobName"));
    job->user = job_draft_text(draft, record_text(object, "user"));
    job->queue = job_draft_text(draft, record_text(object, "queue"));
    job->priority = hadoop_priority(record_text(object, "priority"));
    job->outcome = hadoop_outcome(record_text(object, "outcome"));
    job->submit_s = job_draft_time(draft, object, "submitTime");
    job->launch_s = job_draft_time(draft, object, "launchTime");
    job->finish_s = job_draft_time(draft, object, "finishTime");
    job->declared_tasks[RECORDED_MAP] = hadoop_task_count(object, "totalMaps");
    job->declared_tasks[RECORDED_REDUCE] = hadoop_task_count(object, "totalReduces");
    const Record *properties = record_holder(object, "jobProperties", RECORD_OBJECT);
    FOR_EACH_RECORD (property, properties)
        hadoop_configure(job, property->key, property->text);
    job->workflow = job_draft_text(draft, record_text(properties, "mapreduce.workflow.id"));
    return job_draft_commit(draft, error);
}

bool rumen_recognise(const Source *source)
{
    return source_has_key(source, "jobID") && source_has_key(source, "mapTasks");
}

bool rumen_read(const Source *source, History *history, GPtrArray *notices, GError **error)
{
    static const char *const lists[] = {"mapTasks", "reduceTasks", "otherTasks", NULL};
    static const RecordHandler handler = {read_job, lists, read_task};
    g_auto(JobDraft) draft = job_draft_open(history);
    if (!records_walk(source, 0, &handler, &draft, error))
        return false;
    if (history->epoch_ms >= 1e9 && history->epoch_ms < 1e10)
        notice(notices,
               "%s: times such as %.0f look like seconds since 1970, but are read as "
               "milliseconds",
               source->file, history->epoch_ms);
    return true;
}
