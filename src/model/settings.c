#include "model/settings.h"

#include <math.h>
#include <string.h>

#include "model/limits.h"

const slotsim_parameter SETTINGS[SETTING_COUNT + 1] = {
    [SET_MAP_SLOTS] = {"map-slots", SLOTSIM_COUNT, NULL, 0, MOST_SLOTS_PER_HOST,
                       "Map slots of a worker (default: one per core)"},
    [SET_REDUCE_SLOTS] = {"reduce-slots", SLOTSIM_COUNT, NULL, 0, MOST_SLOTS_PER_HOST,
                          "Reduce slots of a worker (default: one per core)"},
    [SET_SLOTS] = {"slots", SLOTSIM_COUNT, NULL, 0, MOST_SLOTS_PER_HOST,
                   "Containers that either phase may use, in place of the two above"},
    [SET_MAP_SPEED] = {"map-speed", SLOTSIM_FLOP, NULL, 1e-6, MOST_FLOP,
                       "Speed of a core on maps (default: the host's speed)"},
    [SET_REDUCE_SPEED] = {"reduce-speed", SLOTSIM_FLOP, NULL, 1e-6, MOST_FLOP,
                          "Speed of a core on reduces (default: the host's speed)"},
    [SET_MEMORY] = {"memory", SLOTSIM_BYTES, NULL, 1, MOST_BYTES,
                    "Memory of a worker, for GMaP's VMs (default: no limit)"},
    [SET_PRICE] = {"price", SLOTSIM_NUMBER, "0", 0, MOST_MONEY,
                   "Price of holding one slot of a worker for a second"},
    [SET_POWER_STATIC] = {"power-static", SLOTSIM_NUMBER, "1", 0, 1e9,
                          "Power curve: what a worker draws whatever its load"},
    [SET_POWER_ALPHA] = {"power-alpha", SLOTSIM_NUMBER, "0.5", 0, 1e9,
                         "Power curve: factor of the utilisation, up to the optimum"},
    [SET_POWER_BETA] = {"power-beta", SLOTSIM_NUMBER, "10", 0, 1e9,
                        "Power curve: factor of the squared utilisation past the optimum"},
    [SET_POWER_OPT] = {"power-opt", SLOTSIM_NUMBER, "0.7", 0, 1,
                       "Power curve: the optimum utilisation"},
    [SET_POWER_SCALE] = {"power-scale", SLOTSIM_WATTS, "100W", 0, 1e9,
                         "Power curve: watts for each of its units"},
    [SET_REPLICATION] = {"replication", SLOTSIM_COUNT, "3", 1, MOST_REPLICAS,
                         "Replicas of each block"},
    [SET_BLOCK_SIZE] = {"block-size", SLOTSIM_BYTES, "64MiB", 1024, MOST_BYTES,
                        "Size of a written block, and of a SWIM job's splits"},
    [SET_HEARTBEAT] = {"heartbeat", SLOTSIM_SECONDS, NULL, 0, 86400,
                       "Interval; 0 schedules at once (default: workers/100 s, at least 3s)"},
    [SET_SLOWSTART] = {"slowstart", SLOTSIM_NUMBER, "0.05", 0, 1,
                       "Share of a job's maps that finish before its reduces may start"},
    [SET_PARALLEL_COPIES] = {"parallel-copies", SLOTSIM_COUNT, "5", 1, 10000,
                             "Fetches that a reduce runs at once"},
    [SET_RAMPUP] = {"rampup", SLOTSIM_NUMBER, "0.5", 0, 1,
                    "Share of containers open to reduces whose maps are unfinished"},
    [SET_REDUCES] = {"reduces", SLOTSIM_COUNT, NULL, 1, MOST_TASKS_PER_PHASE,
                     "Divide every reduce phase into this many tasks"},
    [SET_SPECULATION] = {"speculation", SLOTSIM_CHOICE, "off", 0, 0,
                         "Automatic backups of slow tasks: off, hadoop or late", "off hadoop late"},
    [SET_SPECULATION_LAG] = {"speculation-lag", SLOTSIM_SECONDS, "60s", 1e-3, MOST_SECONDS,
                             "Time that an attempt runs before it may get a backup"},
    [SET_NOISE] = {"noise", SLOTSIM_NUMBER, "0", 0, 10,
                   "Standard deviation of a mean-one factor on each attempt's work"},
    [SET_MAP_OUTPUT] = {"map-output", SLOTSIM_CHOICE, "local", 0, 0,
                        "Where maps keep their output for the shuffle: local or replicated",
                        "local replicated"},
    [SET_THREADS] = {"threads", SLOTSIM_COUNT, NULL, 1, 1024,
                     "Threads of a scheduler's search; changes no result (default: one per core)"},
    [SET_JOB_STARTUP] = {"job-startup", SLOTSIM_SECONDS, "0s", 0, 86400,
                         "Time from a job's being ready until its maps may start"},
    [SET_PARALLEL_STARTUPS] = {"parallel-startups", SLOTSIM_COUNT, NULL, 1, MOST_JOBS,
                               "Jobs that can start up at once (default: all)"},
    [SET_JOB_COMMIT] = {"job-commit", SLOTSIM_SECONDS, "0s", 0, 86400,
                        "Time from a job's last task to its end"},
    [SET_TASK_LAUNCH] = {"task-launch", SLOTSIM_SECONDS, "0s", 0, 86400,
                         "Time that an attempt holds its slot before it runs"},
    [SET_REDUCE_DELAY] = {"reduce-delay", SLOTSIM_SECONDS, "0s", 0, 86400,
                          "Time from slow start until a job's reduces may start"},
    [SET_SHUFFLE_STARTUP] = {"shuffle-startup", SLOTSIM_SECONDS, "0s", 0, 86400,
                             "Time that a launched reduce takes before its first fetch"},
    [SET_MAP_CONTENTION] = {"map-contention", SLOTSIM_NUMBER, "0", 0, 10,
                            "Share by which each other task computing on its host slows a map"},
    [SET_REDUCE_CONTENTION] = {"reduce-contention", SLOTSIM_NUMBER, "0", 0, 10,
                               "The same for a reduce"},
    [SET_LOAD_CAP] = {"load-cap", SLOTSIM_CHOICE, "true", 0, 0,
                      "Whether fifo and fair spread a light load over the workers", "false true"},
    [SET_REDUCES_FIRST] = {"reduces-first", SLOTSIM_CHOICE, "false", 0, 0,
                           "As in YARN: reduces ramp up as maps finish, and fifo serves them first",
                           "false true"},
    [SET_HISTORY_BANDWIDTH] = {"history-bandwidth", SLOTSIM_BYTE_RATE, NULL, 1, 1e15,
                               "Of the hosts that recorded a history; marks a calibrated cluster"},
    [SET_POOLING] = {"pooling", SLOTSIM_CHOICE, "true", 0, 0,
                     "Whether the fast model pools the fetches of very large shuffles",
                     "false true"},
    [SET_HOOK_LIMIT] = {"hook-limit", SLOTSIM_SECONDS, "30s", 0.1, MOST_SECONDS,
                        "Real time that one call of a plug-in scheduler may take"},
    [SET_SWIM_TASK_WORK] = {"swim-task-work", SLOTSIM_FLOP, "1Gf", 0, MOST_FLOP,
                            "SWIM: fixed work of every task"},
    [SET_SWIM_MAP_WORK_PER_BYTE] = {"swim-map-work-per-byte", SLOTSIM_FLOP, "300f", 0, 1e9,
                                    "SWIM: a map's work per byte of input"},
    [SET_SWIM_REDUCE_WORK_PER_BYTE] = {"swim-reduce-work-per-byte", SLOTSIM_FLOP, "100f", 0, 1e9,
                                       "SWIM: a reduce's work per byte shuffled"},
    [SET_SWIM_BYTES_PER_REDUCE] = {"swim-bytes-per-reduce", SLOTSIM_BYTES, "1GB", 1, MOST_BYTES,
                                   "SWIM: shuffle and output bytes for each reduce"},
    [SET_SWIM_MAX_REDUCES] = {"swim-max-reduces", SLOTSIM_COUNT, "999", 1, MOST_TASKS_PER_PHASE,
                              "SWIM: most reduces in a job"},
    [SET_REFERENCE_SPEED] = {"reference-speed", SLOTSIM_FLOP, "1Gf", 1, 1e15,
                             "Speed of the core that imported run times refer to"},
    [SET_DEFAULT_RUNTIME] = {"default-runtime", SLOTSIM_SECONDS, NULL, 0, MOST_SECONDS,
                             "Imported DAG: run time of a task that states none"},
    [SET_DAG_MAPS] = {"dag-maps", SLOTSIM_COUNT, "1", 1, MOST_TASKS_PER_PHASE,
                      "Imported DAG: maps in each job"},
    [SET_DAG_REDUCES] = {"dag-reduces", SLOTSIM_COUNT, "0", 0, MOST_TASKS_PER_PHASE,
                         "Imported DAG: reduces in each job"},
    [SET_DAG_REDUCE_SHARE] = {"dag-reduce-share", SLOTSIM_NUMBER, "0.25", 0, 1,
                              "Imported DAG: the reduces' share of a job's work"},
    [SET_DAG_MAP_INPUT] = {"dag-map-input", SLOTSIM_BYTES, NULL, 0, MOST_BYTES,
                           "Imported DAG: each map's input, in place of the file's sizes"},
    [SET_DAG_TASK_WORK] = {"dag-task-work", SLOTSIM_FLOP, NULL, 0, MOST_FLOP,
                           "Imported DAG: each task's work, in place of the run times"},
    [SET_DAG_OUTPUT_RATIO] = {"dag-output-ratio", SLOTSIM_NUMBER, NULL, 0, 1e9,
                              "Imported DAG: output over input, in place of the file's sizes"},
    [SET_TRACE_JOBS] = {"trace-jobs", SLOTSIM_CHOICE, "all", 0, 0,
                        "Hadoop trace: the jobs to replay, all or succeeded", "all succeeded"},
    [SET_TRACE_PLACEMENT] = {"trace-placement", SLOTSIM_CHOICE, "recorded", 0, 0,
                             "Hadoop trace: where input lies, recorded or random",
                             "recorded random"},
    [SET_TOPOLOGY_SPEED] = {"topology-speed", SLOTSIM_FLOP, "1Gf", 1, 1e15,
                            "Rumen or SLS topology: speed of a core"},
    [SET_TOPOLOGY_CORES] = {"topology-cores", SLOTSIM_COUNT, "4", 1, MOST_SLOTS_PER_HOST,
                            "Topology: cores of a host that states none"},
    [SET_TOPOLOGY_BANDWIDTH] = {"topology-bandwidth", SLOTSIM_BYTE_RATE, "1Gbps", 1, 1e18,
                                "Topology: a host's link, each way"},
    [SET_TOPOLOGY_UPLINK] = {"topology-uplink", SLOTSIM_BYTE_RATE, "10Gbps", 1, 1e18,
                             "Topology: a rack's link to the core, each way"},
    [SET_TOPOLOGY_LATENCY] = {"topology-latency", SLOTSIM_SECONDS, "50us", 0, 86400,
                              "Topology: latency of each link"},
    [SET_MRSG_MAP_WORK] = {"mrsg-map-work", SLOTSIM_FLOP, NULL, 0, MOST_FLOP,
                           "MRSG: a map's work (default: the file's, else 100Gf)"},
    [SET_MRSG_REDUCE_WORK] = {"mrsg-reduce-work", SLOTSIM_FLOP, NULL, 0, MOST_FLOP,
                              "MRSG: a reduce's work (default: the file's, else 500Gf)"},
    [SET_MRSG_MAP_OUTPUT] = {"mrsg-map-output", SLOTSIM_BYTES, NULL, 0, MOST_BYTES,
                             "MRSG: what each map sends to each reduce"},
    [SET_DEADLINE] = {"deadline", SLOTSIM_SECONDS, NULL, 0, MOST_SECONDS,
                      "Time allowed to each workflow that has no deadline"},
    [SET_DEADLINE_FACTOR] = {"deadline-factor", SLOTSIM_NUMBER, NULL, 0, 1e6,
                             "The same, as a multiple of the workflow's critical path"},
    [SET_PROFIT] = {"profit", SLOTSIM_NUMBER, NULL, 0, MOST_MONEY,
                    "Profit of each workflow that has no profit or penalty"},
    [SET_PENALTY] = {"penalty", SLOTSIM_NUMBER, NULL, 0, MOST_MONEY,
                     "Penalty per second late, for the same workflows"},
};

Settings settings_silent(void)
{
    Settings settings;
    for (int id = 0; id < SETTING_COUNT; id++)
        settings.value[id] = NAN;
    return settings;
}

Settings settings_defaults(void)
{
    Settings settings;
    for (int id = 0; id < SETTING_COUNT; id++)
        settings.value[id] = parameter_default(&SETTINGS[id]);
    return settings;
}

HostSettings host_settings_of(const Settings *settings)
{
    HostSettings host;
    memcpy(host.value, settings->value, sizeof host.value);
    return host;
}

HostSettings host_settings_silent(void)
{
    const Settings silent = settings_silent();
    return host_settings_of(&silent);
}

static bool has_typed_slots(const double *values)
{
    return !isnan(values[SET_MAP_SLOTS]) || !isnan(values[SET_REDUCE_SLOTS]);
}

static void overlay(double *lower, const double *upper, int count)
{
    if (has_typed_slots(upper))
        lower[SET_SLOTS] = NAN;
    if (!isnan(upper[SET_SLOTS]))
        lower[SET_MAP_SLOTS] = lower[SET_REDUCE_SLOTS] = NAN;
    for (int id = 0; id < count; id++)
        if (!isnan(upper[id]))
            lower[id] = upper[id];
}

void settings_overlay(Settings *lower, const Settings *upper)
{
    /* The two ways to give a deadline are one choice. */
    if (!isnan(upper->value[SET_DEADLINE]) || !isnan(upper->value[SET_DEADLINE_FACTOR]))
        lower->value[SET_DEADLINE] = lower->value[SET_DEADLINE_FACTOR] = NAN;
    overlay(lower->value, upper->value, SETTING_COUNT);
}

void host_settings_overlay(HostSettings *lower, const HostSettings *upper)
{
    overlay(lower->value, upper->value, HOST_SETTING_COUNT);
}

bool host_settings_check(const HostSettings *settings, GError **error)
{
    if (has_typed_slots(settings->value) && !isnan(settings->value[SET_SLOTS]))
        return fail(error, FAULT_INPUT,
                    "both 'slots' and 'map-slots' or 'reduce-slots' are set; keep 'slots' for "
                    "shared containers, or the other two for typed slots");
    return true;
}

bool settings_read_property(Settings *file, HostSettings *host, SettingId id, const char *text,
                            GError **error)
{
    double value = 0;
    if (!parameter_parse(&SETTINGS[id], text, &value, error))
        return false;
    if (id < HOST_SETTING_COUNT) {
        host->value[id] = value;
        return host_settings_check(host, error);
    }
    if (!isnan(file->value[id]) && file->value[id] != value)
        return fail(error, FAULT_INPUT,
                    "'%s' has another value earlier in the file; it holds for the whole cluster, "
                    "so set it once",
                    SETTINGS[id].name);
    file->value[id] = value;
    return true;
}
