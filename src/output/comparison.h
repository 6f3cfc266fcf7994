/* The runs of several schedulers on the same seeds, and their statistics. docs/compare.md defines
 * them. */
#ifndef OUTPUT_COMPARISON_H
#define OUTPUT_COMPARISON_H

#include "output/estimate.h"
#include "output/summary.h"

enum { MOST_COMPARED_RUNS = 1000000 };

/* A run and how it ended. */
typedef struct {
    Scenario scenario;
    Summary summary;
    Groups *groups;
    GError *error; /* NULL unless it failed */
} RunRecord;

typedef struct {
    int schedulers, seeds;
    RunRecord records[]; /* all of the first scheduler's, then the second's */
} Comparison;

/* The seeds count up from that of `base`. What the arguments point to must outlive the result. */
Comparison *comparison_new(const Scenario *base, const SchedulerChoice *const *schedulers,
                           int scheduler_count, int seeds);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* A scheduler's records, in order of seed. */
static inline const RunRecord *comparison_records(const Comparison *comparison, int scheduler)
{
    return &comparison->records[(size_t)scheduler * (size_t)comparison->seeds];
}

static inline const char *comparison_label(const Comparison *comparison, int scheduler)
{
    return comparison_records(comparison, scheduler)->scenario.scheduler->label;
}

static inline const slotsim_scheduler *comparison_policy(const Comparison *comparison,
                                                         int scheduler)
{
    return comparison_records(comparison, scheduler)->scenario.scheduler->policy;
}

int comparison_failures(const Comparison *comparison, int scheduler);

Estimate comparison_mean(const Comparison *comparison, int scheduler, Figure figure);
/* From the first scheduler, over the seeds on which both have the figure. The first has none, and
 * nor has a scheduler's own figure. */
Estimate comparison_difference(const Comparison *comparison, int scheduler, Figure figure);
/* The first scheduler's mean over the same seeds as that difference. */
double comparison_baseline(const Comparison *comparison, int scheduler, Figure figure);
/* Whether any run has the figure. */
bool comparison_has(const Comparison *comparison, Figure figure);

json_t *comparison_to_json(const Comparison *comparison);
bool comparison_write_csv(const Comparison *comparison, const char *folder, GError **error);
void comparison_print(const Comparison *comparison, FILE *stream);

#endif
