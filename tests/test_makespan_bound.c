/* The lower bound in cases worked by hand. test_invariants.c holds it against random runs. */
#include <math.h>

#include "support/stored.h"

static double bound_of(Trial trial)
{
    const Outcome *outcome = trial_run(trial);
    assert_false(figure(outcome, FIGURE_MAKESPAN_BOUND) > figure(outcome, FIGURE_MAKESPAN) + 1e-9);
    return figure(outcome, FIGURE_MAKESPAN_BOUND);
}

#define TASK_OF_8_MB ONE_JOB("<map tasks='1' input='8MB' output='0'>" STORED_TASK("4Gf") "</map>")

/* The task takes 1 + 8, 2 + 2 or 4 + 1 s. */
TEST(the_longest_task_runs_where_work_and_transfer_together_are_least)
{
    for (SharingModel model = MODEL_FAST; model <= MODEL_PAPER; model++)
        assert_close(bound_of((Trial){WITH_STORE(MACHINE("a", "4Gf", "1MBps", "")
                                                     MACHINE("b", "2Gf", "4MBps", "")
                                                         MACHINE("c", "1Gf", "8MBps", ""),
                                                 ""),
                                      TASK_OF_8_MB, NULL, model}),
                     4);
}

TEST(a_transfer_counts_only_if_it_is_certain_and_its_link_cannot_grow)
{
    assert_close(bound_of((Trial){WORKED_PLATFORM, TASK_OF_8_MB}), 12);
    assert_close(
        bound_of((Trial){WORKED_PLATFORM,
                         ONE_JOB("<map tasks='1' input='8MB' work='4Gf' output='0'><task>"
                                 "<replica host='store'/><replica host='fast'/></task></map>")}),
        4);
    assert_close(
        bound_of((Trial){WITH_STORE(MACHINE("a", "1Gf", "1MBps", ""),
                                    "<trace id='t' periodicity='-1'>0 8e6</trace><trace_connect "
                                    "kind='BANDWIDTH' trace='t' element='a-link'/>"),
                         TASK_OF_8_MB}),
        4);
}

TEST(the_paper_model_always_sends_the_output)
{
    Trial trial = {STAR("0-1", "1"), ONE_JOB("<map tasks='4' work='1Gf' output='200MB'/>")};
    assert_close(bound_of(trial), 2);
    trial.model = MODEL_PAPER;
    assert_close(bound_of(trial), 6);
}

/* On 4 slots of each phase: 5 s to submit, 2 s of maps, a reduce of 3 s, and then a map of 4 s. */
TEST(phases_and_jobs_follow_each_other)
{
    assert_close(
        bound_of((Trial){
            STAR("0-1", "2"),
            WORKLOAD("<workflow id='w' submit='5s'><job id='b' after='a c'><map tasks='1' "
                     "work='4Gf'/></job>"
                     "<job id='a'><map tasks='8' work='1Gf'/><reduce tasks='1' work='3Gf'/></job>"
                     "<job id='c'><map tasks='1' work='1Gf'/></job></workflow>")}),
        14);
}

#define TEN_SECONDS(id, when)             \
    "<workflow id='" id "' submit='" when \
    "'><job id='j'><map tasks='10' work='1Gf'/></job></workflow>"

TEST(work_cannot_start_before_it_is_submitted)
{
    assert_close(bound_of((Trial){STAR("0-0", "1"), WORKLOAD(TEN_SECONDS("u", "53s") TEN_SECONDS(
                                                        "v", "0") TEN_SECONDS("w", "50s"))}),
                 70);
}

TEST(slots_share_cores_except_under_the_paper_model)
{
    Trial trial = {STAR("0-0", "2"), WORKLOAD(TEN_SECONDS("w", "0")), "map-slots=5"};
    assert_close(bound_of(trial), 5);
    trial.model = MODEL_PAPER;
    assert_close(bound_of(trial), 2);
    /* Both phases go through the one container. */
    trial =
        (Trial){STAR("0-0", "2"),
                WORKLOAD(TEN_SECONDS("v", "0") "<workflow id='w'><job id='j'><map tasks='1'/>"
                                               "<reduce tasks='3' work='1Gf'/></job></workflow>"),
                "slots=1"};
    assert_close(bound_of(trial), 13);
}

TEST(a_profile_above_1_lowers_it_and_noise_leaves_none)
{
    Trial trial = {
        WITH_STORE(MACHINE("a", "1Gf", "1MBps", ""), SPEED_PROFILE("a", "-1", "0 4\n1 2")),
        WORKLOAD(TEN_SECONDS("w", "0"))};
    for (; trial.model <= MODEL_PAPER; trial.model++)
        assert_close(bound_of(trial), trial.model == MODEL_PAPER ? 10 : 2.5);
    assert_true(isnan(bound_of((Trial){trial.platform, trial.workload, "noise=0.1"})));
}

/* Rejects workflows of one job, and merges a chain of two into a map of 3 s. */
static void reject_or_merge(slotsim_context *sim, void *state G_GNUC_UNUSED, int workflow)
{
    const slotsim_workflow *arrived = slotsim_get_workflow(sim, workflow);
    if (arrived->job_count == 1)
        slotsim_reject(sim, workflow);
    else
        slotsim_merge_jobs(sim, (int[]){arrived->first_job, arrived->first_job + 1}, 2,
                           (slotsim_phase_shape[]){{1, {.work_flop = 3e9}}, {0}});
}

static void launch(slotsim_context *sim, void *state G_GNUC_UNUSED, const slotsim_job *job)
{
    slotsim_launch(sim, job, SLOTSIM_MAP, 0, 0);
}

TEST(it_is_of_the_jobs_as_they_ran)
{
    const slotsim_scheduler policy = {SLOTSIM_INTERFACE_VERSION, "picky",
                                      .workflow_arrived = reject_or_merge, .job_ready = launch};
    Trial trial = {
        STAR("0-0", "1"),
        WORKLOAD(TEN_SECONDS(
            "v", "50s") "<workflow id='w'><job id='a'><map tasks='1' work='9Gf'/></job>"
                        "<job id='b' after='a'><map tasks='1' work='9Gf'/></job></workflow>"),
        .policy = &policy};
    assert_close(bound_of(trial), 3);
    trial.workload = WORKLOAD(TEN_SECONDS("v", "50s"));
    assert_true(isnan(bound_of(trial)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_task_runs_where_work_and_transfer_together_are_least),
        cmocka_unit_test(a_transfer_counts_only_if_it_is_certain_and_its_link_cannot_grow),
        cmocka_unit_test(the_paper_model_always_sends_the_output),
        cmocka_unit_test(phases_and_jobs_follow_each_other),
        cmocka_unit_test(work_cannot_start_before_it_is_submitted),
        cmocka_unit_test(slots_share_cores_except_under_the_paper_model),
        cmocka_unit_test(a_profile_above_1_lowers_it_and_noise_leaves_none),
        cmocka_unit_test(it_is_of_the_jobs_as_they_ran),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
