/* docs/workflows.md gives the rules that make jobs of tasks. */
#include "formats/task_graph.h"

#include <math.h>
#include <string.h>

#include "model/limits.h"

TaskGraph task_graph_open(const Source *source)
{
    return (TaskGraph){.origin = {source->file, 0},
                       .tasks = g_array_new(false, false, sizeof(GraphTask)),
                       .files = g_array_new(false, false, sizeof(GraphFile)),
                       .links = g_array_new(false, false, sizeof(GraphLink)),
                       .strings = g_string_chunk_new(1 << 16)};
}

void task_graph_close(TaskGraph *graph)
{
    g_array_unref(graph->tasks);
    g_array_unref(graph->files);
    g_array_unref(graph->links);
    g_string_chunk_free(graph->strings);
}

static const char *keep(TaskGraph *graph, const char *text)
{
    return g_string_chunk_insert(graph->strings, text);
}

static GraphTask *task_at(const TaskGraph *graph, guint task)
{
    return &g_array_index(graph->tasks, GraphTask, task);
}

void task_graph_set_name(TaskGraph *graph, const char *name)
{
    graph->name = name && *name ? keep(graph, name) : NULL;
}

GraphTask *task_graph_add_task(TaskGraph *graph, const char *id, int line)
{
    const GraphTask task = {keep(graph, id), line, NAN};
    g_array_append_val(graph->tasks, task);
    return task_at(graph, graph->tasks->len - 1);
}

GraphFile *task_graph_add_file(TaskGraph *graph, const char *name, int access)
{
    const GraphFile file = {keep(graph, name), NAN, access, (int)graph->tasks->len - 1};
    g_array_append_val(graph->files, file);
    return &g_array_index(graph->files, GraphFile, graph->files->len - 1);
}

bool task_graph_add_link(TaskGraph *graph, const char *parent, const char *child, int line,
                         GError **error)
{
    const Origin origin = {graph->origin.file, line};
    if (graph->links->len == MOST_EDGES)
        return fail_at(error, origin, "more than %d dependencies; split the workflow", MOST_EDGES);
    if (!check_name_length(parent, origin, error) || !check_name_length(child, origin, error))
        return false;
    const GraphLink link = {keep(graph, parent), keep(graph, child), line};
    g_array_append_val(graph->links, link);
    return true;
}

typedef struct {
    const TaskGraph *graph;
    const Import *into;
    const double *settings;
    slotsim_task_size *sizes; /* of each task */
    GHashTable *jobs;         /* a task's id to its job's number + 1 */
    int negative_runtimes, negative_sizes, missing_sizes;
} Builder;

static Origin line_of(const Builder *builder, int line)
{
    return (Origin){builder->graph->origin.file, line};
}

static bool fail_on_runtime(const Builder *builder, const GraphTask *task, GError **error)
{
    static const char remedy[] = "give a default, such as --set default-runtime=60s";
    const TaskGraph *graph = builder->graph;
    for (guint i = 0; i < graph->tasks->len; i++)
        if (!isnan(task_at(graph, i)->runtime_s))
            return fail_at(error, line_of(builder, task->line),
                           "task '%s' has no run time; add one, or %s", task->id, remedy);
    return fail_at(error, line_of(builder, task->line), "no task has a run time; %s", remedy);
}

static bool size_work(Builder *builder, guint index, GError **error)
{
    const double *settings = builder->settings;
    const GraphTask *task = task_at(builder->graph, index);
    const double seconds = isnan(task->runtime_s) ? settings[SET_DEFAULT_RUNTIME] : task->runtime_s;
    if (isnan(seconds) && isnan(settings[SET_DAG_TASK_WORK]))
        return fail_on_runtime(builder, task, error);
    builder->negative_runtimes += seconds < 0;
    builder->sizes[index].work_flop = seconds > 0 ? seconds * settings[SET_REFERENCE_SPEED] : 0;
    return true;
}

/* A file's name to the first mention that has a size. */
static GHashTable *index_sizes(const GArray *files)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = files->len; i-- > 0;) {
        GraphFile *file = &g_array_index(files, GraphFile, i);
        if (!isnan(file->bytes))
            g_hash_table_insert(index, (char *)file->name, file);
    }
    return index;
}

static void size_data(Builder *builder)
{
    const GArray *files = builder->graph->files;
    g_autoptr(GHashTable) index = NULL; /* most formats size every mention, and never need it */
    for (guint i = 0; i < files->len; i++) {
        const GraphFile *file = &g_array_index(files, GraphFile, i), *sized = file;
        builder->negative_sizes += file->bytes < 0;
        if (file->access == FILE_UNUSED)
            continue;
        if (isnan(file->bytes)) {
            index = index ? index : index_sizes(files);
            sized = g_hash_table_lookup(index, file->name);
        }
        builder->missing_sizes += !sized;
        const double bytes = sized ? fmax(sized->bytes, 0) : 0;
        builder->sizes[file->task].input_bytes += file->access & FILE_READ ? bytes : 0;
        builder->sizes[file->task].output_bytes += file->access & FILE_WRITTEN ? bytes : 0;
    }
}

static void note_repairs(const Builder *builder)
{
    const char *file = builder->graph->origin.file;
    if (builder->negative_runtimes + builder->negative_sizes > 0)
        notice(builder->into->notices,
               "%s: negative values count as zero (run times: %d, file sizes: %d)", file,
               builder->negative_runtimes, builder->negative_sizes);
    if (builder->missing_sizes > 0)
        notice(builder->into->notices, "%s: files without a size count as empty (uses: %d)", file,
               builder->missing_sizes);
}

/* `after` lists names between spaces, so they may hold none. The caller frees the name. */
static char *free_name(const char *wanted, GHashTable *taken)
{
    g_autofree char *name = g_utf8_make_valid(wanted, -1);
    for (char *at = name; *at; at++)
        if ((unsigned char)*at <= ' ')
            *at = '_';
    return format_unused_name(name, taken);
}

static bool begin_workflow(const TaskGraph *graph, Workload *workload, GError **error)
{
    g_autofree char *stem = g_path_get_basename(graph->origin.file);
    stem[1 + strcspn(stem + 1, ".")] = '\0';
    g_autofree char *name = free_name(graph->name ? graph->name : stem, workload->workflow_index);
    return workload_begin_workflow(workload, name, graph->origin, error) != NULL;
}

static double setting_or(const Builder *builder, SettingId id, double otherwise)
{
    return isnan(builder->settings[id]) ? otherwise : builder->settings[id];
}

/* The job's tasks share the sizes, except those that a setting replaces. */
static void shape_job(const Builder *builder, Job *job, slotsim_task_size size)
{
    const double *settings = builder->settings;
    const double maps = settings[SET_DAG_MAPS], reduces = settings[SET_DAG_REDUCES];
    const double reduce_flop = reduces > 0 ? size.work_flop * settings[SET_DAG_REDUCE_SHARE] : 0;
    Phase *map = &job->phases[SLOTSIM_MAP], *reduce = &job->phases[SLOTSIM_REDUCE];
    map->tasks = (int)maps;
    map->input_bytes = setting_or(builder, SET_DAG_MAP_INPUT, size.input_bytes / maps);
    map->work_flop = setting_or(builder, SET_DAG_TASK_WORK, (size.work_flop - reduce_flop) / maps);
    if (isnan(settings[SET_DAG_OUTPUT_RATIO]))
        map->output_bytes = size.output_bytes / maps;
    else
        map->output_ratio = settings[SET_DAG_OUTPUT_RATIO];
    reduce->tasks = (int)reduces;
    if (reduces > 0)
        reduce->work_flop = setting_or(builder, SET_DAG_TASK_WORK, reduce_flop / reduces);
}

static int job_of(const Builder *builder, const char *id)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(builder->jobs, id)) - 1;
}

static bool add_job(const Builder *builder, guint index, GError **error)
{
    Workload *workload = builder->into->workload;
    const GraphTask *task = task_at(builder->graph, index);
    const Origin origin = line_of(builder, task->line);
    if (!*task->id)
        return fail_at(error, origin, "the id of task number %u is empty; give it one", index + 1);
    const int earlier = job_of(builder, task->id);
    if (earlier >= 0)
        return fail_at(error, origin, "duplicate task '%s', first on line %d; rename one", task->id,
                       workload_job(workload, earlier)->origin.line);
    g_autofree char *name = free_name(task->id, workload->job_index);
    if (!workload_add_job(workload, name, origin, error))
        return false;
    g_hash_table_insert(builder->jobs, (char *)task->id, GUINT_TO_POINTER(workload->jobs->len));
    return true;
}

static bool fail_on_link(const Builder *builder, const GraphLink *link, GError **error)
{
    const TaskGraph *graph = builder->graph;
    g_autofree const char **ids = g_new0(const char *, graph->tasks->len + 1);
    for (guint i = 0; i < graph->tasks->len; i++)
        ids[i] = task_at(graph, i)->id;
    const bool of_parent = job_of(builder, link->parent) < 0;
    const char *unknown = of_parent ? link->parent : link->child;
    g_autofree char *hint = suggest(unknown, ids);
    return fail_at(error, line_of(builder, link->line), "unknown task '%s', a %s of '%s'; %s",
                   unknown, of_parent ? "parent" : "child", of_parent ? link->child : link->parent,
                   hint);
}

static bool end_workflow(const Builder *builder, GError **error)
{
    const GArray *links = builder->graph->links;
    g_autoptr(GArray) edges = g_array_sized_new(false, false, sizeof(Edge), links->len);
    for (guint i = 0; i < links->len; i++) {
        const GraphLink *link = &g_array_index(links, GraphLink, i);
        const Edge edge = {job_of(builder, link->parent), job_of(builder, link->child)};
        if (edge.before < 0 || edge.after < 0)
            return fail_on_link(builder, link, error);
        g_array_append_val(edges, edge);
    }
    return workload_end_workflow(builder->into->workload, edges, error);
}

bool task_graph_import(const TaskGraph *graph, const Import *into, GError **error)
{
    if (graph->tasks->len == 0)
        return fail_at(error, graph->origin, "the workflow has no task; add one");
    if (!workload_check_room(into->workload, graph->tasks->len, graph->links->len, graph->origin,
                             error))
        return false;
    g_autofree slotsim_task_size *sizes = g_new0(slotsim_task_size, graph->tasks->len);
    g_autoptr(GHashTable) jobs = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {graph, into, into->settings->value, sizes, jobs};
    const int first_job = (int)into->workload->jobs->len;
    size_data(&builder);
    if (!begin_workflow(graph, into->workload, error))
        return false;
    for (guint i = 0; i < graph->tasks->len; i++)
        if (!add_job(&builder, i, error))
            return false;
    /* Only now, so that a duplicate id is not reported as the run time it left missing. */
    for (guint i = 0; i < graph->tasks->len; i++) {
        if (!size_work(&builder, i, error))
            return false;
        shape_job(&builder, workload_job(into->workload, first_job + (int)i), sizes[i]);
    }
    if (!end_workflow(&builder, error))
        return false;
    note_repairs(&builder);
    return true;
}
