/* A fit as SimGrid XML. */
#ifndef CALIBRATE_FITTED_CLUSTER_H
#define CALIBRATE_FITTED_CLUSTER_H

#include "calibrate/fit.h"

#define FITTED_HEADING "Fitted to Hadoop job histories by 'slotsim calibrate'"

enum { WHAT_IF_MORE_HOSTS, WHAT_IF_BANDWIDTH, WHAT_IF_COUNT };
extern const slotsim_parameter WHAT_IFS[WHAT_IF_COUNT + 1];

/* Changes to the fitted hardware; NaN for none. */
typedef struct {
    double value[WHAT_IF_COUNT];
} WhatIf;

/* As it was fitted, if `what_if` is NULL. */
GString *fitted_platform_xml(const Fit *fit, const WhatIf *what_if);
/* It names no worker, so that a host added to the platform becomes one. */
GString *fitted_deployment_xml(const Fit *fit);

#endif
