#include "support/batches.h"

#include "support/checks.h"

enum { MOST_HOLDERS = 3 };

static Instance *instance_new(const PoolHost *hosts, int host_count, int tasks)
{
    Instance *instance = g_new(Instance, 1);
    *instance = (Instance){pool_new(hosts, host_count), .tasks = g_new0(BatchTask, tasks),
                           .holders = g_new(int, tasks *MOST_HOLDERS), .plan = g_new(Step, tasks)};
    instance->batch = (Batch){&instance->pool, instance->tasks, tasks};
    return instance;
}

Instance *worked_instance(void)
{
    static const PoolHost hosts[] = {{0, 1, 1000, 100, 3}, {1, 1, 500, 100, 1}};
    static const double lengths[] = {2000, 3000, 4000, 7000};
    Instance *instance = instance_new(hosts, 2, 4);
    for (int task = 0; task < 4; task++)
        instance->tasks[task].cost = (slotsim_task_cost){100, lengths[task]};
    return instance;
}

static double amount(GRand *random, bool coarse)
{
    return coarse ? 1 << g_rand_int_range(random, 0, 3) : g_rand_double_range(random, 1, 4);
}

Instance *random_instance(GRand *random, int hosts, int most_slots, int tasks, bool coarse)
{
    g_autofree PoolHost *described = g_new(PoolHost, hosts);
    for (int host = 0; host < hosts; host++) {
        described[host] = (PoolHost){host, g_rand_int_range(random, 1, most_slots + 1)};
        described[host].speed = amount(random, coarse);
        described[host].bandwidth = amount(random, coarse);
        described[host].price_per_s = amount(random, coarse);
    }
    Instance *instance = instance_new(described, hosts, tasks);
    for (int machine = 0; machine < instance->pool.machine_count; machine++)
        instance->pool.machines[machine].ready_s = amount(random, coarse) - 1;
    for (int number = 0; number < tasks; number++) {
        BatchTask *task = &instance->tasks[number];
        task->cost.fetch_bytes = amount(random, coarse);
        task->cost.work_flop = amount(random, coarse) - 1;
        task->cost.send_bytes = amount(random, coarse) - 1;
        int *holders = &instance->holders[number * MOST_HOLDERS];
        task->holders = holders;
        for (int host = 0; host < hosts && task->holder_count < MOST_HOLDERS; host++)
            if (g_rand_int_range(random, 0, hosts + 1) < 2)
                holders[task->holder_count++] = host;
    }
    return instance;
}

void batch_instance_free(Instance *instance)
{
    pool_clear(&instance->pool);
    g_free(instance->tasks);
    g_free(instance->holders);
    g_free(instance->plan);
    g_free(instance);
}

char *instance_machines(const Instance *instance)
{
    const int count = instance->batch.task_count;
    g_autofree int *numbers = g_new0(int, count); /* + 1 */
    for (const Step *step = instance->plan; step < instance->plan + count; step++) {
        assert_in_range(step->task, 0, count - 1);
        assert_in_range(step->machine, 0, instance->pool.machine_count - 1);
        assert_int_equal(numbers[step->task], 0);
        numbers[step->task] = step->machine + 1;
    }
    GString *text = g_string_new(NULL);
    for (int task = 0; task < count; task++)
        g_string_append_printf(text, task > 0 ? ",%d" : "%d", numbers[task] - 1);
    return g_string_free(text, false);
}
