/* The profit scheduler in cases worked by hand. */
#include "support/stored.h"

#define FLOW(id, terms, phases) \
    "<workflow id='" id "' " terms "><job id='j'>" phases "</job></workflow>"
#define MAPS(tasks, work) "<map tasks='" tasks "' work='" work "'/>"
#define ONE_SLOT WITH_STORE(MACHINE("a", "1Gf", "1MBps", ""), "")

static const Outcome *run(const char *platform, const char *workload, const char *settings,
                          SharingModel model)
{
    return trial_run((Trial){platform, workload, settings, model, "profit"});
}

static const slotsim_attempt *map_of(const Outcome *outcome, int job, int task)
{
    return done_stay(outcome, job, SLOTSIM_MAP, task);
}

#define LONG_AND_DEAR(deadline)                                          \
    WORKLOAD(FLOW("long", "deadline='5s' penalty='1'", MAPS("1", "4Gf")) \
                 FLOW("dear", "deadline='" deadline "' penalty='10'", MAPS("1", "2Gf")))

/* Whichever goes second ends at 6 s. Deadlines alone get the first case wrong, rates the second. */
TEST(the_order_weighs_deadlines_against_penalties)
{
    FOR_EACH_MODEL (model) {
        assert_close(figure(run(ONE_SLOT, LONG_AND_DEAR("5.5s"), NULL, model), FIGURE_PENALTY), 1);
        assert_close(figure(run(ONE_SLOT, LONG_AND_DEAR("9s"), NULL, model), FIGURE_PENALTY), 0);
    }
}

TEST(a_later_arrival_overtakes_at_the_next_free_slot)
{
    FOR_EACH_MODEL (model) {
        const Outcome *outcome =
            run(ONE_SLOT,
                WORKLOAD(FLOW("calm", "deadline='15s' penalty='5'", MAPS("10", "1Gf")) FLOW(
                    "urgent", "submit='2.5s' deadline='2.5s' penalty='1'", MAPS("2", "1Gf"))),
                NULL, model);
        assert_close(map_of(outcome, 1, 0)->start_s, 3);
        assert_close(figure(outcome, FIGURE_MAKESPAN), 12);
        assert_close(figure(outcome, FIGURE_PENALTY), 0);
    }
}

TEST(deadlines_go_first_then_priorities_then_the_shortest)
{
    const Outcome *outcome =
        run(ONE_SLOT,
            WORKLOAD(FLOW("long", "", MAPS("1", "2Gf")) FLOW("short", "", MAPS("1", "1Gf"))
                         FLOW("high", "priority='1'", MAPS("1", "4Gf"))
                             FLOW("dated", "deadline='1000s'", MAPS("1", "8Gf"))),
            NULL, MODEL_FAST);
    const double ends_s[] = {15, 13, 12, 8};
    for (int job = 0; job < 4; job++)
        assert_close(map_of(outcome, job, 0)->end_s, ends_s[job]);
}

/* On two slots the path of 1 + 3 s must start at once, although its first job is listed last. */
TEST(the_longest_path_goes_first)
{
    const Outcome *outcome = trial_run((Trial){
        STAR("0-0", "2"),
        WORKLOAD("<workflow id='w'><job id='wide'>" MAPS(
            "4", "1Gf") "</job>"
                        "<job id='head'>" MAPS("1", "1Gf") "</job>"
                                                           "<job id='tail' after='head'>" MAPS(
                                                               "1", "3Gf") "</job></workflow>"),
        NULL, MODEL_PAPER, "profit:conversion=none"});
    assert_close(figure(outcome, FIGURE_MAKESPAN), 4);
}

#define SLOW_AND_FAST \
    WITH_STORE(MACHINE("slow", "100Mf", "1MBps", "") MACHINE("fast", "1Gf", "1MBps", ""), "")

/* A task takes 10 s or 1 s. Of 3 the slow worker should get none, and of 15 one. */
TEST(a_slow_slot_is_left_idle_if_its_task_would_end_last)
{
    FOR_EACH_MODEL (model) {
        assert_close(
            figure(run(SLOW_AND_FAST, ONE_JOB(MAPS("3", "1Gf")), NULL, model), FIGURE_MAKESPAN), 3);
        assert_close(
            figure(run(SLOW_AND_FAST, ONE_JOB(MAPS("15", "1Gf")), NULL, model), FIGURE_MAKESPAN),
            14);
    }
}

/* The fast worker is taken for 100 s, which the second workflow cannot know. It expects to be done
 * there in 10 s at most, so its patience runs out within 4 x (10 - 1) s. */
TEST(no_stage_waits_for_ever_for_a_better_slot)
{
    const Outcome *outcome = run(
        SLOW_AND_FAST,
        WORKLOAD(FLOW("hog", "", MAPS("1", "100Gf")) FLOW("w", "submit='1s'", MAPS("1", "1Gf"))),
        NULL, MODEL_PAPER);
    assert_int_equal(map_of(outcome, 0, 0)->worker, 1);
    assert_int_equal(map_of(outcome, 1, 0)->worker, 0);
    assert_true(map_of(outcome, 1, 0)->start_s <= 1 + 36);
}

/* Each task takes 1 s on the worker that suits it, and 2 s on the other. */
TEST(a_slot_takes_the_task_that_suits_its_worker)
{
    const Outcome *outcome =
        run(WITH_STORE(
                MACHINE("sender", "1Gf", "2MBps", "") MACHINE("computer", "2Gf", "1MBps", ""), ""),
            WORKLOAD(FLOW("computes", "", MAPS("4", "2Gf"))
                         FLOW("sends", "", "<map tasks='4' work='0' output='2MB'/>")),
            NULL, MODEL_PAPER);
    assert_close(figure(outcome, FIGURE_MAKESPAN), 4);
}

#define MAP_ON(host)                                                                             \
    "<map tasks='1' input='1MB' output='0'><task work='1Gf'><replica host='" host "'/></task></" \
    "map>"

TEST(a_slot_takes_the_job_whose_split_it_holds)
{
    FOR_EACH_MODEL (model) {
        const Outcome *outcome = run(
            WITH_STORE(MACHINE("a", "1Gf", "1MBps", "") MACHINE("b", "1Gf", "1MBps", ""), ""),
            WORKLOAD(FLOW("first", "", MAP_ON("b")) FLOW("second", "", MAP_ON("a"))), NULL, model);
        assert_close(figure(outcome, FIGURE_LOCAL_MAP_RATIO), 1);
        assert_close(figure(outcome, FIGURE_MAKESPAN), 1);
    }
}

#define READS_10_MB "<map tasks='1' input='10MB' output='0'>" STORED_TASK("0") "</map>"

/* Each read fills the link for 10 s. Together they would both end at 20 s. */
TEST(a_full_link_is_left_to_the_more_urgent_task)
{
    FOR_EACH_MODEL (model) {
        const Outcome *outcome =
            run(WITH_STORE(LINKED_HOST("a", "1Gf", "1MBps", PROP("slots", "2")), ""),
                WORKLOAD(FLOW("calm", "deadline='20s' penalty='1'", READS_10_MB)
                             FLOW("urgent", "deadline='10s' penalty='1'", READS_10_MB)),
                NULL, model);
        assert_close(map_of(outcome, 1, 0)->end_s, 10);
        assert_close(map_of(outcome, 0, 0)->end_s, model == MODEL_PAPER ? 10 : 20);
    }
}

#define SITE(id, properties)                                                                 \
    "<cluster id='" id "' prefix='" id "' suffix='' radical='0-1' speed='1Gf' bw='100MBps' " \
    "lat='0' router_id='" id "-router'>" properties "</cluster>"
#define TWO_SITES(wan, west_properties)                                                         \
    PLATFORM("<zone id='z' routing='Full'>" SITE("west", west_properties) SITE(                 \
        "east",                                                                                 \
        "") "<link id='wan' bandwidth='" wan "' latency='0'/><zoneRoute src='west' dst='east' " \
            "gw_src='west-router' gw_dst='east-router'><link_ctn id='wan'/></zoneRoute></zone>")
#define SHUFFLES_400_MB \
    ONE_JOB("<map tasks='4' work='1Gf' output='100MB'/><reduce tasks='4' work='1Gf' output='0'/>")

/* Bit 0 for the west, and bit 1 for the east. */
static int sites_used(const char *platform)
{
    const Outcome *outcome = run(platform, SHUFFLES_400_MB, "heartbeat=0", MODEL_FAST);
    int sites = 0;
    for (int i = 0; i < outcome->stay_count; i++)
        sites |= 1 << (outcome->stays[i].worker / 2);
    return sites;
}

/* Spread out, 200 MB cross: in 200 s or in 0.02 s. Half the slots cost the job 2 s. */
TEST(a_job_stays_in_one_site_if_its_shuffle_would_cost_more)
{
    assert_int_equal(sites_used(TWO_SITES("1MBps", "")), 1);
    assert_int_equal(sites_used(TWO_SITES("10GBps", "")), 3);
    assert_int_equal(sites_used(TWO_SITES("1MBps", PROP("reduce-slots", "0"))), 2);
}

TEST(reduces_wait_for_the_last_map_to_start_and_for_their_release)
{
    const char *workload = ONE_JOB(MAPS("4", "1Gf") "<reduce tasks='1' work='1Gf'/>");
    const Outcome *outcome = run(STAR("0-0", "1"), workload, "heartbeat=0", MODEL_FAST);
    assert_true(done_stay(outcome, 0, SLOTSIM_REDUCE, 0)->start_s >= 3);
    assert_close(figure(outcome, FIGURE_MAKESPAN), 5);
    outcome = run(STAR("0-0", "1"), workload, "heartbeat=0 reduce-delay=9s", MODEL_FAST);
    assert_close(figure(outcome, FIGURE_MAKESPAN), 1 + 9 + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_weighs_deadlines_against_penalties),
        cmocka_unit_test(a_later_arrival_overtakes_at_the_next_free_slot),
        cmocka_unit_test(deadlines_go_first_then_priorities_then_the_shortest),
        cmocka_unit_test(the_longest_path_goes_first),
        cmocka_unit_test(a_slow_slot_is_left_idle_if_its_task_would_end_last),
        cmocka_unit_test(no_stage_waits_for_ever_for_a_better_slot),
        cmocka_unit_test(a_slot_takes_the_task_that_suits_its_worker),
        cmocka_unit_test(a_slot_takes_the_job_whose_split_it_holds),
        cmocka_unit_test(a_full_link_is_left_to_the_more_urgent_task),
        cmocka_unit_test(a_job_stays_in_one_site_if_its_shuffle_would_cost_more),
        cmocka_unit_test(reduces_wait_for_the_last_map_to_start_and_for_their_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
