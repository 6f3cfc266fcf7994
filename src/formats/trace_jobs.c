#include "formats/trace_jobs.h"

#include "model/limits.h"
#include "model/units.h"

enum { PLACEMENT_RECORDED, PLACEMENT_RANDOM };

TraceHosts trace_hosts_open(const Import *into)
{
    return (TraceHosts){into, g_hash_table_new(NULL, NULL)};
}

void trace_hosts_close(TraceHosts *hosts)
{
    g_hash_table_unref(hosts->missing);
}

static bool is_worker(const Cluster *cluster, const char *name)
{
    const int host = platform_find_host(cluster->platform, name);
    return host >= 0 && cluster->worker_of_host[host] >= 0;
}

void trace_hosts_add(TraceHosts *hosts, TaskDetail *map, const char *host)
{
    const Import *into = hosts->into;
    if (into->settings->value[SET_TRACE_PLACEMENT] == PLACEMENT_RANDOM)
        return;
    char *name = g_string_chunk_insert_const(into->workload->strings, host);
    if (!into->cluster || is_worker(into->cluster, name)) {
        g_ptr_array_add(into->workload->replica_hosts, name);
        map->replica_count++;
    } else if (g_hash_table_add(hosts->missing, name) && !hosts->first_missing) {
        hosts->first_missing = name;
    }
}

void trace_hosts_add_notice(const TraceHosts *hosts, const char *file)
{
    if (hosts->first_missing)
        notice(hosts->into->notices,
               "%s: the platform's workers lack %s of the hosts that hold input, such as '%s'; a "
               "map that is left with no replica gets new ones by HDFS's rule",
               file, units_format(g_hash_table_size(hosts->missing), SLOTSIM_COUNT).text,
               hosts->first_missing);
}

TaskDetail *trace_add_task(const Import *into, Phase *phase, int line)
{
    return workload_add_detail(into->workload, phase, phase->tasks++, line);
}

Job *trace_begin_job(const Import *into, const char *name, Origin origin,
                     const slotsim_workflow *labels, GError **error)
{
    Workload *workload = into->workload;
    g_autofree char *id = format_unused_name(name, workload->workflow_index);
    Workflow *workflow = workload_begin_workflow(workload, id, origin, error);
    if (!workflow)
        return NULL;
    workflow->view.submit_s = labels->submit_s;
    workflow->view.priority = labels->priority;
    if (labels->user && *labels->user)
        workflow->view.user = g_string_chunk_insert_const(workload->strings, labels->user);
    if (labels->queue && *labels->queue)
        workflow->view.queue = g_string_chunk_insert_const(workload->strings, labels->queue);
    return workload_add_job(workload, name, origin, error);
}

bool trace_read_phase(const char *type, Origin origin, slotsim_phase *phase, GError **error)
{
    static const slotsim_parameter types = {"type", SLOTSIM_CHOICE, .choices = "map reduce stream"};
    double position = SLOTSIM_MAP;
    if (type && !parameter_parse(&types, type, &position, error))
        return fail_within(error, origin);
    *phase = position == SLOTSIM_REDUCE ? SLOTSIM_REDUCE : SLOTSIM_MAP;
    return true;
}

bool trace_check_task_count(double tasks, Origin origin, GError **error)
{
    return tasks <= MOST_LISTED_TRACE_TASKS ||
           fail_at(error, origin, "the file asks for more than %d tasks; lower its counts",
                   MOST_LISTED_TRACE_TASKS);
}
