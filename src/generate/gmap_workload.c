/* A random graph of tasks for each user, all submitted at once, after Gao, Wang, Gupta and Pedram
 * (2013). A task is a job of one map on a typed VM. */
#include <math.h>

#include "generate/draws.h"
#include "generate/preset.h"
#include "model/limits.h"

enum { USERS, MU, MU_SPREAD, MIN_TASKS, MAX_TASKS, MIN_TIME, MAX_TIME, EDGES, EDGE_DATA, TYPES };

#define FLOP_PER_SECOND 1e9
#define MEMORY_PER_CPU 0x1p30

static const slotsim_parameter PARAMETERS[] = {
    [USERS] = {"users", SLOTSIM_COUNT, "40", 1, MOST_JOBS, "Number of users, a workflow each"},
    [MU] = {"mu", SLOTSIM_NUMBER, "0.8", 1e-3, 1e3,
            "A deadline over the length of the serial schedule"},
    [MU_SPREAD] = {"mu-spread", SLOTSIM_NUMBER, "0", 0, 1e3,
                   "Each user's factor is uniform within this much of mu"},
    [MIN_TASKS] = {"min-tasks", SLOTSIM_COUNT, "20", 1, MOST_JOBS, "Fewest tasks of a user"},
    [MAX_TASKS] = {"max-tasks", SLOTSIM_COUNT, "100", 1, MOST_JOBS, "Most tasks of a user"},
    [MIN_TIME] = {"min-duration", SLOTSIM_COUNT, "1", 1, 1e6, "Of a task, in seconds at 1 Gflop/s"},
    [MAX_TIME] = {"max-duration", SLOTSIM_COUNT, "10", 1, 1e6, "Of the longest task"},
    [EDGES] = {"edge-density", SLOTSIM_NUMBER, "2", 0, 20,
               "Two tasks are joined with a chance of this over the user's tasks"},
    [EDGE_DATA] = {"edge-data", SLOTSIM_BYTES, "3MB", 0, MOST_BYTES, "Data on each edge"},
    [TYPES] = {"vm-types", SLOTSIM_COUNT, "1", 1, MOST_VM_TYPES,
               "Types that tasks draw from; type k needs k slots and k GiB"},
    {0},
};

typedef struct {
    int number, type;
    double duration_s, remaining_s, end_s; /* the second along its longest path, itself included */
} Task;

/* Skips from edge to edge, so that the time follows their number and not that of the pairs. */
static void draw_edges(Random *random, int tasks, double chance, int first_job, GArray *edges)
{
    for (int after = 1; after < tasks && chance > 0; after++) {
        for (double before = -1;;) {
            before += chance >= 1 ? 1 : 1 + floor(draw_exponential(random, -1 / log1p(-chance)));
            if (before >= after)
                break;
            g_array_append_vals(edges, &(Edge){first_job + (int)before, first_job + after}, 1);
        }
    }
}

static int by_longest_remaining(const void *left, const void *right)
{
    const Task *a = *(Task *const *)left, *b = *(Task *const *)right;
    return (a->remaining_s < b->remaining_s) - (a->remaining_s > b->remaining_s);
}

/* With one VM of each type, and tasks in the order of their longest remaining paths. */
static double serial_length(const Workload *workload, const slotsim_workflow *workflow, Task *tasks)
{
    const int first = workflow->first_job;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (int i = workflow->job_count - 1; i >= 0; i--) {
        const Job *job = workload_job(workload, first + i);
        const int *after = workload_neighbours(workload, job->first_successor);
        for (int k = 0; k < job->successor_count; k++)
            tasks[i].remaining_s = MAX(tasks[i].remaining_s, tasks[after[k] - first].remaining_s);
        tasks[i].remaining_s += tasks[i].duration_s;
    }
    for (int i = 0; i < workflow->job_count; i++)
        g_ptr_array_add(order, &tasks[i]);
    g_ptr_array_sort(order, by_longest_remaining);

    double vm_free_s[MOST_VM_TYPES] = {0}, length_s = 0;
    for (guint i = 0; i < order->len; i++) {
        Task *task = order->pdata[i];
        const Job *job = workload_job(workload, first + task->number);
        const int *before = workload_neighbours(workload, job->first_predecessor);
        double start_s = vm_free_s[task->type];
        for (int k = 0; k < job->predecessor_count; k++)
            start_s = MAX(start_s, tasks[before[k] - first].end_s);
        task->end_s = vm_free_s[task->type] = start_s + task->duration_s;
        length_s = MAX(length_s, task->end_s);
    }
    return length_s;
}

static bool add_task(const Recipe *recipe, int user, Task *task, Workload *workload, GError **error)
{
    const double *value = recipe->value;
    Job *job = preset_add_job(workload, "t", task->number, error);
    if (!job)
        return false;
    Random random = draws_for(recipe->seed, DRAW_JOB, user, task->number);
    task->duration_s = draw_between(&random, (int)value[MIN_TIME], (int)value[MAX_TIME]);
    task->type = random_below(&random, (int)value[TYPES]);
    Phase *maps = &job->phases[SLOTSIM_MAP];
    maps->tasks = 1;
    maps->work_flop = task->duration_s * FLOP_PER_SECOND;
    maps->vm = workload->vm_types->pdata[task->type];
    return true;
}

static bool add_user(const Recipe *recipe, int user, Workload *workload, GError **error)
{
    const double *value = recipe->value;
    Workflow *workflow = preset_begin_workflow(workload, user, error);
    if (!workflow)
        return false;
    slotsim_workflow *view = &workflow->view;
    Random random = draws_for(recipe->seed, DRAW_SHAPE, user, 0);
    const int count = draw_between(&random, (int)value[MIN_TASKS], (int)value[MAX_TASKS]);
    g_autofree Task *tasks = g_new0(Task, count);
    for (int i = 0; i < count; i++) {
        tasks[i].number = i;
        if (!add_task(recipe, user, &tasks[i], workload, error))
            return false;
    }
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    draw_edges(&random, count, value[EDGES] / count, view->first_job, edges);
    g_autoptr(GArray) linked = g_array_copy(edges);
    if (!workload_end_workflow(workload, linked, error))
        return false;
    for (guint i = 0; i < edges->len && value[EDGE_DATA] > 0; i++)
        *workload_edge_bytes(workload, g_array_index(edges, Edge, i)) = value[EDGE_DATA];

    random = draws_for(recipe->seed, DRAW_TERMS, user, 0);
    const double mu =
        draw_uniform(&random, value[MU] - value[MU_SPREAD], value[MU] + value[MU_SPREAD]);
    view->deadline_s = round(mu * serial_length(workload, view, tasks) * 1e6) / 1e6;
    return preset_check_limit(view->deadline_s, MOST_SECONDS, "seconds to a deadline",
                              "lower mu or max-duration", error);
}

static bool fill(const Recipe *recipe, Draft *draft, GError **error)
{
    const double *value = recipe->value;
    if (!preset_check_order(recipe, MIN_TASKS, MAX_TASKS, error) ||
        !preset_check_order(recipe, MIN_TIME, MAX_TIME, error) ||
        !preset_check_order(recipe, MU_SPREAD, MU, error) ||
        !preset_check_limit(value[USERS] * value[MAX_TASKS], MOST_JOBS, "jobs",
                            "lower users or max-tasks", error))
        return false;
    for (int cpu = 1; cpu <= (int)value[TYPES]; cpu++) {
        g_autofree char *name = g_strdup_printf("vm%d", cpu);
        const VmType type = {{name, cpu, cpu * MEMORY_PER_CPU}, GENERATED};
        if (!workload_add_vm_type(draft->workload, type, error))
            return false;
    }
    for (int user = 0; user < (int)value[USERS]; user++)
        if (!add_user(recipe, user, draft->workload, error))
            return false;
    return true;
}

const Preset GMAP_WORKLOAD = {
    .kind = PRESET_WORKLOAD,
    .name = "gmap",
    .summary = "Task graphs on typed VMs with hard deadlines, as in Gao et al. (2013)",
    .parameters = PARAMETERS,
    .fill = fill,
};
