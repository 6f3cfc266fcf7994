/* The fit against histories that are made here from known constants. */
#include <math.h>

#include "calibrate/fit.h"
#include "calibrate/statistics.h"
#include "formats/job_draft.h"
#include "support/checks.h"

static const double MB = 1e6;

typedef struct {
    History *history;
    JobDraft draft;
    Evidence *evidence;
    Fit *fit;
} Made;

static int set_up(void **state)
{
    Made *made = *state = g_new0(Made, 1);
    made->history = history_new();
    made->draft = job_draft_open(made->history);
    made->evidence = evidence_new();
    return 0;
}

static int tear_down(void **state)
{
    Made *made = *state;
    fit_free(made->fit);
    evidence_free(made->evidence);
    job_draft_close(&made->draft);
    history_free(made->history);
    g_free(made);
    return 0;
}

static RecordedAttempt *add_task(Made *made, RecordedKind kind, int host, double start_s,
                                 double length_s)
{
    g_autofree char *id = g_strdup_printf("%u", made->draft.tasks->len);
    g_autofree char *name = g_strdup_printf("h%d", host);
    job_draft_add_task(&made->draft, id, kind);
    RecordedAttempt *attempt = job_draft_add_attempt(&made->draft, (int)made->draft.tasks->len - 1);
    attempt->host = history_add_host(made->history, name, NULL);
    attempt->outcome = RECORDED_SUCCEEDED;
    attempt->start_s = start_s;
    attempt->finish_s = start_s + length_s;
    return attempt;
}

/* Returns its end. */
static double add_map(Made *made, int host, double start_s, double length_s, double input_bytes,
                      double output_bytes)
{
    RecordedAttempt *map = add_task(made, RECORDED_MAP, host, start_s, length_s);
    map->read_bytes = input_bytes;
    map->map_output_bytes = map->written_bytes = output_bytes;
    return map->finish_s;
}

/* It has the tasks that were added since the last. */
static void add_job(Made *made, const char *name, double submit_s, double end_s)
{
    RecordedJob *job = &made->draft.job;
    job->id = "job";
    job->name = name;
    job->outcome = RECORDED_SUCCEEDED;
    job->submit_s = submit_s;
    job->finish_s = end_s;
    assert_true(job_draft_commit(&made->draft, NULL));
}

static const Fit *fit_of(Made *made)
{
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    assert_true(evidence_add(made->evidence, "made", made->history, notices));
    return made->fit = fit_new(made->evidence);
}

static void assert_cost(Cost cost, double fixed_s, double s_per_mb, double tolerance)
{
    assert_near(cost.fixed_s / fixed_s, 1, tolerance);
    assert_near(cost.s_per_byte * MB / s_per_mb, 1, tolerance);
}

/* Each of three slots runs 12 maps of 4 s + 0.1 s/MB, half a second apart. */
TEST(slots_overheads_and_costs)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double last_end_s = 0;
    for (int slot = 0; slot < 2 * 3; slot++) {
        double free_s = 7;
        for (int i = 0; i < 12; i++) {
            const double size = g_rand_double_range(random, 10, 200);
            free_s = add_map(*state, slot / 3, free_s + 0.5, 4 + 0.1 * size, size * MB, 0);
        }
        last_end_s = fmax(last_end_s, free_s);
    }
    add_job(*state, "scan", 0, last_end_s + 2);
    const Fit *fit = fit_of(*state);
    assert_true(fit->slots_were_filled);
    assert_int_equal(fit->typical_host.slots[SLOTSIM_MAP], 3);
    assert_near(fit_setting(fit, SET_TASK_LAUNCH), 0.5, 1e-6);
    assert_near(fit_setting(fit, SET_HEARTBEAT), 0, 1e-6);
    assert_close(fit_setting(fit, SET_JOB_STARTUP), 7);
    assert_close(fit_setting(fit, SET_JOB_COMMIT), 2);
    assert_close(fit_setting(fit, SET_MAP_CONTENTION), 0);
    assert_int_equal(fit->bandwidth_source, BANDWIDTH_ASSUMED);
    assert_cost(fit_program(fit, 0)->costs[SLOTSIM_MAP], 4, 0.1, 0.05);
}

/* A freed slot waits for the next of the beats every 3 s, and then 1 s for the launch. */
TEST(heartbeat_and_launch)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    double free_s = 0;
    for (int i = 0; i < 1000; i++)
        free_s = add_map(*state, 0, 3 * ceil(free_s / 3) + 1, g_rand_double_range(random, 10, 40),
                         MB, 0);
    add_job(*state, "scan", 0, free_s);
    const Fit *fit = fit_of(*state);
    assert_near(fit_setting(fit, SET_HEARTBEAT), 3, 0.1);
    assert_near(fit_setting(fit, SET_TASK_LAUNCH), 1, 0.2);
}

/* A host for each speed, with a slot whose maps take 10 s at speed 1, give or take `noise`. */
static const Fit *fit_speeds_of(Made *made, const double *speeds, int hosts, double noise)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    double last_end_s = 0;
    for (int host = 0; host < hosts; host++) {
        double free_s = 1;
        for (int i = 0; i < 20; i++)
            free_s = add_map(made, host, free_s,
                             10 / speeds[host] * g_rand_double_range(random, 1 - noise, 1 + noise),
                             MB, 0);
        last_end_s = fmax(last_end_s, free_s);
    }
    add_job(made, "scan", 0, last_end_s);
    return fit_of(made);
}

TEST(host_speeds)
{
    static const double speeds[] = {0.5, 1, 1, 1.5};
    const Fit *fit = fit_speeds_of(*state, speeds, 4, 0.02);
    for (int host = 0; host < 4; host++)
        assert_near(fit->hosts[host].speed, speeds[host], 0.02);
    assert_near(cost_time(fit_program(fit, 0)->costs[SLOTSIM_MAP], MB), 10, 0.02);
}

TEST(scatter_is_not_taken_for_speed)
{
    const Fit *fit = fit_speeds_of(*state, (const double[]){1, 1, 1, 1, 1, 1}, 6, 0.3);
    for (int host = 0; host < 6; host++)
        assert_close(fit->hosts[host].speed, 1);
    assert_near(fit->scatter, 0.3 / sqrt(3), 0.02);
}

/* Waves of one to four maps, of which each further one adds a quarter of the 8 s alone. */
TEST(contention)
{
    double now_s = 1;
    for (int wave = 0; wave < 8; wave++) {
        const double length_s = 8 + 2 * (wave % 4);
        for (int i = 0; i <= wave % 4; i++)
            add_map(*state, 0, now_s, length_s, MB, 0);
        now_s += length_s;
    }
    add_job(*state, "scan", 0, now_s);
    const Fit *fit = fit_of(*state);
    assert_close(fit_setting(fit, SET_MAP_CONTENTION), 0.25);
    assert_near(cost_time(fit_program(fit, 0)->costs[SLOTSIM_MAP], MB), 8, 1e-6);
}

/* A reduce starts 1.5 s after its one map, takes 2 s to begin fetching at 40 MB/s, and computes for
 * 3 s + 0.05 s/MB. */
TEST(bandwidth_and_the_reduces_costs)
{
    for (int job = 0; job < 6; job++) {
        const double size = 40 << job, submit_s = 1000 * job, shuffle_s = 2 + size / 40;
        const double map_end_s =
            add_map(*state, 0, submit_s + 5, 5 + 0.01 * size, size * MB, size * MB);
        RecordedAttempt *reduce =
            add_task(*state, RECORDED_REDUCE, 1, map_end_s + 1.5, shuffle_s + 3 + 0.05 * size);
        reduce->shuffle_end_s = reduce->start_s + shuffle_s;
        reduce->shuffle_bytes = size * MB;
        add_job(*state, "sort", submit_s, reduce->finish_s);
    }
    const Fit *fit = fit_of(*state);
    assert_int_equal(fit->bandwidth_source, BANDWIDTH_MEASURED);
    assert_close(fit_setting(fit, SET_HISTORY_BANDWIDTH), 40 * MB);
    assert_close(fit_setting(fit, SET_SHUFFLE_STARTUP), 2);
    assert_close(fit_setting(fit, SET_REDUCE_DELAY), 1.5);
    assert_cost(fit_program(fit, 0)->costs[SLOTSIM_REDUCE], 3, 0.05, 0.01);
}

/* Six jobs at once start up two at a time, in 10 s each. */
TEST(a_queue_of_startups)
{
    for (int job = 0; job < 6; job++)
        add_job(*state, "scan", 0, add_map(*state, job, 10 + 10 * floor(job / 2.0), 4, MB, 0));
    const Fit *fit = fit_of(*state);
    assert_close(fit_setting(fit, SET_JOB_STARTUP), 10);
    assert_close(fit_setting(fit, SET_PARALLEL_STARTUPS), 2);
}

/* Of 10 maps in a row, the reduce follows the third in one job and the last in the two others. */
TEST(each_part_of_a_history_has_its_own_slow_start)
{
    for (int job = 0; job < 3; job++) {
        const double submit_s = 200 * job, start_s = job == 0 ? 31 : 101;
        for (int i = 0; i < 10; i++)
            add_map(*state, 0, submit_s + 10 * i, 10, MB, MB);
        add_task(*state, RECORDED_REDUCE, 1, submit_s + start_s, 110 - start_s);
        add_job(*state, "sort", submit_s, submit_s + 110);
    }
    const Fit *fit = fit_of(*state);
    Settings own = settings_silent();
    assert_int_equal(fit_configured_part(fit, fit->evidence, 0, &own).job_count, 1);
    assert_close(ceil(10 * own.value[SET_SLOWSTART]), 3);
    assert_int_equal(fit_configured_part(fit, fit->evidence, 1, &own).job_count, 2);
    assert_close(own.value[SET_SLOWSTART], 1);
}

/* Every map takes 2 s + 0.03 s/MB of input + 0.07 s/MB of output. */
TEST(an_unseen_program_pays_for_input_and_output)
{
    static const double ratios[] = {0, 0.5, 2};
    double now_s = 0;
    for (size_t job = 0; job < G_N_ELEMENTS(ratios); job++) {
        const double submit_s = now_s;
        for (int size = 10; size <= 160; size *= 2)
            now_s = add_map(*state, 0, now_s, 2 + (0.03 + 0.07 * ratios[job]) * size, size * MB,
                            ratios[job] * size * MB);
        add_job(*state, "script", submit_s, now_s);
    }
    const Fit *fit = fit_of(*state);
    assert_int_equal(fit->programs->len, 3);

    Made *other = NULL;
    set_up((void **)&other);
    add_job(other, "script", 0, add_map(other, 0, 0, 999, 100 * MB, 100 * MB));
    const Evidence *unseen = fit_of(other)->evidence;
    assert_int_equal(fit_find_program(fit, evidence_job(unseen, 0)), -1);
    assert_cost(fit_cost_of(fit, unseen, evidence_job(unseen, 0), SLOTSIM_MAP), 2, 0.1, 0.02);
    tear_down((void **)&other);
}

TEST(company_equals_the_sum_of_overlaps)
{
    enum { SPANS = 60 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    Span spans[SPANS];
    for (int i = 0; i < SPANS; i++) {
        const double from_s = g_rand_int_range(random, 0, 40);
        spans[i] =
            (Span){i % 3, from_s, from_s + g_rand_int_range(random, 1, 9), g_rand_double(random)};
    }
    spans_find_company(spans, SPANS);
    for (const Span *a = spans; a < spans + SPANS; a++) {
        double overlap = 0;
        for (const Span *b = spans; b < spans + SPANS; b++)
            if (a->place == b->place)
                overlap +=
                    b->weight * fmax(fmin(a->until_s, b->until_s) - fmax(a->from_s, b->from_s), 0);
        assert_close(a->company, overlap / (a->until_s - a->from_s));
    }
}

#define MADE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        MADE(slots_overheads_and_costs),
        MADE(heartbeat_and_launch),
        MADE(host_speeds),
        MADE(scatter_is_not_taken_for_speed),
        MADE(contention),
        MADE(bandwidth_and_the_reduces_costs),
        MADE(a_queue_of_startups),
        MADE(each_part_of_a_history_has_its_own_slow_start),
        MADE(an_unseen_program_pays_for_input_and_output),
        cmocka_unit_test(company_equals_the_sum_of_overlaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
