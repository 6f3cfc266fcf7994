/* Many simulations side by side. Each is an ordinary run, so neither their number at a time nor the
 * order in which they end changes a result. */
#ifndef EXPERIMENT_BATCH_H
#define EXPERIMENT_BATCH_H

#include "experiment/pool.h"
#include "experiment/run.h"
#include "output/comparison.h"

/* Runs each record's scenario with the options of the same index, and gives the record its summary
 * or its error. At most `processes` run at a time; 0 means one for each core. The watcher, which
 * may be NULL, takes the place of the options' own and sees the tasks done in all runs. False if
 * the batch was stopped or could not start. No process is left either way. */
bool batch_run(RunRecord *records, const RunOptions *options, int count, int processes,
               const Watcher *watcher, GError **error);

#endif
