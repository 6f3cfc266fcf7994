/* Our route table and our solver against SimGrid's own routes and flows. */
#include "generate/scenarios.h"
#include "sim/bridge.h"
#include "sim/kernel.h"
#include "support/trial.h"

enum { FLOWS = 120 };

typedef struct {
    Timer start;
    Activity activity;
    Kernel *kernel;
    int *running;
    double *end_s;
} PlannedFlow;

static void start_flow(void *owner)
{
    PlannedFlow *flow = owner;
    activity_start(flow->kernel, &flow->activity);
}

static void end_flow(void *owner)
{
    const PlannedFlow *flow = owner;
    *flow->end_s = flow->kernel->now;
    flow->kernel->finished = --*flow->running == 0;
}

static bool play_flows(const Scenario *scenario, Progress *progress, void *ends_s, GError **error)
{
    Kernel kernel;
    if (!kernel_open(&kernel, scenario, progress, error))
        return false;
    kernel.observers = &(Observers){0};
    g_autoptr(GRand) random = g_rand_new_with_seed(scenario->seed);
    const int workers = scenario->cluster->worker_count;
    PlannedFlow flows[FLOWS];
    int running = FLOWS;
    for (int i = 0; i < FLOWS; i++) {
        const int from = g_rand_int_range(random, 0, workers);
        const int to = (from + g_rand_int_range(random, 1, workers)) % workers;
        flows[i] =
            (PlannedFlow){.start = {.fire = start_flow, .owner = &flows[i]},
                          .activity = {.use = USE_ROUTE,
                                       .worker = from,
                                       .peer = to,
                                       .remaining = pow(10, g_rand_double_range(random, 3, 9)),
                                       .done = end_flow,
                                       .owner = &flows[i]},
                          .kernel = &kernel,
                          .running = &running,
                          .end_s = (double *)ends_s + i};
        timer_set(&kernel, &flows[i].start, 0.25 * g_rand_int_range(random, 0, 20));
    }
    kernel_run(&kernel);
    kernel_close(&kernel);
    return running == 0 || fail(error, FAULT_RUN, "%d flows never ended", running);
}

static void in_child(const Scenario *scenario, const Isolated *job)
{
    g_autoptr(GError) error = NULL;
    if (!isolate(scenario, job, NULL, &error))
        fail_msg("%s", error->message);
}

TEST(exact_equals_simgrid_on_random_flows)
{
    int compared = 0;
    for (guint32 seed = 0; seed < 48; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *platform = random_platform(random, seed % SHAPE_COUNT);
        g_autoptr(Inputs) inputs = trial_inputs(&(Trial){platform});
        if (inputs->cluster->worker_count < 2)
            continue;
        double ours_s[FLOWS] = {0}, simgrids_s[FLOWS] = {0};
        in_child(&(Scenario){inputs->cluster, .model = MODEL_EXACT, .seed = seed},
                 &(Isolated){play_flows, ours_s, sizeof ours_s});
        in_child(&(Scenario){inputs->cluster, .model = MODEL_SIMGRID, .seed = seed},
                 &(Isolated){play_flows, simgrids_s, sizeof simgrids_s});
        for (int i = 0; i < FLOWS; i++)
            assert_near(ours_s[i], simgrids_s[i], 1e-7);
        compared++;
    }
    assert_true(compared > 40);
}

TEST(exact_equals_simgrid_on_whole_runs)
{
    for (guint32 seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *platform = random_platform(random, seed % SHAPE_COUNT);
        g_autofree char *workload = random_workload(random),
                        *settings = random_settings_with_overheads(random);
        const Summary ours = trial_run((Trial){platform, workload, settings, MODEL_EXACT})->summary;
        const Outcome *simgrids = trial_run((Trial){platform, workload, settings, MODEL_SIMGRID});
        const Figure compared[] = {FIGURE_MAKESPAN, FIGURE_MEAN_TASK_TIME, FIGURE_NETWORK_BYTES};
        for (size_t i = 0; i < G_N_ELEMENTS(compared); i++)
            assert_near(ours.figures[compared[i]], figure(simgrids, compared[i]), 1e-6);
    }
}

static void add_link(void *links, sg_link_t link)
{
    g_ptr_array_add(links, link);
}

static bool same_as_simgrids(const Kernel *kernel, int from, int to, GError **error)
{
    const int *host_of = kernel->cluster->host_of_worker;
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    double latency_s = 0;
    Route route;
    if (!routes_find(kernel->routes, from, to, &route, error))
        return false;
    bridge_route(kernel->hosts[host_of[from]], kernel->hosts[host_of[to]], &latency_s, add_link,
                 links);
    bool same = fabs(route_latency(&route) - latency_s) < 1e-12;
    const Path path = route_path(kernel->routes, &route);
    for (int i = 0; i < path.count; i++)
        same &= g_ptr_array_remove(links, links_at(&kernel->links, path.links[i])->handle);
    return (same && links->len == 0) ||
           fail(error, FAULT_RUN, "the route from %d to %d is not SimGrid's", from, to);
}

static bool compare_routes(const Scenario *scenario, Progress *progress, void *result G_GNUC_UNUSED,
                           GError **error)
{
    Kernel kernel;
    if (!kernel_open(&kernel, scenario, progress, error))
        return false;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const int workers = scenario->cluster->worker_count;
    bool same = true;
    for (int pair = 0; same && workers > 1 && pair < 3000; pair++) {
        const int from = g_rand_int_range(random, 0, workers);
        const int to = (from + g_rand_int_range(random, 1, workers)) % workers;
        same = same_as_simgrids(&kernel, from, to, error);
    }
    kernel_close(&kernel);
    return same;
}

static void check_routes(const char *platform)
{
    g_autoptr(Inputs) inputs = trial_inputs(&(Trial){platform});
    in_child(&(Scenario){inputs->cluster}, &(Isolated){compare_routes});
}

#define FOUR(name)                                                                             \
    "<cluster id='" name "' prefix='" name "' suffix='' radical='0-3' speed='1Gf' bw='1GBps' " \
    "lat='1ms' router_id='" name "-gate'/>"
#define LINK(name) "<link id='" name "' bandwidth='1GBps' latency='3ms'/>"
#define WIRED(name, link) \
    "<host id='" name "' speed='1Gf'/><host_link id='" name "' up='" link "' down='" link "'/>"

TEST(remembered_routes_are_simgrids)
{
    for (guint32 seed = 0; seed < 16; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *platform = random_platform(random, seed % SHAPE_COUNT);
        check_routes(platform);
    }
    /* Hosts that are not like the others of their star: a gateway, and two on one link. */
    check_routes(PLATFORM("<zone id='z' routing='Full'>" FOUR("a") FOUR("b")
                              LINK("l") "<zoneRoute src='a' dst='b' gw_src='a1' gw_dst='b-gate'>"
                                        "<link_ctn id='l'/></zoneRoute></zone>"));
    check_routes(PLATFORM("<zone id='z' routing='Cluster'>" LINK("x") LINK("y") LINK("w") WIRED(
        "a", "x") WIRED("b", "x") WIRED("c", "y") WIRED("d", "w") "</zone>"));
    check_routes(PLATFORM("<zone id='z' routing='Vivaldi'>"
                          "<host id='a' speed='1Gf' coordinates='0 0 1'/>"
                          "<host id='b' speed='1Gf' coordinates='30 40 2'/></zone>"));
}

TEST(remembered_routes_are_simgrids_on_public_platforms)
{
    static const char *const names[] = {"g5k.xml", "meta_cluster.xml", "cluster_multi.xml",
                                        "cluster_dragonfly.xml",
                                        "batsim_cluster_locality_8x16.xml"};
    if (!g_getenv("SLOTSIM_SAMPLES"))
        skip();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path =
            g_build_filename(g_getenv("SLOTSIM_SAMPLES"), "platforms", names[i], NULL);
        g_autofree char *platform = NULL;
        assert_true(g_file_get_contents(path, &platform, NULL, NULL));
        check_routes(platform);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_equals_simgrid_on_random_flows),
        cmocka_unit_test(exact_equals_simgrid_on_whole_runs),
        cmocka_unit_test(remembered_routes_are_simgrids),
        cmocka_unit_test(remembered_routes_are_simgrids_on_public_platforms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
