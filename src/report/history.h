/* What became of a run's workflows and jobs, and why the late ones were late. */
#ifndef REPORT_HISTORY_H
#define REPORT_HISTORY_H

#include "output/json.h"
#include "report/rows.h"

/* A row of tasks.csv. */
typedef struct {
    double start_s, input_end_s, compute_end_s, end_s;
    int job; /* its row in jobs.csv */
    int task, attempt;
    slotsim_phase phase;
    int outcome, locality; /* as the page numbers them */
} Stay;

enum { STAY_DONE, STAY_KILLED, STAY_SUSPENDED };

typedef struct RunHistory RunHistory;

/* Reads workflows.csv and jobs.csv. */
RunHistory *run_history_read(const char *folder, GError **error);
void run_history_free(RunHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunHistory, run_history_free)

/* The job's row, or -1. */
int run_history_find_job(const RunHistory *history, const char *workflow, const char *job);
/* Must see every stay before the workflows are described. */
void run_history_note_stay(RunHistory *history, const Stay *stay);

/* About how much `run_history_job_names` adds to the page. */
size_t run_history_name_bytes(const RunHistory *history);
/* [workflow, job] for each row of jobs.csv. */
json_t *run_history_job_names(const RunHistory *history);
/* Evenly spaced ranks of the sorted job times, the first and last included. */
json_t *run_history_job_times(const RunHistory *history);
/* The latest workflows first, within a `share` of the page's room. */
json_t *run_history_workflows(const RunHistory *history, double share);

#endif
