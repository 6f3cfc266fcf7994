/* What a history recorded, as the result folder of a run, so that the same tools read both. */
#ifndef CALIBRATE_RECORDED_RUN_H
#define CALIBRATE_RECORDED_RUN_H

#include "calibrate/evidence.h"
#include "output/summary.h"

/* Of the evidence's first recording. The scenario must have its jobs as the workload, and the
 * evidence's hosts as the workers, in order. */
bool recorded_run_write(const Evidence *evidence, const Scenario *scenario, const char *path,
                        Summary *summary, GError **error);

#endif
