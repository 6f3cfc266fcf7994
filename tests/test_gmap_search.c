/* GMaP's search on random instances: against the brute-force optimum, and a second-by-second check
 * of what it has worked out step by step. */
#include <math.h>

#include "schedulers/gmap/root.h"
#include "schedulers/gmap/search.h"
#include "support/clouds.h"

static const slotsim_vm_type TYPES[] = {{"small", 1, 2}, {"wide", 2, 1}, {"deep", 1, 4}};

typedef struct {
    int servers, slots, users, tasks, types;
    double memory;
} Sizes;

static Instance *random_instance(GRand *random, Sizes sizes)
{
    slotsim_worker servers[MOST_SERVERS];
    for (int i = 0; i < sizes.servers; i++) {
        servers[i] = plain_server(sizes.slots, g_rand_double_range(random, 0, 1));
        servers[i].memory = sizes.memory;
        servers[i].power.linear_w = g_rand_double_range(random, 0.3, 0.8);
        servers[i].power.optimum = g_rand_double_range(random, 0.1, 0.7);
    }
    Instance *instance = instance_new(servers, sizes.servers);
    for (int i = 0; i < sizes.users; i++) {
        Application *user = add_user(instance, 0);
        for (int task = 0; task < sizes.tasks; task++) {
            const int type = g_rand_int_range(random, -1, sizes.types);
            add_task(user, type < 0 ? NULL : &TYPES[type], g_rand_int_range(random, 1, 7));
            for (int before = 0; before < task; before++)
                if (g_rand_double(random) < 1.5 / sizes.tasks)
                    application_add_edge(user, before, g_rand_int_range(random, 0, 3));
        }
        application_characterise(user, instance->cloud);
        user->deadline_s = round(user->serial_s * g_rand_double_range(random, 0.6, 1.2));
    }
    return instance;
}

static const slotsim_vm_type *type_of(const Application *user, int task)
{
    return application_kind(user, kind_of_bundle(user, task))->type;
}

static double duration_of(const Application *user, int task)
{
    return application_bundle(user, task)->cost.work_flop;
}

static double inputs_ready(const Application *user, const Run *runs, int task)
{
    double ready_s = 0;
    for (guint i = 0; i < user->arcs->len; i++) {
        const Arc arc = g_array_index(user->arcs, Arc, i);
        const bool crosses = runs[arc.from].vm.server != runs[task].vm.server;
        if (arc.to == task)
            ready_s = fmax(ready_s, runs[arc.from].end_s +
                                        crosses * g_array_index(user->arc_bytes, double, i));
    }
    return ready_s;
}

static void count_end(Rank *rank, const Application *user, const Run *runs)
{
    double end_s = 0;
    for (int task = 0; task < user->graph->count; task++)
        end_s = fmax(end_s, runs[task].end_s);
    rank->missed += end_s > user->deadline_s;
    rank->lateness_s += fmax(end_s - user->deadline_s, 0);
}

/* ---- Brute force, on servers that always have room ---- */

enum { TINY_USERS = 2, TINY_TASKS = 3 };

typedef struct {
    const Instance *instance;
    Run runs[TINY_USERS][TINY_TASKS];
    Rank best;
} Enumeration;

static Rank rank_of(Enumeration *all)
{
    Rank rank = {0};
    Census census = {0};
    for (int i = 0; i < TINY_USERS; i++) {
        const Application *user = all->instance->users[i];
        double free_s[TINY_TASKS] = {0}; /* by VM */
        for (int k = 0; k < TINY_TASKS; k++) {
            const int task = user->order[k];
            Run *run = &all->runs[i][task];
            const double idle_from_s = free_s[run->vm.number];
            run->start_s = fmax(idle_from_s, inputs_ready(user, all->runs[i], task));
            run->end_s = free_s[run->vm.number] = run->start_s + duration_of(user, task);
            census_add(&census, run->vm.server, type_of(user, task),
                       type_of(user, task) && idle_from_s > 0 ? idle_from_s : run->start_s,
                       run->end_s);
        }
        count_end(&rank, user, all->runs[i]);
    }
    rank.energy_j = census_energy(&census, all->instance->cloud);
    return rank;
}

/* Each task starts a VM on some server, or joins that of an earlier task of its type. */
static void enumerate(Enumeration *all, int position)
{
    if (position == TINY_USERS * TINY_TASKS) {
        const Rank rank = rank_of(all);
        if (rank_compare(rank, all->best, true) < 0)
            all->best = rank;
        return;
    }
    const Application *user = all->instance->users[position / TINY_TASKS];
    Run *runs = all->runs[position / TINY_TASKS];
    const int task = position % TINY_TASKS;
    for (int server = 0; server < all->instance->cloud->count; server++) {
        runs[task].vm = (Vm){task, server};
        enumerate(all, position + 1);
    }
    for (int first = 0; first < task; first++) {
        if (runs[first].vm.number == first && type_of(user, first) == type_of(user, task)) {
            runs[task].vm = runs[first].vm;
            enumerate(all, position + 1);
        }
    }
}

static Rank solved(const Instance *instance, uint32_t seed, double p3)
{
    Options options = options_for(METHOD_GMAP, seed);
    options.p3 = p3;
    g_auto(Solution) solution = gmap_solve(&instance->batch, &options);
    return solution.plan->rank;
}

/* Moving a whole user to a better server is uphill until its last task, so the usual search can
 * miss the least energy. One that often keeps worse moves must find it, unless a user is bound to
 * be late: the search then moves no other. */
TEST(tiny_instances_against_the_optimum)
{
    enum { INSTANCES = 40 };
    int optimal = 0, feasible = 0;
    for (guint32 seed = 0; seed < INSTANCES; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Instance) instance =
            random_instance(random, (Sizes){2, 6, TINY_USERS, TINY_TASKS, 1, INFINITY});
        Enumeration all = {instance, .best.missed = TINY_USERS + 1};
        enumerate(&all, 0);
        const Rank usual = solved(instance, seed, 0.02);
        assert_int_equal(rank_compare(usual, all.best, false), 0);
        assert_true(rank_compare(usual, all.best, true) >= 0);
        optimal += rank_compare(usual, all.best, true) == 0;
        if (all.best.missed == 0) {
            feasible++;
            assert_close(solved(instance, seed, 0.5).energy_j, all.best.energy_j);
        }
    }
    assert_true(optimal > INSTANCES / 2 && feasible > 0);
}

/* ---- Crowded servers ---- */

static void check_runs(const Application *user, const Schedule *schedule)
{
    const Run *runs = schedule->runs;
    for (int task = 0; task < user->graph->count; task++) {
        const Run *run = &runs[task];
        const Lease *lease = &schedule->leases[run->lease];
        assert_true(run->start_s >= inputs_ready(user, runs, task));
        assert_close(run->end_s - run->start_s, duration_of(user, task));
        assert_true(lease->start_s <= run->start_s && run->end_s <= lease->end_s);
        assert_true(lease->server == run->vm.server && lease->kind == kind_of_bundle(user, task));
        for (const Run *other = runs; other < run; other++)
            if (other->lease == run->lease || other->vm.number == run->vm.number)
                assert_true(other->end_s <= run->start_s || run->end_s <= other->start_s);
    }
}

/* Returns the number of users that are in the plan. */
static int check_plan(const Plan *plan)
{
    Rank rank = {0};
    Census census = {0};
    int kept = 0;
    for (int i = 0; i < plan->batch->count; i++) {
        const Application *user = plan->batch->applications[i];
        const Schedule *schedule = &plan->schedules[i];
        if (schedule->lease_count == 0)
            continue;
        kept++;
        check_runs(user, schedule);
        count_end(&rank, user, schedule->runs);
        for (const Lease *lease = schedule->leases;
             lease < schedule->leases + schedule->lease_count; lease++)
            census_add(&census, lease->server, application_kind(user, lease->kind)->type,
                       lease->start_s, lease->end_s);
    }
    assert_int_equal(plan->rank.missed, rank.missed);
    assert_close(plan->rank.lateness_s, rank.lateness_s);
    assert_close(plan->rank.energy_j, census_energy(&census, plan->batch->cloud));
    return kept;
}

static Instance *crowded_instance(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    return random_instance(random, (Sizes){3, 2 + (int)seed % 5, 5, 9, 3, 4 + seed % 7});
}

TEST(plans_keep_every_limit_and_their_ranks_add_up)
{
    int dropped = 0;
    for (guint32 seed = 0; seed < 30; seed++) {
        g_autoptr(Instance) instance = crowded_instance(seed);
        Options options = options_for((Method)(seed % 3), seed);
        options.depth = 100;
        options.drops_late = seed % 2;
        g_auto(Solution) solution = gmap_solve(&instance->batch, &options);
        const int kept = check_plan(solution.plan);
        assert_int_equal(check_plan(solution.bdops), kept);
        dropped += instance->batch.count - kept;
        if (options.drops_late)
            assert_int_equal(solution.plan->rank.missed, 0);
        else
            assert_true(kept == instance->batch.count &&
                        rank_compare(solution.plan->rank, solution.bdops->rank, true) <= 0);
    }
    assert_true(dropped > 0);
}

TEST(the_rank_kept_step_by_step_is_the_plans_own)
{
    for (guint32 seed = 0; seed < 10; seed++) {
        g_autoptr(Instance) instance = crowded_instance(seed);
        Random random = random_stream(seed, RANDOM_SCHEDULER, 0, 0, 0);
        g_autoptr(Plan) plan = root_new(&instance->batch, (int)seed, 0.9, &random);
        g_autoptr(Plan) best = search_from(plan, &(Search){1000, 0.7, 0.1, true}, &random);
        check_plan(plan);
        check_plan(best);
        assert_true(rank_compare(best->rank, plan->rank, true) <= 0);
    }
}

static void backwards(const void *self G_GNUC_UNUSED, int count,
                      void (*work)(void *data, int piece), void *data)
{
    while (count > 0)
        work(data, --count);
}

TEST(the_order_of_the_roots_changes_nothing)
{
    for (guint32 seed = 0; seed < 6; seed++) {
        g_autoptr(Instance) instance = crowded_instance(seed);
        Options options = options_for(METHOD_GMAP, seed);
        options.depth = (int)seed * 20;
        g_auto(Solution) first = gmap_solve(&instance->batch, &options);
        options.spread = backwards;
        g_auto(Solution) second = gmap_solve(&instance->batch, &options);
        for (int i = 0; i < instance->batch.count; i++) {
            for (int task = 0; task < bundle_count(first.plan, i); task++) {
                const Run *a = &first.plan->schedules[i].runs[task];
                const Run *b = &second.plan->schedules[i].runs[task];
                assert_true(a->vm.server == b->vm.server && a->start_s == b->start_s);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_instances_against_the_optimum),
        cmocka_unit_test(plans_keep_every_limit_and_their_ranks_add_up),
        cmocka_unit_test(the_rank_kept_step_by_step_is_the_plans_own),
        cmocka_unit_test(the_order_of_the_roots_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
