/* The overheads of a real cluster against hand arithmetic. */
#include "support/scripted.h"

#define JOB(name, phases) "<workflow id='" name "'><job id='j'>" phases "</job></workflow>"
#define SECOND_MAP "<map tasks='1' work='1Gf'/>"

/* Start-up to 3, launch to 3.5, map to 5.5, delay to 6.5, launch to 7, shuffle start-up to 9,
 * reduce to 13, commit to 13.25. */
TEST(overheads_add_up_and_count_in_the_jobs_time)
{
    FOR_EACH_MODEL (model) {
        const Outcome *outcome = trial_run((Trial){
            STAR("0", "1"), ONE_JOB("<map tasks='1' work='2Gf'/><reduce tasks='1' work='4Gf'/>"),
            "heartbeat=0 job-startup=3 task-launch=0.5 reduce-delay=1 shuffle-startup=2 "
            "job-commit=0.25",
            model});
        const slotsim_attempt *map = done_stay(outcome, 0, SLOTSIM_MAP, 0);
        const slotsim_attempt *reduce = done_stay(outcome, 0, SLOTSIM_REDUCE, 0);
        assert_close(map->start_s, 3);
        assert_close(map->input_end_s, 3.5);
        assert_close(reduce->start_s, 6.5);
        assert_close(reduce->input_end_s, 9);
        assert_close(reduce->end_s, 13);
        assert_close(figure(outcome, FIGURE_MEAN_JOB_TIME), 13.25);
        assert_close(figure(outcome, FIGURE_MAKESPAN), 13.25);
    }
}

TEST(jobs_queue_to_start_up)
{
    const Outcome *outcome = trial_run((Trial){
        STAR("0", "4"), WORKLOAD(JOB("a", SECOND_MAP) JOB("b", SECOND_MAP) JOB("c", SECOND_MAP)),
        "heartbeat=0 job-startup=10 parallel-startups=2"});
    for (int job = 0; job < 3; job++)
        assert_close(done_stay(outcome, job, SLOTSIM_MAP, 0)->start_s, job < 2 ? 10 : 20);
}

TEST(a_successor_waits_for_the_commit_and_then_starts_up)
{
    const Outcome *outcome =
        trial_run((Trial){STAR("0", "1"),
                          WORKLOAD("<workflow id='w'><job id='a'>" SECOND_MAP
                                   "</job><job id='b' after='a'>" SECOND_MAP "</job></workflow>"),
                          "heartbeat=0 job-startup=3 job-commit=2"});
    assert_close(done_stay(outcome, 1, SLOTSIM_MAP, 0)->start_s, 3 + 1 + 2 + 3);
}

/* Three tasks run at half speed until the first ends at 2 s; two at 2/3 for 3 s; one alone for 3 s.
 */
TEST(contention_follows_the_number_of_computing_tasks)
{
    FOR_EACH_SHARED_MODEL (model) {
        const Outcome *outcome = trial_run(
            (Trial){STAR("0", "3"),
                    ONE_JOB("<map tasks='3' work='6Gf'><task work='1Gf'/><task work='3Gf'/></map>"),
                    "heartbeat=0 map-contention=0.5 reduce-contention=3", model});
        for (int map = 0; map < 3; map++)
            assert_near(done_stay(outcome, 0, SLOTSIM_MAP, map)->end_s, 2 + 3 * map, 1e-7);
    }
}

/* Four tasks on two cores are slowed twofold by the cores alone. */
TEST(contention_and_shared_cores_do_not_multiply)
{
    const Trial mild = {STAR("0", "2"), ONE_JOB("<map tasks='4' work='1Gf'/>"),
                        "heartbeat=0 map-slots=4 map-contention=0.1"};
    Trial severe = mild;
    severe.settings = "heartbeat=0 map-slots=4 map-contention=1";
    assert_close(figure(trial_run(mild), FIGURE_MAKESPAN), 2);
    assert_close(figure(trial_run(severe), FIGURE_MAKESPAN), 4);
}

TEST(a_suspended_launch_goes_on_where_it_stopped)
{
    FOR_EACH_MODEL (model) {
        const Trial trial = {STAR("0", "1"), ONE_JOB(SECOND_MAP), "task-launch=5", model};
        const Outcome *outcome =
            scripted_run(trial, (const Move[]){{1, LAUNCH}, {3, SUSPEND}, {10, RESUME}, {0}});
        assert_close(done_stay(outcome, 0, SLOTSIM_MAP, 0)->input_end_s, 13);
        assert_close(figure(outcome, FIGURE_MAKESPAN), 14);
    }
}

TEST(without_the_load_cap_the_first_worker_takes_all_it_can)
{
    Trial trial = {STAR("0-1", "2"), ONE_JOB("<map tasks='2' work='1Gf'/>"), "load-cap=true"};
    assert_int_equal(done_stay(trial_run(trial), 0, SLOTSIM_MAP, 1)->worker, 1);
    trial.settings = "load-cap=false";
    assert_int_equal(done_stay(trial_run(trial), 0, SLOTSIM_MAP, 1)->worker, 0);
}

/* Of four containers, reduces may have one when 4 of the 11 maps are done, two when 7 are, and all
 * but one when no map waits. */
TEST(reduces_that_go_first_ramp_up_with_the_maps)
{
    Trial trial = {
        STAR("0", "4"),
        ONE_JOB(
            "<map tasks='11' work='1Gf'><task index='10' work='5Gf'/></map><reduce tasks='4'/>"),
        "heartbeat=1 slots=4 reduces-first=true"};
    const Outcome *outcome = trial_run(trial);
    static const double starts_s[] = {1, 2, 4, 8};
    for (int reduce = 0; reduce < 4; reduce++)
        assert_close(done_stay(outcome, 0, SLOTSIM_REDUCE, reduce)->start_s, starts_s[reduce]);
    trial.settings = "heartbeat=1 slots=4";
    assert_close(done_stay(trial_run(trial), 0, SLOTSIM_REDUCE, 0)->start_s, 2);
}

/* Two reduces have 8 Gflop between them besides their setup, however that is written. */
TEST(a_new_division_leaves_each_reduce_its_setup)
{
    static const char *const workloads[] = {
        ONE_JOB("<map tasks='1'/><reduce tasks='2' setup='3Gf' work='4Gf'/>"),
        ONE_JOB(
            "<map tasks='1'/><reduce tasks='2' setup='3Gf' work='1Gf'><task work='7Gf'/></reduce>"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        const Trial trial = {STAR("0", "4"), workloads[i], "heartbeat=0 reduces=4"};
        assert_close(figure(trial_run(trial), FIGURE_MAKESPAN), 3 + 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overheads_add_up_and_count_in_the_jobs_time),
        cmocka_unit_test(jobs_queue_to_start_up),
        cmocka_unit_test(a_successor_waits_for_the_commit_and_then_starts_up),
        cmocka_unit_test(contention_follows_the_number_of_computing_tasks),
        cmocka_unit_test(contention_and_shared_cores_do_not_multiply),
        cmocka_unit_test(a_suspended_launch_goes_on_where_it_stopped),
        cmocka_unit_test(without_the_load_cap_the_first_worker_takes_all_it_can),
        cmocka_unit_test(reduces_that_go_first_ramp_up_with_the_maps),
        cmocka_unit_test(a_new_division_leaves_each_reduce_its_setup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
