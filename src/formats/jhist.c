/* Job history files of Hadoop 2 and later: a line that names the encoding, an Avro schema, and then
 * the events of one job. */
#include <math.h>
#include <string.h>

#include "formats/hadoop_conf.h"
#include "formats/hadoop_values.h"
#include "formats/history_files.h"
#include "formats/job_draft.h"

typedef struct {
    JobDraft draft;
    GHashTable *tasks, *attempts; /* id to position in the draft + 1 */
} Reader;

/* Avro wraps an optional value in an object that names its type. This gives the object in which
 * the value stands, and its key there. */
static const Record *unwrap(const Record *event, const char **key)
{
    const Record *wrapper = record_member(event, *key);
    const Record *value = record_next(wrapper, NULL);
    if (!value || wrapper->type != RECORD_OBJECT || record_next(wrapper, value))
        return event;
    *key = value->key;
    return wrapper;
}

static const char *text_of(const Record *event, const char *key)
{
    const Record *holder = unwrap(event, &key);
    return record_text(holder, key);
}

static void note_text(const Reader *reader, const Record *event, const char *key, const char **text)
{
    const char *kept = job_draft_text(&reader->draft, text_of(event, key));
    *text = kept ? kept : *text;
}

static void note_time(const Reader *reader, const Record *event, const char *key, double *time_s)
{
    const Record *holder = unwrap(event, &key);
    const double read_s = job_draft_time(&reader->draft, holder, key);
    *time_s = isnan(read_s) ? *time_s : read_s;
}

/* Where a counter goes, or NULL. Any file system but the local one stands for HDFS. */
static double *place_of_counter(RecordedAttempt *attempt, const char *group, const char *name)
{
    if (strstr(group, "FileSystemCounter") && !g_str_has_prefix(name, "FILE_")) {
        if (g_str_has_suffix(name, "_BYTES_READ"))
            return &attempt->read_bytes;
        return g_str_has_suffix(name, "_BYTES_WRITTEN") ? &attempt->written_bytes : NULL;
    }
    if (!g_str_has_prefix(group, "org.apache.hadoop.mapred"))
        return NULL;
    if (g_str_equal(name, "MAP_OUTPUT_MATERIALIZED_BYTES"))
        return &attempt->map_output_bytes;
    if (g_str_equal(name, "REDUCE_SHUFFLE_BYTES"))
        return &attempt->shuffle_bytes;
    return g_str_equal(name, "CPU_MILLISECONDS") ? &attempt->cpu_s : NULL;
}

static void read_counters(const Record *event, RecordedAttempt *attempt)
{
    const char *key = "counters";
    const Record *holder = unwrap(event, &key);
    FOR_EACH_RECORD (group, record_holder(record_member(holder, key), "groups", RECORD_LIST)) {
        const char *group_name = record_text(group, "name");
        FOR_EACH_RECORD (counter, record_holder(group, "counts", RECORD_LIST)) {
            const char *name = record_text(counter, "name");
            double *sum = group_name && name ? place_of_counter(attempt, group_name, name) : NULL;
            if (sum)
                *sum = fmax(*sum, 0) +
                       hadoop_count(counter, "value") / (sum == &attempt->cpu_s ? 1000 : 1);
        }
    }
}

static RecordedKind kind_of(const char *type)
{
    if (g_strcmp0(type, "MAP") == 0)
        return RECORDED_MAP;
    if (g_strcmp0(type, "REDUCE") == 0)
        return RECORDED_REDUCE;
    return g_strcmp0(type, "JOB_SETUP") == 0 ? RECORDED_SETUP : RECORDED_CLEANUP;
}

/* The position of the event's task, which is added when it is first met. */
static int find_task(Reader *reader, const Record *event)
{
    JobDraft *draft = &reader->draft;
    const char *id = text_of(event, "taskid");
    const int known = GPOINTER_TO_INT(g_hash_table_lookup(reader->tasks, id));
    if (known > 0)
        return known - 1;
    const RecordedTask *task = job_draft_add_task(draft, id, kind_of(text_of(event, "taskType")));
    g_hash_table_insert(reader->tasks, (char *)task->id, GUINT_TO_POINTER(draft->tasks->len));
    const char *locations = text_of(event, "splitLocations");
    g_auto(GStrv) hosts = g_strsplit(locations ? locations : "", ",", -1);
    for (char **host = hosts; *host; host++)
        job_draft_add_split_host(draft, history_add_host(draft->history, *host, NULL));
    return (int)draft->tasks->len - 1;
}

static void read_task_event(Reader *reader, const Record *event)
{
    const int position = find_task(reader, event);
    RecordedTask *task = &g_array_index(reader->draft.tasks, RecordedTask, position);
    note_time(reader, event, "startTime", &task->start_s);
    note_time(reader, event, "finishTime", &task->finish_s);
    if (text_of(event, "status"))
        task->outcome = hadoop_outcome(text_of(event, "status"));
}

static RecordedAttempt *find_attempt(Reader *reader, const Record *event)
{
    GArray *attempts = reader->draft.attempts;
    const char *id = text_of(event, "attemptId");
    const int known = GPOINTER_TO_INT(g_hash_table_lookup(reader->attempts, id));
    if (known > 0)
        return &g_array_index(attempts, DraftAttempt, known - 1).recorded;
    g_hash_table_insert(reader->attempts, g_strdup(id), GUINT_TO_POINTER(attempts->len + 1));
    return job_draft_add_attempt(&reader->draft, find_task(reader, event));
}

static void read_attempt_start(Reader *reader, const Record *event)
{
    static const char *const localities[] = {[RECORDED_NODE_LOCAL] = "NODE_LOCAL",
                                             [RECORDED_RACK_LOCAL] = "RACK_LOCAL",
                                             [RECORDED_OFF_RACK] = "OFF_SWITCH"};
    RecordedAttempt *attempt = find_attempt(reader, event);
    note_time(reader, event, "startTime", &attempt->start_s);
    for (RecordedLocality level = RECORDED_NODE_LOCAL; level <= RECORDED_OFF_RACK; level++)
        if (g_strcmp0(text_of(event, "locality"), localities[level]) == 0)
            attempt->locality = level;
}

static void read_attempt_end(Reader *reader, const Record *event, const char *how)
{
    RecordedAttempt *attempt = find_attempt(reader, event);
    /* A map whose output is lost fails after it has succeeded. It ran only until the first end. */
    const bool ended_before = attempt->outcome != RECORDED_UNFINISHED;
    attempt->outcome = g_str_equal(how, "FINISHED") ? RECORDED_SUCCEEDED : hadoop_outcome(how);
    if (ended_before)
        return;
    const char *host = text_of(event, "hostname");
    if (g_strcmp0(host, "UNKNOWN") != 0) /* killed before it had a container */
        attempt->host = history_add_host(reader->draft.history, host, text_of(event, "rackname"));
    note_time(reader, event, "shuffleFinishTime", &attempt->shuffle_end_s);
    note_time(reader, event, "sortFinishTime", &attempt->sort_end_s);
    note_time(reader, event, "finishTime", &attempt->finish_s);
    read_counters(event, attempt);
}

static void read_job_event(Reader *reader, const Record *event, const char *what)
{
    RecordedJob *job = &reader->draft.job;
    note_text(reader, event, "jobid", &job->id);
    note_text(reader, event, "jobName", &job->name);
    note_text(reader, event, "userName", &job->user);
    note_text(reader, event, "jobQueueName", &job->queue);
    note_text(reader, event, "workflowId", &job->workflow);
    note_time(reader, event, "submitTime", &job->submit_s);
    note_time(reader, event, "launchTime", &job->launch_s);
    note_time(reader, event, "finishTime", &job->finish_s);
    if (g_str_equal(what, "INITED")) {
        job->declared_tasks[RECORDED_MAP] = hadoop_task_count(event, "totalMaps");
        job->declared_tasks[RECORDED_REDUCE] = hadoop_task_count(event, "totalReduces");
    } else if (g_str_equal(what, "PRIORITY_CHANGED")) {
        job->priority = hadoop_priority(text_of(event, "priority"));
    } else if (g_str_equal(what, "FINISHED")) {
        job->outcome = RECORDED_SUCCEEDED;
    } else if (hadoop_outcome(what) != RECORDED_UNFINISHED) {
        job->outcome = hadoop_outcome(what);
    }
}

static bool has_id(const Record *event, const char *key, GError **error)
{
    return text_of(event, key) ||
           fail_at(error, record_origin(event), "the event has no \"%s\"; get the file again", key);
}

static bool read_event(void *self, const Record *object, GError **error)
{
    Reader *reader = self;
    RecordedJob *job = &reader->draft.job;
    const char *type = record_text(object, "type");
    const Record *event = record_next(record_holder(object, "event", RECORD_OBJECT), NULL);
    if (!type || !event)
        return g_strcmp0(type, "record") == 0 || /* the schema */
               fail_at(error, record_origin(object),
                       "expected an event, with \"type\" and \"event\"; get the file again");
    const char *of_attempt = strstr(type, "_ATTEMPT_");
    if (of_attempt) {
        if (!has_id(event, "taskid", error) || !has_id(event, "attemptId", error))
            return false;
        if (g_str_has_suffix(type, "STARTED"))
            read_attempt_start(reader, event);
        else
            read_attempt_end(reader, event, of_attempt + strlen("_ATTEMPT_"));
    } else if (g_str_has_prefix(type, "TASK_")) {
        if (!has_id(event, "taskid", error))
            return false;
        read_task_event(reader, event);
    } else if (g_str_has_prefix(type, "JOB_")) {
        if (job->id && text_of(event, "jobid") && !g_str_equal(job->id, text_of(event, "jobid")))
            return fail_at(error, record_origin(event),
                           "an event of a second job; keep each job in a file of its own");
        read_job_event(reader, event, type + strlen("JOB_"));
    } else if (g_str_equal(type, "AM_STARTED")) {
        job->master_host =
            history_add_host(reader->draft.history, text_of(event, "nodeManagerHost"), NULL);
        note_time(reader, event, "startTime", &job->master_start_s);
    }
    return job_draft_check_size(&reader->draft, object, error);
}

static void configure(void *job, const char *key, const char *value, Origin origin G_GNUC_UNUSED)
{
    hadoop_configure(job, key, value);
}

/* The history server keeps JOB_conf.xml beside the history. */
static bool read_configuration(JobDraft *draft, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(draft->job.origin.file);
    g_autofree char *id = g_path_get_basename(draft->job.id);
    for (int gzipped = 0; gzipped <= 1; gzipped++) {
        g_autofree char *path =
            g_strconcat(folder, "/", id, "_conf.xml", gzipped ? ".gz" : NULL, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(Source) source = source_read(path, error);
        return source &&
               hadoop_conf_walk(source, "the job's configuration", configure, &draft->job, error);
    }
    return true;
}

/* Where the JSON starts, or 0 if this is no history in that encoding. */
static size_t json_offset(const Source *source)
{
    static const char heading[] = "Avro-Json";
    const size_t blanks = strspn(source->text, " \t\r\n");
    return g_str_has_prefix(source->text + blanks, heading) ? blanks + strlen(heading) : 0;
}

static bool is_history(const Source *source)
{
    return source->is_binary || json_offset(source) > 0;
}

bool jhist_recognise(const Source *source)
{
    return source->members || is_history(source);
}

/* With `notices`, a history without an end is left out, and is not an error. */
static bool read_file(const Source *source, History *history, GPtrArray *notices, GError **error)
{
    static const RecordHandler handler = {read_event};
    const Origin origin = {source->file, 0};
    if (!is_history(source))
        return fail_at(error, origin,
                       "not a job history, which starts with Avro-Json or Avro-Binary; remove it");
    g_auto(JobDraft) opened = job_draft_open(history);
    g_autoptr(GHashTable) tasks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) attempts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {opened, tasks, attempts};
    reader.draft.job.origin = origin;
    if (!(source->is_binary ? jhist_walk_binary(source, &handler, &reader, error)
                            : records_walk(source, json_offset(source), &handler, &reader, error)))
        return false;
    if (reader.draft.job.id && reader.draft.job.outcome != RECORDED_UNFINISHED)
        return read_configuration(&reader.draft, error) && job_draft_commit(&reader.draft, error);
    if (!notices)
        return fail_at(
            error, origin,
            "the history is truncated or damaged: no event ends the job; get the file again once "
            "the job has ended");
    notice(notices, "%s: the history is truncated or damaged, so its job is left out",
           source->file);
    return true;
}

bool jhist_read(const Source *source, History *history, GPtrArray *notices, GError **error)
{
    if (!source->members)
        return read_file(source, history, NULL, error);
    for (guint i = 0; i < source->members->len; i++) {
        g_autoptr(Source) member = source_read(source->members->pdata[i], error);
        if (!member || !read_file(member, history, notices, error))
            return false;
    }
    return true;
}
