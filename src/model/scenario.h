/* Everything that determines a simulation's results. */
#ifndef MODEL_SCENARIO_H
#define MODEL_SCENARIO_H

#include "model/cluster.h"
#include "model/queues.h"
#include "model/workload.h"

typedef enum { MODEL_FAST, MODEL_EXACT, MODEL_SIMGRID, MODEL_PAPER } SharingModel;

/* The --model option. Its choices are in the order of SharingModel. */
extern const slotsim_parameter MODEL_PARAMETER;
extern const slotsim_parameter SEED_PARAMETER;

/* A scheduler from a shared library. */
typedef struct {
    const char *file;
    char *sha256;
    void *library;
    const slotsim_scheduler *unguarded;
    slotsim_scheduler guarded; /* see sim/guard.h */
} Plugin;

typedef struct {
    const slotsim_scheduler *policy;
    double *parameters;
    char *label;    /* the name, with the parameters that the user set */
    Queues *queues; /* NULL unless the policy has a file parameter */
    Plugin *plugin; /* NULL for a built-in policy */
} SchedulerChoice;

static inline int scheduler_figure_count(const slotsim_scheduler *policy)
{
    int count = 0;
    while (policy->figures && count < SLOTSIM_MOST_FIGURES && policy->figures[count].key)
        count++;
    return count;
}

typedef struct {
    const Cluster *cluster;
    Workload *workload; /* a simulation merges jobs in it, so each works on its process's copy */
    const SchedulerChoice *scheduler;
    SharingModel model;
    const char *const *simgrid_options; /* "name:value", NULL-terminated; or NULL */
    uint32_t seed;
} Scenario;

static inline double scenario_setting(const Scenario *scenario, SettingId id)
{
    return scenario->cluster->settings.value[id];
}

/* How long an attempt holds its slot before it begins to get its input. */
static inline double scenario_launch_time(const Scenario *scenario, slotsim_phase phase)
{
    return scenario_setting(scenario, SET_TASK_LAUNCH) +
           (phase == SLOTSIM_REDUCE ? scenario_setting(scenario, SET_SHUFFLE_STARTUP) : 0);
}

/* The paper model has no heartbeats, starts reduces after the last map and replicates map output.
 * Each setting of the user's that this overrides gets a notice. */
void scenario_adapt_cluster(Cluster *cluster, SharingModel model, GPtrArray *notices);

/* Whether a phase's output goes to HDFS replicas; otherwise it stays on the worker. */
bool scenario_replicates(const Scenario *scenario, const Job *job, slotsim_phase phase);

/* What a task sends and gets over its worker's link, by this scenario's model. */
slotsim_task_cost scenario_task_cost(const Scenario *scenario, const Job *job, slotsim_phase phase,
                                     int task);

/* Names the parts of the workload that the model leaves out. */
void scenario_add_notices(const Scenario *scenario, GPtrArray *notices);

/* Checks that the parts fit each other. */
bool scenario_check(const Scenario *scenario, GError **error);

#endif
