/* Job files of YARN's Scheduler Load Simulator: containers with durations, and no data. */
#include <math.h>
#include <string.h>

#include "formats/records.h"
#include "formats/trace_jobs.h"
#include "model/limits.h"

#define MILLISECONDS(key)                               \
    {                                                   \
        key, SLOTSIM_NUMBER, .max = 1000 * MOST_SECONDS \
    }

static const slotsim_parameter JOB_START = MILLISECONDS("job.start.ms"),
                               JOB_END = MILLISECONDS("job.end.ms"),
                               START = MILLISECONDS("container.start.ms"),
                               END = MILLISECONDS("container.end.ms"),
                               DURATION = MILLISECONDS("container.duration.ms"),
                               OLD_DURATION = MILLISECONDS("duration.ms"),
                               COPIES = {"job.count", SLOTSIM_COUNT, .max = MOST_JOBS},
                               COUNT = {"count", SLOTSIM_COUNT, .max = MOST_LISTED_TRACE_TASKS};

typedef struct {
    const Import *into;
    TraceHosts *hosts;
    int jobs;
    double tasks, last_end_ms;
    bool noted_requests;
} Reader;

static double duration_ms(const Record *container)
{
    const double stated =
        fmax(record_number(container, &DURATION), record_number(container, &OLD_DURATION));
    return isnan(stated) ? record_number(container, &END) - record_number(container, &START)
                         : stated;
}

static void note_requests(Reader *reader, const Record *container)
{
    static const char *const keys[] = {"container.memory-mb", "container.vcores",
                                       "container.request.delay"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && !reader->noted_requests; i++) {
        reader->noted_requests = record_member(container, keys[i]) != NULL;
        if (reader->noted_requests)
            notice(reader->into->notices,
                   "%s:%d: containers' sizes and delays are left out: each task asks for one slot "
                   "at once",
                   record_origin(container).file, record_origin(container).line);
    }
}

static bool add_containers(Reader *reader, const Record *container, Job *job, GError **error)
{
    const Origin origin = record_origin(container);
    const double ms = duration_ms(container);
    if (!(ms >= 0))
        return fail_at(error, origin,
                       "the container has no duration; give \"container.duration.ms\", or "
                       "\"container.start.ms\" and a later \"container.end.ms\"");
    slotsim_phase phase = SLOTSIM_MAP;
    if (!trace_read_phase(record_text(container, "container.type"), origin, &phase, error))
        return false;
    note_requests(reader, container);
    const char *host = record_text(container, "container.host");
    const char *slash = host ? strrchr(host, '/') : NULL;
    host = slash ? slash + 1 : host;
    for (int left = (int)fmax(record_number(container, &COUNT), 1); left > 0; left--) {
        TaskDetail *task = trace_add_task(reader->into, &job->phases[phase], origin.line);
        task->work_flop = ms * reader->into->settings->value[SET_REFERENCE_SPEED] / 1000;
        if (phase == SLOTSIM_MAP && host && *host)
            trace_hosts_add(reader->hosts, task, host);
    }
    return true;
}

static bool add_job(Reader *reader, const Record *object, const char *name, GError **error)
{
    const Origin origin = record_origin(object);
    const slotsim_workflow labels = {.user = record_text(object, "job.user"),
                                     .queue = record_text(object, "job.queue.name"),
                                     .submit_s = record_number(object, &JOB_START) / 1000};
    if (isnan(labels.submit_s))
        return fail_at(error, origin, "job '%s' has no \"job.start.ms\"; add it", name);
    Job *job = trace_begin_job(reader->into, name, origin, &labels, error);
    if (!job)
        return false;
    FOR_EACH_RECORD (container, record_holder(object, "job.tasks", RECORD_LIST))
        if (!add_containers(reader, container, job, error))
            return false;
    if (job->phases[SLOTSIM_MAP].tasks == 0)
        return fail_at(error, origin, "job '%s' has no map in \"job.tasks\"; add one", name);
    return workload_end_workflow(reader->into->workload, NULL, error);
}

static bool read_job(void *self, const Record *object, GError **error)
{
    Reader *reader = self;
    if (record_member(object, "num.nodes") && !record_member(object, "job.tasks"))
        return true; /* SLS's own cluster */
    reader->jobs++;
    const int copies = (int)fmax(record_number(object, &COPIES), 1);
    FOR_EACH_RECORD (container, record_holder(object, "job.tasks", RECORD_LIST))
        reader->tasks += copies * fmax(record_number(container, &COUNT), 1);
    if (!trace_check_task_count(reader->tasks, record_origin(object), error))
        return false;
    reader->last_end_ms = fmax(reader->last_end_ms, record_number(object, &JOB_END));

    const char *stated = record_text(object, "job.id");
    g_autofree char *id =
        stated && *stated ? g_strdup(stated) : g_strdup_printf("job_%d", reader->jobs);
    for (int copy = 1; copy <= copies; copy++) {
        g_autofree char *name = copies > 1 ? g_strdup_printf("%s-%d", id, copy) : g_strdup(id);
        if (!add_job(reader, object, name, error))
            return false;
    }
    return true;
}

/* Returns by how much the workflows from `first` on were moved. */
static double start_at_zero(const Workload *workload, int first)
{
    double earliest_s = INFINITY;
    for (int id = first; id < (int)workload->workflows->len; id++)
        earliest_s = fmin(earliest_s, workload_workflow(workload, id)->view.submit_s);
    for (int id = first; id < (int)workload->workflows->len; id++) {
        double *submit_s = &workload_workflow(workload, id)->view.submit_s;
        *submit_s = whole_milliseconds(*submit_s - earliest_s);
    }
    return earliest_s;
}

bool sls_jobs_recognise(const Source *source)
{
    return source_has_key(source, "job.tasks") || source_has_key(source, "job.start.ms");
}

bool sls_jobs_import(const Source *source, const Import *into, GError **error)
{
    static const RecordHandler handler = {read_job};
    g_auto(TraceHosts) hosts = trace_hosts_open(into);
    Reader reader = {into, &hosts, .last_end_ms = NAN};
    const int first = (int)into->workload->workflows->len;
    if (!records_walk(source, 0, &handler, &reader, error))
        return false;
    if (reader.jobs == 0)
        return fail_at(error, (Origin){source->file, 0}, "holds no job; add one");
    const double earliest_s = start_at_zero(into->workload, first);
    if (!isnan(reader.last_end_ms))
        import_fact(into, "makespan_s", "Makespan",
                    whole_milliseconds(reader.last_end_ms / 1000 - earliest_s), SLOTSIM_SECONDS);
    trace_hosts_add_notice(&hosts, source->file);
    return true;
}
