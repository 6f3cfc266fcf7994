/* GMaP's plans in the engine, and data on edges under any policy. */
#include "generate/scenarios.h"
#include "support/scripted.h"
#include "support/unruly.h"

#define TASK(id, work, vm) "<job id='" id "'><map tasks='1' work='" work "' vm='" vm "'/></job>"
#define LONE(id, terms, work, vm) \
    "<workflow id='" id "' " terms ">" TASK("t", work, vm) "</workflow>"

#define PLANNED_ENERGY FIGURE_COUNT /* the first of the scheduler's own */

static const slotsim_attempt *map_of(const Outcome *outcome, int job)
{
    return done_stay(outcome, job, SLOTSIM_MAP, 0);
}

/* Four slots, but memory for one VM. The third arrives when the first two are planned. */
TEST(vms_wait_for_memory_and_for_cpu)
{
#define THREE_USERS                       \
    LONE("a", "deadline='4'", "4Gf", "v") \
    LONE("b", "", "5Gf", "v") LONE("c", "submit='1'", "2Gf", "v")
    const char *const workloads[] = {WORKLOAD("<vm-type id='v' memory='3GB'/>" THREE_USERS),
                                     WORKLOAD("<vm-type id='v' cpu='3'/>" THREE_USERS)};
    FOR_EACH_MODEL (model) {
        for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
            const Outcome *outcome = trial_run((Trial){
                STAR("0-0", "4"), workloads[i], "heartbeat=0 slots=4 memory=5GB", model, "gmap"});
            assert_close(map_of(outcome, 0)->start_s, 0);
            assert_close(map_of(outcome, 1)->start_s, 4);
            assert_close(map_of(outcome, 2)->start_s, 9);
        }
    }
}

TEST(a_reduce_leaves_its_slot_free_until_the_maps_are_done)
{
    const Outcome *outcome = trial_run((Trial){
        STAR("0-0", "1"), ONE_JOB("<map tasks='3' work='2Gf'/><reduce tasks='1' work='1Gf'/>"),
        "heartbeat=0 slowstart=0", .scheduler = "gmap"});
    assert_close(done_stay(outcome, 0, SLOTSIM_REDUCE, 0)->start_s, 6);
    assert_close(figure(outcome, FIGURE_ENERGY), 7 * 125);
}

/* In one bundle, ten maps of 1 s cannot meet 5 s; in two they can. */
TEST(a_bundle_stays_on_one_vm)
{
    const char *const schedulers[] = {"gmap:bundles=1", "gmap:bundles=2"};
    for (int i = 0; i < 2; i++) {
        const Outcome *outcome =
            trial_run((Trial){STAR("0-1", "4"),
                              WORKLOAD("<workflow id='w' deadline='5'><job id='j'>"
                                       "<map tasks='10' work='1Gf'/></job></workflow>"),
                              "heartbeat=0", .scheduler = schedulers[i]});
        assert_close(figure(outcome, FIGURE_MAKESPAN), i == 0 ? 10 : 5);
    }
}

/* A remote read would add 1 s to a task of 1 s. */
TEST(a_map_goes_to_its_input_and_a_reduce_to_its_map)
{
    const Outcome *outcome = trial_run(
        (Trial){STAR("0-5", "2"),
                ONE_JOB("<map tasks='1' input='100MB' work='1Gf'><task><replica host='h4'/></task>"
                        "</map><reduce tasks='1' work='1Gf' output='0'/>"),
                "heartbeat=0", .scheduler = "gmap"});
    assert_int_equal(map_of(outcome, 0)->worker, 4);
    assert_int_equal(done_stay(outcome, 0, SLOTSIM_REDUCE, 0)->worker, 4);
    assert_close(figure(outcome, FIGURE_MAKESPAN), 2);
    assert_close(figure(outcome, FIGURE_PLANNED_MAKESPAN), 2);
}

/* Without any shared resource, nothing can come between a plan and its run. */
TEST(under_the_paper_model_mapreduce_runs_as_planned)
{
    for (guint32 seed = 0; seed < 12; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *platform = random_platform(random, seed % SHAPE_COUNT);
        g_autofree char *drawn = random_workload(random);
        g_autoptr(GString) workload = g_string_new(drawn);
        g_string_replace(workload, "submit='3s'", "", 0);
        g_string_replace(workload, "submit='17.5s'", "", 0);
        const Outcome *outcome = trial_run((Trial){platform, workload->str, "slots=16", MODEL_PAPER,
                                                   "gmap:depth=50,bundles=5", .seed = seed});
        assert_close(figure(outcome, FIGURE_MAKESPAN), figure(outcome, FIGURE_PLANNED_MAKESPAN));
        assert_close(figure(outcome, FIGURE_ENERGY), figure(outcome, PLANNED_ENERGY));
    }
}

/* ---- Data on edges ---- */

static const char SENDER_AND_RECEIVER[] =
    WORKLOAD("<workflow id='w'><edge from='a' to='b' data='300MB'/>"
             "<job id='a'><map tasks='1' work='1Gf'/></job>"
             "<job id='b'><map tasks='1' work='1Gf'/></job></workflow>");

/* The data leaves h0 at 2 s, and is on h1 at 5 s. */
TEST(a_map_waits_for_what_is_left_of_the_transfer)
{
    static const struct {
        double launch_s;
        int worker;
        double input_end_s;
    } cases[] = {{2.5, 0, 2.5}, {2.5, 1, 5}, {4, 1, 5}, {7, 1, 7}};
    FOR_EACH_MODEL (model) {
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
            const Outcome *outcome = scripted_run(
                (Trial){STAR("0-1", "1"), SENDER_AND_RECEIVER, "heartbeat=0", model},
                (Move[]){{1, LAUNCH, 0, 0}, {cases[i].launch_s, LAUNCH, 1, cases[i].worker}, {0}});
            assert_close(map_of(outcome, 1)->input_end_s, cases[i].input_end_s);
            assert_close(map_of(outcome, 1)->end_s, cases[i].input_end_s + 1);
        }
    }
}

TEST(a_suspension_does_not_shorten_the_wait)
{
    FOR_EACH_MODEL (model) {
        const Outcome *outcome = scripted_run(
            (Trial){STAR("0-1", "1"), SENDER_AND_RECEIVER, "heartbeat=0", model},
            (Move[]){{1, LAUNCH, 0, 0}, {2.5, LAUNCH, 1, 1}, {3, SUSPEND, 1}, {4, RESUME, 1}, {0}});
        assert_close(map_of(outcome, 1)->end_s, 6);
    }
}

/* Every job but the first gets data from the first, and every other kind of map a type. */
static char *with_vms_and_edges(GRand *random)
{
    g_autofree char *plain = random_workload(random);
    g_autoptr(GRegex) job = g_regex_new("<job id='(j[1-9])'", 0, 0, NULL);
    g_autofree char *linked =
        g_regex_replace(job, plain, -1, 0, "<edge from='j0' to='\\1' data='200MB'/>\\0", 0, NULL);
    GString *workload = g_string_new(linked);
    g_string_replace(workload, "<workflow ", "<vm-type id='v' memory='1GB'/><workflow ", 1);
    g_string_replace(workload, "work='3Gf'", "work='3Gf' vm='v'", 0);
    g_string_replace(workload, "work='0'", "work='0' vm='v'", 0);
    return g_string_free(workload, false);
}

TEST(vms_and_edges_keep_the_invariants)
{
    const char *const schedulers[] = {"gmap:depth=30,bundles=3", "gmap:depth=30,admission=on",
                                      "shsa", "ws", NULL};
    for (guint32 seed = 0; seed < 16; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *platform = random_platform(random, seed % SHAPE_COUNT);
        g_autofree char *workload = with_vms_and_edges(random),
                        *drawn = random_settings_with_overheads(random);
        g_autofree char *settings = g_strconcat(drawn, " memory=2GB", NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(schedulers); i++) {
            const Outcome *outcome = trial_run(
                (Trial){platform, workload, settings, (SharingModel)((seed / 4 + i) % 4),
                        schedulers[i], schedulers[i] ? NULL : &UNRULY_SCHEDULER, .seed = seed});
            assert_true(figure(outcome, FIGURE_WORKFLOWS) > 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vms_wait_for_memory_and_for_cpu),
        cmocka_unit_test(a_reduce_leaves_its_slot_free_until_the_maps_are_done),
        cmocka_unit_test(a_bundle_stays_on_one_vm),
        cmocka_unit_test(a_map_goes_to_its_input_and_a_reduce_to_its_map),
        cmocka_unit_test(under_the_paper_model_mapreduce_runs_as_planned),
        cmocka_unit_test(a_map_waits_for_what_is_left_of_the_transfer),
        cmocka_unit_test(a_suspension_does_not_shorten_the_wait),
        cmocka_unit_test(vms_and_edges_keep_the_invariants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
