/* GMaP's serial schedules, timing, roots and admission control, on cases worked by hand. */
#include <math.h>

#include "schedulers/gmap/root.h"
#include "schedulers/gmap/search.h"
#include "support/clouds.h"

static const slotsim_vm_type UNIT = {"unit", 1}, OTHER = {"other", 1};

/* Chains of 6 and 3 s and of 3 and 6 s, joined by a task of 1 s; for each of two users. */
static Instance *two_users(double static_w, double deadline_s)
{
    const slotsim_worker server = plain_server(4, static_w);
    Instance *instance = instance_new((slotsim_worker[]){server, server}, 2);
    for (int i = 0; i < 2; i++) {
        Application *user = add_user(instance, deadline_s);
        add_task(user, &UNIT, 6);
        add_task(user, &UNIT, 3);
        application_add_edge(user, 0, 0);
        add_task(user, &UNIT, 3);
        add_task(user, &UNIT, 6);
        application_add_edge(user, 2, 0);
        add_task(user, &UNIT, 1);
        application_add_edge(user, 1, 0);
        application_add_edge(user, 3, 0);
        application_characterise(user, instance->cloud);
    }
    return instance;
}

static void add_lone_task(Instance *instance, const slotsim_vm_type *type, double duration_s,
                          double deadline_s)
{
    Application *user = add_user(instance, deadline_s);
    add_task(user, type, duration_s);
    application_characterise(user, instance->cloud);
}

/* The VMs go by task, and are all on one server. */
static void assign(Plan *plan, int user, int server, const int *vms)
{
    for (int task = 0; task < bundle_count(plan, user); task++)
        plan->schedules[user].runs[task].vm = (Vm){vms[task], server};
    plan_time(plan, user);
}

static const Run *run_of(const Plan *plan, int user, int task)
{
    return &plan->schedules[user].runs[task];
}

TEST(dynamic_power_at_five_loads)
{
    const slotsim_worker server = plain_server(20, 0);
    const int slots[] = {5, 10, 14, 15, 20};
    const double expected_w[] = {0.125, 0.25, 0.35, 0.375, 1.25};
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        Load load = load_empty(&server);
        double energy_j = 0;
        load_add(&load, (Demand){{slots[i]}}, 3, 5, &energy_j);
        assert_close(energy_j, 2 * expected_w[i]);
        load_clear(&load);
    }
}

TEST(the_example_is_characterised)
{
    g_autoptr(Instance) instance = two_users(1, 12);
    const Application *user = instance->users[0];
    assert_close(user->serial_s, 19);
    assert_close(user->critical_path_s, 10);
    assert_close(application_parallelism(user), 9);
    assert_close(application_slack(user, 0), -7);
    assert_memory_equal(user->order, ((int[]){0, 2, 3, 1, 4}), sizeof(int[5]));

    assert_true(application_is_feasible(user, 2));
    assert_false(application_is_feasible(user, 3));
    g_autoptr(Instance) hurried = two_users(1, 9);
    assert_false(application_is_feasible(hurried->users[0], 0));
}

TEST(the_examples_three_plans)
{
    static const int one_vm[5] = {0}, by_chain[] = {0, 0, 1, 1, 0};
    static const struct {
        const int *vms;
        int second_server, vm_count;
        double end_s, energy_j[2];
    } plans[] = {{one_vm, 0, 2, 19, {14.25, 23.75}},
                 {by_chain, 0, 4, 10, {16.5, 21.5}},
                 {by_chain, 1, 4, 10, {14.75, 24.75}}};
    for (int halves = 1; halves <= 2; halves++) {
        g_autoptr(Instance) instance = two_users(0.5 * halves, 12);
        g_autoptr(Plan) plan = plan_new(&instance->batch);
        for (size_t i = 0; i < G_N_ELEMENTS(plans); i++) {
            assign(plan, 0, 0, plans[i].vms);
            assign(plan, 1, plans[i].second_server, plans[i].vms);
            assert_close(run_of(plan, 0, 4)->end_s, plans[i].end_s);
            assert_close(run_of(plan, 1, 4)->end_s, plans[i].end_s);
            assert_int_equal(plan->rank.missed, i == 0 ? 2 : 0);
            assert_close(plan->rank.lateness_s, i == 0 ? 14 : 0);
            assert_close(plan->rank.energy_j, plans[i].energy_j[halves - 1]);
            assert_int_equal(plan_vm_count(plan), plans[i].vm_count);
        }
    }
}

TEST(the_search_solves_the_example_from_any_seed)
{
    g_autoptr(Instance) instance = two_users(1, 12);
    for (uint32_t seed = 0; seed < 8; seed++) {
        const Options options = options_for(METHOD_GMAP, seed);
        g_auto(Solution) solution = gmap_solve(&instance->batch, &options);
        assert_close(solution.bdops->rank.energy_j, 23.75);
        assert_int_equal(solution.bdops->rank.missed, 2);
        assert_int_equal(solution.plan->rank.missed, 0);
        assert_close(solution.plan->rank.energy_j, 21.5);
    }
}

TEST(the_baseline_stops_once_deadlines_are_met)
{
    const Options options = options_for(METHOD_BASELINE, 1);
    g_autoptr(Instance) relaxed = two_users(1, 19);
    g_auto(Solution) unchanged = gmap_solve(&relaxed->batch, &options);
    assert_close(unchanged.plan->rank.energy_j, 23.75);
    assert_int_equal(plan_vm_count(unchanged.plan), 2);

    g_autoptr(Instance) tight = two_users(1, 12);
    g_auto(Solution) hastened = gmap_solve(&tight->batch, &options);
    assert_int_equal(hastened.plan->rank.missed, 0);
}

TEST(deadlines_outrank_lateness_and_that_energy)
{
    assert_true(rank_compare((Rank){1, 90, 900}, (Rank){2, 1, 1}, true) < 0);
    assert_true(rank_compare((Rank){1, 5, 900}, (Rank){1, 6, 1}, true) < 0);
    assert_true(rank_compare((Rank){1, 5, 900}, (Rank){1, 5, 1}, true) > 0);
    assert_true(rank_compare((Rank){1, 5, 900}, (Rank){1, 5, 1}, false) == 0);
}

/* Tasks of 2, 5 and 3 s in a chain, of which the second needs another type. */
static void add_detour(Instance *instance, const slotsim_vm_type *type, double bytes)
{
    Application *user = add_user(instance, INFINITY);
    add_task(user, type, 2);
    add_task(user, &OTHER, 5);
    application_add_edge(user, 0, bytes);
    add_task(user, type, 3);
    application_add_edge(user, 1, bytes);
    application_characterise(user, instance->cloud);
}

/* One of four slots draws 1.125 W, and two draw 1.25 W. */
TEST(an_idle_vm_is_charged_and_an_idle_slot_is_not)
{
    for (int typed = 0; typed < 2; typed++) {
        g_autoptr(Instance) instance = instance_new((slotsim_worker[]){plain_server(4, 1)}, 1);
        add_detour(instance, typed ? &UNIT : NULL, 0);
        g_autoptr(Plan) plan = plan_new(&instance->batch);
        assign(plan, 0, 0, (int[]){0, 1, 0});
        assert_close(plan->rank.energy_j, typed ? 5 * 1.125 + 5 * 1.25 : 10 * 1.125);
    }
}

TEST(an_edge_takes_time_only_between_servers)
{
    const slotsim_worker server = plain_server(4, 1);
    g_autoptr(Instance) instance = instance_new((slotsim_worker[]){server, server}, 2);
    instance->cloud->routes[1] = 2; /* from 0 to 1; back it is 1 */
    add_detour(instance, &UNIT, 8);
    g_autoptr(Plan) plan = plan_new(&instance->batch);
    assign(plan, 0, 0, (int[]){0, 1, 0});
    assert_close(run_of(plan, 0, 2)->end_s, 10);
    plan->schedules[0].runs[1].vm.server = 1;
    plan_time(plan, 0);
    assert_close(run_of(plan, 0, 1)->start_s, 2 + 4);
    assert_close(run_of(plan, 0, 2)->end_s, 2 + 4 + 5 + 8 + 3);
}

TEST(a_vm_that_cannot_stay_boots_again)
{
    g_autoptr(Instance) instance = instance_new((slotsim_worker[]){plain_server(1, 1)}, 1);
    add_detour(instance, &UNIT, 0);
    const Options options = options_for(METHOD_BDOPS, 1);
    g_auto(Solution) solution = gmap_solve(&instance->batch, &options);
    assert_int_equal(solution.plan->schedules[0].lease_count, 3);
    assert_close(run_of(solution.plan, 0, 2)->end_s, 10);
    assert_close(solution.plan->rank.energy_j, 10 * 2.25);
}

/* Each server holds 2 VMs below its optimum, and 3 in its memory. The shortest user goes first. */
TEST(a_root_fills_to_the_optimum_then_to_the_brim_and_then_waits)
{
    static const slotsim_vm_type type = {"t", 1, 10};
    slotsim_worker servers[] = {plain_server(4, 1), plain_server(4, 1)};
    servers[0].memory = servers[1].memory = 35;
    servers[0].power.linear_w = 0.6;
    g_autoptr(Instance) instance = instance_new(servers, 2);
    for (int i = 0; i < 8; i++)
        add_lone_task(instance, &type, 20 - i, INFINITY);
    Random random = random_stream(1, RANDOM_SCHEDULER, 0, 0, 0);
    g_autoptr(Plan) plan = root_new(&instance->batch, 0, 1, &random);
    const int expected_servers[] = {1, 1, 0, 1, 0, 0, 1, 1};
    const double expected_starts_s[] = {14, 13, 0, 0, 0, 0, 0, 0};
    for (int i = 0; i < 8; i++) {
        assert_int_equal(run_of(plan, i, 0)->vm.server, expected_servers[i]);
        assert_close(run_of(plan, i, 0)->start_s, expected_starts_s[i]);
    }
}

/* On one slot, the order of a root is the order of starts. */
TEST(roots_take_turns_at_length_parallelism_and_slack)
{
    g_autoptr(Instance) instance = instance_new((slotsim_worker[]){plain_server(1, 1)}, 1);
    const double users[][3] = {{1, 1, 100}, {9, 0, 100}, {3, 3, 7}}; /* two tasks and a deadline */
    for (int i = 0; i < 3; i++) {
        Application *user = add_user(instance, users[i][2]);
        add_task(user, &UNIT, users[i][0]);
        add_task(user, &UNIT, users[i][1]);
        application_characterise(user, instance->cloud);
    }
    for (int root = 0; root < 3; root++) {
        Random random = random_stream(1, RANDOM_SCHEDULER, root, 0, 0);
        g_autoptr(Plan) plan = root_new(&instance->batch, root + 4, 0.9, &random);
        for (int i = 0; i < 3; i++)
            assert_int_equal(run_of(plan, i, 0)->start_s == 0, i == root);
    }
}

/* They end at 10, 14 and 17 s: late by 8, 5 and 7 s. Without the first, the third can end at 3 s,
 * and the second at 7 s. */
TEST(the_latest_is_dropped_and_others_use_its_room)
{
    g_autoptr(Instance) instance = instance_new((slotsim_worker[]){plain_server(1, 1)}, 1);
    add_lone_task(instance, &UNIT, 10, 2);
    add_lone_task(instance, &UNIT, 4, 9);
    add_lone_task(instance, &UNIT, 3, 10);
    g_autoptr(Plan) plan = plan_new(&instance->batch);
    for (int i = 0; i < 3; i++)
        assign(plan, i, 0, (int[]){0});
    assert_close(plan->rank.lateness_s, 20);
    drop_late_applications(plan);
    assert_int_equal(plan->schedules[0].lease_count, 0);
    assert_close(run_of(plan, 2, 0)->end_s, 3);
    assert_close(run_of(plan, 1, 0)->end_s, 7);
    assert_int_equal(plan->rank.missed, 0);
    assert_close(plan->rank.energy_j, 7 * 2.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dynamic_power_at_five_loads),
        cmocka_unit_test(the_example_is_characterised),
        cmocka_unit_test(the_examples_three_plans),
        cmocka_unit_test(the_search_solves_the_example_from_any_seed),
        cmocka_unit_test(the_baseline_stops_once_deadlines_are_met),
        cmocka_unit_test(deadlines_outrank_lateness_and_that_energy),
        cmocka_unit_test(an_idle_vm_is_charged_and_an_idle_slot_is_not),
        cmocka_unit_test(an_edge_takes_time_only_between_servers),
        cmocka_unit_test(a_vm_that_cannot_stay_boots_again),
        cmocka_unit_test(a_root_fills_to_the_optimum_then_to_the_brim_and_then_waits),
        cmocka_unit_test(roots_take_turns_at_length_parallelism_and_slack),
        cmocka_unit_test(the_latest_is_dropped_and_others_use_its_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
