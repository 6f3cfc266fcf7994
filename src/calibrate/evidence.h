/* What a calibration learns from: the jobs that succeeded in some histories, and the attempts with
 * which their tasks did. Times count from the first submission of the same history. */
#ifndef CALIBRATE_EVIDENCE_H
#define CALIBRATE_EVIDENCE_H

#include <slotsim/scheduler.h>

#include "model/history.h"

typedef struct {
    int job, host;
    slotsim_phase phase;
    double start_s, shuffle_end_s, end_s; /* the second is NaN unless it was recorded */
    double cpu_s;                         /* likewise */
    double input_bytes, output_bytes;
    double remote_bytes; /* of its input, those from other hosts */
    int first_replica, replica_count;
} SeenTask;

typedef struct {
    const RecordedJob *record;
    int recording;
    int first_task[SLOTSIM_PHASES], tasks[SLOTSIM_PHASES]; /* the reduces follow the maps */
    double submit_s, launch_s, end_s;
    double first_start_s[SLOTSIM_PHASES], last_end_s[SLOTSIM_PHASES]; /* NaN without tasks */
    double input_bytes, map_output_bytes;
} SeenJob;

/* One history, which is a file or a folder of them, or a stretch of one. */
typedef struct {
    const char *name;
    int first_job, job_count; /* by submission */
} Recording;

typedef struct {
    GArray *recordings, *jobs, *tasks;
    GArray *hosts;    /* RecordedHost */
    GArray *replicas; /* hosts' numbers */
    GHashTable *host_index;
} Evidence;

Evidence *evidence_new(void);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* The name and the history must outlive the evidence. False, with a notice, if no job is of use. */
bool evidence_add(Evidence *evidence, const char *name, const History *history, GPtrArray *notices);

/* From that job until the cluster is idle. */
Recording evidence_stretch(const Evidence *evidence, int first_job);

#define NO_JOB_OF_USE \
    "no job succeeded with the times of its maps recorded; name the history of one that did"

/* -1 if the host was not seen. */
int evidence_find_host(const Evidence *evidence, const char *name);

static inline Recording *evidence_recording(const Evidence *evidence, int recording)
{
    return &g_array_index(evidence->recordings, Recording, recording);
}

static inline SeenJob *evidence_job(const Evidence *evidence, int job)
{
    return &g_array_index(evidence->jobs, SeenJob, job);
}

static inline SeenTask *evidence_task(const Evidence *evidence, int task)
{
    return &g_array_index(evidence->tasks, SeenTask, task);
}

static inline const RecordedHost *evidence_host(const Evidence *evidence, int host)
{
    return &g_array_index(evidence->hosts, RecordedHost, host);
}

static inline int evidence_replica(const Evidence *evidence, const SeenTask *map, int replica)
{
    return g_array_index(evidence->replicas, int, map->first_replica + replica);
}

/* The job's tasks of the phase, in a row. */
static inline SeenTask *evidence_phase(const Evidence *evidence, const SeenJob *job,
                                       slotsim_phase phase)
{
    return evidence_task(evidence, job->first_task[phase]);
}

/* A number for the task's host that differs from one history to the next. */
static inline gint64 evidence_place(const Evidence *evidence, const SeenTask *task)
{
    return (gint64)evidence_job(evidence, task->job)->recording * evidence->hosts->len + task->host;
}

#define FOR_EACH_ITEM(Type, item, array)                   \
    for (const Type *(item) = (const Type *)(array)->data; \
         (item) < (const Type *)(array)->data + (array)->len; (item)++)

#endif
