/* Configuration files of the MRSG simulator: one job, and the cluster's slots and replicas. A later
 * MRSG puts "mrsg_" before each key and adds costs, which the first leaves to its user's C code. */
#include <math.h>
#include <string.h>

#include "formats/trace_jobs.h"
#include "formats/words.h"
#include "model/limits.h"
#include "model/units.h"

#define SEPARATORS " \t=:"
#define PREFIX "mrsg_"

enum {
    CHUNKS,
    CHUNK_MB,
    REDUCES,
    REPLICAS,
    MAP_SLOTS,
    REDUCE_SLOTS,
    MAP_COST,
    REDUCE_COST,
    PERCENT,
    MAP_OUTPUT,
    KEY_COUNT
};

static const slotsim_parameter KEYS[KEY_COUNT + 1] = {
    [CHUNKS] = {"input_chunks", SLOTSIM_COUNT, NULL, 1, MOST_TASKS_PER_PHASE},
    [CHUNK_MB] = {"chunk_size", SLOTSIM_NUMBER, "64", 0x1p-10, 0x1p30},
    [REDUCES] = {"reduces", SLOTSIM_COUNT, "1", 0, MOST_TASKS_PER_PHASE},
    [REPLICAS] = {"dfs_replicas", SLOTSIM_COUNT, "3", 1, MOST_REPLICAS},
    [MAP_SLOTS] = {"map_slots", SLOTSIM_COUNT, "2", 1, MOST_SLOTS_PER_HOST},
    [REDUCE_SLOTS] = {"reduce_slots", SLOTSIM_COUNT, "2", 1, MOST_SLOTS_PER_HOST},
    [MAP_COST] = {"map_task_cost", SLOTSIM_FLOP, NULL, 0, MOST_FLOP},
    [REDUCE_COST] = {"reduce_task_cost", SLOTSIM_FLOP, NULL, 0, MOST_FLOP},
    [PERCENT] = {"intermed_perc", SLOTSIM_NUMBER, NULL, 0, 1e9},
    [MAP_OUTPUT] = {"map_output", SLOTSIM_BYTES, NULL, 0, MOST_BYTES},
};

/* The costs in the first MRSG's example program. */
static const double EXAMPLE_MAP_FLOP = 1e11, EXAMPLE_REDUCE_FLOP = 5e11,
                    EXAMPLE_PART_BYTES = 0x1p22;

typedef struct {
    double value[KEY_COUNT];
    bool prefixed;
} Configuration;

static const char *without_prefix(const char *key)
{
    return g_ascii_strncasecmp(key, PREFIX, strlen(PREFIX)) == 0 ? key + strlen(PREFIX) : key;
}

/* With commas too, so that the error points at them. */
bool mrsg_recognise(const Source *source)
{
    g_auto(Words) words = words_open(source, SEPARATORS ",;");
    for (int i = 0; i < MOST_HEADING_LINES && words_next_line(&words); i++) {
        const int key = parameters_find(KEYS, without_prefix(words_next(&words)));
        if (key >= 0 && key != REDUCES) /* which may be the name of a SWIM job */
            return true;
    }
    return false;
}

static bool read_configuration(const Source *source, Configuration *read, GError **error)
{
    for (int id = 0; id < KEY_COUNT; id++)
        read->value[id] = parameter_default(&KEYS[id]);
    g_auto(Words) words = words_open(source, SEPARATORS);
    while (words_next_line(&words)) {
        for (const char *key; (key = words_next(&words));) {
            const int id = parameters_find(KEYS, without_prefix(key));
            if (id < 0) {
                g_autofree char *hint = parameters_suggest(KEYS, without_prefix(key));
                return fail_at(error, words.origin, "unknown key '%.60s'; %s", key, hint);
            }
            read->prefixed = read->prefixed || without_prefix(key) != key;
            if (!words_number(&words, &KEYS[id], &read->value[id], error))
                return false;
        }
    }
    return !isnan(read->value[CHUNKS]) ||
           fail_at(error, (Origin){source->file, 0},
                   "input_chunks is missing; add it, with the number of maps");
}

/* The setting, else the file's value, else an assumed one that is added to the list. */
static double choose_cost(const Import *into, SettingId id, double in_file, double assumed,
                          GString *assumptions)
{
    if (!isnan(into->settings->value[id]))
        return into->settings->value[id];
    if (!isnan(in_file))
        return in_file;
    g_string_append_printf(assumptions, ", %s=%s", SETTINGS[id].name,
                           units_format(assumed, SETTINGS[id].kind).text);
    return assumed;
}

/* MRSG writes no output: neither from reduces, nor from the maps of a job without any. */
static void shape_job(Job *job, const Configuration *read, const Import *into)
{
    const double *value = read->value;
    const double chunk_bytes = value[CHUNK_MB] * 0x1p20;
    g_autoptr(GString) assumed = g_string_new(NULL);
    Phase *maps = &job->phases[SLOTSIM_MAP];
    *maps = (Phase){.tasks = (int)value[CHUNKS],
                    .input_bytes = chunk_bytes,
                    .work_flop = choose_cost(into, SET_MRSG_MAP_WORK, value[MAP_COST],
                                             EXAMPLE_MAP_FLOP, assumed)};
    if (value[REDUCES] > 0) {
        /* The later MRSG counts a reduce's cost once for each map. */
        job->phases[SLOTSIM_REDUCE] = (Phase){
            .tasks = (int)value[REDUCES],
            .work_flop = choose_cost(into, SET_MRSG_REDUCE_WORK, value[REDUCE_COST] * value[CHUNKS],
                                     EXAMPLE_REDUCE_FLOP, assumed)};
        const double whole_part = chunk_bytes / value[REDUCES];
        const double part =
            value[MAP_OUTPUT] > 0 ? value[MAP_OUTPUT] : whole_part * value[PERCENT] / 100;
        maps->output_bytes =
            value[REDUCES] * choose_cost(into, SET_MRSG_MAP_OUTPUT, part,
                                         read->prefixed ? whole_part : EXAMPLE_PART_BYTES, assumed);
    }
    if (assumed->len > 0)
        notice(into->notices,
               "%s: the file lacks costs, so these are assumed: %s; give yours with --set",
               job->origin.file, assumed->str + 2);
}

static void configure_cluster(const Configuration *read, const char *file, const Import *into)
{
    static const struct {
        int key;
        SettingId id;
        const char *fact, *label;
    } pairs[] = {{MAP_SLOTS, SET_MAP_SLOTS, "map_slots", "Map slots"},
                 {REDUCE_SLOTS, SET_REDUCE_SLOTS, "reduce_slots", "Reduce slots"},
                 {REPLICAS, SET_REPLICATION, "replication", "Replicas"},
                 {CHUNK_MB, SET_BLOCK_SIZE, "block_bytes", "Block size"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const slotsim_parameter *setting = &SETTINGS[pairs[i].id];
        const double value = read->value[pairs[i].key] * (pairs[i].key == CHUNK_MB ? 0x1p20 : 1);
        import_fact(into, pairs[i].fact, pairs[i].label, value, setting->kind);
        double *wanted = into->wanted ? &into->wanted->value[pairs[i].id] : NULL;
        if (wanted && !isnan(*wanted) && *wanted != value)
            notice(into->notices, "%s: its %s replaces that of an earlier file", file,
                   KEYS[pairs[i].key].name);
        if (wanted)
            *wanted = value;
    }
}

bool mrsg_import(const Source *source, const Import *into, GError **error)
{
    Configuration read = {0};
    if (!read_configuration(source, &read, error))
        return false;
    Job *job =
        trace_begin_job(into, "mrsg", (Origin){source->file, 0}, &(slotsim_workflow){0}, error);
    if (!job)
        return false;
    shape_job(job, &read, into);
    configure_cluster(&read, source->file, into);
    return workload_end_workflow(into->workload, NULL, error);
}
