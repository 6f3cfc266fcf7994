#include "model/workload.h"

#include <math.h>
#include <stdlib.h>

#include "model/dag.h"
#include "model/limits.h"

const char *const PHASE_NAMES[SLOTSIM_PHASES] = {"map", "reduce"};

static void clear_job(void *job)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        g_clear_pointer(&((Job *)job)->phases[phase].details, g_array_unref);
}

Workload *workload_new(void)
{
    Workload *workload = g_new0(Workload, 1);
    workload->workflows = g_array_new(false, false, sizeof(Workflow));
    workload->jobs = g_array_new(false, false, sizeof(Job));
    g_array_set_clear_func(workload->jobs, clear_job);
    workload->neighbours = g_array_sized_new(false, false, sizeof(int), 16);
    workload->traffic = g_array_new(false, false, sizeof(Traffic));
    workload->replica_hosts = g_ptr_array_new();
    workload->vm_types = g_ptr_array_new_with_free_func(g_free);
    workload->edge_bytes = g_ptr_array_new_with_free_func(g_free);
    workload->workflow_index = g_hash_table_new(g_str_hash, g_str_equal);
    workload->job_index = g_hash_table_new(g_str_hash, g_str_equal);
    workload->strings = g_string_chunk_new(4096);
    return workload;
}

void workload_free(Workload *workload)
{
    if (!workload)
        return;
    g_array_unref(workload->workflows);
    g_array_unref(workload->jobs);
    g_array_unref(workload->neighbours);
    g_array_unref(workload->traffic);
    g_ptr_array_unref(workload->replica_hosts);
    g_ptr_array_unref(workload->vm_types);
    g_ptr_array_unref(workload->edge_bytes);
    g_hash_table_unref(workload->workflow_index);
    g_hash_table_unref(workload->job_index);
    g_string_chunk_free(workload->strings);
    g_free(workload);
}

static int position_of(GHashTable *index, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(index, name)) - 1;
}

static Workflow *last_workflow(const Workload *workload)
{
    return workload_workflow(workload, (int)workload->workflows->len - 1);
}

Workflow *workload_begin_workflow(Workload *workload, const char *name, Origin origin,
                                  GError **error)
{
    const int earlier = position_of(workload->workflow_index, name);
    if (earlier >= 0) {
        const Origin first = workload_workflow(workload, earlier)->origin;
        fail_at(error, origin, "duplicate workflow id '%s', first used at %s:%d; rename one", name,
                first.file, first.line);
        return NULL;
    }
    if (!check_name_length(name, origin, error))
        return NULL;
    char *kept = g_string_chunk_insert(workload->strings, name);
    const Workflow workflow = {.view = {.name = kept,
                                        .user = "default",
                                        .queue = "default",
                                        .deadline_s = INFINITY,
                                        .first_job = (int)workload->jobs->len},
                               .origin = origin};
    g_array_append_val(workload->workflows, workflow);
    g_hash_table_insert(workload->workflow_index, kept, GUINT_TO_POINTER(workload->workflows->len));
    g_hash_table_remove_all(workload->job_index);
    return last_workflow(workload);
}

bool workload_check_room(const Workload *workload, guint jobs, guint edges, Origin origin,
                         GError **error)
{
    if (workload->jobs->len + jobs > MOST_JOBS)
        return fail_at(error, origin, "more than %d jobs; split the workload", MOST_JOBS);
    return workload->neighbours->len / 2 + edges <= MOST_EDGES ||
           fail_at(error, origin, "more than %d dependencies; split the workload", MOST_EDGES);
}

Job *workload_add_job(Workload *workload, const char *name, Origin origin, GError **error)
{
    const int earlier = position_of(workload->job_index, name);
    if (earlier >= 0) {
        fail_at(error, origin, "duplicate job id '%s', first used on line %d; rename one", name,
                workload_job(workload, earlier)->origin.line);
        return NULL;
    }
    if (!workload_check_room(workload, 1, 0, origin, error) ||
        !check_name_length(name, origin, error))
        return NULL;
    char *kept = g_string_chunk_insert(workload->strings, name);
    const Phase empty = {.output_ratio = 1, .output_bytes = NAN};
    const Job job = {.name = kept,
                     .origin = origin,
                     .workflow = (int)workload->workflows->len - 1,
                     .phases = {empty, empty}};
    g_array_append_val(workload->jobs, job);
    g_hash_table_insert(workload->job_index, kept, GUINT_TO_POINTER(workload->jobs->len));
    last_workflow(workload)->view.job_count++;
    return workload_job(workload, (int)workload->jobs->len - 1);
}

TaskDetail *workload_add_detail(const Workload *workload, Phase *phase, int task, int line)
{
    if (!phase->details)
        phase->details = g_array_new(false, false, sizeof(TaskDetail));
    const TaskDetail detail = {.task = task,
                               .line = line,
                               .input_bytes = NAN,
                               .share = NAN,
                               .work_flop = NAN,
                               .output_bytes = NAN,
                               .first_replica = (int)workload->replica_hosts->len};
    g_array_append_val(phase->details, detail);
    return &g_array_index(phase->details, TaskDetail, phase->details->len - 1);
}

int workload_require_job(const Workload *workload, const char *name, Origin origin, GError **error)
{
    const int job = position_of(workload->job_index, name);
    if (job < 0) {
        const slotsim_workflow *workflow = &last_workflow(workload)->view;
        g_autofree const char **names = g_new0(const char *, workflow->job_count + 1);
        for (int i = 0; i < workflow->job_count; i++)
            names[i] = workload_job(workload, workflow->first_job + i)->name;
        g_autofree char *hint = suggest(name, names);
        fail_at(error, origin, "unknown job '%s' in workflow '%s'; %s", name, workflow->name, hint);
    }
    return job;
}

static bool count_phase(Workload *workload, Job *job, slotsim_phase phase, GError **error)
{
    workload->tasks[phase] += job->phases[phase].tasks;
    if (workload->tasks[SLOTSIM_MAP] + workload->tasks[SLOTSIM_REDUCE] > MOST_TASKS)
        return fail_at(error, job->origin, "more than %d tasks in all; split the workload",
                       MOST_TASKS);
    return job_sum_phase(job, phase, error);
}

static bool count_job(Workload *workload, Job *job, GError **error)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        workload->uneven_tasks +=
            phase_is_uniform(&job->phases[phase]) ? 0 : job->phases[phase].tasks;
    if (workload->uneven_tasks > MOST_UNEVEN_TASKS)
        return fail_at(error, job->origin,
                       "more than %d tasks in phases that have skew or list their tasks; split the "
                       "workload",
                       MOST_UNEVEN_TASKS);
    return count_phase(workload, job, SLOTSIM_MAP, error) &&
           count_phase(workload, job, SLOTSIM_REDUCE, error);
}

bool workload_end_workflow(Workload *workload, GArray *edges, GError **error)
{
    const Workflow *workflow = last_workflow(workload);
    if (workflow->view.job_count == 0)
        return fail_at(error, workflow->origin, "workflow '%s' has no job; add one or remove it",
                       workflow->view.name);
    for (int id = workflow->view.first_job; id < (int)workload->jobs->len; id++)
        if (!count_job(workload, workload_job(workload, id), error))
            return false;
    return !edges || dag_link(workload, &workflow->view, edges, error);
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

double *workload_edge_bytes(Workload *workload, Edge edge)
{
    Job *job = workload_job(workload, edge.after);
    if (!job->edge_bytes) {
        job->edge_bytes = g_new0(double, job->predecessor_count);
        g_ptr_array_add(workload->edge_bytes, job->edge_bytes);
    }
    const int *ascending = workload_neighbours(workload, job->first_predecessor);
    const int *found = bsearch(&edge.before, ascending, (size_t)job->predecessor_count,
                               sizeof *ascending, compare_ints);
    return &job->edge_bytes[found - ascending];
}

bool workload_set_reduces(Workload *workload, int reduces, GError **error)
{
    workload->tasks[SLOTSIM_REDUCE] = 0;
    for (int id = 0; id < (int)workload->jobs->len; id++) {
        Job *job = workload_job(workload, id);
        Phase *phase = &job->phases[SLOTSIM_REDUCE];
        if (phase->tasks > 0 && phase->tasks != reduces) {
            const double scale = (double)phase->tasks / reduces;
            phase->input_bytes *= scale;
            phase->work_flop *= scale;
            phase->output_bytes *= scale;
            if (phase->details) { /* tasks given one by one do not survive a new division */
                g_clear_pointer(&phase->details, g_array_unref);
                phase->work_flop =
                    fmax(phase->total.work_flop / reduces - phase->setup_flop * scale, 0);
                phase->work_per_byte = 0;
                phase->output_bytes = phase->total.output_bytes / reduces;
            }
            phase->tasks = reduces;
        }
        if (!count_phase(workload, job, SLOTSIM_REDUCE, error))
            return false;
    }
    return true;
}

static const char *merged_name(Workload *workload, const int *chain, int count)
{
    enum { MOST_NAMED = 6 };
    g_autoptr(GString) name = g_string_new(workload_job(workload, chain[0])->name);
    g_string_append(name, count > MOST_NAMED ? "+..." : "");
    for (int i = count > MOST_NAMED ? count - 1 : 1; i < count; i++)
        g_string_append(g_string_append_c(name, '+'), workload_job(workload, chain[i])->name);
    return g_string_chunk_insert(workload->strings, name->str);
}

bool workload_merge_jobs(Workload *workload, const int *chain, int count,
                         const slotsim_phase_shape phases[SLOTSIM_PHASES], GError **error)
{
    Job merged = *workload_job(workload, chain[0]);
    const Job *last = workload_job(workload, chain[count - 1]);
    merged.name = merged_name(workload, chain, count);
    merged.first_successor = last->first_successor;
    merged.successor_count = last->successor_count;
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
        const slotsim_task_size size = phases[phase].size;
        merged.phases[phase] = (Phase){.tasks = phases[phase].tasks,
                                       .input_bytes = size.input_bytes,
                                       .work_flop = size.work_flop,
                                       .output_bytes = size.output_bytes};
        if (!count_phase(workload, &merged, phase, error))
            return false;
    }
    for (int i = 0; i < merged.successor_count; i++) {
        const Job *next =
            workload_job(workload, workload_neighbours(workload, merged.first_successor)[i]);
        int *link = &g_array_index(workload->neighbours, int, next->first_predecessor);
        while (*link != chain[count - 1])
            link++;
        *link = chain[0];
    }
    for (int i = 0; i < count; i++) {
        Job *job = workload_job(workload, chain[i]);
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            workload->tasks[phase] -= job->phases[phase].tasks;
        clear_job(job);
        *job = i == 0 ? merged : (Job){job->name, job->origin, job->workflow};
    }
    return true;
}
