#include "schedulers/batch/batch.h"

static int compare_speeds(const void *left, const void *right, void *pool)
{
    const PoolHost *a = pool_host_of(pool, *(const int *)left);
    const PoolHost *b = pool_host_of(pool, *(const int *)right);
    if (a->speed != b->speed)
        return a->speed > b->speed ? -1 : 1;
    return (a->bandwidth < b->bandwidth) - (a->bandwidth > b->bandwidth);
}

/* The sort is stable, so equals stay in the order of their numbers. */
static int *sorted_numbers(int count, GCompareDataFunc compare, const void *data)
{
    int *numbers = g_new(int, count);
    for (int i = 0; i < count; i++)
        numbers[i] = i;
    g_qsort_with_data(numbers, count, sizeof *numbers, compare, (void *)data);
    return numbers;
}

Pool pool_new(const PoolHost *hosts, int count)
{
    Pool pool = {.hosts = g_memdup2(hosts, (size_t)count * sizeof *hosts), .host_count = count};
    for (int host = 0; host < count; host++)
        pool.machine_count += hosts[host].slots;
    pool.machines = g_new(Machine, pool.machine_count);
    for (int host = 0; host < count; host++)
        pool.machines[host] = (Machine){host, 0, SLOTSIM_NONE};
    for (int at = 0, end = count; at < end; at++) {
        Machine *machine = &pool.machines[at];
        if (machine->slot + 1 < hosts[machine->host].slots) {
            machine->sibling = end;
            pool.machines[end++] = (Machine){machine->host, machine->slot + 1, SLOTSIM_NONE};
        }
    }
    pool.by_speed = sorted_numbers(pool.machine_count, compare_speeds, &pool);
    return pool;
}

void pool_clear(Pool *pool)
{
    g_free(pool->hosts);
    g_free(pool->machines);
    g_free(pool->by_speed);
}

Appraisal batch_appraise(const Batch *batch, const Step *plan)
{
    const Pool *pool = batch->pool;
    g_autofree double *load_s = g_new0(double, pool->machine_count);
    Appraisal appraisal = {0};
    for (int i = 0; i < batch->task_count; i++) {
        const int machine = plan[i].machine;
        const double run_s = batch_run_s(batch, plan[i]);
        load_s[machine] += run_s;
        appraisal.makespan_s =
            MAX(appraisal.makespan_s, pool->machines[machine].ready_s + load_s[machine]);
        appraisal.cost += run_s * pool_host_of(pool, machine)->price_per_s;
    }
    return appraisal;
}

GArray **batch_tasks_by_holder(const Batch *batch)
{
    GArray **held = g_new0(GArray *, batch->pool->host_count);
    for (int task = 0; task < batch->task_count; task++) {
        for (int i = 0; i < batch->tasks[task].holder_count; i++) {
            GArray **own = &held[batch->tasks[task].holders[i]];
            if (!*own)
                *own = g_array_new(false, false, sizeof(int));
            g_array_append_val(*own, task);
        }
    }
    return held;
}

void tasks_by_holder_free(GArray **held, const Pool *pool)
{
    for (int host = 0; host < pool->host_count; host++)
        g_clear_pointer(&held[host], g_array_unref);
    g_free(held);
}

static int compare_lengths(const void *left, const void *right, void *tasks)
{
    const slotsim_task_cost *a = &((const BatchTask *)tasks)[*(const int *)left].cost;
    const slotsim_task_cost *b = &((const BatchTask *)tasks)[*(const int *)right].cost;
    if (a->work_flop != b->work_flop)
        return a->work_flop > b->work_flop ? -1 : 1;
    const double a_bytes = a->fetch_bytes + a->send_bytes, b_bytes = b->fetch_bytes + b->send_bytes;
    return (a_bytes < b_bytes) - (a_bytes > b_bytes);
}

int *tasks_longest_first(const BatchTask *tasks, int count)
{
    return sorted_numbers(count, compare_lengths, tasks);
}
