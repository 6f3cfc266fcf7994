#include "formats/hadoop_values.h"

#include <math.h>
#include <string.h>

#include "model/limits.h"

/* The name in Hadoop 2 and later, then the older one. */
static const char *const CONF_KEYS[CONF_COUNT][2] = {
    [CONF_SLOWSTART] = {"mapreduce.job.reduce.slowstart.completedmaps",
                        "mapred.reduce.slowstart.completed.maps"},
    [CONF_PARALLEL_COPIES] = {"mapreduce.reduce.shuffle.parallelcopies",
                              "mapred.reduce.parallel.copies"},
    [CONF_REPLICATION] = {"dfs.replication"},
    [CONF_BLOCK_BYTES] = {"dfs.blocksize", "dfs.block.size"},
    [CONF_MAP_SLOTS] = {"mapreduce.tasktracker.map.tasks.maximum",
                        "mapred.tasktracker.map.tasks.maximum"},
    [CONF_REDUCE_SLOTS] = {"mapreduce.tasktracker.reduce.tasks.maximum",
                           "mapred.tasktracker.reduce.tasks.maximum"},
    [CONF_MAP_SPECULATION] = {"mapreduce.map.speculative",
                              "mapred.map.tasks.speculative.execution"},
    [CONF_REDUCE_SPECULATION] = {"mapreduce.reduce.speculative",
                                 "mapred.reduce.tasks.speculative.execution"},
    [CONF_RAMPUP] = {"yarn.app.mapreduce.am.job.reduce.rampup.limit"},
    [CONF_HOST_MEMORY_MB] = {"yarn.nodemanager.resource.memory-mb"},
    [CONF_MAP_MEMORY_MB] = {"mapreduce.map.memory.mb", "mapred.job.map.memory.mb"},
    [CONF_REDUCE_MEMORY_MB] = {"mapreduce.reduce.memory.mb", "mapred.job.reduce.memory.mb"},
    [CONF_MASTER_MEMORY_MB] = {"yarn.app.mapreduce.am.resource.mb"},
    [CONF_HOST_HEARTBEAT_MS] = {"yarn.resourcemanager.nodemanagers.heartbeat-interval-ms",
                                "yarn.nodemanager.heartbeat.interval-ms"},
    [CONF_MASTER_HEARTBEAT_MS] = {"yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms"},
};

/* NaN for what Hadoop would work out itself, such as -1 or ${another.key}. */
static double configured_value(const char *text)
{
    static const char prefixes[] = "kmgt";
    g_autofree char *word = g_strstrip(g_ascii_strdown(text, -1));
    if (g_str_equal(word, "true") || g_str_equal(word, "false"))
        return *word == 't';
    char *end = NULL;
    const double value = g_ascii_strtod(word, &end);
    const char *prefix = *end && !end[1] ? strchr(prefixes, *end) : NULL;
    if (end == word || !(value >= 0 && value <= MOST_BYTES) || (*end && !prefix && *end != 'f'))
        return NAN;
    return prefix ? ldexp(value, 10 * (int)(prefix - prefixes + 1)) : value;
}

void hadoop_configure(RecordedJob *job, const char *key, const char *value)
{
    for (int id = 0; value && id < CONF_COUNT; id++) {
        double *setting = &job->conf[id];
        if (g_str_equal(key, CONF_KEYS[id][0]) ||
            (isnan(*setting) && g_strcmp0(key, CONF_KEYS[id][1]) == 0))
            *setting = configured_value(value);
    }
}

double hadoop_count(const Record *object, const char *key)
{
    const slotsim_parameter range = {key, SLOTSIM_NUMBER, .min = -0x1p63, .max = 0x1p63};
    const double count = record_number(object, &range);
    return count >= 0 ? count : NAN;
}

int hadoop_task_count(const Record *object, const char *key)
{
    const double count = hadoop_count(object, key);
    return count <= G_MAXINT ? (int)count : -1;
}

static int position_among(const char *word, const char *const *words)
{
    for (int i = 0; word && words[i]; i++)
        if (g_ascii_strcasecmp(word, words[i]) == 0)
            return i;
    return -1;
}

RecordedOutcome hadoop_outcome(const char *word)
{
    static const char *const words[] = {"SUCCESS", "SUCCEEDED", "FAILED", "ERROR", "KILLED", NULL};
    const int position = position_among(word, words);
    return position < 0 ? RECORDED_UNFINISHED : RECORDED_SUCCEEDED + position / 2;
}

int hadoop_priority(const char *word)
{
    static const char *const words[] = {"VERY_LOW", "LOW", "NORMAL", "HIGH", "VERY_HIGH", NULL};
    const int position = position_among(word, words);
    return position < 0 ? 0 : position - 2;
}
