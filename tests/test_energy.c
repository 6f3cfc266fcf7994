/* The meter, against hand arithmetic, a sum over its stays, and SimGrid's energy plugin. */
#include <glib/gstdio.h>
#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/plugins/energy.h>
#include <sys/wait.h>
#include <unistd.h>

#include "experiment/child.h"
#include "generate/scenarios.h"
#include "support/scripted.h"
#include "support/unruly.h"

#define LONE_MAP(id, terms, work)                                                          \
    "<workflow id='" id "' " terms "><job id='j'><map tasks='1' work='" work "'/></job></" \
    "workflow>"
#define HOST(attributes, body) \
    PLATFORM("<zone id='z' routing='Full'><host id='h' " attributes ">" body "</host></zone>")

TEST(the_curve_is_linear_up_to_the_optimum_and_quadratic_past_it)
{
    const slotsim_power curve = {.linear_w = 0.5, .quadratic_w = 10, .optimum = 0.7};
    const double dynamic[][2] = {{0.25, 0.125}, {0.5, 0.25}, {0.7, 0.35}, {0.75, 0.375}, {1, 1.25}};
    for (size_t i = 0; i < G_N_ELEMENTS(dynamic); i++)
        assert_close(slotsim_watts(&curve, dynamic[i][0]), dynamic[i][1]);
    assert_close(slotsim_watts(&(slotsim_power){.idle_w = 5, .static_w = 7}, 0), 0);
}

/* Worker 0 runs two attempts in its four slots for 10 s, then idles while worker 1 goes on. */
TEST(an_idle_worker_draws_static_power_only_if_always_on)
{
    for (SharingModel model = MODEL_FAST; model <= MODEL_PAPER; model++) {
        const Outcome *outcome = scripted_run(
            (Trial){STAR("0-1", "2"),
                    WORKLOAD(LONE_MAP("a", "submit='5s'", "10Gf") LONE_MAP(
                        "b", "submit='5s'", "10Gf") LONE_MAP("c", "submit='5s'", "19Gf")),
                    .model = model},
            (const Move[]){{6, LAUNCH, 0}, {6, LAUNCH, 1}, {6, LAUNCH, 2, 1}, {0}});
        assert_close(outcome->workers[0].energy_j, 1250);
        assert_close(outcome->workers[0].always_on_energy_j, 2250);
        assert_close(figure(outcome, FIGURE_ENERGY), 1250 + 19 * 112.5);
        assert_close(figure(outcome, FIGURE_ALWAYS_ON_ENERGY), 2250 + 19 * 112.5 + 100);
        assert_true(isnan(figure(outcome, FIGURE_COST)));
    }
}

/* One attempt in the two containers draws 125 W, and two draw 225 W. */
TEST(workflows_split_a_worker_and_a_killed_attempt_pays_until_it_dies)
{
    const Outcome *outcome = scripted_run(
        (Trial){STAR("0", "2"), WORKLOAD(LONE_MAP("a", "", "10Gf") LONE_MAP("b", "", "10Gf")),
                "slots=2 price=3"},
        (const Move[]){{1, LAUNCH, 0},
                       {3, LAUNCH, 1},
                       {7, KILL, 1},
                       {20, LAUNCH, 1},
                       {22, SUSPEND, 3},
                       {40, RESUME, 3},
                       {0}});
    assert_close(outcome->workflows[0].energy_j, 6 * 125 + 4 * 112.5);
    assert_close(outcome->workflows[1].energy_j, 4 * 112.5 + 10 * 125);
    assert_close(figure(outcome, FIGURE_ENERGY), 16 * 125 + 4 * 225);
    assert_close(figure(outcome, FIGURE_ALWAYS_ON_ENERGY), 16 * 125 + 4 * 225 + 28 * 100);
    assert_close(outcome->workflows[0].cost, 3 * 10);
    assert_close(outcome->workflows[1].cost, 3 * 14);
    assert_close(figure(outcome, FIGURE_COST), 3 * 24);
}

/* At pstate 1 the host idles at 50 W and draws 60 + 40/2 with one of its two cores at work. For
 * 4 s `a` computes while `b` reads, and for 1 s `b` reads alone; then it computes for 2 s. */
TEST(with_wattages_the_idle_draw_is_shared_and_the_rest_goes_to_those_that_compute)
{
    FOR_EACH_SHARED_MODEL (model) {
        const Outcome *outcome = scripted_run(
            (Trial){
                HOST("speed='2Gf,1Gf' pstate='1' core='2'",
                     PROP("wattage_per_state",
                          "1:2:3, 50:60:100") "<disk id='d' read_bw='1MBps' write_bw='1MBps'/>"),
                WORKLOAD(LONE_MAP("a", "",
                                  "4Gf") "<workflow id='b'><job id='j'><map tasks='1' "
                                         "input='5MB' work='2Gf' output='0'/></job></workflow>"),
                .model = model},
            (const Move[]){{1, LAUNCH, 0}, {1, LAUNCH, 1}, {0}});
        assert_close(outcome->workflows[0].energy_j, 4 * (25 + 30));
        assert_close(outcome->workflows[1].energy_j, 4 * 25 + 50 + 2 * 80);
        assert_close(figure(outcome, FIGURE_ALWAYS_ON_ENERGY), 50 + 4 * 80 + 50 + 2 * 80);
    }
}

static void reject(slotsim_context *sim, void *state G_GNUC_UNUSED, int workflow)
{
    slotsim_reject(sim, workflow);
}

TEST(a_run_of_rejected_workflows_uses_nothing)
{
    static const slotsim_scheduler policy = {SLOTSIM_INTERFACE_VERSION, "no",
                                             .workflow_arrived = reject};
    const Outcome *outcome = trial_run(
        (Trial){STAR("0-1", "1"),
                WORKLOAD(LONE_MAP("a", "submit='3s'", "1Gf") LONE_MAP("b", "submit='9s'", "1Gf")),
                .policy = &policy});
    assert_close(figure(outcome, FIGURE_ENERGY), 0);
    assert_close(figure(outcome, FIGURE_ALWAYS_ON_ENERGY), 0);
}

static double next_change(const Outcome *outcome, int worker, double after_s)
{
    double next_s = INFINITY;
    for (const slotsim_attempt *stay = outcome->stays; stay < outcome->stays + outcome->stay_count;
         stay++) {
        const double times[] = {stay->start_s, stay->input_end_s, stay->compute_end_s, stay->end_s};
        for (size_t i = 0; stay->worker == worker && i < G_N_ELEMENTS(times); i++)
            next_s = times[i] > after_s ? fmin(next_s, times[i]) : next_s;
    }
    return next_s;
}

/* By the rules of docs/energy.md, from one change of the worker's load to the next. */
static double sum_over_stays(const Outcome *outcome, const slotsim_worker *worker, int number)
{
    double joules = 0;
    for (double from_s = 0, to_s = 0; isfinite(to_s = next_change(outcome, number, from_s));
         from_s = to_s) {
        double running = 0, computing = 0;
        for (const slotsim_attempt *stay = outcome->stays;
             stay < outcome->stays + outcome->stay_count; stay++) {
            running += stay->worker == number && stay->start_s <= from_s && to_s <= stay->end_s;
            computing += stay->worker == number && stay->input_end_s <= from_s &&
                         to_s <= stay->compute_end_s;
        }
        const double u = running / worker_slot_count(worker);
        const double curve_w = 100 + 50 * fmin(u, 0.7) + 1000 * pow(fmax(u - 0.7, 0), 2);
        const double cores_w = computing > 0 ? 90 + 110 * fmin(computing / worker->cores, 1) : 80;
        joules += running > 0 ? (to_s - from_s) * (worker->power.by_cores ? cores_w : curve_w) : 0;
    }
    return joules;
}

static char *with_wattages(const char *platform)
{
    g_autoptr(GRegex) cluster = g_regex_new("(<cluster id='c[02]'.*)/>", 0, 0, NULL);
    return g_regex_replace(cluster, platform, -1, 0,
                           "\\1>" PROP("wattage_per_state", "80:90:200") "</cluster>", 0, NULL);
}

TEST(the_parts_add_up_whatever_is_killed_or_suspended)
{
    for (guint32 seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *plain = random_platform(random, SHAPE_SITES);
        g_autofree char *platform = with_wattages(plain), *workload = random_workload(random);
        g_autofree char *drawn = random_settings(random),
                        *settings = g_strconcat(drawn, " price=2", NULL);
        const Trial trial = {platform,    workload, settings, seed % 4, .policy = &UNRULY_SCHEDULER,
                             .seed = seed};
        g_autoptr(Inputs) inputs = trial_inputs(&trial);
        const Outcome *outcome = trial_run(trial);
        assert_true(outcome->stay_count < MOST_STAYS && inputs->cluster->workers[0].power.by_cores);
        double by_worker_j = 0, by_workflow_j = 0, cost = 0, slot_s = 0;
        for (int worker = 0; worker < inputs->cluster->worker_count; worker++)
            by_worker_j += sum_over_stays(outcome, &inputs->cluster->workers[worker], worker);
        for (int i = 0; i < MOST_BILLS; i++) {
            by_workflow_j += outcome->workflows[i].energy_j;
            cost += outcome->workflows[i].cost;
        }
        for (int i = 0; i < outcome->stay_count; i++)
            slot_s += outcome->stays[i].end_s - outcome->stays[i].start_s;
        assert_near(figure(outcome, FIGURE_ENERGY), by_worker_j, 1e-8);
        assert_close(by_workflow_j, figure(outcome, FIGURE_ENERGY));
        assert_close(cost, 2 * slot_s);
        assert_close(figure(outcome, FIGURE_COST), 2 * slot_s);
    }
}

/* Three and two wattages, a lower pstate, more slots than cores, and a speed profile. */
static const char METERED_PLATFORM[] =
    "<?xml version='1.0'?><!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">" PLATFORM(
        "<zone id='z' routing='Floyd'>"
        "<host id='h0' speed='1Gf' core='4'>" PROP(
            "wattage_per_state",
            "100:120:260") "</host>"
                           "<host id='h1' speed='3Gf,2Gf' pstate='1'>" PROP(
                               "wattage_per_state",
                               "95:200, 70:150") "</host>"
                                                 "<host id='h2' speed='1Gf' core='2'>" PROP(
                                                     "wattage_per_state",
                                                     "60:65:90") "</host>"
                                                                 "<link id='l' bandwidth='50MBps' "
                                                                 "latency='1ms'/>"
                                                                 "<route src='h0' "
                                                                 "dst='h1'><link_ctn "
                                                                 "id='l'/></route><route src='h0' "
                                                                 "dst='h2'><link_ctn "
                                                                 "id='l'/></route>"
                                                                 "<trace id='cpu' "
                                                                 "periodicity='7'>0 0.8\n2.1 "
                                                                 "0.3\n5.2 1</trace>"
                                                                 "<trace_connect kind='SPEED' "
                                                                 "trace='cpu' "
                                                                 "element='h2'/></zone>");
enum { METERED_HOSTS = 3 };

static const Outcome *replayed;
static double *plugin_j;

static sg_host_t metered_host(int worker)
{
    return sg_host_by_name((const char[]){'h', (char)('0' + worker), '\0'});
}

static void compute(int argc G_GNUC_UNUSED, char **argv G_GNUC_UNUSED)
{
    const slotsim_attempt *stay = sg_actor_self_get_data();
    if (stay->input_end_s > 0)
        sg_actor_sleep_for(stay->input_end_s);
    sg_actor_execute(stay->phase == SLOTSIM_MAP ? 3e9 : 5e9);
}

static void read_plugin(int argc G_GNUC_UNUSED, char **argv G_GNUC_UNUSED)
{
    sg_host_energy_update_all(); /* until its first update, the plugin assumes pstate 0 */
    sg_actor_sleep_for(figure(replayed, FIGURE_MAKESPAN));
    for (int worker = 0; worker < METERED_HOSTS; worker++)
        plugin_j[worker] = sg_host_get_consumed_energy(metered_host(worker));
}

/* A plain SimGrid program, which begins each computation when the run did. */
static _Noreturn void replay(const char *platform)
{
    int argc = 3;
    simgrid_init(&argc, (char *[]){"replay", "--log=root.thres:critical",
                                   "--cfg=contexts/factory:thread", NULL});
    sg_host_energy_plugin_init();
    simgrid_load_platform(platform);
    for (int i = 0; i < replayed->stay_count; i++) {
        sg_actor_t actor = sg_actor_init("task", metered_host(replayed->stays[i].worker));
        sg_actor_set_data(actor, (void *)&replayed->stays[i]);
        sg_actor_start(actor, compute, 0, NULL);
    }
    sg_actor_start(sg_actor_init("reader", metered_host(0)), read_plugin, 0, NULL);
    simgrid_run();
    _exit(0);
}

TEST(always_on_energy_is_what_simgrids_plugin_measures)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp("slotsim-XXXXXX.xml", &path, NULL));
    assert_true(g_file_set_contents(path, METERED_PLATFORM, -1, NULL));
    plugin_j = child_share_memory(METERED_HOSTS * sizeof(double), NULL);
    FOR_EACH_SHARED_MODEL (model) {
        replayed = trial_run((Trial){
            METERED_PLATFORM,
            ONE_JOB("<map tasks='30' input='20MB' work='3Gf'/><reduce tasks='5' work='5Gf'/>"),
            "map-slots=3 replication=2", model});
        Child child;
        assert_true(child_start(&child, NULL));
        if (child.id == 0)
            replay(path);
        assert_int_equal(child_finish(&child, NULL), 0);
        for (int worker = 0; worker < METERED_HOSTS; worker++) {
            assert_true(replayed->workers[worker].busy_s > 0);
            assert_near(replayed->workers[worker].always_on_energy_j, plugin_j[worker], 1e-7);
        }
    }
    g_unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_curve_is_linear_up_to_the_optimum_and_quadratic_past_it),
        cmocka_unit_test(an_idle_worker_draws_static_power_only_if_always_on),
        cmocka_unit_test(workflows_split_a_worker_and_a_killed_attempt_pays_until_it_dies),
        cmocka_unit_test(
            with_wattages_the_idle_draw_is_shared_and_the_rest_goes_to_those_that_compute),
        cmocka_unit_test(a_run_of_rejected_workflows_uses_nothing),
        cmocka_unit_test(the_parts_add_up_whatever_is_killed_or_suspended),
        cmocka_unit_test(always_on_energy_is_what_simgrids_plugin_measures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
