/* WfCommons' WfFormat 1.0 to 1.5. The layout is told from the keys, whatever version is stated. */
#include <math.h>
#include <string.h>

#include "formats/records.h"
#include "formats/task_graph.h"

/* For keys that were renamed between versions. */
static const char *key_in_use(const Record *object, const char *newer, const char *older)
{
    return !record_member(object, newer) && record_member(object, older) ? older : newer;
}

/* NaN if it is absent. The task graph repairs negative values, and the workload limits sizes. */
static double number_of(const Record *object, const char *newer, const char *older)
{
    return record_number(object,
                         &(slotsim_parameter){key_in_use(object, newer, older), SLOTSIM_NUMBER,
                                              .min = -INFINITY, .max = INFINITY});
}

static double runtime_of(const Record *task)
{
    return number_of(task, "runtimeInSeconds", "runtime");
}

static const char *require_id(const Record *entry, const char *key, GError **error)
{
    const char *id = record_text(entry, key);
    if (!id)
        fail_at(error, record_origin(entry), "this entry of \"%s\" has no \"%s\"; add it",
                entry->key, key);
    return id;
}

static bool check_is_name(const Record *item, GError **error)
{
    return item->text || fail_at(error, record_origin(item),
                                 "\"%s\" is not a list of names; correct it", item->key);
}

static bool read_access(const Record *file, int *access, GError **error)
{
    const char *link = record_text(file, "link");
    *access = link && is_name(link, "input") ? FILE_READ : FILE_WRITTEN;
    return *access == FILE_READ || (link && is_name(link, "output")) ||
           fail_at(error, record_origin(file),
                   "the file's \"link\" is not \"input\" or \"output\"; correct it");
}

/* Until 1.4 a task lists its files with their direction; in 1.5 the workflow lists them without. */
static bool read_files(TaskGraph *graph, const Record *owner, bool directed, GError **error)
{
    FOR_EACH_RECORD (file, record_holder(owner, "files", RECORD_LIST)) {
        const char *id = require_id(file, key_in_use(file, "id", "name"), error);
        int access = FILE_UNUSED;
        if (!id || (directed && !read_access(file, &access, error)))
            return false;
        task_graph_add_file(graph, id, access)->bytes = number_of(file, "sizeInBytes", "size");
    }
    return true;
}

static bool read_uses(TaskGraph *graph, const Record *task, const char *key, FileAccess access,
                      GError **error)
{
    FOR_EACH_RECORD (file, record_holder(task, key, RECORD_LIST)) {
        if (!check_is_name(file, error))
            return false;
        task_graph_add_file(graph, file->text, access);
    }
    return true;
}

static bool read_links(TaskGraph *graph, const Record *task, const char *id, bool to_parents,
                       GError **error)
{
    FOR_EACH_RECORD (other, record_holder(task, to_parents ? "parents" : "children", RECORD_LIST))
        if (!check_is_name(other, error) ||
            !task_graph_add_link(graph, to_parents ? other->text : id,
                                 to_parents ? id : other->text, record_origin(other).line, error))
            return false;
    return true;
}

static bool read_task(TaskGraph *graph, const Record *task, const char *id_key, GError **error)
{
    const char *id = require_id(task, id_key, error);
    if (!id)
        return false;
    task_graph_add_task(graph, id, record_origin(task).line)->runtime_s = runtime_of(task);
    return read_links(graph, task, id, true, error) && read_links(graph, task, id, false, error) &&
           read_uses(graph, task, "inputFiles", FILE_READ, error) &&
           read_uses(graph, task, "outputFiles", FILE_WRITTEN, error) &&
           read_files(graph, task, true, error);
}

static bool read_tasks(TaskGraph *graph, const Record *owner, const char *id_key, GError **error)
{
    const Record *tasks = record_holder(owner, key_in_use(owner, "tasks", "jobs"), RECORD_LIST);
    if (!tasks)
        return fail_at(error, graph->origin,
                       "no list of tasks; expected workflow.specification.tasks (WfFormat 1.5), "
                       "workflow.tasks (1.3, 1.4) or workflow.jobs (1.0 to 1.2)");
    FOR_EACH_RECORD (task, tasks)
        if (!read_task(graph, task, id_key, error))
            return false;
    return true;
}

static bool read_execution(TaskGraph *graph, const Record *execution, GError **error)
{
    g_autoptr(GHashTable) unrecorded = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < graph->tasks->len; i++) {
        GraphTask *task = &g_array_index(graph->tasks, GraphTask, i);
        if (!g_hash_table_insert(unrecorded, (char *)task->id, task))
            return true; /* the task graph reports a duplicate id, which is the real fault */
    }
    FOR_EACH_RECORD (entry, record_holder(execution, "tasks", RECORD_LIST)) {
        const char *id = require_id(entry, "id", error);
        if (!id)
            return false;
        GraphTask *task = g_hash_table_lookup(unrecorded, id);
        if (!task)
            return fail_at(error, record_origin(entry),
                           "the execution lists task '%s' twice, or the specification lacks it; "
                           "correct its id or remove it",
                           id);
        g_hash_table_remove(unrecorded, id);
        if (!isnan(runtime_of(entry)))
            task->runtime_s = runtime_of(entry);
    }
    return true;
}

static bool read_workflow(void *self, const Record *root, GError **error)
{
    TaskGraph *graph = self;
    if (graph->origin.line > 0)
        return fail_at(error, record_origin(root), "a second workflow; give it a file of its own");
    graph->origin = record_origin(root);
    const char *version = record_text(root, "schemaVersion");
    if (version && !g_str_has_prefix(version, "1."))
        return fail_at(error, graph->origin,
                       "schemaVersion '%s' is unknown; this release reads WfFormat 1.0 to 1.5",
                       version);
    task_graph_set_name(graph, record_text(root, "name"));
    const Record *workflow = record_holder(root, "workflow", RECORD_OBJECT);
    const Record *specification = record_holder(workflow, "specification", RECORD_OBJECT);
    if (!specification) /* before 1.5, parents are names even where tasks have ids */
        return read_tasks(graph, workflow, "name", error);
    return read_tasks(graph, specification, "id", error) &&
           read_files(graph, specification, false, error) &&
           read_execution(graph, record_holder(workflow, "execution", RECORD_OBJECT), error);
}

/* Whatever stands before the JSON, so that the error points at it. */
bool wfformat_recognise(const Source *source)
{
    const char *json = strchr(source->text, '{');
    return json && (strstr(json, "\"schemaVersion\"") || strstr(json, "\"workflow\""));
}

bool wfformat_import(const Source *source, const Import *into, GError **error)
{
    static const RecordHandler handler = {read_workflow};
    g_auto(TaskGraph) graph = task_graph_open(source);
    return records_walk(source, 0, &handler, &graph, error) &&
           task_graph_import(&graph, into, error);
}
