/* What a policy can do, and what happens when it does what it may not. */
#include <math.h>

#include "support/trial.h"

/* A policy that follows a script: each step runs in the child at its time. */
typedef struct {
    double when_s;
    void (*act)(slotsim_context *sim);
} Step;

static const Step *script;
static const slotsim_attempt *held[4];

static void start(slotsim_context *sim, void *state G_GNUC_UNUSED,
                  const double *values G_GNUC_UNUSED)
{
    for (int step = 0; script[step].act; step++)
        slotsim_set_timer(sim, script[step].when_s, step);
}

static void timer_fired(slotsim_context *sim, void *state G_GNUC_UNUSED, int step)
{
    script[step].act(sim);
}

static const slotsim_scheduler SCRIPTED = {SLOTSIM_INTERFACE_VERSION, "scripted", .start = start,
                                           .timer_fired = timer_fired};

static const Outcome *play(Trial trial, const Step *steps)
{
    script = steps;
    trial.policy = &SCRIPTED;
    return trial_attempt(trial);
}

static const slotsim_attempt *launch(slotsim_context *sim, slotsim_phase phase, int task,
                                     int worker)
{
    return slotsim_launch(sim, slotsim_get_job(sim, 0), phase, task, worker);
}

#define ACTION(name, ...)                  \
    static void name(slotsim_context *sim) \
    {                                      \
        __VA_ARGS__;                       \
    }

ACTION(launch_first, held[0] = launch(sim, SLOTSIM_MAP, 0, 0))
ACTION(launch_second, held[1] = launch(sim, SLOTSIM_MAP, 1, 0))
ACTION(launch_reduce, held[2] = launch(sim, SLOTSIM_REDUCE, 0, 0))
ACTION(launch_far_away, launch(sim, SLOTSIM_MAP, 0, 99))
ACTION(launch_unknown, launch(sim, SLOTSIM_MAP, 7, 0))
ACTION(suspend_first, slotsim_suspend(sim, held[0]))
ACTION(resume_first, slotsim_resume(sim, held[0]))
ACTION(kill_first, slotsim_kill(sim, held[0]))
ACTION(back_up_here, slotsim_backup(sim, held[0], 0))
ACTION(back_up_there, slotsim_backup(sim, held[0], 1))
ACTION(reject_late, slotsim_reject(sim, 0))
ACTION(set_past_timer, slotsim_set_timer(sim, 0.5, 0))
ACTION(crash, raise(SIGABRT), (void)sim)

#define ON_H1 "<task><replica host='h1'/></task>"

/* 4 s of reading, 4 s of work. Pauses in either stage lose nothing, and use nothing. */
TEST(a_suspended_attempt_keeps_its_progress)
{
    FOR_EACH_SHARED_MODEL (model) {
        const Trial trial = {
            STAR("0-1", "1"),
            ONE_JOB("<map tasks='1' input='400MB' work='4Gf' output='0'>" ON_H1 "</map>"),
            .model = model};
        const Outcome *outcome = play(trial, (const Step[]){{1, launch_first},
                                                            {2, suspend_first},
                                                            {10, resume_first},
                                                            {14, suspend_first},
                                                            {20, resume_first},
                                                            {0}});
        assert_string_equal(outcome->message, "");
        assert_int_equal(count_stays(outcome, SLOTSIM_SUSPENDED), 2);
        assert_close(outcome->stays[1].input_end_s, 13);
        assert_close(figure(outcome, FIGURE_MAKESPAN), 23);
        assert_close(figure(outcome, FIGURE_MEAN_TASK_TIME), 8);
        assert_close(figure(outcome, FIGURE_NETWORK_BYTES), 400e6);
    }
}

/* The two reads share 100 MB/s from 1 s. After the kill at 3 s the other has 300 MB left, and the
 * whole link. */
TEST(a_kill_frees_the_link_at_once_and_loses_the_progress)
{
    FOR_EACH_SHARED_MODEL (model) {
        const Trial trial = {
            STAR("0-1", "2"),
            ONE_JOB("<map tasks='2' input='400MB' output='0'>" ON_H1 ON_H1 "</map>"),
            .model = model};
        const Outcome *outcome = play(
            trial,
            (const Step[]){
                {1, launch_first}, {1, launch_second}, {3, kill_first}, {10, launch_first}, {0}});
        assert_string_equal(outcome->message, "");
        assert_close(done_stay(outcome, 0, SLOTSIM_MAP, 1)->end_s, 6);
        assert_close(done_stay(outcome, 0, SLOTSIM_MAP, 0)->end_s, 14);
        assert_int_equal(done_stay(outcome, 0, SLOTSIM_MAP, 0)->number, 1);
        assert_close(figure(outcome, FIGURE_NETWORK_BYTES), 900e6);
    }
}

/* The original would read until 5 s and end at 7; the backup has its input and ends at 4. */
TEST(the_first_of_two_attempts_to_finish_kills_the_other)
{
    const Trial trial = {
        STAR("0-1", "1"),
        ONE_JOB("<map tasks='1' input='400MB' work='2Gf' output='0'>" ON_H1 "</map>")};
    const Outcome *outcome =
        play(trial, (const Step[]){{1, launch_first}, {2, back_up_there}, {0}});
    assert_string_equal(outcome->message, "");
    assert_int_equal(done_stay(outcome, 0, SLOTSIM_MAP, 0)->worker, 1);
    assert_int_equal(outcome->stays[1].outcome, SLOTSIM_KILLED);
    assert_close(outcome->stays[1].end_s, 4);
    assert_close(figure(outcome, FIGURE_MAPS), 1);
}

TEST(illegal_actions_are_refused_by_name)
{
    static const struct {
        Step steps[4];
        const char *phrase;
    } cases[] = {
        {{{1, launch_first}, {2, launch_first}},
         "launch map 0 of job 'j', but it is running or done"},
        {{{1, launch_first}, {2, launch_second}}, "'h0' has no free map slot"},
        {{{1, launch_reduce}}, "slow start has not released"},
        {{{1, launch_far_away}}, "does not exist"},
        {{{1, launch_unknown}}, "no such task"},
        {{{1, launch_first}, {2, resume_first}}, "resume map 0 of job 'j', but it is running"},
        {{{1, launch_first}, {2, suspend_first}, {3, suspend_first}}, "it is suspended"},
        {{{1, launch_first}, {2, back_up_here}}, "back up map 0"},
        {{{1, kill_first}}, "kill no attempt"},
        {{{1, reject_late}}, "other than the one arriving"},
        {{{1, set_past_timer}}, "not a time to come"},
    };
    const Trial trial = {STAR("0-1", "1"),
                         ONE_JOB("<map tasks='2' work='9Gf'/><reduce tasks='1'/>")};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Outcome *outcome = play(trial, cases[i].steps);
        assert_int_equal(outcome->fault, FAULT_RUN);
        assert_says(outcome->message, "scheduler 'scripted' broke a rule");
        assert_says(outcome->message, cases[i].phrase);
    }
    assert_says(play(trial, (const Step[]){{1, crash}, {0}})->message, "crashed");
}

#define TWO_JOBS                                                                \
    WORKLOAD("<workflow id='w' deadline='1h' profit='5'>"                       \
             "<job id='a'><map tasks='3' work='9Gf'/><reduce tasks='1'/></job>" \
             "<job id='b' after='a'><map tasks='1'/></job></workflow>")

TEST(a_stalled_run_says_what_waits_for_what)
{
    const Outcome *outcome = play((Trial){STAR("0", "1"), TWO_JOBS},
                                  (const Step[]){{1, launch_first}, {2, suspend_first}, {0}});
    assert_int_equal(outcome->fault, FAULT_RUN);
    assert_says(outcome->message, "map 0 on 'h0' waits for scheduler 'scripted' to resume it");
    assert_says(outcome->message, "2 of its 3 maps wait for a slot from scheduler 'scripted'");
    assert_says(outcome->message, "its reduces wait for 3 of its maps");
    assert_says(outcome->message, "job 'b': waits for job 'a'");
}

static void ask_for_more(slotsim_context *sim, void *state G_GNUC_UNUSED, int worker G_GNUC_UNUSED)
{
    slotsim_keep_offering(sim);
}

static void launch_after_ten_seconds(slotsim_context *sim, void *state, int worker)
{
    if (slotsim_now(sim) < 10)
        ask_for_more(sim, state, worker);
    else
        launch(sim, SLOTSIM_MAP, 0, worker);
}

/* Two workers beat every 1.5 s between them, so the first beat from 10 s on is at 10.5. */
TEST(offers_go_on_while_the_policy_asks_but_not_for_ever)
{
    slotsim_scheduler policy = {SLOTSIM_INTERFACE_VERSION, "patient",
                                .slots_offered = launch_after_ten_seconds};
    const Trial trial = {STAR("0-1", "1"), ONE_JOB("<map tasks='1'/>"), .policy = &policy};
    assert_close(figure(trial_run(trial), FIGURE_MAKESPAN), 10.5);
    policy.slots_offered = ask_for_more;
    assert_says(trial_attempt(trial)->message, "wait for a slot from scheduler 'patient'");
}

static void reject_unless_peeking(slotsim_context *sim, void *state G_GNUC_UNUSED, int workflow)
{
    const bool sees_the_future = slotsim_get_workflow(sim, workflow + 1) || slotsim_get_job(sim, 2);
    if (workflow == 1 || !sees_the_future)
        slotsim_reject(sim, workflow);
}

TEST(a_run_of_rejected_workflows_ends_normally)
{
    const slotsim_scheduler policy = {SLOTSIM_INTERFACE_VERSION, "doorman",
                                      .workflow_arrived = reject_unless_peeking};
    const Outcome *outcome = trial_run((Trial){
        STAR("0", "1"),
        WORKLOAD("<workflow id='a' deadline='1h' profit='5'><job id='x'><map tasks='1'/></job>"
                 "<job id='y'><map tasks='1'/></job></workflow>"
                 "<workflow id='b' submit='9s'><job id='z'><map tasks='1'/></job></workflow>"),
        .policy = &policy});
    assert_close(figure(outcome, FIGURE_WORKFLOWS), 2);
    assert_close(figure(outcome, FIGURE_JOBS), 0);
    assert_close(figure(outcome, FIGURE_ON_TIME_RATIO), 0);
    assert_close(figure(outcome, FIGURE_PROFIT), 0);
}

static void add_square(void *squares, int piece)
{
    ((int *)squares)[piece] += piece * piece;
}

static void report_squares(slotsim_context *sim, void *state G_GNUC_UNUSED, int workflow)
{
    int squares[100] = {0}, sum = 0;
    slotsim_parallel(sim, G_N_ELEMENTS(squares), add_square, squares);
    for (size_t i = 0; i < G_N_ELEMENTS(squares); i++)
        sum += squares[i];
    slotsim_report(sim, 1, sum);
    slotsim_reject(sim, workflow);
}

TEST(a_policy_works_in_parallel_and_reports_figures_of_its_own)
{
    static const slotsim_figure figures[] = {{"unset"}, {"squares"}, {0}};
    slotsim_scheduler policy = {SLOTSIM_INTERFACE_VERSION, "adder",
                                .workflow_arrived = report_squares, .figures = figures};
    const Outcome *outcome =
        trial_run((Trial){STAR("0", "1"), .settings = "threads=5", .policy = &policy});
    assert_true(isnan(figure(outcome, FIGURE_COUNT)));
    assert_close(figure(outcome, FIGURE_COUNT + 1), 99 * 100 * 199 / 6.0);
    policy.figures++;
    assert_says(trial_attempt((Trial){STAR("0", "1"), .policy = &policy})->message,
                "figure 1, which it does not declare");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suspended_attempt_keeps_its_progress),
        cmocka_unit_test(a_kill_frees_the_link_at_once_and_loses_the_progress),
        cmocka_unit_test(the_first_of_two_attempts_to_finish_kills_the_other),
        cmocka_unit_test(illegal_actions_are_refused_by_name),
        cmocka_unit_test(a_stalled_run_says_what_waits_for_what),
        cmocka_unit_test(offers_go_on_while_the_policy_asks_but_not_for_ever),
        cmocka_unit_test(a_run_of_rejected_workflows_ends_normally),
        cmocka_unit_test(a_policy_works_in_parallel_and_reports_figures_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
