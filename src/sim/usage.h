/* Samples of the background load that speed profiles put on the workers. They are worked out when a
 * speed changes or the policy asks, so sampling needs no timer and cannot keep a run going. */
#ifndef SIM_USAGE_H
#define SIM_USAGE_H

#include "sim/state.h"

void usage_free(Sim *sim);

#endif
