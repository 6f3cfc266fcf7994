#include "model/workload.h"

#include <math.h>
#include <stdlib.h>

#include "model/dag.h"
#include "model/limits.h"
#include "model/units.h"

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

Job *workload_add_job(Workload *workload, const char *name, Origin origin, GError **error)
{
    const int earlier = position_of(workload->job_index, name);
    if (earlier >= 0) {
        fail_at(error, origin, "duplicate job id '%s', first used on line %d; rename one", name,
                workload_job(workload, earlier)->origin.line);
        return NULL;
    }
    if (workload->jobs->len == MOST_JOBS) {
        fail_at(error, origin, "more than %d jobs; split the workload", MOST_JOBS);
        return NULL;
    }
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

static int compare_with_detail(const void *task, const void *detail)
{
    return *(const int *)task - ((const TaskDetail *)detail)->task;
}

const TaskDetail *phase_detail(const Phase *phase, int task)
{
    if (!phase->details)
        return NULL;
    return bsearch(&task, phase->details->data, phase->details->len, sizeof(TaskDetail),
                   compare_with_detail);
}

static double reduce_share(const Phase *phase, int reduce)
{
    const TaskDetail *detail = phase_detail(phase, reduce);
    if (detail && !isnan(detail->share))
        return detail->share;
    return phase->skew > 0 ? pow(reduce + 1, -phase->skew) : 1;
}

double job_reduce_fraction(const Job *job, int reduce)
{
    const Phase *phase = &job->phases[SLOTSIM_REDUCE];
    return reduce_share(phase, reduce) / phase->share_sum;
}

double job_bytes_to_get(const Job *job, slotsim_phase phase, int task)
{
    const Phase *maps = &job->phases[SLOTSIM_MAP];
    if (phase == SLOTSIM_REDUCE)
        return maps->total.output_bytes * job_reduce_fraction(job, task);
    const TaskDetail *detail = phase_detail(maps, task);
    return detail && !isnan(detail->input_bytes) ? detail->input_bytes : maps->input_bytes;
}

slotsim_task_size job_task_size(const Job *job, slotsim_phase phase_id, int task)
{
    const Phase *phase = &job->phases[phase_id];
    const TaskDetail *detail = phase_detail(phase, task);
    const bool nominal = phase_id == SLOTSIM_REDUCE && phase->input_bytes > 0;
    const double input = nominal ? phase->input_bytes : job_bytes_to_get(job, phase_id, task);
    slotsim_task_size size = {
        .input_bytes = input,
        .work_flop = phase->work_flop + phase->work_per_byte * input,
        .output_bytes =
            isnan(phase->output_bytes) ? phase->output_ratio * input : phase->output_bytes,
    };
    if (detail && !isnan(detail->work_flop))
        size.work_flop = detail->work_flop;
    size.work_flop += phase->setup_flop;
    if (detail && !isnan(detail->output_bytes))
        size.output_bytes = detail->output_bytes;
    return size;
}

static bool derive_phase(Job *job, slotsim_phase phase_id, GError **error)
{
    Phase *phase = &job->phases[phase_id];
    const bool alike = phase_is_uniform(phase);
    const int distinct = alike ? MIN(phase->tasks, 1) : phase->tasks;
    const double copies = alike ? phase->tasks : 1;

    phase->share_sum = 0;
    for (int task = 0; task < distinct; task++)
        phase->share_sum += copies * reduce_share(phase, task);
    if (phase->tasks > 0 && phase->share_sum == 0)
        return fail_at(error, job->origin,
                       "every reduce of job '%s' has share 0; give one a positive share",
                       job->name);

    phase->total = (slotsim_task_size){0};
    for (int task = 0; task < distinct; task++) {
        const slotsim_task_size size = job_task_size(job, phase_id, task);
        const double bytes = fmax(size.input_bytes, size.output_bytes);
        if (bytes > MOST_BYTES || size.work_flop > MOST_FLOP)
            return fail_at(error, job->origin,
                           "%s %d of job '%s' is too large (%s, %s); the most allowed for a task "
                           "is %s and %s, so check the units and ratios",
                           PHASE_NAMES[phase_id], task, job->name,
                           units_format(bytes, SLOTSIM_BYTES).text,
                           units_format(size.work_flop, SLOTSIM_FLOP).text,
                           units_format(MOST_BYTES, SLOTSIM_BYTES).text,
                           units_format(MOST_FLOP, SLOTSIM_FLOP).text);
        phase->total.input_bytes += copies * size.input_bytes;
        phase->total.work_flop += copies * size.work_flop;
        phase->total.output_bytes += copies * size.output_bytes;
    }
    return true;
}

static bool count_phase(Workload *workload, Job *job, slotsim_phase phase, GError **error)
{
    workload->tasks[phase] += job->phases[phase].tasks;
    if (workload->tasks[SLOTSIM_MAP] + workload->tasks[SLOTSIM_REDUCE] > MOST_TASKS)
        return fail_at(error, job->origin, "more than %d tasks in all; split the workload",
                       MOST_TASKS);
    return derive_phase(job, phase, error);
}

bool workload_end_workflow(Workload *workload, GArray *edges, GError **error)
{
    const Workflow *workflow = last_workflow(workload);
    if (workflow->view.job_count == 0)
        return fail_at(error, workflow->origin, "workflow '%s' has no job; add one or remove it",
                       workflow->view.name);
    for (int id = workflow->view.first_job; id < (int)workload->jobs->len; id++)
        for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++)
            if (!count_phase(workload, workload_job(workload, id), phase, error))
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

static const VmType *find_vm_type(const Workload *workload, const char *name)
{
    for (guint i = 0; i < workload->vm_types->len; i++) {
        const VmType *type = workload->vm_types->pdata[i];
        if (g_str_equal(type->view.name, name))
            return type;
    }
    return NULL;
}

const VmType *workload_add_vm_type(Workload *workload, VmType type, GError **error)
{
    const VmType *earlier = find_vm_type(workload, type.view.name);
    if (earlier && earlier->view.cpu == type.view.cpu && earlier->view.memory == type.view.memory)
        return earlier;
    if (earlier) {
        fail_at(error, type.origin, "VM type '%s' has other sizes at %s:%d; rename one",
                type.view.name, earlier->origin.file, earlier->origin.line);
        return NULL;
    }
    if (workload->vm_types->len == MOST_VM_TYPES) {
        fail_at(error, type.origin, "more than %d VM types; merge some", MOST_VM_TYPES);
        return NULL;
    }
    type.view.name = g_string_chunk_insert(workload->strings, type.view.name);
    VmType *kept = g_memdup2(&type, sizeof type);
    g_ptr_array_add(workload->vm_types, kept);
    return kept;
}

const VmType *workload_require_vm_type(const Workload *workload, const char *name, Origin origin,
                                       GError **error)
{
    const VmType *type = find_vm_type(workload, name);
    if (type)
        return type;
    const guint count = workload->vm_types->len;
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (guint i = 0; i < count; i++)
        names[i] = ((const VmType *)workload->vm_types->pdata[i])->view.name;
    g_autofree char *hint = count > 0 ? suggest(name, names) : NULL;
    fail_at(error, origin, "unknown VM type '%s'; %s", name,
            hint ? hint : "declare it in a <vm-type> above the workflow");
    return NULL;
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
