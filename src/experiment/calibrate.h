/* Fits a cluster to histories, writes it as ordinary input files, and runs the histories on those.
 */
#ifndef EXPERIMENT_CALIBRATE_H
#define EXPERIMENT_CALIBRATE_H

#include "calibrate/calibration.h"
#include "calibrate/fitted_cluster.h"

typedef struct {
    const char *const *histories[CASE_KINDS]; /* each NULL-terminated, or NULL */
    const char *folder;
    bool force;
    const WhatIf *what_if; /* for a second platform, what-if.xml; or NULL */
} CalibrationRequest;

/* The folder gets platform.xml, deployment.xml and workload.xml, and a comparison of the first
 * history's recorded run with its simulated one. */
Calibration *calibrate(const CalibrationRequest *request, GPtrArray *notices, GError **error);
void calibration_free(Calibration *calibration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calibration, calibration_free)

#endif
