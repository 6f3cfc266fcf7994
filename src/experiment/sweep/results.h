/* Gathers a journal into results.csv. Every sweep ends this way, however its runs were made, which
 * is why all give the same bytes. */
#ifndef EXPERIMENT_SWEEP_RESULTS_H
#define EXPERIMENT_SWEEP_RESULTS_H

#include "experiment/sweep/journal.h"

typedef struct {
    int failed;
    int input_faults; /* among those */
} Outcome;

/* Writes results.csv and sweep.json in a locked folder. The first few of the runs' different
 * notices and errors become notices. */
bool results_write(const Plan *plan, Journal *journal, const char *folder, Outcome *outcome,
                   GPtrArray *notices, GError **error);

#endif
