/* The headline figures of a run, and the observer that measures them. docs/results.md defines each.
 */
#ifndef OUTPUT_SUMMARY_H
#define OUTPUT_SUMMARY_H

#include "model/events.h"
#include "model/scenario.h"
#include "model/units.h"
#include "output/groups.h"
#include "output/json.h"

typedef enum {
    FIGURE_WORKFLOWS,
    FIGURE_JOBS,
    FIGURE_MAPS,
    FIGURE_REDUCES,
    FIGURE_MAKESPAN,
    FIGURE_MAKESPAN_BOUND,
    FIGURE_MEAN_JOB_TIME,
    FIGURE_P95_JOB_TIME,
    FIGURE_MEAN_TASK_TIME,
    FIGURE_ON_TIME_RATIO,
    FIGURE_PENALTY,
    FIGURE_PROFIT,
    FIGURE_PLANNED_MAKESPAN,
    FIGURE_PLANNED_ON_TIME_RATIO,
    FIGURE_PLANNED_PROFIT,
    FIGURE_VANISHED_WORK_RATIO,
    FIGURE_LOCAL_MAP_RATIO,
    FIGURE_NETWORK_BYTES,
    FIGURE_CROSS_SITE_BYTES,
    FIGURE_SLOT_UTILISATION,
    FIGURE_PREEMPTIONS,
    FIGURE_BACKUPS,
    FIGURE_WASTED_SLOT_TIME,
    FIGURE_USER_FAIRNESS,
    FIGURE_QUEUE_FAIRNESS,
    FIGURE_ENERGY,
    FIGURE_ALWAYS_ON_ENERGY,
    FIGURE_COST,
    FIGURE_RESERVATIONS,
    FIGURE_RESERVED_BYTES,
    FIGURE_RESERVATION_OVERRUN,
    FIGURE_COUNT, /* the scheduler's own follow */
} Figure;

typedef struct {
    const char *key;
    const char *label; /* on a terminal; the counts share a line instead */
    slotsim_kind kind;
    bool share;         /* of a whole, so people read it as a percentage */
    bool quiet_at_zero; /* as it is under most schedulers */
} FigureForm;

extern const FigureForm FIGURES[FIGURE_COUNT];

/* How many figures this policy's summaries have, with its own, and the form of each. */
int figure_count(const slotsim_scheduler *policy);
FigureForm figure_form(const slotsim_scheduler *policy, Figure figure);

Readable form_format(const FigureForm *form, double value);
/* Whether the value is worth a place on a terminal. */
bool form_is_telling(const FigureForm *form, double value);
Readable figure_format(Figure figure, double value);
void figures_add_to_json(const FigureForm *forms, const double *values, int count, json_t *object);

/* NaN where a figure does not apply. It holds no pointer, so that it can cross processes. */
typedef struct {
    double figures[FIGURE_COUNT + SLOTSIM_MOST_FIGURES];
} Summary;

/* How a workflow fared. NaN where a figure does not apply. */
typedef struct {
    double tardiness_s, penalty, profit;
    bool has_deadline, on_time;
} Verdict;

Verdict workflow_verdict(const Workload *workload, const WorkflowEnd *end);

typedef struct Metrics Metrics;

Metrics *metrics_new(const Scenario *scenario, Observers *observers);
/* Once the run has ended. They last as long as the metrics. */
const Groups *metrics_groups(Metrics *metrics);
/* Frees the metrics. */
Summary metrics_finish(Metrics *metrics);

json_t *summary_to_json(const Summary *summary, const Scenario *scenario);
/* Stands in for the summary of a run that failed. */
json_t *summary_failure_to_json(const char *message, const Scenario *scenario);
void summary_print(const Summary *summary, const Scenario *scenario, FILE *stream);

#endif
