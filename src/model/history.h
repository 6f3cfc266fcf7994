/* Jobs as a Hadoop cluster recorded them. Times are seconds since the History's epoch. A time or a
 * size that was not recorded is NaN, a host -1, and a text NULL. */
#ifndef MODEL_HISTORY_H
#define MODEL_HISTORY_H

#include "model/error.h"

typedef enum {
    RECORDED_UNFINISHED,
    RECORDED_SUCCEEDED,
    RECORDED_FAILED,
    RECORDED_KILLED
} RecordedOutcome;

/* The first two have the values of slotsim_phase. */
typedef enum {
    RECORDED_MAP,
    RECORDED_REDUCE,
    RECORDED_SETUP, /* Hadoop 1 runs a job's set-up and clean-up as tasks, in slots */
    RECORDED_CLEANUP,
    RECORDED_KINDS
} RecordedKind;

typedef enum {
    RECORDED_NO_SPLIT, /* not a map, or the hosts are unknown */
    RECORDED_NODE_LOCAL,
    RECORDED_RACK_LOCAL,
    RECORDED_OFF_RACK
} RecordedLocality;

/* What a job's configuration says, under Hadoop 1's or YARN's name for it. */
typedef enum {
    CONF_SLOWSTART,
    CONF_PARALLEL_COPIES,
    CONF_REPLICATION,
    CONF_BLOCK_BYTES,
    CONF_MAP_SLOTS, /* of a host. YARN ignores these two, though its files list them */
    CONF_REDUCE_SLOTS,
    CONF_MAP_SPECULATION, /* 0 or 1 */
    CONF_REDUCE_SPECULATION,
    CONF_RAMPUP,
    CONF_HOST_MEMORY_MB,
    CONF_MAP_MEMORY_MB,
    CONF_REDUCE_MEMORY_MB,
    CONF_MASTER_MEMORY_MB,
    CONF_HOST_HEARTBEAT_MS,   /* YARN: node manager to resource manager */
    CONF_MASTER_HEARTBEAT_MS, /* YARN: application master to resource manager */
    CONF_COUNT
} RecordedSetting;

typedef struct {
    const char *name;
    const char *rack; /* without a leading slash */
} RecordedHost;

typedef struct {
    int host;
    RecordedOutcome outcome;
    RecordedLocality locality;
    /* When the scheduler chose the host. Only Hadoop 1 records it, for a task's first attempt. */
    double assigned_s;
    double start_s;
    double shuffle_end_s, sort_end_s; /* reduces only */
    double finish_s;
    double cpu_s;
    double read_bytes, written_bytes; /* from and to HDFS, one replica */
    double map_output_bytes;          /* as stored locally; Rumen counts spills too */
    double shuffle_bytes;             /* fetched by a reduce */
} RecordedAttempt;

typedef struct {
    const char *id;
    RecordedKind kind;
    RecordedOutcome outcome;
    /* Hadoop 1: when it was first assigned, and when the master learnt of its end. YARN: when it
     * was created, and when its attempt ended. */
    double start_s, finish_s;
    double input_bytes; /* a map's split, or a reduce's part of the shuffle */
    /* Of a map in a job with reduces, what it leaves for the shuffle, scaled so that the maps' sum
     * is the reduces' if that is known. Of any other task, what it writes. */
    double output_bytes;
    int first_split_host, split_host_count; /* in History.split_hosts */
    int first_attempt, attempt_count;       /* in History.attempts */
    int successful_attempt; /* the last that succeeded, in History.attempts; or -1 */
} RecordedTask;

typedef struct {
    const char *id, *name, *user, *queue;
    const char *workflow; /* shared by the jobs of one Hive query or Pig script */
    Origin origin;
    int priority; /* -2 (VERY_LOW) to 2 (VERY_HIGH); 0 if not recorded */
    RecordedOutcome outcome;
    bool yarn; /* otherwise Hadoop 1 */
    double submit_s, launch_s, finish_s;
    int master_host; /* YARN's application master, which a Rumen trace does not record */
    double master_start_s;
    int declared_tasks[2]; /* maps and reduces, which may differ from those listed; or -1 */
    double conf[CONF_COUNT];
    /* In History.tasks, kind after kind, each in the order of its ids. */
    int first_task[RECORDED_KINDS], task_count[RECORDED_KINDS];
} RecordedJob;

typedef struct {
    double epoch_ms;        /* since 1970: the first time that was read, so some may be negative */
    GArray *jobs;           /* RecordedJob, in the order read */
    GArray *tasks;          /* RecordedTask */
    GArray *attempts;       /* RecordedAttempt */
    GArray *hosts;          /* RecordedHost, of attempts, splits and masters */
    GArray *split_hosts;    /* int */
    GHashTable *host_index; /* name to position + 1 */
    GStringChunk *strings;
} History;

History *history_new(void);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* The host's position, or -1 for no name. `rack` may be NULL until a record tells it. */
int history_add_host(History *history, const char *name, const char *rack);
/* Adds a job whose tasks and attempts are in place, and fills in what follows from them. */
void history_add_job(History *history, const RecordedJob *job);

static inline RecordedJob *history_job(const History *history, int job)
{
    return &g_array_index(history->jobs, RecordedJob, job);
}

static inline RecordedTask *history_task(const History *history, const RecordedJob *job,
                                         RecordedKind kind, int task)
{
    return &g_array_index(history->tasks, RecordedTask, job->first_task[kind] + task);
}

static inline RecordedAttempt *history_attempt(const History *history, int attempt)
{
    return &g_array_index(history->attempts, RecordedAttempt, attempt);
}

static inline RecordedHost *history_host(const History *history, int host)
{
    return &g_array_index(history->hosts, RecordedHost, host);
}

static inline int history_split_host(const History *history, const RecordedTask *task, int replica)
{
    return g_array_index(history->split_hosts, int, task->first_split_host + replica);
}

#endif
