/* Stopping at the plan gives the simulation's figures, or else the simulation is run. */
#include <math.h>

#include "experiment/choice.h"
#include "generate/scenarios.h"
#include "schedulers/registry.h"
#include "support/trial.h"

static Summary summary_of(const Trial *trial, bool stop_at_plan)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Inputs) inputs = trial_inputs(trial);
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    scenario_adapt_cluster(inputs->cluster, trial->model, notices);
    g_autoptr(SchedulerChoice) scheduler = trial->policy
                                               ? scheduler_configure(trial->policy, NULL, &error)
                                               : scheduler_choose(trial->scheduler, &error);
    const Scenario scenario = {inputs->cluster, inputs->workload, scheduler, trial->model,
                               .seed = trial->seed};
    Summary summary = {0};
    if (!scheduler ||
        !run_scenario(&scenario, &(RunOptions){.stop_at_plan = stop_at_plan}, &summary, &error))
        fail_msg("%s", error->message);
    return summary;
}

/* Checks every figure that the shortcut gives, and says whether it was taken. */
static bool stops_at_plan(Trial trial)
{
    const Summary quick = summary_of(&trial, true), full = summary_of(&trial, false);
    const bool stopped = isnan(quick.figures[FIGURE_MEAN_TASK_TIME]);
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        const double given = quick.figures[figure], simulated = full.figures[figure];
        const bool is_owed =
            !stopped || figure <= FIGURE_MAKESPAN ||
            (figure >= FIGURE_ON_TIME_RATIO && figure <= FIGURE_VANISHED_WORK_RATIO);
        if (isnan(given) ? is_owed && !isnan(simulated)
                         : !(fabs(given - simulated) <= 1e-9 * (1 + fabs(simulated))))
            fail_msg("%s is %.17g, not %.17g\nseed %u, scheduler %s, settings %s\n%s\n%s",
                     FIGURES[figure].key, given, simulated, trial.seed, trial.scheduler,
                     trial.settings, trial.platform, trial.workload);
    }
    return stopped;
}

static char *submitted_together(const char *workload, const char *when)
{
    g_autoptr(GRegex) submit = g_regex_new("(?<=submit=')[^']*", 0, 0, NULL);
    return g_regex_replace_literal(submit, workload, -1, 0, when, 0, NULL);
}

TEST(list_planners_are_never_simulated)
{
    static const char *const schedulers[] = {
        "ws",
        "ws:accounting=paper,placement=ef,list=wsjt",
        "ws:conversion=cwc,placement=ea,division=de",
        "mrws",
        "tcc",
    };
    static const char *const settings[] = {"", "slots=2", "map-slots=1 replication=5",
                                           "replication=1 reduces=3"};
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (uint32_t seed = 0; seed < G_N_ELEMENTS(schedulers) * G_N_ELEMENTS(settings); seed++) {
        g_autofree char *platform = random_platform(random, (Shape)(seed / 2 % SHAPE_COUNT));
        g_autofree char *drawn = random_workload(random);
        g_autofree char *workload = submitted_together(drawn, seed % 3 ? "0" : "7.1s");
        assert_true(stops_at_plan(
            (Trial){platform, workload, settings[seed % G_N_ELEMENTS(settings)], MODEL_PAPER,
                    schedulers[seed % G_N_ELEMENTS(schedulers)], .seed = seed}));
    }
}

TEST(every_scheduler_keeps_its_figures)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (uint32_t i = 0; SCHEDULERS[i]; i++) {
        g_autofree char *platform = random_platform(random, SHAPE_LAB);
        g_autofree char *drawn = random_workload(random);
        g_autofree char *workload = submitted_together(drawn, "0");
        stops_at_plan((Trial){platform, workload, "", MODEL_PAPER, SCHEDULERS[i]->name, .seed = i});
    }
}

#define WORKFLOW(id, submit)                                            \
    "<workflow id='" id "' submit='" submit "'><job id='j'>"            \
    "<map tasks='5' input='50MB' work='1Gf' output-ratio='1'/><reduce " \
    "tasks='2'/></job></workflow>"

TEST(whatever_may_upset_a_plan_is_simulated)
{
    const char *together = WORKLOAD(WORKFLOW("a", "0") WORKFLOW("b", "0"));
    const char *apart = WORKLOAD(WORKFLOW("a", "0") WORKFLOW("b", "1s"));
    const char *platform = STAR("0-3", "1");
    assert_true(stops_at_plan((Trial){platform, together, "", MODEL_PAPER, "ws"}));
    assert_false(stops_at_plan((Trial){platform, together, "", MODEL_FAST, "ws"}));
    assert_false(stops_at_plan((Trial){platform, apart, "", MODEL_PAPER, "ws"}));
    assert_false(stops_at_plan((Trial){platform, together, "noise=0.2", MODEL_PAPER, "ws"}));
    assert_false(stops_at_plan((Trial){platform, together, "speculation=late", MODEL_PAPER, "ws"}));
    assert_false(stops_at_plan((Trial){platform, together, "", MODEL_PAPER, "fifo"}));
}

/* So that a new setting which changes the paper model's times cannot escape the audit. */
TEST(no_setting_parts_the_plan_from_the_simulation)
{
    for (const slotsim_parameter *setting = SETTINGS; setting->name; setting++) {
        const double usual = parameter_default(setting);
        const double other = CLAMP(usual > 0 ? 2 * usual : 2, setting->min, setting->max);
        g_autofree char *value = setting->kind == SLOTSIM_CHOICE
                                     ? parameter_choice(setting, usual == 0)
                                     : g_strdup_printf("%.17g", other);
        g_autofree char *assignment = g_strconcat(setting->name, "=", value, NULL);
        stops_at_plan(
            (Trial){STAR("0-3", "1"), WORKLOAD(WORKFLOW("a", "0")), assignment, MODEL_PAPER, "ws"});
    }
}

typedef struct {
    int job, task, worker;
    double start_s, end_s;
} Step;

enum { STEPS = 3 };
static const Step *script;
static bool asks;

static void follow_script(slotsim_context *sim, void *state G_GNUC_UNUSED,
                          int workflow G_GNUC_UNUSED)
{
    for (const Step *step = script; step < script + STEPS; step++)
        slotsim_plan(sim, slotsim_get_job(sim, step->job), SLOTSIM_MAP, step->task,
                     (slotsim_placement){step->worker, 0, step->start_s, step->end_s});
    if (asks)
        slotsim_slot_planned_until(sim, 0, 0);
}

/* Two maps of 1 s, then a job with one of 2 s. */
static bool passes(const Step *steps)
{
    static const slotsim_scheduler policy = {.interface_version = SLOTSIM_INTERFACE_VERSION,
                                             .name = "scripted",
                                             .workflow_arrived = follow_script};
    script = steps;
    return stops_at_plan((Trial){STAR("0-2", "1"),
                                 WORKLOAD("<workflow id='w'><job id='a'><map tasks='2' work='1Gf'/>"
                                          "</job><job id='b' after='a'><map tasks='1' work='2Gf'/>"
                                          "</job></workflow>"),
                                 "", MODEL_PAPER, .policy = &policy});
}

TEST(a_plan_with_wrong_times_is_not_believed)
{
    const Step right[] = {{0, 0, 0, 0, 1}, {0, 1, 0, 1, 2}, {1, 0, 1, 2, 4}};
    const Step too_short[] = {{0, 0, 0, 0, 1}, {0, 1, 0, 1, 2}, {1, 0, 1, 2, 3}};
    const Step idle[] = {{0, 0, 0, 0, 1}, {0, 1, 0, 1, 2}, {1, 0, 1, 3, 5}};
    const Step overlapping[] = {{0, 0, 0, 0, 1}, {0, 1, 0, 0, 1}, {1, 0, 1, 1, 3}};
    const Step successor_first[] = {{1, 0, 1, 0, 2}, {0, 0, 0, 0, 1}, {0, 1, 0, 1, 2}};
    const Step successor_between[] = {{0, 0, 0, 0, 1}, {1, 0, 1, 1, 3}, {0, 1, 0, 1, 2}};
    assert_true(passes(right));
    assert_false(passes(too_short));
    assert_false(passes(idle));
    assert_false(passes(overlapping));
    assert_false(passes(successor_first));
    assert_false(passes(successor_between));
    asks = true;
    assert_false(passes(right));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(list_planners_are_never_simulated),
        cmocka_unit_test(every_scheduler_keeps_its_figures),
        cmocka_unit_test(whatever_may_upset_a_plan_is_simulated),
        cmocka_unit_test(no_setting_parts_the_plan_from_the_simulation),
        cmocka_unit_test(a_plan_with_wrong_times_is_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
