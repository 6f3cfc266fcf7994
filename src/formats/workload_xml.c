/* The native workload format. docs/workload.xsd is its schema. */
#include <math.h>
#include <string.h>

#include "formats/formats.h"
#include "formats/xml.h"
#include "model/limits.h"

enum {
    WORKLOAD,
    WORKFLOW,
    JOB,
    MAP,
    REDUCE,
    MAP_TASK,
    REDUCE_TASK,
    REPLICA,
    TRAFFIC,
    VM_TYPE,
    EDGE
};

static const XmlRule GRAMMAR[] = {
    [WORKLOAD] = {"workload", "", "", "version"},
    [WORKFLOW] = {"workflow", "workload", "id",
                  "submit deadline profit penalty user queue priority"},
    [JOB] = {"job", "workflow", "id", "after"},
    [MAP] = {"map", "job", "tasks", "input work work-per-byte output output-ratio vm"},
    [REDUCE] = {"reduce", "job", "tasks",
                "chunk setup work work-per-byte output output-ratio skew vm"},
    [MAP_TASK] = {"task", "map", "", "index input work output"},
    [REDUCE_TASK] = {"task", "reduce", "", "index share work output"},
    [REPLICA] = {"replica", "task", "host", ""},
    [TRAFFIC] = {"traffic", "workload", "from to rate", "start end on off"},
    [VM_TYPE] = {"vm-type", "workload", "id", "cpu memory"},
    [EDGE] = {"edge", "workflow", "from to", "data"},
    {0},
};

static const slotsim_parameter SUBMIT = {"submit", SLOTSIM_SECONDS, .max = MOST_SECONDS};
static const slotsim_parameter DEADLINE = {"deadline", SLOTSIM_SECONDS, .max = MOST_SECONDS};
static const slotsim_parameter PROFIT = {"profit", SLOTSIM_NUMBER, .max = MOST_MONEY};
static const slotsim_parameter PENALTY = {"penalty", SLOTSIM_NUMBER, .max = MOST_MONEY};
static const slotsim_parameter PRIORITY = {"priority", SLOTSIM_COUNT, .min = -1e6, .max = 1e6};
static const slotsim_parameter MAPS = {"tasks", SLOTSIM_COUNT, .min = 1,
                                       .max = MOST_TASKS_PER_PHASE};
static const slotsim_parameter REDUCES = {"tasks", SLOTSIM_COUNT, .max = MOST_TASKS_PER_PHASE};
static const slotsim_parameter INPUT = {"input", SLOTSIM_BYTES, .max = MOST_BYTES};
static const slotsim_parameter CHUNK = {"chunk", SLOTSIM_BYTES, .min = 1, .max = MOST_BYTES};
static const slotsim_parameter OUTPUT = {"output", SLOTSIM_BYTES, .max = MOST_BYTES};
static const slotsim_parameter OUTPUT_RATIO = {"output-ratio", SLOTSIM_NUMBER, .max = 1e9};
static const slotsim_parameter WORK = {"work", SLOTSIM_FLOP, .max = MOST_FLOP};
static const slotsim_parameter SETUP = {"setup", SLOTSIM_FLOP, .max = MOST_FLOP};
static const slotsim_parameter WORK_PER_BYTE = {"work-per-byte", SLOTSIM_FLOP, .max = 1e15};
static const slotsim_parameter SKEW = {"skew", SLOTSIM_NUMBER, .max = 10};
static const slotsim_parameter SHARE = {"share", SLOTSIM_NUMBER, .max = 1e18};
static const slotsim_parameter RATE = {"rate", SLOTSIM_BYTE_RATE, .min = 1, .max = MOST_BYTES};
static const slotsim_parameter START = {"start", SLOTSIM_SECONDS, .max = MOST_SECONDS};
static const slotsim_parameter END = {"end", SLOTSIM_SECONDS, .max = MOST_SECONDS};
static const slotsim_parameter CPU = {"cpu", SLOTSIM_COUNT, .min = 1, .max = MOST_SLOTS_PER_HOST};
static const slotsim_parameter MEMORY = {"memory", SLOTSIM_BYTES, .max = MOST_BYTES};
static const slotsim_parameter DATA = {"data", SLOTSIM_BYTES, .max = MOST_BYTES};
/* A shorter period would be lost in the rounding of a late time. */
static const slotsim_parameter ON = {"on", SLOTSIM_SECONDS, .min = 1e-3, .max = MOST_SECONDS};
static const slotsim_parameter OFF = {"off", SLOTSIM_SECONDS, .min = 1e-3, .max = MOST_SECONDS};

/* An `after` attribute, kept until every job of the workflow is known. */
typedef struct {
    int job;
    char *names;
} Dependency;

/* An <edge>, likewise. */
typedef struct {
    const char *from, *to;
    Origin origin;
    double bytes;
    Edge edge;
} DataEdge;

typedef struct {
    Workload *workload;
    GArray *dependencies, *data_edges, *edges;
    GStringChunk *names; /* that those wait with */
    Job *job;
    bool has_phase[SLOTSIM_PHASES];
    Phase *phase;
    TaskDetail *detail;
    bool has_traffic;
} Reader;

static bool check_version(const XmlElement *element, GError **error)
{
    const char *version = xml_attribute(element, "version");
    if (version && !g_str_equal(version, "1") && !g_str_equal(version, "1.0"))
        return fail_at(error, element->origin,
                       "workload version '%s' is unknown; this release reads version 1", version);
    return true;
}

static const char *read_id(const XmlElement *element, GError **error)
{
    const char *id = xml_attribute(element, "id");
    if (*id)
        return id;
    fail_at(error, element->origin, "the id of <%s> is empty; give it a name", element->name);
    return NULL;
}

static void read_label(Reader *reader, const XmlElement *element, const char *key,
                       const char **label)
{
    const char *text = xml_attribute(element, key);
    if (text)
        *label = g_string_chunk_insert_const(reader->workload->strings, text);
}

static bool start_workflow(Reader *reader, const XmlElement *element, GError **error)
{
    const char *id = read_id(element, error);
    Workflow *workflow =
        id ? workload_begin_workflow(reader->workload, id, element->origin, error) : NULL;
    if (!workflow)
        return false;
    slotsim_workflow *view = &workflow->view;
    double priority = 0;
    if (!xml_quantity(element, &SUBMIT, &view->submit_s, error) ||
        !xml_quantity(element, &DEADLINE, &view->deadline_s, error) ||
        !xml_quantity(element, &PROFIT, &view->profit, error) ||
        !xml_quantity(element, &PENALTY, &view->penalty_per_s, error) ||
        !xml_quantity(element, &PRIORITY, &priority, error))
        return false;
    view->deadline_s += view->submit_s;
    view->priority = (int)priority;
    workflow->priced = xml_attribute(element, "profit") || xml_attribute(element, "penalty");
    read_label(reader, element, "user", &view->user);
    read_label(reader, element, "queue", &view->queue);
    return true;
}

static bool start_job(Reader *reader, const XmlElement *element, GError **error)
{
    const char *id = read_id(element, error);
    reader->job = id ? workload_add_job(reader->workload, id, element->origin, error) : NULL;
    if (!reader->job)
        return false;
    reader->has_phase[SLOTSIM_MAP] = reader->has_phase[SLOTSIM_REDUCE] = false;
    const char *after = xml_attribute(element, "after");
    if (after) {
        const Dependency dependency = {(int)reader->workload->jobs->len - 1,
                                       g_string_chunk_insert(reader->names, after)};
        g_array_append_val(reader->dependencies, dependency);
    }
    return true;
}

static bool start_phase(Reader *reader, const XmlElement *element, slotsim_phase id, GError **error)
{
    if (reader->has_phase[id])
        return fail_at(error, element->origin,
                       "job '%s' has a second <%s>; move it to a job of its own", reader->job->name,
                       element->name);
    if (xml_attribute(element, "output") && xml_attribute(element, "output-ratio"))
        return fail_at(error, element->origin, "both output and output-ratio are set; keep one");
    reader->has_phase[id] = true;
    reader->detail = NULL;
    Phase *phase = reader->phase = &reader->job->phases[id];
    double tasks = 0;
    const bool read = xml_quantity(element, id == SLOTSIM_MAP ? &MAPS : &REDUCES, &tasks, error) &&
                      xml_quantity(element, &INPUT, &phase->input_bytes, error) &&
                      xml_quantity(element, &CHUNK, &phase->input_bytes, error) &&
                      xml_quantity(element, &WORK, &phase->work_flop, error) &&
                      xml_quantity(element, &SETUP, &phase->setup_flop, error) &&
                      xml_quantity(element, &WORK_PER_BYTE, &phase->work_per_byte, error) &&
                      xml_quantity(element, &OUTPUT, &phase->output_bytes, error) &&
                      xml_quantity(element, &OUTPUT_RATIO, &phase->output_ratio, error) &&
                      xml_quantity(element, &SKEW, &phase->skew, error);
    phase->tasks = read ? (int)tasks : 0;
    const char *vm = xml_attribute(element, "vm");
    if (read && vm)
        phase->vm = workload_require_vm_type(reader->workload, vm, element->origin, error);
    return read && (!vm || phase->vm);
}

static bool start_task(Reader *reader, const XmlElement *element, GError **error)
{
    static const slotsim_parameter index_range = {"index", SLOTSIM_COUNT,
                                                  .max = MOST_TASKS_PER_PHASE};
    Phase *phase = reader->phase;
    double index = reader->detail ? reader->detail->task + 1 : 0;
    if (!xml_quantity(element, &index_range, &index, error))
        return false;
    if (index >= phase->tasks)
        return fail_at(
            error, element->origin,
            "task %.0f is beyond tasks=\"%d\" (they count from 0); raise tasks or remove "
            "this one",
            index, phase->tasks);
    TaskDetail *detail = reader->detail =
        workload_add_detail(reader->workload, phase, (int)index, element->origin.line);
    return xml_quantity(element, &INPUT, &detail->input_bytes, error) &&
           xml_quantity(element, &SHARE, &detail->share, error) &&
           xml_quantity(element, &WORK, &detail->work_flop, error) &&
           xml_quantity(element, &OUTPUT, &detail->output_bytes, error);
}

static bool add_replica(Reader *reader, const XmlElement *element, GError **error)
{
    if (reader->phase != &reader->job->phases[SLOTSIM_MAP])
        return fail_at(error, element->origin, "only a map's input has replicas; remove this one");
    if (reader->detail->replica_count == MOST_REPLICAS)
        return fail_at(error, element->origin, "more than %d replicas; remove some", MOST_REPLICAS);
    GPtrArray *hosts = reader->workload->replica_hosts;
    char *host =
        g_string_chunk_insert_const(reader->workload->strings, xml_attribute(element, "host"));
    for (guint i = (guint)reader->detail->first_replica; i < hosts->len; i++)
        if (hosts->pdata[i] == host)
            return fail_at(error, element->origin,
                           "host '%s' holds this input twice; replicas need distinct hosts", host);
    g_ptr_array_add(hosts, host);
    reader->detail->replica_count++;
    return true;
}

static bool check_traffic(const Traffic *traffic, GError **error)
{
    if (g_str_equal(traffic->from, traffic->to))
        return fail_at(error, traffic->origin,
                       "traffic from '%s' to itself crosses no link; name two hosts",
                       traffic->from);
    if (traffic->end_s <= traffic->start_s)
        return fail_at(error, traffic->origin,
                       "the traffic's end is not after its start; count both from time 0");
    if ((traffic->mean_on_s > 0) != (traffic->mean_off_s > 0))
        return fail_at(error, traffic->origin,
                       "only one of on and off is set; set both, or neither for steady traffic");
    if (traffic->mean_on_s > 0 && isinf(traffic->end_s))
        return fail_at(error, traffic->origin,
                       "traffic that goes on and off needs an end; add one, such as end=\"1h\"");
    return true;
}

static bool add_traffic(Reader *reader, const XmlElement *element, GError **error)
{
    Traffic traffic = {.origin = element->origin, .end_s = INFINITY};
    read_label(reader, element, "from", &traffic.from);
    read_label(reader, element, "to", &traffic.to);
    if (!xml_quantity(element, &RATE, &traffic.rate, error) ||
        !xml_quantity(element, &START, &traffic.start_s, error) ||
        !xml_quantity(element, &END, &traffic.end_s, error) ||
        !xml_quantity(element, &ON, &traffic.mean_on_s, error) ||
        !xml_quantity(element, &OFF, &traffic.mean_off_s, error) || !check_traffic(&traffic, error))
        return false;
    g_array_append_val(reader->workload->traffic, traffic);
    reader->has_traffic = true;
    return true;
}

static bool add_vm_type(Reader *reader, const XmlElement *element, GError **error)
{
    const char *id = read_id(element, error);
    double cpu = 1, memory = 0;
    return id && xml_quantity(element, &CPU, &cpu, error) &&
           xml_quantity(element, &MEMORY, &memory, error) &&
           workload_add_vm_type(reader->workload,
                                (VmType){{id, (int)cpu, round(memory)}, element->origin}, error);
}

static bool add_data_edge(Reader *reader, const XmlElement *element, GError **error)
{
    DataEdge edge = {.origin = element->origin};
    if (!xml_quantity(element, &DATA, &edge.bytes, error))
        return false;
    edge.from = g_string_chunk_insert(reader->names, xml_attribute(element, "from"));
    edge.to = g_string_chunk_insert(reader->names, xml_attribute(element, "to"));
    g_array_append_val(reader->data_edges, edge);
    return true;
}

static bool on_start(void *self, const XmlElement *element, GError **error)
{
    switch (element->rule) {
    case WORKLOAD:
        return check_version(element, error);
    case WORKFLOW:
        return start_workflow(self, element, error);
    case JOB:
        return start_job(self, element, error);
    case MAP:
        return start_phase(self, element, SLOTSIM_MAP, error);
    case REDUCE:
        return start_phase(self, element, SLOTSIM_REDUCE, error);
    case REPLICA:
        return add_replica(self, element, error);
    case TRAFFIC:
        return add_traffic(self, element, error);
    case VM_TYPE:
        return add_vm_type(self, element, error);
    case EDGE:
        return add_data_edge(self, element, error);
    default:
        return start_task(self, element, error);
    }
}

static int compare_details(const void *a, const void *b)
{
    return ((const TaskDetail *)a)->task - ((const TaskDetail *)b)->task;
}

static bool end_phase(const Reader *reader, const XmlElement *element, GError **error)
{
    GArray *details = reader->phase->details;
    if (!details)
        return true;
    g_array_sort(details, compare_details);
    const TaskDetail *all = (const TaskDetail *)details->data;
    for (guint i = 1; i < details->len; i++)
        if (all[i].task == all[i - 1].task)
            return fail_at(error, (Origin){element->origin.file, all[i].line},
                           "duplicate task %d, first described on line %d; change one index",
                           all[i].task, all[i - 1].line);
    return true;
}

static bool add_edge(Reader *reader, Edge edge, Origin origin, GError **error)
{
    g_array_append_val(reader->edges, edge);
    return workload_check_room(reader->workload, 0, reader->edges->len, origin, error);
}

static bool link_data_edges(Reader *reader, GError **error)
{
    for (guint i = 0; i < reader->data_edges->len; i++) {
        DataEdge *data = &g_array_index(reader->data_edges, DataEdge, i);
        data->edge.before = workload_require_job(reader->workload, data->from, data->origin, error);
        if (data->edge.before < 0)
            return false;
        data->edge.after = workload_require_job(reader->workload, data->to, data->origin, error);
        if (data->edge.after < 0 || !add_edge(reader, data->edge, data->origin, error))
            return false;
    }
    return true;
}

static bool store_edge_data(Reader *reader, GError **error)
{
    for (guint i = 0; i < reader->data_edges->len; i++) {
        const DataEdge *data = &g_array_index(reader->data_edges, DataEdge, i);
        if (data->bytes == 0)
            continue;
        double *bytes = workload_edge_bytes(reader->workload, data->edge);
        if (*bytes > 0)
            return fail_at(error, data->origin,
                           "a second edge from '%s' to '%s' carries data; give one the sum",
                           data->from, data->to);
        *bytes = data->bytes;
    }
    g_array_set_size(reader->data_edges, 0);
    return true;
}

static bool end_workflow(Reader *reader, GError **error)
{
    for (guint i = 0; i < reader->dependencies->len; i++) {
        const Dependency *dependency = &g_array_index(reader->dependencies, Dependency, i);
        const Origin origin = workload_job(reader->workload, dependency->job)->origin;
        char *rest = NULL;
        for (const char *name = strtok_r(dependency->names, " ", &rest); name;
             name = strtok_r(NULL, " ", &rest)) {
            if (strchr(name, ',') && !g_hash_table_contains(reader->workload->job_index, name))
                return fail_at(error, origin, "unknown job '%s'; separate names with spaces alone",
                               name);
            const Edge edge = {workload_require_job(reader->workload, name, origin, error),
                               dependency->job};
            if (edge.before < 0 || !add_edge(reader, edge, origin, error))
                return false;
        }
    }
    g_array_set_size(reader->dependencies, 0);
    return link_data_edges(reader, error) &&
           workload_end_workflow(reader->workload, reader->edges, error) &&
           store_edge_data(reader, error);
}

static bool on_end(void *self, const XmlElement *element, const char *text G_GNUC_UNUSED,
                   GError **error)
{
    Reader *reader = self;
    switch (element->rule) {
    case WORKLOAD:
        return reader->job || reader->has_traffic ||
               fail_at(error, element->origin, "there is no <workflow>; add one");
    case WORKFLOW:
        return end_workflow(reader, error);
    case JOB:
        return reader->has_phase[SLOTSIM_MAP] ||
               fail_at(error, element->origin, "job '%s' has no <map>; every job needs one",
                       reader->job->name);
    case MAP:
    case REDUCE:
        return end_phase(reader, element, error);
    default:
        return true;
    }
}

bool workload_xml_import(const Source *source, const Import *into, GError **error)
{
    static const XmlHandler handler = {GRAMMAR, on_start, on_end};
    g_autoptr(GArray) dependencies = g_array_new(false, false, sizeof(Dependency));
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    g_autoptr(GArray) data_edges = g_array_new(false, false, sizeof(DataEdge));
    g_autoptr(GStringChunk) names = g_string_chunk_new(4096);
    Reader reader = {into->workload, dependencies, data_edges, edges, names};
    return xml_walk(source, &handler, &reader, error);
}
