/* The ants, against a worked example and the optimum of tiny batches. */
#include <math.h>
#include <string.h>

#include "schedulers/batch/baselines.h"
#include "schedulers/batch/colony.h"
#include "support/batches.h"
#include "support/checks.h"

static int parallel_calls;

static void forwards(const slotsim_context *sim G_GNUC_UNUSED, int count,
                     void (*work)(void *data, int piece), void *data)
{
    parallel_calls++;
    for (int piece = 0; piece < count; piece++)
        work(data, piece);
}

static void backwards(const slotsim_context *sim G_GNUC_UNUSED, int count,
                      void (*work)(void *data, int piece), void *data)
{
    while (count-- > 0)
        work(data, count);
}

static const Colony IACO = {{.alpha = 1, .beta = 5, .q0 = 0.9, .weight = 1, .candidates = 64},
                            .ants = 10,
                            .iterations = 30,
                            .r = 0.4,
                            .r1 = 0.5,
                            .parallel = forwards};

static Colony plain(void)
{
    Colony colony = IACO;
    colony.is_plain = true;
    colony.rules.q0 = 0;
    return colony;
}

static Appraisal search(Instance *instance, Colony colony, uint32_t seed)
{
    plan_by_colony(&instance->batch, &colony, seed, instance->plan);
    g_free(instance_machines(instance));
    return batch_appraise(&instance->batch, instance->plan);
}

/* The least makespan and the least cost, each of any assignment. */
static Appraisal optimum_of(Instance *instance)
{
    const int count = instance->batch.task_count;
    Step *plan = instance->plan;
    for (int task = 0; task < count; task++)
        plan[task] = (Step){task, 0};
    Appraisal least = {INFINITY, INFINITY};
    for (int task = 0; task < count;) {
        const Appraisal own = batch_appraise(&instance->batch, plan);
        least = (Appraisal){fmin(least.makespan_s, own.makespan_s), fmin(least.cost, own.cost)};
        for (task = 0; task < count && ++plan[task].machine == instance->pool.machine_count; task++)
            plan[task].machine = 0;
    }
    return least;
}

TEST(iaco_nearly_always_finds_the_optimum_of_the_worked_example)
{
    g_autoptr(Instance) instance = worked_instance();
    assert_close(optimum_of(instance).makespan_s, 13);
    int found = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        const Appraisal appraisal = search(instance, IACO, seed);
        g_autofree char *machines = instance_machines(instance);
        found += g_str_equal(machines, "1,1,0,0") && appraisal.cost == 51;
        assert_true(appraisal.makespan_s <= 14);
    }
    assert_in_range(found, 190, 200);
}

static double share_on_machine_0(AntRules rules, double pheromone)
{
    enum { WALKS = 40000 };
    g_autoptr(Instance) instance = worked_instance();
    g_auto(Trails) trails = trails_new(&instance->batch, rules);
    trails.pheromone[0] = pheromone;
    int columns[4], count = 0;
    double ready_s[2] = {0};
    for (int ant = 0; ant < WALKS; ant++) {
        trails_walk(&trails, random_stream(1, RANDOM_SCHEDULER, 0, ant, 0), ready_s,
                    &(Tour){columns});
        count += columns[0] == 0;
    }
    return (double)count / WALKS;
}

/* The longest task would end at 8 s or 15 s, and costs 24 or 15. */
TEST(an_ant_draws_in_proportion_to_its_scores)
{
    assert_near(share_on_machine_0((AntRules){1, 5, 0, 1, 2}, 1), 0.958634, 0.004);
    assert_near(share_on_machine_0((AntRules){1, 5, 0.9, 1, 2}, 1), 0.9958634, 0.0015);
    assert_near(share_on_machine_0((AntRules){2, 1, 0, 1, 2}, 0.5), 15.0 / (15 + 4 * 8), 0.01);
    const double near = 8.0 / 14 + 24 / 19.5, far = 15.0 / 14 + 15 / 19.5;
    assert_near(share_on_machine_0((AntRules){1, 1, 0, 0.5, 2}, 3), 3 * far / (3 * far + near),
                0.01);
}

/* Strong pheromone leads the ant to the optimum, whose rows are 0, 0, 1, 1. */
static double length_of_optimum(Trails *trails, Tour *tour)
{
    for (int row = 0; row < 4; row++)
        trails->pheromone[trails_pair(trails, row, row / 2)] = 1e30;
    trails_walk(trails, random_stream(1, RANDOM_SCHEDULER, 0, 0, 0), (double[2]){0}, tour);
    for (int pair = 0; pair < 8; pair++)
        trails->pheromone[pair] = 1;
    return tour->length;
}

TEST(a_tour_is_measured_against_greedy_and_changes_only_its_own_pairs)
{
    g_autoptr(Instance) instance = worked_instance();
    Tour tour = {(int[4]){0}};
    g_auto(Trails) weighted = trails_new(&instance->batch, (AntRules){1, 5, 1, 0.25, 2});
    assert_close(length_of_optimum(&weighted, &tour), 0.25 * 13 / 14 + 0.75 * 51 / 50);
    g_auto(Trails) trails = trails_new(&instance->batch, IACO.rules);
    assert_close(length_of_optimum(&trails, &tour), 13.0 / 14);
    trails_update(&trails, &tour, 1 - IACO.r, IACO.r);
    for (int pair = 0; pair < 8; pair++)
        assert_near(trails.pheromone[pair], pair % 2 == pair / 4 ? 1.030769 : 1, 1e-6);
}

enum { TASKS = 12, MACHINES = 4 };

/* The algorithm as docs/ant-colony.md gives it, for w = 1, with the same random numbers. */
typedef struct {
    const Batch *batch;
    Colony colony;
    Step greedy[TASKS];
    double pheromone[TASKS][MACHINES];
} Oracle;

static double oracle_walk(const Oracle *oracle, Random random, Step *plan)
{
    const AntRules *rules = &oracle->colony.rules;
    const double unit_s = batch_appraise(oracle->batch, oracle->greedy).makespan_s;
    double ready_s[MACHINES];
    for (int j = 0; j < MACHINES; j++)
        ready_s[j] = oracle->batch->pool->machines[j].ready_s;
    for (int i = 0; i < TASKS; i++) {
        const int task = oracle->greedy[i].task;
        double scores[MACHINES], total = 0;
        int machine = 0;
        for (int j = 0; j < MACHINES; j++) {
            const double eta = unit_s / (ready_s[j] + batch_run_s(oracle->batch, (Step){task, j}));
            total += scores[j] = pow(oracle->pheromone[i][j], rules->alpha) * pow(eta, rules->beta);
            machine = scores[j] > scores[machine] ? j : machine;
        }
        if (random_bits(&random) * 0x1p-32 >= rules->q0) {
            double drawn = random_bits(&random) * 0x1p-32 * total;
            for (machine = 0; machine < MACHINES - 1 && drawn >= scores[machine]; machine++)
                drawn -= scores[machine];
        }
        plan[i] = (Step){task, machine};
        ready_s[machine] += batch_run_s(oracle->batch, plan[i]);
    }
    return batch_appraise(oracle->batch, plan).makespan_s / unit_s;
}

static void oracle_lay(Oracle *oracle, const Step *plan, double kept, double added)
{
    for (int i = 0; i < TASKS; i++)
        oracle->pheromone[i][plan[i].machine] =
            kept * oracle->pheromone[i][plan[i].machine] + added;
}

static double oracle_makespan_s(const Batch *batch, Colony colony, uint32_t seed)
{
    Oracle oracle = {batch, colony};
    plan_greedy(batch, oracle.greedy);
    for (int pair = 0; pair < TASKS * MACHINES; pair++)
        oracle.pheromone[pair / MACHINES][pair % MACHINES] = 1;
    Step plan[TASKS], best[TASKS];
    double best_length = INFINITY;
    for (int iteration = 0; iteration < colony.iterations; iteration++) {
        const Oracle at_first = oracle;
        for (int pair = 0; colony.is_plain && pair < TASKS * MACHINES; pair++)
            oracle.pheromone[pair / MACHINES][pair % MACHINES] *= 1 - colony.r;
        for (int ant = 0; ant < colony.ants; ant++) {
            const bool abreast = colony.is_plain || colony.walk == WALK_ABREAST;
            const double length =
                oracle_walk(abreast ? &at_first : &oracle,
                            random_stream(seed, RANDOM_SCHEDULER, iteration, ant, 0), plan);
            if (colony.is_plain)
                oracle_lay(&oracle, plan, 1, 1 / (colony.ants * length));
            else
                oracle_lay(&oracle, plan, 1 - colony.r, colony.r / length);
            if (length < best_length)
                memcpy(best, plan, sizeof best);
            best_length = fmin(best_length, length);
        }
        if (!colony.is_plain)
            oracle_lay(&oracle, best, 1 - colony.r1, colony.r1 / best_length);
    }
    return batch_appraise(batch, best).makespan_s;
}

/* Every other colony has exponents under which the pheromone decides much. */
TEST(the_search_is_the_algorithm_as_written)
{
    for (uint32_t seed = 0; seed < 60; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Instance) instance = random_instance(random, MACHINES, 1, TASKS, false);
        Colony colony = seed % 3 == 0 ? plain() : IACO;
        colony.walk = seed % 3 == 1 ? WALK_ABREAST : WALK_AUTO;
        colony.iterations = 8;
        if (seed % 2)
            colony.rules = (AntRules){4, 1.5, colony.rules.q0 / 2, 1, MACHINES};
        assert_close(search(instance, colony, seed).makespan_s,
                     oracle_makespan_s(&instance->batch, colony, seed));
    }
}

TEST(tiny_batches_come_near_their_optimum)
{
    enum { BATCHES = 60 };
    Colony abreast = IACO, thrifty = IACO;
    abreast.walk = WALK_ABREAST;
    thrifty.rules.weight = 0;
    const Colony colonies[] = {IACO, abreast, plain()};
    double greedy_ratios = 0, ratios[G_N_ELEMENTS(colonies)] = {0};
    for (guint32 seed = 0; seed < BATCHES; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Instance) instance = random_instance(random, 3, 1, 7, false);
        const Appraisal optimum = optimum_of(instance);
        for (size_t i = 0; i < G_N_ELEMENTS(colonies); i++) {
            const double ratio =
                search(instance, colonies[i], seed).makespan_s / optimum.makespan_s;
            assert_true(ratio > 1 - 1e-12 && ratio < 1.25);
            ratios[i] += ratio / BATCHES;
        }
        assert_close(search(instance, thrifty, seed).cost, optimum.cost);
        plan_greedy(&instance->batch, instance->plan);
        greedy_ratios += batch_appraise(&instance->batch, instance->plan).makespan_s /
                         optimum.makespan_s / BATCHES;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(colonies); i++)
        assert_true(ratios[i] < 1.04 && ratios[i] < greedy_ratios);
}

TEST(an_ant_that_never_draws_is_greedy_however_few_its_candidates)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Instance) instance = random_instance(random, 30, 3, 200, false);
    plan_greedy(&instance->batch, instance->plan);
    g_autofree char *greedy = instance_machines(instance);
    for (int candidates = 1; candidates <= 100; candidates *= 10) {
        const Colony colony = {{1, 5, 1, 1, candidates}, .ants = 1, .iterations = 1};
        const double scores = plan_by_colony(&instance->batch, &colony, 0, instance->plan);
        g_autofree char *machines = instance_machines(instance);
        assert_string_equal(machines, greedy);
        assert_close(scores, 200 * MIN(candidates, instance->pool.machine_count));
    }
}

TEST(only_large_batches_use_threads_and_their_order_changes_nothing)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(Instance) small = random_instance(random, 10, 1, 1000, false);
    g_autoptr(Instance) large = random_instance(random, 70, 2, 600, false);
    for (int is_plain = 0; is_plain <= 1; is_plain++) {
        Colony colony = is_plain ? plain() : IACO;
        colony.iterations = 3;
        parallel_calls = 0;
        search(small, colony, 1);
        assert_int_equal(parallel_calls, 0);
        search(large, colony, 1);
        assert_int_equal(parallel_calls, 3);
        g_autofree char *first = instance_machines(large);
        colony.parallel = backwards;
        search(large, colony, 1);
        g_autofree char *second = instance_machines(large);
        assert_string_equal(first, second);
    }
}

TEST(free_machines_and_empty_tasks_are_no_trouble)
{
    g_autoptr(Instance) instance = worked_instance();
    Colony colony = IACO;
    colony.rules.weight = 0;
    instance->pool.hosts[1].price_per_s = 0;
    assert_close(search(instance, colony, 1).cost, 0);
    instance->pool.hosts[0].price_per_s = 0; /* so only the makespan is left */
    assert_true(search(instance, colony, 1).makespan_s <= 14);
    for (int task = 0; task < 4; task++)
        instance->tasks[task].cost = (slotsim_task_cost){0};
    instance->pool.machines[0].ready_s = 5;
    assert_close(search(instance, IACO, 1).makespan_s, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(iaco_nearly_always_finds_the_optimum_of_the_worked_example),
        cmocka_unit_test(an_ant_draws_in_proportion_to_its_scores),
        cmocka_unit_test(a_tour_is_measured_against_greedy_and_changes_only_its_own_pairs),
        cmocka_unit_test(tiny_batches_come_near_their_optimum),
        cmocka_unit_test(an_ant_that_never_draws_is_greedy_however_few_its_candidates),
        cmocka_unit_test(only_large_batches_use_threads_and_their_order_changes_nothing),
        cmocka_unit_test(the_search_is_the_algorithm_as_written),
        cmocka_unit_test(free_machines_and_empty_tasks_are_no_trouble),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
