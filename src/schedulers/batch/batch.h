/* The problem that the batch planners solve: independent tasks, and machines that each run one task
 * at a time. Times count from the moment of planning. Ties go to the lowest number. */
#ifndef BATCH_BATCH_H
#define BATCH_BATCH_H

#include <glib.h>
#include <slotsim/scheduler.h>

/* A worker, as a planner sees it. */
typedef struct {
    int worker;
    int slots; /* at least one */
    double speed, bandwidth, price_per_s;
} PoolHost;

/* A slot. */
typedef struct {
    int host;
    int slot;    /* from 0 within the host */
    int sibling; /* the host's next machine, or SLOTSIM_NONE */
    double ready_s;
} Machine;

/* The first slot of every host is numbered before any second one, so ties spread tasks over the
 * hosts, and a host has the number of its first machine. Speeds and ready times may change from one
 * batch to the next. */
typedef struct {
    PoolHost *hosts;
    Machine *machines;
    int host_count, machine_count;
    int *by_speed; /* the machines, so that like ones lie together */
} Pool;

Pool pool_new(const PoolHost *hosts, int count);
void pool_clear(Pool *pool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pool, pool_clear)

static inline const PoolHost *pool_host_of(const Pool *pool, int machine)
{
    return &pool->hosts[pool->machines[machine].host];
}

typedef struct {
    slotsim_task_cost cost;
    const int *holders; /* the pool's hosts that have its input, in ascending order */
    int holder_count;
} BatchTask;

typedef struct {
    const Pool *pool;
    const BatchTask *tasks;
    int task_count;
} Batch;

/* A plan has a step for each task, and each machine runs its tasks in the order of the steps. */
typedef struct {
    int task, machine;
} Step;

static inline bool task_is_held_by(const BatchTask *task, int host)
{
    for (int i = 0; i < task->holder_count; i++)
        if (task->holders[i] == host)
            return true;
    return false;
}

static inline double host_run_s(const PoolHost *host, slotsim_task_cost cost, bool local)
{
    return slotsim_duration(cost, host->speed, host->bandwidth, local);
}

static inline double batch_run_s(const Batch *batch, Step step)
{
    const BatchTask *task = &batch->tasks[step.task];
    const int host = batch->pool->machines[step.machine].host;
    return host_run_s(&batch->pool->hosts[host], task->cost, task_is_held_by(task, host));
}

typedef struct {
    double makespan_s; /* until the last of the batch's tasks ends */
    double cost;
} Appraisal;

Appraisal batch_appraise(const Batch *batch, const Step *plan);

/* For each host, the numbers of the tasks whose input it has, or NULL if there are none. */
GArray **batch_tasks_by_holder(const Batch *batch);
void tasks_by_holder_free(GArray **held, const Pool *pool);

/* The tasks by falling work, then by falling bytes. The caller frees the list with g_free. */
int *tasks_longest_first(const BatchTask *tasks, int count);

#endif
