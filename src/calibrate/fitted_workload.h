/* Recorded jobs as a workload for a calibrated cluster. */
#ifndef CALIBRATE_FITTED_WORKLOAD_H
#define CALIBRATE_FITTED_WORKLOAD_H

#include "calibrate/fit.h"
#include "formats/formats.h"

/* The jobs of a recording, which may be of other evidence than the fit's. It gives their sizes and
 * submission times, and the fit all their costs. Without a cluster, every host holds replicas. */
Workload *fitted_workload(const Fit *fit, const Evidence *evidence, const Recording *recording,
                          const Cluster *cluster, GError **error);

/* Adds a history's jobs. Each task keeps its recorded time, less what the cluster will add again.
 */
bool fitted_workload_import(const History *history, const char *file, const Import *into,
                            GError **error);

#endif
