/* Settings come in layers: defaults, platform properties, the deployment, then --set. */
#ifndef MODEL_SETTINGS_H
#define MODEL_SETTINGS_H

#include "model/error.h"
#include "model/parameters.h"

typedef enum {
    SET_MAP_SLOTS,
    SET_REDUCE_SLOTS,
    SET_SLOTS,
    SET_MAP_SPEED,
    SET_REDUCE_SPEED,
    SET_MEMORY,
    SET_PRICE,
    SET_POWER_STATIC,
    SET_POWER_ALPHA,
    SET_POWER_BETA,
    SET_POWER_OPT,
    SET_POWER_SCALE,
    HOST_SETTING_COUNT, /* those above may differ from host to host */

    SET_REPLICATION = HOST_SETTING_COUNT,
    SET_BLOCK_SIZE,
    SET_HEARTBEAT,
    SET_SLOWSTART,
    SET_PARALLEL_COPIES,
    SET_RAMPUP,
    SET_REDUCES,
    SET_SPECULATION,
    SET_SPECULATION_LAG,
    SET_NOISE,
    SET_MAP_OUTPUT,
    SET_JOB_STARTUP,
    SET_PARALLEL_STARTUPS,
    SET_JOB_COMMIT,
    SET_TASK_LAUNCH,
    SET_REDUCE_DELAY,
    SET_SHUFFLE_STARTUP,
    SET_MAP_CONTENTION,
    SET_REDUCE_CONTENTION,
    SET_LOAD_CAP,
    SET_REDUCES_FIRST,
    SET_HISTORY_BANDWIDTH,
    SET_POOLING,
    SET_THREADS,
    SET_HOOK_LIMIT,
    SET_SWIM_TASK_WORK,
    SET_SWIM_MAP_WORK_PER_BYTE,
    SET_SWIM_REDUCE_WORK_PER_BYTE,
    SET_SWIM_BYTES_PER_REDUCE,
    SET_SWIM_MAX_REDUCES,
    SET_REFERENCE_SPEED,
    SET_DEFAULT_RUNTIME,
    SET_DAG_MAPS,
    SET_DAG_REDUCES,
    SET_DAG_REDUCE_SHARE,
    SET_DAG_MAP_INPUT,
    SET_DAG_TASK_WORK,
    SET_DAG_OUTPUT_RATIO,
    SET_TRACE_JOBS,
    SET_TRACE_PLACEMENT,
    SET_TOPOLOGY_SPEED,
    SET_TOPOLOGY_CORES,
    SET_TOPOLOGY_BANDWIDTH,
    SET_TOPOLOGY_UPLINK,
    SET_TOPOLOGY_LATENCY,
    SET_MRSG_MAP_WORK,
    SET_MRSG_REDUCE_WORK,
    SET_MRSG_MAP_OUTPUT,
    SET_DEADLINE,
    SET_DEADLINE_FACTOR,
    SET_PROFIT,
    SET_PENALTY,
    SETTING_COUNT,
} SettingId;

extern const slotsim_parameter SETTINGS[SETTING_COUNT + 1];

/* One layer each. NaN means that the layer is silent. */
typedef struct {
    double value[SETTING_COUNT];
} Settings;

typedef struct {
    double value[HOST_SETTING_COUNT];
} HostSettings;

Settings settings_silent(void);
Settings settings_defaults(void);
HostSettings host_settings_silent(void);
HostSettings host_settings_of(const Settings *settings);

/* What `upper` sets replaces what `lower` does. */
void settings_overlay(Settings *lower, const Settings *upper);
void host_settings_overlay(HostSettings *lower, const HostSettings *upper);

/* Containers and typed slots exclude each other within a layer. */
bool host_settings_check(const HostSettings *settings, GError **error);

/* Reads a <prop> that names a setting, into `host` or into the whole file's layer. */
bool settings_read_property(Settings *file, HostSettings *host, SettingId id, const char *text,
                            GError **error);

#endif
