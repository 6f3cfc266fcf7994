/* The runs of an experiment. They are numbered in the order of results.csv: by treatment, and
 * within that by seed. */
#ifndef EXPERIMENT_SWEEP_PLAN_H
#define EXPERIMENT_SWEEP_PLAN_H

#include "experiment/sweep/design.h"
#include "experiment/sweep/instance.h"
#include "output/json.h"

enum { NO_LEVEL = -1, DIGEST_LENGTH = 32 };

/* A combination of levels. */
typedef struct {
    const InputSpec *inputs;
    const SchedulerChoice *scheduler;
    char **simgrid_options;
    char digest[DIGEST_LENGTH + 1]; /* of all that decides its results, bar the seed */
    int number;
    int original; /* the first treatment with that digest, whose runs serve this one too */
    int levels[]; /* of each factor; NO_LEVEL where it does not apply */
} Treatment;

typedef struct {
    Design *design;
    GPtrArray *treatments;
    int runs;
    GHashTable *by_digest;   /* to the original Treatment */
    GHashTable *input_specs; /* by their digests */
    GHashTable *schedulers;  /* SchedulerChoice, by its text */
    GHashTable *hashes;      /* of every input file, by its interned name */
} Plan;

/* Enters the file's folder, from which its paths start. Checks every value, and reads the input
 * files for their hashes, but loads no workload. */
Plan *plan_read(const Source *source, GError **error);
void sweep_plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, sweep_plan_free)

static inline const Treatment *plan_treatment(const Plan *plan, int run)
{
    return plan->treatments->pdata[run / plan->design->seeds];
}

static inline uint32_t plan_seed(const Plan *plan, int run)
{
    return plan->design->first_seed + (uint32_t)(run % plan->design->seeds);
}

/* The first run that must give the same result: mostly the run itself. */
static inline int plan_original(const Plan *plan, int run)
{
    return plan_treatment(plan, run)->original * plan->design->seeds + run % plan->design->seeds;
}

/* The original run of that digest and seed, or -1. */
int plan_find(const Plan *plan, const char *digest, gint64 seed);

/* Runs on the same loaded inputs share this number. It grows with the seed above all, so that a
 * sweep's first runs are a fair sample for the time left. */
int plan_instance(const Plan *plan, int run);
/* `runs` holds ints. Those of one instance keep their order. */
void plan_sort_by_instance(const Plan *plan, GArray *runs);

/* A run's scenario, still without its cluster and workload. */
Scenario plan_scenario(const Plan *plan, int run);

/* An object with every key of the runs' summaries, in the order of their first use. */
json_t *plan_summary_keys(const Plan *plan);

/* The factors with their levels, the seeds, RDI's definition and the count of runs. */
json_t *plan_to_json(const Plan *plan);

#endif
