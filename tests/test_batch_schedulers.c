/* The batch schedulers in simulation, with usage samples and aggregators. */
#include <math.h>

#include "schedulers/registry.h"
#include "support/stored.h"

#define SUBMITTED(id, when, phases) \
    "<workflow id='" id "' submit='" when "'><job id='j'>" phases "</job></workflow>"
#define TWO_HOSTS(profiles) \
    WITH_STORE(MACHINE("a", "1Gf", "1GBps", "") MACHINE("b", "1Gf", "1GBps", ""), profiles)

static const char *const NAMES[] = {"round-robin", "min-min", "max-min", "aco", "iaco", "iaco-ann"};

static double own_figure(const Outcome *outcome, const char *key)
{
    const slotsim_figure *figures = scheduler_find("iaco", NULL)->figures;
    int number = 0;
    while (!g_str_equal(figures[number].key, key))
        number++;
    return outcome->summary.figures[FIGURE_COUNT + number];
}

static int tasks_on(const Outcome *outcome, int worker)
{
    int count = 0;
    for (int i = 0; i < outcome->stay_count; i++)
        count += outcome->stays[i].worker == worker;
    return count;
}

TEST(the_worked_example_runs_as_planned_under_every_model)
{
    static const double makespans_s[] = {22, 15, 14, 13, 13, 13},
                        costs[] = {46, 54, 50, 51, 51, 51};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        for (SharingModel model = MODEL_FAST; model <= MODEL_PAPER; model++) {
            const Outcome *outcome =
                trial_run((Trial){WORKED_PLATFORM, WORKED_WORKLOAD, NULL, model, NAMES[i]});
            assert_close(figure(outcome, FIGURE_MAKESPAN), makespans_s[i]);
            assert_close(figure(outcome, FIGURE_PLANNED_MAKESPAN), makespans_s[i]);
            assert_close(figure(outcome, FIGURE_COST), costs[i]);
            assert_close(figure(outcome, FIGURE_MAKESPAN_BOUND), 12);
        }
    }
}

TEST(a_later_job_goes_round_what_is_queued)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        const Outcome *outcome =
            trial_run((Trial){TWO_HOSTS(""),
                              WORKLOAD(SUBMITTED("v", "0", "<map tasks='1' work='9Gf'/>")
                                           SUBMITTED("w", "1s", "<map tasks='1' work='2Gf'/>")),
                              .scheduler = NAMES[i]});
        assert_close(done_stay(outcome, 1, SLOTSIM_MAP, 0)->end_s, 3);
    }
}

/* The first task was planned to end at 1 s, and lasts until 10 s. */
TEST(a_slot_whose_task_is_overdue_does_not_count_as_idle)
{
    const Outcome *outcome =
        trial_run((Trial){TWO_HOSTS(SPEED_PROFILE("a", "-1", "0 0.1")),
                          WORKLOAD(SUBMITTED("v", "0", "<map tasks='1' work='1Gf'/>")
                                       SUBMITTED("w", "2s", "<map tasks='1' work='1Gf'/>")),
                          .scheduler = "min-min"});
    assert_close(done_stay(outcome, 1, SLOTSIM_MAP, 0)->end_s, 3);
}

TEST(maps_go_to_their_input_and_reduces_are_planned_at_slow_start)
{
    const Outcome *outcome = trial_run((Trial){
        STAR("0-1", "1"),
        ONE_JOB(
            "<map tasks='2' input='100MB' output='0'><task work='1Gf'><replica host='h1'/></task>"
            "<task work='5Gf'><replica host='h0'/></task></map><reduce tasks='2' work='2Gf'/>"),
        "heartbeat=0", .scheduler = "iaco"});
    assert_close(figure(outcome, FIGURE_LOCAL_MAP_RATIO), 1);
    assert_close(done_stay(outcome, 0, SLOTSIM_REDUCE, 1)->start_s, 1);
    assert_close(figure(outcome, FIGURE_MAKESPAN), 7);
    assert_close(figure(outcome, FIGURE_PLANNED_MAKESPAN), 7);
}

/* ---- Usage ---- */

/* Its figures are worker 0's samples, as read at 5 s and when the job ends. */
static void report_samples(slotsim_context *sim, void *reported, int tag G_GNUC_UNUSED)
{
    const slotsim_usage *samples = NULL;
    for (int i = 0, count = slotsim_take_usage(sim, 0, &samples); i < count; i++)
        for (int k = 0; k < samples[i].periods; k++)
            slotsim_report(sim, (*(int *)reported)++, samples[i].share);
}

static void begin_sampling(slotsim_context *sim, void *state G_GNUC_UNUSED, const double *period_s)
{
    slotsim_sample_usage(sim, *period_s);
    slotsim_set_timer(sim, 5, 0);
}

static void run_on_worker_1(slotsim_context *sim, void *state G_GNUC_UNUSED, const slotsim_job *job)
{
    slotsim_launch(sim, job, SLOTSIM_MAP, 0, 1);
}

static void report_the_rest(slotsim_context *sim, void *state, const slotsim_job *job G_GNUC_UNUSED)
{
    report_samples(sim, state, 0);
}

static const slotsim_scheduler SAMPLER = {
    .interface_version = SLOTSIM_INTERFACE_VERSION,
    .name = "sampler",
    .parameters = (const slotsim_parameter[]){{"period", SLOTSIM_SECONDS, "2s", 0, 9}, {0}},
    .state_size = sizeof(int),
    .start = begin_sampling,
    .job_ready = run_on_worker_1,
    .job_ended = report_the_rest,
    .timer_fired = report_samples,
    .figures = (const slotsim_figure[]){{"s0", "0"},
                                        {"s1", "1"},
                                        {"s2", "2"},
                                        {"s3", "3"},
                                        {"s4", "4"},
                                        {"s5", "5"},
                                        {"s6", "6"},
                                        {0}},
};

TEST(a_sample_is_the_mean_load_of_a_period_that_has_ended)
{
    static const double expected[] = {0.25, 0.3, 0.6, 0.6, 0, 0.5};
    Trial trial = {TWO_HOSTS(SPEED_PROFILE(
                       "a", "-1", "0 0.5\n1 1\n3 0.4\n8 3\n10 0\n10.5 1\n11 0.5\n11.5 0.5\n12 0")),
                   ONE_JOB("<map tasks='1' work='13.5Gf'/>"), .policy = &SAMPLER};
    for (; trial.model <= MODEL_PAPER; trial.model++) {
        const double *samples = &trial_run(trial)->summary.figures[FIGURE_COUNT];
        for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
            assert_close(samples[i], trial.model == MODEL_PAPER ? 0 : expected[i]);
        assert_true(isnan(samples[G_N_ELEMENTS(expected)]));
    }
    trial = (Trial){trial.platform, trial.workload, .policy = &SAMPLER, .parameters = "period=0"};
    assert_says(trial_attempt(trial)->message, "a period of 1 ms or more");
}

/* Host a gives 0.9 and 0.1 of its speed by turns, and at 1197 s it has just given 0.9. It should
 * get a third of the 30 tasks; by its last sample it gets 14, and by its nominal speed half. */
TEST(prediction_moves_work_off_a_loaded_host)
{
    static const struct {
        const char *scheduler;
        int tasks;
    } cases[] = {{"iaco", 15}, {"iaco:predictor=last", 14}, {"iaco-ann", 10}};
    const Outcome *outcome = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome =
            trial_run((Trial){TWO_HOSTS(SPEED_PROFILE("a", "12", "0 0.1\n6 0.9")),
                              WORKLOAD(SUBMITTED("w", "1197s", "<map tasks='30' work='6Gf'/>")),
                              .scheduler = cases[i].scheduler});
        assert_int_equal(tasks_on(outcome, 0), cases[i].tasks);
        assert_int_equal(isnan(own_figure(outcome, "usage_mse_last")) != 0, i == 0);
        assert_int_equal(isnan(own_figure(outcome, "usage_mse_ann")) != 0, i < 2);
    }
    /* On one of two hosts, every other sample is 0.8 from the last. */
    assert_near(own_figure(outcome, "usage_mse_last"), 0.64 / 4, 0.002);
    assert_true(own_figure(outcome, "usage_mse_ann") < 0.04);
}

TEST(a_load_that_has_yet_to_come_is_not_seen)
{
    const Outcome *outcome = trial_run((Trial){
        TWO_HOSTS(SPEED_PROFILE("a", "-1", "0 1\n600 0.1")),
        WORKLOAD(SUBMITTED("w", "600s", "<map tasks='10' work='1Gf'/>")), .scheduler = "iaco-ann"});
    assert_int_equal(tasks_on(outcome, 0), 5);
}

TEST(sampling_keeps_neither_a_stalled_run_nor_an_idle_one_busy)
{
    FOR_EACH_SHARED_MODEL (model) {
        const Outcome *outcome =
            trial_attempt((Trial){TWO_HOSTS(SPEED_PROFILE("a", "-1", "0 1\n1 0")),
                                  ONE_JOB("<map tasks='2' work='5Gf'/>"), NULL, model, "iaco-ann"});
        assert_says(outcome->message, "cannot go on after 5 s");
        outcome = trial_run((Trial){TWO_HOSTS(SPEED_PROFILE("a", "-1", "0 0.5\n10 1")),
                                    WORKLOAD(SUBMITTED("w", "9e9s", "<map tasks='2' work='3Gf'/>")),
                                    NULL, model, "iaco-ann"});
        assert_close(own_figure(outcome, "status_messages"), 3e9 + 1);
    }
}

/* ---- Aggregators ---- */

#define RACK(id)                                                                                   \
    "<cluster id='" id "' prefix='" id "' suffix='' radical='0-4' speed='1Gf' bw='1GBps' lat='0' " \
    "router_id='" id "-gate'/>"

TEST(two_aggregators_send_40_messages_for_200_and_halve_the_scores)
{
    Trial trial = {
        PLATFORM("<zone id='z' routing='Full'>" RACK("a") RACK(
            "b") "<link id='l' bandwidth='1GBps' latency='0'/><zoneRoute src='a' dst='b' "
                 "gw_src='a-gate' gw_dst='b-gate'><link_ctn id='l'/></zoneRoute></zone>"),
        ONE_JOB("<map tasks='20' work='30Gf'/>"), "heartbeat=0"};
    for (int racks = 0; racks <= 1; racks++) {
        trial.scheduler = racks ? "iaco:aggregators=rack" : "iaco";
        const Outcome *outcome = trial_run(trial);
        assert_close(figure(outcome, FIGURE_MAKESPAN), 60);
        assert_close(own_figure(outcome, "status_messages"), racks ? 40 : 200);
        assert_close(own_figure(outcome, "scores_evaluated"), 20 * (racks ? 5 : 10) * 300);
    }
}

TEST(on_one_unloaded_rack_iaco_ann_is_iaco)
{
    Trial trial = {STAR("0-6", "2"),
                   WORKLOAD(SUBMITTED("w", "10min",
                                      "<map tasks='50' input='64MB' work='3Gf'/>"
                                      "<reduce tasks='20' work-per-byte='30f' skew='1'/>")),
                   .scheduler = "iaco"};
    g_autofree Outcome *flat = g_memdup2(trial_run(trial), sizeof *flat);
    trial.scheduler = "iaco-ann";
    assert_memory_equal(trial_run(trial)->stays, flat->stays, sizeof flat->stays);
}

TEST(the_number_of_threads_changes_nothing)
{
    Trial trial = {
        PLATFORM("<zone id='z' routing='Full'><cluster id='c' prefix='h' suffix='' "
                 "radical='0-39' speed='1Gf' core='2' bw='100MBps' lat='0'/>" SPEED_PROFILE(
                     "h0", "12", "0 0.1\n6 0.9") SPEED_PROFILE("h1", "9", "0 1\n4 0.3") "</zone>"),
        WORKLOAD(SUBMITTED("w", "20min", "<map tasks='600' input='64MB' work='3Gf' output='0'/>")),
        "threads=1", .scheduler = "iaco-ann:iterations=3"};
    g_autofree Outcome *alone = g_memdup2(trial_run(trial), sizeof *alone);
    trial.settings = "threads=5";
    assert_memory_equal(trial_run(trial), alone, sizeof *alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worked_example_runs_as_planned_under_every_model),
        cmocka_unit_test(a_later_job_goes_round_what_is_queued),
        cmocka_unit_test(a_slot_whose_task_is_overdue_does_not_count_as_idle),
        cmocka_unit_test(maps_go_to_their_input_and_reduces_are_planned_at_slow_start),
        cmocka_unit_test(a_sample_is_the_mean_load_of_a_period_that_has_ended),
        cmocka_unit_test(prediction_moves_work_off_a_loaded_host),
        cmocka_unit_test(a_load_that_has_yet_to_come_is_not_seen),
        cmocka_unit_test(sampling_keeps_neither_a_stalled_run_nor_an_idle_one_busy),
        cmocka_unit_test(two_aggregators_send_40_messages_for_200_and_halve_the_scores),
        cmocka_unit_test(on_one_unloaded_rack_iaco_ann_is_iaco),
        cmocka_unit_test(the_number_of_threads_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
