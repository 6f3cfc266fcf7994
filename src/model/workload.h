/* Workflows, each a DAG of MapReduce jobs. Like tasks are described once, not stored one by one. */
#ifndef MODEL_WORKLOAD_H
#define MODEL_WORKLOAD_H

#include <slotsim/scheduler.h>

#include "model/error.h"

extern const char *const PHASE_NAMES[SLOTSIM_PHASES];

/* How one task differs from its phase. NaN keeps the phase's value. */
typedef struct {
    int task;
    int line;
    double input_bytes; /* maps only */
    double share;       /* reduces only: weight in the division of the maps' output */
    double work_flop;   /* the task's whole work */
    double output_bytes;
    int first_replica, replica_count; /* in Workload.replica_hosts */
} TaskDetail;

typedef struct {
    slotsim_vm_type view; /* first, so that a view is its type */
    Origin origin;
} VmType;

typedef struct {
    int tasks;
    /* Of a map. Of reduces, a nominal input that sizes their work and output in place of their
     * part of the shuffle; 0 if there is none. */
    double input_bytes;
    double work_flop, work_per_byte;
    double setup_flop; /* reduces only: further work of each, however many there are */
    double output_ratio;
    double output_bytes; /* NaN: input times output_ratio */
    double skew;         /* reduces only: reduce i weighs 1 / (i + 1)^skew */
    GArray *details;     /* TaskDetail by ascending task, or NULL */
    const VmType *vm;    /* NULL if any slot will do */
    /* Derived when the workflow ends: */
    double share_sum;
    slotsim_task_size total;
} Phase;

typedef struct {
    const char *name;
    Origin origin;
    int workflow;
    Phase phases[SLOTSIM_PHASES];
    int first_predecessor, predecessor_count; /* in Workload.neighbours */
    int first_successor, successor_count;
    double *edge_bytes; /* by predecessor; NULL if no edge carries data */
} Job;

typedef struct {
    slotsim_workflow view;
    Origin origin;
    bool priced; /* it states a profit or a penalty */
} Workflow;

/* Other users' traffic between two hosts, which is served before anything of ours. */
typedef struct {
    const char *from, *to;
    Origin origin;
    double rate;
    double start_s, end_s;        /* the end may be INFINITY, unless it goes on and off */
    double mean_on_s, mean_off_s; /* of exponential periods; both 0 if it is steady */
} Traffic;

/* `before` must end before `after` starts. Both are job numbers. */
typedef struct {
    int before, after;
} Edge;

typedef struct {
    GArray *workflows;        /* Workflow */
    GArray *jobs;             /* Job, workflow by workflow */
    GArray *traffic;          /* Traffic */
    GArray *neighbours;       /* int */
    GPtrArray *replica_hosts; /* names */
    GPtrArray *vm_types;      /* VmType */
    GPtrArray *edge_bytes;    /* owns the jobs' arrays */
    gint64 tasks[SLOTSIM_PHASES];
    gint64 uneven_tasks;        /* as read, in phases that are not uniform */
    GHashTable *workflow_index; /* name to position + 1 */
    GHashTable *job_index;      /* the same, for the jobs of the last workflow */
    GStringChunk *strings;
} Workload;

Workload *workload_new(void);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

static inline Workflow *workload_workflow(const Workload *workload, int workflow)
{
    return &g_array_index(workload->workflows, Workflow, workflow);
}

static inline Job *workload_job(const Workload *workload, int job)
{
    return &g_array_index(workload->jobs, Job, job);
}

static inline const int *workload_neighbours(const Workload *workload, int first)
{
    return &g_array_index(workload->neighbours, int, first);
}

/* Readers build a workflow with these, in this order. The pointers last until the next addition. */
Workflow *workload_begin_workflow(Workload *workload, const char *name, Origin origin,
                                  GError **error);
Job *workload_add_job(Workload *workload, const char *name, Origin origin, GError **error);
/* Adds a detail that changes nothing yet. The caller keeps them in the order of their tasks. */
TaskDetail *workload_add_detail(const Workload *workload, Phase *phase, int task, int line);
/* Fails if so many further jobs or dependencies would be too many. */
bool workload_check_room(const Workload *workload, guint jobs, guint edges, Origin origin,
                         GError **error);
/* The number of a job of the workflow being built, or -1 and an error. */
int workload_require_job(const Workload *workload, const char *name, Origin origin, GError **error);
/* Checks sizes and the DAG. `edges` (Edge, repeats allowed) may be NULL, and is left empty. */
bool workload_end_workflow(Workload *workload, GArray *edges, GError **error);
/* Of an edge of a workflow that has ended: its data, 0 at first, for the caller to set. */
double *workload_edge_bytes(Workload *workload, Edge edge);

/* Several files may declare one type, if they agree. NULL and an error if they do not. */
const VmType *workload_add_vm_type(Workload *workload, VmType type, GError **error);
/* The type of that name, or NULL and an error. */
const VmType *workload_require_vm_type(const Workload *workload, const char *name, Origin origin,
                                       GError **error);

/* Divides each reduce phase's work and data among this many tasks. */
bool workload_set_reduces(Workload *workload, int reduces, GError **error);

/* Gives the chain's first job these phases and its last job's successors, and leaves the others
 * with no tasks. */
bool workload_merge_jobs(Workload *workload, const int *chain, int count,
                         const slotsim_phase_shape phases[SLOTSIM_PHASES], GError **error);

static inline double job_work(const Job *job)
{
    return job->phases[SLOTSIM_MAP].total.work_flop + job->phases[SLOTSIM_REDUCE].total.work_flop;
}

static inline bool job_is_merged_away(const Job *job)
{
    return job->phases[SLOTSIM_MAP].tasks == 0;
}

static inline bool phase_is_uniform(const Phase *phase)
{
    return !phase->details && phase->skew == 0;
}

/* Derives a phase's sums, the maps' before the reduces'. Fails if a task is too large. */
bool job_sum_phase(Job *job, slotsim_phase phase, GError **error);

/* NULL if the task is as its phase describes. */
const TaskDetail *phase_detail(const Phase *phase, int task);
slotsim_task_size job_task_size(const Job *job, slotsim_phase phase, int task);
/* The part of every map's output that goes to this reduce. */
double job_reduce_fraction(const Job *job, int reduce);

/* What the task has to get: a map's split, or a reduce's part of the shuffle. */
double job_bytes_to_get(const Job *job, slotsim_phase phase, int task);

/* The phase whose output is the job's. */
static inline slotsim_phase job_last_phase(const Job *job)
{
    return job->phases[SLOTSIM_REDUCE].tasks > 0 ? SLOTSIM_REDUCE : SLOTSIM_MAP;
}

#endif
