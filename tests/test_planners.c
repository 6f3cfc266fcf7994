/* The workflow planners in whole simulations, the paper model, and the rules for plans. */
#include <math.h>
#include <sys/mman.h>

#include "generate/scenarios.h"
#include "schedulers/registry.h"
#include "support/trial.h"

#define SERVER(name, map_speed, reduce_speed, bandwidth)                                       \
    "<host id='" name "' speed='1Mf' core='2'>" PROP("map-speed", map_speed)                   \
        PROP("reduce-speed", reduce_speed) "</host><link id='l" name "' bandwidth='" bandwidth \
                                           "' sharing_policy='SPLITDUPLEX'/>"                  \
                                           "<host_link id='" name "' up='l" name               \
                                           "_UP' down='l" name "_DOWN'/>"
#define ON(first, second) "<task><replica host='" first "'/><replica host='" second "'/></task>"
#define WORKFLOW(id, terms, jobs) "<workflow id='" id "' " terms ">" jobs "</workflow>"
#define JOB(id, after, phases) "<job id='" id "' after='" after "'>" phases "</job>"
#define ROOT(id, phases) "<job id='" id "'>" phases "</job>"
#define SECONDS(seconds) "<map tasks='1' work='" seconds "Gf'/>"

static const char THREE_SERVERS[] = PLATFORM(
    "<zone id='z' routing='Cluster'>" SERVER("s0", "4Mf", "2Mf", "32MBps")
        SERVER("s1", "8Mf", "1Mf", "16MBps") SERVER("s2", "2Mf", "4Mf", "64MBps") "</zone>");
static const char ONE_SLOT_EACH[] = "map-slots=1 reduce-slots=1 replication=2";

enum { MOST_JOBS_SEEN = 64, MOST_MAPS_SEEN = 8, REPLICAS = 3 };

/* What a watched policy saw, in memory shared with the process that simulates. */
typedef struct {
    int ended;
    double planned_end_s[MOST_JOBS_SEEN], end_s[MOST_JOBS_SEEN]; /* in order of ending */
    /* Sets of workers, a bit for each. Those for job 0's reduces are by first_replica_only. */
    unsigned reduce_holders[2], forecast[MOST_MAPS_SEEN], placed[MOST_MAPS_SEEN];
} Seen;

static Seen *seen;
static const slotsim_scheduler *watched;

static unsigned expected_holders(slotsim_context *sim, const slotsim_job *job, slotsim_phase phase,
                                 int task, bool first_replica_only)
{
    const int *workers = NULL;
    unsigned set = 0;
    for (int i = slotsim_expected_holders(sim, job, phase, task, first_replica_only, &workers);
         i > 0; i--)
        set |= 1U << (workers[i - 1] % 32);
    return set;
}

static void watch_plan(slotsim_context *sim, void *state, int tag)
{
    watched->timer_fired(sim, state, tag);
    const slotsim_job *first = slotsim_get_job(sim, 0), *second = slotsim_get_job(sim, 1);
    for (int only = 0; only < 2 && first && first->tasks[SLOTSIM_REDUCE] > 0; only++)
        seen->reduce_holders[only] = expected_holders(sim, first, SLOTSIM_REDUCE, 0, only);
    for (int map = 0;
         slotsim_now(sim) == 0 && second && map < MIN(second->tasks[SLOTSIM_MAP], MOST_MAPS_SEEN);
         map++)
        seen->forecast[map] = expected_holders(sim, second, SLOTSIM_MAP, map, false);
}

static void watch_ready(slotsim_context *sim, void *state G_GNUC_UNUSED, const slotsim_job *job)
{
    for (int map = 0; job->id == 1 && map < MIN(job->tasks[SLOTSIM_MAP], MOST_MAPS_SEEN); map++) {
        const int *workers = NULL;
        for (int i = slotsim_replicas(sim, job, map, &workers); i > 0; i--)
            seen->placed[map] |= 1U << (workers[i - 1] % 32);
    }
}

static void watch_end(slotsim_context *sim G_GNUC_UNUSED, void *state G_GNUC_UNUSED,
                      const slotsim_job *job)
{
    if (seen->ended < MOST_JOBS_SEEN) {
        seen->planned_end_s[seen->ended] = job->planned_end_s;
        seen->end_s[seen->ended++] = job->end_s;
    }
}

/* Runs the trial's planner with its parameters, and fills `seen`. */
static const Outcome *watch(Trial trial)
{
    if (!seen)
        seen = mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(seen, MAP_FAILED);
    *seen = (Seen){0};
    watched = scheduler_find(trial.scheduler, NULL);
    slotsim_scheduler policy = *watched;
    policy.timer_fired = watch_plan;
    policy.job_ready = watch_ready;
    policy.job_ended = watch_end;
    trial.policy = &policy;
    return trial_run(trial);
}

static void expect_task(const Outcome *outcome, int job, slotsim_phase phase, int task, int worker,
                        double end_s)
{
    const slotsim_attempt *stay = done_stay(outcome, job, phase, task);
    assert_int_equal(stay->worker, worker);
    assert_near(stay->end_s, end_s, 1e-7);
}

static double end_of(const Outcome *outcome, int job)
{
    return done_stay(outcome, job, SLOTSIM_MAP, 0)->end_s;
}

static const char PLACEMENT_EXAMPLE[] = WORKLOAD(WORKFLOW(
    "w", "deadline='160s' profit='1000' penalty='12.5'",
    ROOT("j",
         "<map tasks='3' input='256MB' work-per-byte='1f' output-ratio='0.5'>" ON("s0", "s2") ON(
             "s2", "s0")
             ON("s2",
                "s1") "</map>"
                      "<reduce tasks='1' chunk='256MB' work-per-byte='1f' output-ratio='0.25'/>")));

TEST(the_four_placement_rules_by_hand)
{
    static const struct {
        const char *parameters;
        int workers[4];
        double ends_s[4], profit;
    } rules[] = {{"placement=ts", {1, 0, 1, 2}, {56, 68, 96, 161}, 987.5},
                 {"placement=ef", {1, 0, 1, 2}, {56, 76, 112, 179}, 762.5},
                 {"placement=rea", {0, 2, 1, 2}, {68, 130, 40, 195}, 562.5},
                 {"placement=ea", {0, 2, 1, 0}, {68, 130, 56, 264}, -300}};
    Trial trial = {THREE_SERVERS, PLACEMENT_EXAMPLE, ONE_SLOT_EACH, MODEL_PAPER, "ws"};
    /* A workload cannot say where output goes. Find a seed by which only s2 holds that of every
     * map, and not always as the first replica. */
    for (watch(trial); seen->reduce_holders[false] != 1U << 2 || seen->reduce_holders[true] != 0;
         watch(trial))
        assert_true(++trial.seed < 100);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        trial.parameters = rules[i].parameters;
        const Outcome *outcome = watch(trial);
        for (int task = 0; task < 4; task++)
            expect_task(outcome, 0, task < 3 ? SLOTSIM_MAP : SLOTSIM_REDUCE, task % 3,
                        rules[i].workers[task], rules[i].ends_s[task]);
        assert_close(figure(outcome, FIGURE_PROFIT), rules[i].profit);
        assert_close(figure(outcome, FIGURE_PLANNED_PROFIT), rules[i].profit);
    }
}

/* The maps take 256/4 + 128/32, 256/8 + 128/16 + 256/16 and 256/2 + 128/64. With one replica, the
 * reduce is local only if one server holds all three outputs; it takes 256/2 + 64/32 + 128/32. */
TEST(the_paper_model_times_any_scheduler_by_its_formula)
{
    const char *workload = ONE_JOB(
        "<map tasks='3' input='256MB' work-per-byte='1f' output-ratio='0.5'>" ON("s0", "s2")
            ON("s2", "s0") ON(
                "s2",
                "s0") "</map>"
                      "<reduce tasks='1' chunk='256MB' work-per-byte='1f' output-ratio='0.25'/>");
    const char *settings = "map-slots=1 reduce-slots=1 replication=1 heartbeat=7s slowstart=0";
    const Outcome *outcome =
        trial_run((Trial){THREE_SERVERS, workload, settings, MODEL_PAPER, "fifo"});
    expect_task(outcome, 0, SLOTSIM_MAP, 0, 0, 68);
    expect_task(outcome, 0, SLOTSIM_MAP, 1, 1, 56);
    expect_task(outcome, 0, SLOTSIM_MAP, 2, 2, 130);
    expect_task(outcome, 0, SLOTSIM_REDUCE, 0, 0, 130 + 134);
    assert_true(isnan(figure(outcome, FIGURE_PLANNED_MAKESPAN)));
}

/* Chains, forks and joins of like tasks, in workflows that arrive while others run. */
static char *overlapping_workflows(GRand *random)
{
    GString *xml = g_string_new("<workload version='1'>");
    for (int workflow = 0; workflow < 6; workflow++) {
        g_string_append_printf(xml, "<workflow id='w%d' submit='%ds' deadline='%ds' penalty='%d'>",
                               workflow, workflow / 2 * g_rand_int_range(random, 20, 22),
                               g_rand_int_range(random, 10, 500), g_rand_int_range(random, 1, 9));
        for (int job = 0; job < 8; job++) {
            g_string_append_printf(xml, "<job id='j%d'", job);
            if (job > 0)
                g_string_append_printf(xml, " after='j%d%s'",
                                       g_rand_int_range(random, MAX(0, job - 2), job),
                                       job == 7 ? " j2" : "");
            g_string_append_printf(
                xml, "><map tasks='%d' input='%dMB' work='%dGf' output-ratio='2'/>",
                g_rand_int_range(random, 1, 12), g_rand_int_range(random, 1, 200),
                g_rand_int_range(random, 1, 20));
            if (g_rand_boolean(random))
                g_string_append_printf(xml, "<reduce tasks='%d' work='3Gf'/>",
                                       g_rand_int_range(random, 1, 4));
            g_string_append(xml, "</job>");
        }
        g_string_append(xml, "</workflow>");
    }
    return g_string_free(g_string_append(xml, "</workload>"), false);
}

TEST(the_paper_model_runs_exactly_as_planned)
{
    static const char *const planners[][2] = {{"ws", "placement=ts"},
                                              {"ws", "placement=ef"},
                                              {"ws", "placement=rea"},
                                              {"ws", "placement=ea"},
                                              {"ws", "list=wijt"},
                                              {"ws", "list=wijr"},
                                              {"ws", "list=wsjd"},
                                              {"ws", "list=wsjt"},
                                              {"ws", "list=wsjr"},
                                              {"ws", "conversion=cwc"},
                                              {"ws", "conversion=none"},
                                              {"ws", "accounting=paper"},
                                              {"ws", "division=de"},
                                              {"ws", "division=df"},
                                              {"mrws"},
                                              {"tcc"},
                                              {"heft"}};
    for (uint32_t seed = 0; seed < 12; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *platform = random_platform(random, seed / 2 % SHAPE_COUNT);
        g_autofree char *workload =
            seed % 2 ? random_workload(random) : overlapping_workflows(random);
        g_autofree char *drawn = random_settings(random);
        g_autofree char *settings = g_strconcat(drawn, " speculation=off noise=0", NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(planners); i++) {
            const Outcome *outcome =
                watch((Trial){platform, workload, settings, MODEL_PAPER, planners[i][0],
                              .parameters = planners[i][1], .seed = seed});
            assert_true(seen->ended > 0);
            for (int job = 0; job < seen->ended; job++)
                if (!(fabs(seen->end_s[job] - seen->planned_end_s[job]) <= 1e-9 * seen->end_s[job]))
                    fail_msg("planner %zu, seed %u: a job planned to end at %.12g ended at "
                             "%.12g\n%s\n%s",
                             i, seed, seen->planned_end_s[job], seen->end_s[job], settings,
                             workload);
            assert_close(figure(outcome, FIGURE_PLANNED_MAKESPAN),
                         figure(outcome, FIGURE_MAKESPAN));
        }
    }
}

/* Each task computes for 3 s and writes for 1 s. Merged, the first job's writes are saved. */
TEST(merging_conserves_work_unless_told_otherwise)
{
#define STAGE "<map tasks='2' input='100MB' work='3Gf'/>"
    Trial trial = {STAR("0-1", "1"),
                   WORKLOAD(WORKFLOW("w", "", ROOT("a", STAGE) JOB("b", "a", STAGE))),
                   .model = MODEL_PAPER, .scheduler = "ws:conversion=none"};
    assert_close(figure(trial_run(trial), FIGURE_MAKESPAN), 8);

    trial.scheduler = "ws";
    const Outcome *outcome = trial_run(trial);
    assert_close(figure(outcome, FIGURE_MAKESPAN), 7);
    assert_true(isnan(figure(outcome, FIGURE_VANISHED_WORK_RATIO)));

    trial.scheduler = "ws:accounting=paper";
    outcome = trial_run(trial);
    assert_close(figure(outcome, FIGURE_MAKESPAN), 4);
    assert_close(figure(outcome, FIGURE_VANISHED_WORK_RATIO), 0.5);
}

/* In the order of their numbers they would take 6 s. */
TEST(longer_tasks_go_first)
{
    const Outcome *outcome = trial_run((Trial){
        STAR("0-1", "1"), ONE_JOB("<map tasks='3' work='2Gf'><task index='2' work='4Gf'/></map>"),
        .model = MODEL_PAPER, .scheduler = "ws"});
    expect_task(outcome, 0, SLOTSIM_MAP, 2, 0, 4);
    expect_task(outcome, 0, SLOTSIM_MAP, 0, 1, 2);
    expect_task(outcome, 0, SLOTSIM_MAP, 1, 1, 4);
}

/* One slot. The second workflow has the greater penalty, and d has the greatest rank. */
TEST(lists_order_workflows_and_jobs)
{
    static const struct {
        const char *scheduler;
        double ends_s[4];
    } lists[] = {{"ws:conversion=none,list=wijr", {9, 15, 13, 8}},
                 {"ws:conversion=none,list=wsjr", {13, 15, 12, 8}},
                 {"ws:conversion=none,list=wsjd,division=de", {13, 15, 4, 12}},
                 {"mrws", {1, 3, 15, 11}},
                 {"heft", {13, 15, 12, 8}}};
    const char *workload = WORKLOAD(WORKFLOW("x", "deadline='50s' penalty='1'",
                                             ROOT("a", SECONDS("1")) JOB("b", "a", SECONDS("2")))
                                        WORKFLOW("y", "deadline='50s' penalty='2'",
                                                 ROOT("c", SECONDS("4")) ROOT("d", SECONDS("8"))));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const Outcome *outcome =
            trial_run((Trial){STAR("0", "1"), workload, NULL, MODEL_PAPER, lists[i].scheduler});
        for (int job = 0; job < 4; job++)
            assert_close(end_of(outcome, job), lists[i].ends_s[job]);
    }
}

/* At 1 s, h0 is taken until 10 s and h1 until 6 s, whatever the newcomer's penalty. */
TEST(later_arrivals_are_planned_around_earlier_plans)
{
    const char *workload = WORKLOAD(
        WORKFLOW("early", "", ROOT("a", "<map tasks='3' work='3Gf'><task work='10Gf'/></map>"))
            WORKFLOW("late", "submit='1s' deadline='1s' penalty='9'",
                     ROOT("b", "<map tasks='2' work='5Gf'/>")));
    for (SharingModel model = MODEL_FAST; model <= MODEL_PAPER; model++) {
        const Outcome *outcome =
            trial_run((Trial){STAR("0-1", "1"), workload, "heartbeat=0", model, "ws"});
        expect_task(outcome, 0, SLOTSIM_MAP, 2, 1, 6);
        expect_task(outcome, 1, SLOTSIM_MAP, 0, 1, 11);
        expect_task(outcome, 1, SLOTSIM_MAP, 1, 0, 15);
        assert_close(figure(outcome, FIGURE_PLANNED_MAKESPAN), 15);
    }
}

/* h1 idles for 4 s before its part of b. Job c ranks last, and fits there. */
TEST(heft_fills_a_gap_and_ws_does_not)
{
    Trial trial = {
        STAR("0-1", "1"),
        WORKLOAD(WORKFLOW("w", "",
                          ROOT("a", SECONDS("4")) JOB("b", "a", "<map tasks='2' work='5Gf'/>")
                              ROOT("c", SECONDS("3")))),
        "heartbeat=0"};
    for (trial.model = MODEL_FAST; trial.model <= MODEL_PAPER; trial.model++) {
        trial.scheduler = "heft";
        expect_task(trial_run(trial), 2, SLOTSIM_MAP, 0, 1, 3);
        trial.scheduler = "ws:conversion=none,list=wsjr";
        expect_task(trial_run(trial), 2, SLOTSIM_MAP, 0, 0, 12);
    }
}

/* Reading takes longer than waiting for a holder, so every map of b is planned on one. */
TEST(a_forecast_of_locality_comes_true)
{
#define READER JOB("b", "a", "<map tasks='8' input='100MB' work='1Mf' output='0'/>")
    static const char *const workloads[] = {
        WORKLOAD(WORKFLOW("w", "", ROOT("a", "<map tasks='4' work='1Gf' output='200MB'/>") READER)),
        WORKLOAD(WORKFLOW(
            "w", "",
            ROOT("a", "<map tasks='3' work='1Gf' output='1MB'/><reduce tasks='2' output='400MB'/>")
                READER))};
    FOR_EACH_SHARED_MODEL (model) {
        for (uint32_t seed = 0; seed < 4; seed++) {
            const Outcome *outcome =
                watch((Trial){STAR("0-19", "1"), workloads[seed % 2], NULL, model,
                              seed < 2 ? "mrws" : "heft", .seed = seed});
            for (int map = 0; map < MOST_MAPS_SEEN; map++) {
                assert_int_equal(__builtin_popcount(seen->forecast[map]), REPLICAS);
                assert_int_equal(seen->placed[map], seen->forecast[map]);
                assert_int_equal(done_stay(outcome, 1, SLOTSIM_MAP, map)->locality,
                                 SLOTSIM_NODE_LOCAL);
            }
        }
    }
}

/* Only a runs maps, and only b reduces. The map's 200 MB cross the link once: in the shuffle, or as
 * the replica that the reduce then reads in no time. */
TEST(replicated_map_output_is_paid_by_the_map_and_read_locally)
{
#define HOST(name, maps, reduces)                              \
    "<host id='" name "' speed='1Gf'>" PROP("map-slots", maps) \
        PROP("reduce-slots", reduces) "</host>"
    Trial trial = {
        PLATFORM("<zone id='z' routing='Full'>" HOST("a", "1", "0")
                     HOST("b", "0", "1") "<link id='l' bandwidth='100MBps'/><route src='a' "
                                         "dst='b'><link_ctn id='l'/></route></zone>"),
        ONE_JOB(
            "<map tasks='1' work='1Gf' output='200MB'/><reduce tasks='1' work='4Gf' output='0'/>"),
        .scheduler = "ws"};
    FOR_EACH_SHARED_MODEL (model) {
        trial.model = model;
        for (int replicated = 0; replicated < 2; replicated++) {
            trial.settings = replicated ? "heartbeat=0 map-output=replicated" : "heartbeat=0";
            const Outcome *outcome = trial_run(trial);
            expect_task(outcome, 0, SLOTSIM_MAP, 0, 0, replicated ? 3 : 1);
            expect_task(outcome, 0, SLOTSIM_REDUCE, 0, 1, 7);
            assert_close(figure(outcome, FIGURE_NETWORK_BYTES), 200e6);
            assert_close(figure(outcome, FIGURE_PLANNED_MAKESPAN), 7);
        }
    }
}

/* Three copies on three hosts: two hops at once take 2 s, and any reduce is local. */
TEST(replicated_map_output_goes_down_a_pipeline)
{
    FOR_EACH_SHARED_MODEL (model) {
        const Outcome *outcome =
            trial_run((Trial){STAR("0-2", "1"),
                              ONE_JOB("<map tasks='1' work='1Gf' output='200MB'/><reduce tasks='3' "
                                      "work='4Gf' output='0'/>"),
                              "heartbeat=0 map-output=replicated", model});
        expect_task(outcome, 0, SLOTSIM_MAP, 0, 0, 3);
        for (int reduce = 0; reduce < 3; reduce++)
            assert_near(done_stay(outcome, 0, SLOTSIM_REDUCE, reduce)->end_s, 7, 1e-7);
        assert_close(figure(outcome, FIGURE_NETWORK_BYTES), 400e6);
    }
}

/* One call that a policy must not make. */
typedef struct {
    const char *complaint;
    int chain[3], count; /* without a count, a plan for job chain[0] */
    slotsim_phase_shape phases[SLOTSIM_PHASES];
    enum { AT_ARRIVAL, AFTER_A_PLAN, TWICE, LATER } when;
    slotsim_phase phase;
    int task;
    slotsim_placement placement;
} Offence;

static const Offence *offence;

static void offend(slotsim_context *sim, void *state G_GNUC_UNUSED, int tag G_GNUC_UNUSED)
{
    if (offence->count != 0)
        slotsim_merge_jobs(sim, offence->chain, offence->count, offence->phases);
    else
        slotsim_plan(sim, slotsim_get_job(sim, offence->chain[0]), offence->phase, offence->task,
                     offence->placement);
}

static void prepare_offence(slotsim_context *sim, void *state, int workflow)
{
    if (offence->when == AFTER_A_PLAN)
        slotsim_plan(sim, slotsim_get_job(sim, 1), SLOTSIM_MAP, 0, (slotsim_placement){0});
    if (offence->when == TWICE)
        offend(sim, state, workflow);
    if (offence->when == LATER)
        slotsim_set_timer(sim, 1, 0);
    else
        offend(sim, state, workflow);
}

TEST(illegal_merges_and_plans_are_refused)
{
    static const char no_chain[] = "not an unplanned chain", sizes[] = "impossible sizes",
                      no_slot[] = "no slot of that phase", times[] = "times are impossible";
    static const Offence offences[] = {
        {no_chain, {1, 0}, 2, {{1}}},
        {no_chain, {0, 1, 2}, 3, {{1}}}, /* b forks */
        {no_chain, {2, 4}, 2, {{1}}},    /* e joins */
        {no_chain, {0, 99}, 2, {{1}}},
        {no_chain, {5}, 1, {{1}}}, /* of a workflow yet to come */
        {no_chain, {0}, -1, {{1}}},
        {no_chain, {0, 1}, 2, {{1}}, AFTER_A_PLAN},
        {no_chain, {0, 1}, 2, {{1}}, TWICE},
        {no_chain, {0, 1}, 2, {{1}}, LATER},
        {sizes, {0, 1}, 2, {{0}, {1}}},
        {sizes, {0, 1}, 2, {{1}, {-1}}},
        {sizes, {0, 1}, 2, {{1, {-1}}}},
        {sizes, {0, 1}, 2, {{1, {0, NAN}}}},
        {"no job", {5}},
        {"no such task", .task = 1},
        {"no such task", .phase = SLOTSIM_REDUCE},
        {no_slot, .placement = {2}},
        {no_slot, .placement = {-1}},
        {no_slot, .placement = {0, 1}}, /* a reduce slot */
        {times, .placement = {0, 0, 2, 1}},
        {times, .placement = {0, 0, NAN, 1}},
        {times, .placement = {0, 0, 0, INFINITY}},
    };
    static const slotsim_scheduler offender = {SLOTSIM_INTERFACE_VERSION, "offender",
                                               .workflow_arrived = prepare_offence,
                                               .timer_fired = offend};
    const char *workload = WORKLOAD(
        WORKFLOW("w", "",
                 ROOT("a", SECONDS("1")) JOB("b", "a", SECONDS("1")) JOB("c", "b", SECONDS("1"))
                     JOB("d", "b", SECONDS("1")) JOB("e", "c d", SECONDS("1")))
            WORKFLOW("later", "submit='9s'", ROOT("f", SECONDS("1"))));
    for (offence = offences; offence < offences + G_N_ELEMENTS(offences); offence++) {
        const Outcome *outcome =
            trial_attempt((Trial){STAR("0-1", "1"), workload, .policy = &offender});
        assert_int_equal(outcome->fault, FAULT_RUN);
        assert_says(outcome->message, "scheduler 'offender' broke a rule");
        assert_says(outcome->message, offence->complaint);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_four_placement_rules_by_hand),
        cmocka_unit_test(the_paper_model_times_any_scheduler_by_its_formula),
        cmocka_unit_test(the_paper_model_runs_exactly_as_planned),
        cmocka_unit_test(merging_conserves_work_unless_told_otherwise),
        cmocka_unit_test(longer_tasks_go_first),
        cmocka_unit_test(lists_order_workflows_and_jobs),
        cmocka_unit_test(later_arrivals_are_planned_around_earlier_plans),
        cmocka_unit_test(heft_fills_a_gap_and_ws_does_not),
        cmocka_unit_test(a_forecast_of_locality_comes_true),
        cmocka_unit_test(replicated_map_output_is_paid_by_the_map_and_read_locally),
        cmocka_unit_test(replicated_map_output_goes_down_a_pipeline),
        cmocka_unit_test(illegal_merges_and_plans_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
