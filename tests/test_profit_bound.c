/* The lower bound on the penalty, by hand and against every schedule of tiny instances. */
#include <math.h>

#include "support/stored.h"

#define FLOW(id, terms, tasks)                                       \
    "<workflow id='" id "' " terms "><job id='j'><map tasks='" tasks \
    "' work='1Gf'/></job></workflow>"
#define ONE_SLOT WITH_STORE(MACHINE("a", "1Gf", "1MBps", ""), "")

static const Outcome *run(const char *platform, const char *workload)
{
    return trial_run((Trial){platform, workload, NULL, MODEL_PAPER, "profit:conversion=none"});
}

static double bound_in(const Outcome *outcome)
{
    return outcome->summary.figures[FIGURE_COUNT];
}

/* The map takes 1 + 8 or 4 + 1 s, and the reduce 2 or 8 s. */
TEST(a_workflow_needs_its_path_on_the_best_workers)
{
    const Outcome *outcome =
        run(WITH_STORE(MACHINE("a", "4Gf", "1MBps", "") MACHINE("b", "1Gf", "8MBps", ""), ""),
            WORKLOAD("<workflow id='w' submit='50s' deadline='1s' penalty='3'><job id='j'>"
                     "<map tasks='1' work='4Gf' output='8MB'/>"
                     "<reduce tasks='1' work='8Gf' output='0'/></job></workflow>"));
    assert_near(bound_in(outcome), 3 * (5 + 2 - 1), 0.01);
}

/* With all of them late, Smith's rule is optimal: they end at 2, 3 and 6 s. */
TEST(it_is_exact_on_one_slot_when_all_are_late)
{
    const Outcome *outcome =
        run(ONE_SLOT, WORKLOAD(FLOW("u", "deadline='1s' penalty='2'", "1")
                                   FLOW("v", "deadline='1s' penalty='3'", "3")
                                       FLOW("w", "deadline='1s' penalty='8'", "2")));
    assert_close(bound_in(outcome), 8 * 1 + 2 * 2 + 3 * 5);
    assert_close(figure(outcome, FIGURE_PENALTY), bound_in(outcome));
}

#define PAIR(id, submit)                                               \
    FLOW(id "1", "submit='" submit "' deadline='2s' penalty='1'", "2") \
    FLOW(id "2", "submit='" submit "' deadline='2s' penalty='1'", "2")

TEST(busy_periods_add_up)
{
    assert_close(bound_in(run(ONE_SLOT, WORKLOAD(PAIR("u", "0") PAIR("v", "100s")))), 2 + 2);
}

TEST(there_is_none_where_it_might_not_hold_or_nothing_has_a_penalty)
{
    Trial trial = {ONE_SLOT, WORKLOAD(PAIR("u", "0")), .scheduler = "profit"};
    assert_true(isnan(bound_in(trial_run(trial))));
    trial.model = MODEL_PAPER;
    trial.settings = "noise=0.1";
    assert_true(isnan(bound_in(trial_run(trial))));
    assert_true(isnan(bound_in(run(ONE_SLOT, WORKLOAD(FLOW("w", "deadline='1s'", "2"))))));
}

enum { MOST_TASKS = 6, MOST_SLOTS = 6, INSTANCES = 120 };

typedef struct {
    int workflow;
    slotsim_phase phase;
    unsigned after; /* a bit for each task that must end first */
    double work_gflop, output_mb;
} Piece;

typedef struct {
    bool takes[SLOTSIM_PHASES];
    double gflop_per_s, mb_per_s;
} Lane;

typedef struct {
    Piece tasks[MOST_TASKS];
    Lane slots[MOST_SLOTS];
    int task_count, slot_count, workflow_count;
    double submit_s[MOST_TASKS], deadline_s[MOST_TASKS], rate[MOST_TASKS];
} Instance;

static char *draw_platform(GRand *random, Instance *instance)
{
    GString *hosts = g_string_new("<platform version='4.1'><zone id='z' routing='Cluster'>");
    for (int host = g_rand_int_range(random, 0, 3); host >= 0; host--) {
        const int speed = g_rand_int_range(random, 1, 5),
                  bandwidth = g_rand_int_range(random, 1, 5);
        const bool container = g_rand_boolean(random);
        instance->slots[instance->slot_count++] = (Lane){{true, container}, speed, bandwidth};
        if (!container)
            instance->slots[instance->slot_count++] = (Lane){{false, true}, speed, bandwidth};
        g_string_append_printf(hosts, LINKED_HOST("h%d", "%dGf", "%dMBps", "%s"), host, speed,
                               container ? PROP("slots", "1") : "", host, bandwidth, host, host,
                               host);
    }
    g_string_append(hosts, LINKED_HOST("store", "1Gf", "1TBps", PROP("slots", "0")));
    g_string_append(hosts, "</zone></platform>");
    return g_string_free(hosts, false);
}

/* Returns the phase's tasks as bits. */
static unsigned draw_phase(GRand *random, Instance *instance, GString *text, slotsim_phase phase,
                           unsigned after)
{
    const int wanted = g_rand_int_range(random, 1, 3);
    const int tasks = MIN(wanted, MOST_TASKS - instance->task_count);
    const int work = g_rand_int_range(random, 0, 9), output = g_rand_int_range(random, 0, 9);
    g_string_append_printf(text, "<%s tasks='%d' work='%dGf' output='%dMB'/>",
                           phase == SLOTSIM_MAP ? "map" : "reduce", tasks, work, output);
    const unsigned bits = ((1U << tasks) - 1) << instance->task_count;
    for (int i = 0; i < tasks; i++)
        instance->tasks[instance->task_count++] =
            (Piece){instance->workflow_count, phase, after, work, output};
    return bits;
}

static bool draws_more(GRand *random, const Instance *instance)
{
    return instance->task_count < MOST_TASKS && g_rand_int_range(random, 0, 4) == 0;
}

static char *draw_workload(GRand *random, Instance *instance)
{
    GString *text = g_string_new("<workload version='1'>");
    for (; instance->task_count < MOST_TASKS; instance->workflow_count++) {
        const int id = instance->workflow_count;
        const int submit_s = g_rand_int_range(random, 0, 4) ? 0 : g_rand_int_range(random, 1, 12);
        const int allowed_s = g_rand_int_range(random, 1, 9), rate = g_rand_int_range(random, 1, 9);
        instance->submit_s[id] = submit_s;
        instance->deadline_s[id] = submit_s + allowed_s;
        instance->rate[id] = rate;
        g_string_append_printf(text, "<workflow id='w%d' submit='%ds' deadline='%ds' penalty='%d'>",
                               id, submit_s, allowed_s, rate);
        unsigned first_job = 0;
        for (int job = 0; job == 0 || draws_more(random, instance); job++) {
            const bool follows = job > 0 && g_rand_boolean(random);
            g_string_append_printf(text, "<job id='j%d'%s>", job, follows ? " after='j0'" : "");
            unsigned last =
                draw_phase(random, instance, text, SLOTSIM_MAP, follows ? first_job : 0);
            if (draws_more(random, instance))
                last = draw_phase(random, instance, text, SLOTSIM_REDUCE, last);
            first_job = job == 0 ? last : first_job;
            g_string_append(text, "</job>");
        }
        g_string_append(text, "</workflow>");
    }
    g_string_append(text, "</workload>");
    return g_string_free(text, false);
}

typedef struct {
    unsigned placed;
    double end_s[MOST_TASKS], free_s[MOST_SLOTS], late_s[MOST_TASKS];
    double start_s, penalty; /* the first is of the last task placed */
} Partial;

/* Tries every task next on every slot, as early as it can start, in the order of the starts. Every
 * read is free, so no real schedule does better. */
static double least_penalty(const Instance *instance, const Partial *so_far, double best)
{
    if (so_far->placed == (1U << MOST_TASKS) - 1)
        return so_far->penalty;
    for (int index = 0; index < MOST_TASKS; index++) {
        const Piece *task = &instance->tasks[index];
        if (so_far->placed >> index & 1 || task->after & ~so_far->placed)
            continue;
        double ready_s = instance->submit_s[task->workflow];
        for (int other = 0; other < MOST_TASKS; other++)
            ready_s = MAX(ready_s, task->after >> other & 1 ? so_far->end_s[other] : 0);
        for (int slot = 0; slot < instance->slot_count; slot++) {
            const Lane *lane = &instance->slots[slot];
            Partial next = *so_far;
            next.start_s = MAX(ready_s, so_far->free_s[slot]);
            next.placed |= 1U << index;
            next.end_s[index] = next.free_s[slot] = next.start_s +
                                                    task->work_gflop / lane->gflop_per_s +
                                                    task->output_mb / lane->mb_per_s;
            double *late_s = &next.late_s[task->workflow];
            *late_s = MAX(*late_s, next.end_s[index] - instance->deadline_s[task->workflow]);
            next.penalty +=
                instance->rate[task->workflow] * (*late_s - so_far->late_s[task->workflow]);
            if (lane->takes[task->phase] && next.start_s >= so_far->start_s && next.penalty < best)
                best = least_penalty(instance, &next, best);
        }
    }
    return best;
}

TEST(it_never_exceeds_the_optimum)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    const char *wanted = g_getenv("SLOTSIM_SCENARIOS");
    const int instances = wanted ? (int)g_ascii_strtoll(wanted, NULL, 10) : INSTANCES;
    double bounds = 0, optima = 0;
    for (int i = 0; i < instances; i++) {
        Instance instance = {0};
        g_autofree char *platform = draw_platform(random, &instance);
        g_autofree char *workload = draw_workload(random, &instance);
        const double optimum = least_penalty(&instance, &(Partial){0}, INFINITY);
        const Outcome *outcome = run(platform, workload);
        const double bound = bound_in(outcome), penalty = figure(outcome, FIGURE_PENALTY);
        if (!(bound <= optimum + 1e-9 && optimum <= penalty + 1e-6))
            fail_msg("bound %g, optimum %g, penalty %g\n%s\n%s", bound, optimum, penalty, platform,
                     workload);
        bounds += bound;
        optima += optimum;
    }
    assert_true(bounds > optima / 2); /* or a bound of 0 would pass */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_workflow_needs_its_path_on_the_best_workers),
        cmocka_unit_test(it_is_exact_on_one_slot_when_all_are_late),
        cmocka_unit_test(busy_periods_add_up),
        cmocka_unit_test(there_is_none_where_it_might_not_hold_or_nothing_has_a_penalty),
        cmocka_unit_test(it_never_exceeds_the_optimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
