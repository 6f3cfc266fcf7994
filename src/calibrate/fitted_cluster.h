/* A fit as SimGrid XML. */
#ifndef CALIBRATE_FITTED_CLUSTER_H
#define CALIBRATE_FITTED_CLUSTER_H

#include "calibrate/fit.h"

#define FITTED_HEADING "Fitted to Hadoop job histories by 'slotsim calibrate'"

GString *fitted_platform_xml(const Fit *fit);
/* It names no worker, so that a host added to the platform becomes one. */
GString *fitted_deployment_xml(const Fit *fit);

#endif
