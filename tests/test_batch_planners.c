/* The baselines and their searches, against a worked example and against trying everything. */
#include <math.h>

#include "schedulers/batch/baselines.h"
#include "schedulers/batch/dealing.h"
#include "schedulers/batch/loads.h"
#include "support/batches.h"
#include "support/checks.h"

static void assert_plan(const Instance *instance, const char *machines, double makespan_s,
                        double cost)
{
    g_autofree char *planned = instance_machines(instance);
    assert_string_equal(planned, machines);
    const Appraisal appraisal = batch_appraise(&instance->batch, instance->plan);
    assert_close(appraisal.makespan_s, makespan_s);
    assert_close(appraisal.cost, cost);
}

TEST(the_baselines_plan_the_worked_example)
{
    g_autoptr(Instance) instance = worked_instance();
    plan_round_robin(&instance->batch, 0, instance->plan);
    assert_plan(instance, "0,1,0,1", 22, 46);
    plan_min_min(&instance->batch, instance->plan);
    assert_plan(instance, "0,0,1,0", 15, 54);
    plan_max_min(&instance->batch, instance->plan);
    assert_plan(instance, "1,0,1,0", 14, 50);
    plan_greedy(&instance->batch, instance->plan);
    assert_plan(instance, "1,0,1,0", 14, 50);
}

TEST(first_slots_are_numbered_before_second_ones)
{
    g_auto(Pool) pool = pool_new((PoolHost[]){{7, 3, 1, 1}, {8, 1, 1, 1}, {9, 2, 1, 1}}, 3);
    static const int hosts[] = {0, 1, 2, 0, 2, 0}, slots[] = {0, 0, 0, 1, 1, 2};
    assert_int_equal(pool.machine_count, 6);
    for (int machine = 0; machine < 6; machine++) {
        assert_int_equal(pool.machines[machine].host, hosts[machine]);
        assert_int_equal(pool.machines[machine].slot, slots[machine]);
    }
}

/* Min-Min as it is defined, or with a sign of -1 Max-Min. */
static void assert_follows_definition(const Instance *instance, double sign)
{
    const Batch *batch = &instance->batch;
    g_autofree double *ready_s = g_new0(double, instance->pool.machine_count);
    for (int machine = 0; machine < instance->pool.machine_count; machine++)
        ready_s[machine] = instance->pool.machines[machine].ready_s;
    g_autofree bool *planned = g_new0(bool, batch->task_count);
    for (int i = 0; i < batch->task_count; i++) {
        Step next = {0};
        double next_s = sign * INFINITY;
        for (int task = 0; task < batch->task_count; task++) {
            Step best = {task};
            double best_s = INFINITY;
            for (int machine = 0; !planned[task] && machine < batch->pool->machine_count;
                 machine++) {
                const double end_s = ready_s[machine] + batch_run_s(batch, (Step){task, machine});
                best.machine = end_s < best_s ? machine : best.machine;
                best_s = fmin(best_s, end_s);
            }
            if (!planned[task] && sign * best_s < sign * next_s) {
                next = best;
                next_s = best_s;
            }
        }
        assert_int_equal(instance->plan[i].task, next.task);
        assert_int_equal(instance->plan[i].machine, next.machine);
        ready_s[next.machine] = next_s;
        planned[next.task] = true;
    }
}

/* The long batches on few hosts take Max-Min's other way of allowing for local input. */
TEST(min_min_and_max_min_follow_their_definitions)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const bool is_long = seed < 4;
        const int hosts = is_long ? 2 + (int)seed / 2 : g_rand_int_range(random, 1, 14);
        const int tasks = is_long ? 100 * hosts * hosts + 1 : g_rand_int_range(random, 1, 50);
        g_autoptr(Instance) instance = random_instance(random, hosts, 3, tasks, seed % 2);
        plan_min_min(&instance->batch, instance->plan);
        assert_follows_definition(instance, 1);
        plan_max_min(&instance->batch, instance->plan);
        assert_follows_definition(instance, -1);
    }
}

TEST(the_nearest_machines_are_those_of_a_full_ranking)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Instance) instance = random_instance(random, 1 + (int)seed % 20, 3, 1, true);
        const Pool *pool = &instance->pool;
        const Weights weights = {seed % 3 * 0.5, seed / 3 % 3 * 0.25};
        const int count = g_rand_int_range(random, 1, pool->machine_count + 1);
        g_autoptr(Loads) loads = loads_new(pool);
        Neighbour nearest[60];
        loads_nearest(loads, instance->tasks, weights, nearest, count);
        double distances[60] = {0};
        for (int machine = 0; machine < pool->machine_count; machine++) {
            const double run_s = batch_run_s(&instance->batch, (Step){0, machine});
            distances[machine] = weights.time * (pool->machines[machine].ready_s + run_s) +
                                 weights.cost * run_s * pool_host_of(pool, machine)->price_per_s;
        }
        for (int rank = 0; rank < count; rank++) {
            int best = 0;
            for (int machine = 1; machine < pool->machine_count; machine++)
                best = distances[machine] < distances[best] ? machine : best;
            assert_int_equal(nearest[rank].machine, best);
            distances[best] = INFINITY;
        }
    }
}

/* Pool 0 does 4 flop/s and has 8 flop queued, pool 1 has no machine, and pool 2 does 1 flop/s. */
static void assert_dealt(const BatchTask *tasks, const int *expected)
{
    Pool pools[] = {pool_new(&(PoolHost){0, 2, 2, 2}, 1), pool_new(NULL, 0),
                    pool_new(&(PoolHost){1, 1, 1, 1}, 1)};
    pools[0].machines[1].ready_s = 4;
    int pool_of[4];
    deal(tasks, 4, pools, 3, pool_of);
    assert_memory_equal(pool_of, expected, sizeof pool_of);
    for (int pool = 0; pool < 3; pool++)
        pool_clear(&pools[pool]);
}

/* 8 flop end at 4 s or 8 s; then 4 at 5 s or 4 s; 2 at 4.5 s or 6 s; and 1 at 4.75 s or 5 s. */
TEST(the_master_deals_the_longest_task_first_to_the_pool_that_ends_first)
{
    assert_dealt((BatchTask[]){{{0, 1}}, {{0, 8}}, {{0, 2}}, {{0, 4}}}, (int[]){0, 0, 0, 2});
    /* Tasks without work, on machines that do a flop in the time of a byte. */
    assert_dealt((BatchTask[]){{{1}}, {{8}}, {{2}}, {{4}}}, (int[]){0, 0, 0, 2});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_baselines_plan_the_worked_example),
        cmocka_unit_test(first_slots_are_numbered_before_second_ones),
        cmocka_unit_test(min_min_and_max_min_follow_their_definitions),
        cmocka_unit_test(the_nearest_machines_are_those_of_a_full_ranking),
        cmocka_unit_test(the_master_deals_the_longest_task_first_to_the_pool_that_ends_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
