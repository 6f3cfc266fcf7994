/* Every scheduler under every model against the invariant suite, and the suite against forgeries.
 * SLOTSIM_SCENARIOS and SLOTSIM_COMBINATIONS set how many are tried. */
#include "generate/scenarios.h"
#include "output/invariants.h"
#include "schedulers/registry.h"
#include "support/trial.h"
#include "support/unruly.h"

static guint32 count_from(const char *variable, guint32 otherwise)
{
    const char *wanted = g_getenv(variable);
    return wanted ? (guint32)g_ascii_strtoull(wanted, NULL, 10) : otherwise;
}

static bool beats_the_bound(const Outcome *outcome)
{
    const double makespan_s = figure(outcome, FIGURE_MAKESPAN);
    return figure(outcome, FIGURE_MAKESPAN_BOUND) >
           makespan_s + 1e-6 + 100 * instant_width(makespan_s);
}

static void run_scenarios(const slotsim_scheduler *policy, const char *parameters,
                          int *stays_by_outcome)
{
    for (guint32 seed = 0; seed < count_from("SLOTSIM_SCENARIOS", 20); seed++) {
        g_auto(RandomScenario) drawn = random_scenario(seed);
        for (SharingModel model = MODEL_FAST; model <= MODEL_PAPER; model++) {
            const Trial trial = {drawn.platform,   drawn.workload,           drawn.settings, model,
                                 .policy = policy, .parameters = parameters, .seed = seed};
            const Outcome *outcome = trial_run(trial);
            assert_false(beats_the_bound(outcome));
            for (slotsim_outcome kind = SLOTSIM_DONE; kind <= SLOTSIM_SUSPENDED; kind++)
                stays_by_outcome[kind] += count_stays(outcome, kind);
            if (seed % 5 == model) {
                g_autofree Outcome *first = g_memdup2(outcome, sizeof *outcome);
                assert_memory_equal(trial_run(trial), first, sizeof *first);
            }
        }
    }
}

TEST(every_scheduler_keeps_the_invariants_and_repeats_itself)
{
    for (const slotsim_scheduler *const *policy = SCHEDULERS; *policy; policy++) {
        int stays[SLOTSIM_SUSPENDED + 1] = {0};
        run_scenarios(*policy, NULL, stays);
        assert_true(stays[SLOTSIM_DONE] > 0);
    }
}

/* Any value for each parameter that is a choice of words. */
static char *random_choices(GRand *random, const slotsim_scheduler *policy)
{
    GString *text = g_string_new(NULL);
    for (const slotsim_parameter *each = policy->parameters; each && each->name; each++) {
        if (each->kind != SLOTSIM_CHOICE)
            continue;
        g_auto(GStrv) words = g_strsplit(each->choices, " ", -1);
        g_string_append_printf(text, "%s%s=%s", text->len ? "," : "", each->name,
                               words[g_rand_int_range(random, 0, (int)g_strv_length(words))]);
    }
    return g_string_free(text, text->len == 0);
}

TEST(any_scheduler_with_any_choices_keeps_them)
{
    int policies = 0, failures = 0;
    while (SCHEDULERS[policies])
        policies++;
    for (guint32 seed = 1000; seed < 1000 + count_from("SLOTSIM_COMBINATIONS", 200); seed++) {
        g_auto(RandomScenario) drawn = random_scenario(seed);
        g_autoptr(GRand) random = g_rand_new_with_seed(~seed);
        const slotsim_scheduler *policy = SCHEDULERS[g_rand_int_range(random, 0, policies)];
        g_autofree char *choices = random_choices(random, policy);
        const SharingModel model = g_rand_int_range(random, MODEL_FAST, MODEL_PAPER + 1);
        const Outcome *outcome =
            trial_attempt((Trial){drawn.platform, drawn.workload, drawn.settings, model,
                                  .policy = policy, .parameters = choices, .seed = seed});
        if (outcome->fault || beats_the_bound(outcome)) {
            print_error("scenario %u, model %d, %s:%s: %s\n", seed, model, policy->name,
                        choices ? choices : "", outcome->message);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

TEST(reserving_planners_keep_them)
{
    int stays[SLOTSIM_SUSPENDED + 1] = {0};
    run_scenarios(scheduler_find("ws", NULL), "reserve=true,time-slot=100ms", stays);
    run_scenarios(scheduler_find("shsa", NULL), "candidates=all,time-slot=50ms,reservable=1",
                  stays);
    assert_true(stays[SLOTSIM_DONE] > 0);
}

TEST(preemption_for_deadlines_keeps_them)
{
    static const char *const variants[] = {
        "preempt=kill",
        "preempt-scope=all,resume-cost=700ms",
        "preempt=kill,preempt-scope=all,estimates=declared,overhead=0s",
        "preempt-scope=all,estimates=declared,deadline-model=printed,resume-cost=2s",
    };
    int stays[SLOTSIM_SUSPENDED + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        run_scenarios(scheduler_find("realtime", NULL), variants[i], stays);
    assert_true(stays[SLOTSIM_KILLED] > 0 && stays[SLOTSIM_SUSPENDED] > 0);
}

TEST(preemption_keeps_them)
{
    int stays[SLOTSIM_SUSPENDED + 1] = {0};
    run_scenarios(scheduler_find("fair", NULL),
                  "preemption=true,preemption-interval=0.5s,fair-share-timeout=0,node-delay=1s",
                  stays);
    assert_true(stays[SLOTSIM_KILLED] > 0);
}

TEST(kills_suspensions_and_backups_keep_them_too)
{
    int stays[SLOTSIM_SUSPENDED + 1] = {0};
    run_scenarios(&UNRULY_SCHEDULER, NULL, stays);
    assert_true(stays[SLOTSIM_KILLED] > 100 && stays[SLOTSIM_SUSPENDED] > 100);
}

typedef enum {
    HONEST,
    EARLY_JOB,
    SAME_HOST,
    SAME_SLOT,
    WRONG_SLOT,
    BYTES_LOST,
    BYTES_MADE,
    TOO_FAST,
    DONE_TWICE,
    TASK_SKIPPED,
    NEVER_ENDS,
    LINK_OVERFULL,
    OVERRUN,
    FORGERIES,
} Forgery;

/* The events of two maps of 100 bytes and 1 s side by side, with one thing wrong. */
static void forge(const Observers *observers, Forgery forgery)
{
    const slotsim_job job = {.tasks = {2}, .ready_s = forgery == EARLY_JOB ? 4 : 5, .end_s = 6};
    NOTIFY(observers, job_ready, &job);
    NOTIFY(observers, block_placed, (const int[]){0, forgery == SAME_HOST ? 0 : 1}, 2);
    slotsim_attempt maps[2];
    const int count = forgery == TASK_SKIPPED ? 1 : 2;
    for (int i = 0; i < count; i++) {
        maps[i] = (slotsim_attempt){.task = forgery == DONE_TWICE ? 0 : i,
                                    .slot = forgery == SAME_SLOT ? 0 : i + (forgery == WRONG_SLOT),
                                    .outcome = SLOTSIM_DONE,
                                    .start_s = 5,
                                    .input_end_s = forgery == TOO_FAST ? 5.1 : 5,
                                    .compute_end_s = 6,
                                    .end_s = 6};
        NOTIFY(observers, stay_started, &job, &maps[i]);
        const double bytes = 100 - (forgery == BYTES_LOST) + (forgery == BYTES_MADE);
        NOTIFY(observers, data_moved, &(DataMove){&maps[i], MOVE_READ, 1, 0, bytes});
    }
    NOTIFY(observers, reservation_ended, &job,
           &(Reservation){&maps[0], .overrun_s = forgery == OVERRUN});
    NOTIFY(observers, link_used,
           &(LinkUse){"l", 200, .capacity_bytes = forgery == LINK_OVERFULL ? 190 : 200});
    for (int i = 0; i < count; i++)
        NOTIFY(observers, stay_ended, &job, &maps[i]);
    NOTIFY(observers, job_ended, &job);
    if (forgery != NEVER_ENDS)
        NOTIFY(observers, workflow_ended, &(WorkflowEnd){0, 6});
}

TEST(the_suite_catches_each_forgery)
{
    static const char *const phrases[FORGERIES] = {
        [EARLY_JOB] = "before its workflow was submitted",
        [SAME_HOST] = "two replicas",
        [SAME_SLOT] = "occupied slot",
        [WRONG_SLOT] = "may not use",
        [BYTES_LOST] = "bytes missing",
        [BYTES_MADE] = "more bytes",
        [TOO_FAST] = "faster than its core",
        [DONE_TWICE] = "done twice",
        [TASK_SKIPPED] = "maps left",
        [LINK_OVERFULL] = "more than it can",
        [OVERRUN] = "overrun",
        [NEVER_ENDS] = "never ended",
    };
    g_autoptr(Inputs) inputs = trial_inputs(&(Trial){
        STAR("0-1", "2"), WORKLOAD("<workflow id='w' submit='5s'><job id='j'><map tasks='2' "
                                   "input='100B' work='1Gf' output='0'/></job></workflow>")});
    const Scenario scenario = {inputs->cluster, inputs->workload};
    for (Forgery forgery = HONEST; forgery < FORGERIES; forgery++) {
        Observers observers = {0};
        Invariants *suite = invariants_new(&scenario, &observers);
        forge(&observers, forgery);
        g_autoptr(GError) error = NULL;
        assert_int_equal(invariants_finish(suite, &error), forgery == HONEST);
        if (error)
            assert_says(error->message, phrases[forgery]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scheduler_keeps_the_invariants_and_repeats_itself),
        cmocka_unit_test(any_scheduler_with_any_choices_keeps_them),
        cmocka_unit_test(reserving_planners_keep_them),
        cmocka_unit_test(preemption_for_deadlines_keeps_them),
        cmocka_unit_test(preemption_keeps_them),
        cmocka_unit_test(kills_suspensions_and_backups_keep_them_too),
        cmocka_unit_test(the_suite_catches_each_forgery),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
