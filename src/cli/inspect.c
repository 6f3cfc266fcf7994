/* slotsim inspect */
#include <math.h>

#include "cli/cli.h"
#include "experiment/run.h"
#include "experiment/sweep/execute.h"
#include "output/text.h"

/* Collects facts for either form of output. */
typedef struct {
    json_t *object;
    bool as_json;
} Facts;

static void add_fact(const Facts *facts, const char *key, const char *label, double value,
                     slotsim_kind kind)
{
    json_object_set_new(facts->object, key, json_quantity(value, kind));
    if (!facts->as_json)
        print_row(stdout, label, "%s", units_format(value, kind).text);
}

static void add_count(const Facts *facts, const char *key, const char *label, double value)
{
    add_fact(facts, key, label, value, SLOTSIM_COUNT);
}

static void add_format(const Facts *facts, const Format *format)
{
    json_object_set_new(facts->object, "format", json_string(format->name));
    if (!facts->as_json)
        print_row(stdout, "Format", "%s", format->name);
}

static void describe_cluster(const Facts *facts, const Cluster *cluster)
{
    const Platform *platform = cluster->platform;
    double cores = 0, slowest = INFINITY, fastest = 0;
    for (int index = 0; index < (int)platform->hosts->len; index++) {
        const Host *host = platform_host(platform, index);
        cores += host->cores;
        slowest = fmin(slowest, host->speed);
        fastest = fmax(fastest, host->speed);
    }
    add_count(facts, "hosts", "Hosts", platform->hosts->len);
    add_count(facts, "workers", "Workers", cluster->worker_count);
    add_count(facts, "racks", "Racks", cluster->rack_count);
    add_count(facts, "sites", "Sites", cluster->site_count);
    add_count(facts, "cores", "Cores", cores);
    add_fact(facts, "min_speed_flops", "Slowest core", slowest, SLOTSIM_FLOP);
    add_fact(facts, "max_speed_flops", "Fastest core", fastest, SLOTSIM_FLOP);
    add_count(facts, "disks", "Disks", platform->disks->len);
    add_count(facts, "map_slots", "Map slots", cluster->slots[SLOTSIM_MAP] - cluster->containers);
    add_count(facts, "reduce_slots", "Reduce slots",
              cluster->slots[SLOTSIM_REDUCE] - cluster->containers);
    add_count(facts, "containers", "Containers", cluster->containers);
}

static void describe_deployment(const Facts *facts, const Deployment *deployment)
{
    double workers = 0;
    for (guint i = 0; i < deployment->actors->len; i++)
        workers += g_array_index(deployment->actors, DeployedActor, i).role == ROLE_WORKER;
    add_count(facts, "actors", "Actors", deployment->actors->len);
    add_count(facts, "workers", "Workers", workers);
}

static void describe_workload(const Facts *facts, const Workload *workload)
{
    double edges = 0, input = 0, shuffle = 0, output = 0, work = 0, last_submit_s = 0;
    for (int id = 0; id < (int)workload->jobs->len; id++) {
        const Job *job = workload_job(workload, id);
        const slotsim_task_size maps = job->phases[SLOTSIM_MAP].total;
        const slotsim_task_size reduces = job->phases[SLOTSIM_REDUCE].total;
        edges += job->predecessor_count;
        input += maps.input_bytes;
        shuffle += job_last_phase(job) == SLOTSIM_REDUCE ? maps.output_bytes : 0;
        output += job->phases[job_last_phase(job)].total.output_bytes;
        work += maps.work_flop + reduces.work_flop;
        last_submit_s =
            fmax(last_submit_s, workload_workflow(workload, job->workflow)->view.submit_s);
    }
    add_count(facts, "workflows", "Workflows", workload->workflows->len);
    add_count(facts, "jobs", "Jobs", workload->jobs->len);
    add_count(facts, "edges", "Dependencies", edges);
    add_count(facts, "maps", "Maps", (double)workload->tasks[SLOTSIM_MAP]);
    add_count(facts, "reduces", "Reduces", (double)workload->tasks[SLOTSIM_REDUCE]);
    add_fact(facts, "input_bytes", "Input", round(input), SLOTSIM_BYTES);
    add_fact(facts, "shuffle_bytes", "Shuffle", round(shuffle), SLOTSIM_BYTES);
    add_fact(facts, "output_bytes", "Output", round(output), SLOTSIM_BYTES);
    add_fact(facts, "work_flop", "Work", work, SLOTSIM_FLOP);
    add_fact(facts, "last_submit_s", "Last submission", last_submit_s, SLOTSIM_SECONDS);
    add_count(facts, "traffic", "Traffic flows", workload->traffic->len);
}

/* A history may hold jobs and tasks that cannot run, so what does run is told apart. */
static void describe_replay(const Facts *facts, const Workload *workload)
{
    const Facts replay = {json_object(), facts->as_json};
    if (!facts->as_json)
        printf("\nAs replayed\n");
    describe_workload(&replay, workload);
    json_object_update_missing(facts->object, replay.object);
    json_object_set_new(facts->object, "replayed", replay.object);
}

typedef struct {
    const Source *source;
    const Format *format;
    Settings overrides;
    Facts facts;
    GPtrArray *notices;
} Inspection;

static void inspect_platform(const Inspection *it, GError **error)
{
    g_autoptr(Platform) platform =
        it->format->read_platform(it->source, &it->overrides, it->notices, error);
    g_autoptr(Cluster) cluster =
        platform ? cluster_new(platform, NULL, &it->overrides, it->notices, error) : NULL;
    if (!cluster || !run_platform_check(cluster, it->notices, error))
        return;
    add_format(&it->facts, it->format);
    describe_cluster(&it->facts, cluster);
}

static void inspect_deployment(const Inspection *it, GError **error)
{
    g_autoptr(Deployment) deployment = deployment_xml_read(it->source, it->notices, error);
    if (!deployment)
        return;
    add_format(&it->facts, it->format);
    describe_deployment(&it->facts, deployment);
}

static void inspect_workload(const Inspection *it, GError **error)
{
    g_autoptr(GArray) of_file = g_array_new(false, false, sizeof(Fact));
    g_autoptr(Workload) workload =
        inputs_read_workload(it->source, it->format, &it->overrides, of_file, it->notices, error);
    if (!workload)
        return;
    add_format(&it->facts, it->format);
    for (guint i = 0; i < of_file->len; i++) {
        const Fact *fact = &g_array_index(of_file, Fact, i);
        add_fact(&it->facts, fact->key, fact->label, fact->value, fact->kind);
    }
    if (it->format->import == history_import)
        describe_replay(&it->facts, workload);
    else
        describe_workload(&it->facts, workload);
}

static void inspect_experiment(const Inspection *it, GError **error)
{
    g_autoptr(Plan) plan = plan_read(it->source, error);
    if (!plan || !execute_check_inputs(plan, it->notices, error))
        return;
    add_format(&it->facts, &(Format){"experiment"});
    add_count(&it->facts, "factors", "Factors", plan->design->factors->len);
    add_count(&it->facts, "treatments", "Treatments", plan->treatments->len);
    add_count(&it->facts, "seeds", "Seeds", plan->design->seeds);
    add_count(&it->facts, "runs", "Runs", plan->runs);
}

void command_inspect(char **arguments, GPtrArray *notices, GError **error)
{
    static void (*const inspectors[])(const Inspection *,
                                      GError **) = {[INPUT_PLATFORM] = inspect_platform,
                                                    [INPUT_DEPLOYMENT] = inspect_deployment,
                                                    [INPUT_WORKLOAD] = inspect_workload};
    g_auto(GStrv) settings = NULL;
    gboolean json = false;
    const GOptionEntry entries[] = {
        OPTION("set", 0, &settings, "KEY=VALUE", "Override a setting; may be repeated"),
        FLAG("json", &json, "Print the facts as JSON"),
        {0},
    };
    const Usage usage = {
        "FILE [OPTION...]",
        "Checks a platform, deployment, workload or experiment, and says what it holds.",
        entries,
        .lists_settings = true,
        .least_operands = 1,
        .most_operands = 1};
    g_auto(GStrv) operands = cli_parse(arguments, &usage, error);
    g_autoptr(json_t) object = json_object();
    Inspection it = {.facts = {object, json}, .notices = notices};
    if (!operands || !inputs_read_settings((const char *const *)settings, &it.overrides, error))
        return;
    g_autoptr(Source) source = source_read_any(operands[0], error);
    it.source = source;
    if (source && design_recognise(source))
        inspect_experiment(&it, error);
    else if (source)
        it.format = format_recognise(source, error);
    if (it.format)
        inspectors[it.format->kind](&it, error);
    if (json && !*error)
        json_print(object, stdout);
}
