/* Feeds each worker's usage samples to its predictor, and reports how well they do. */
#ifndef BATCH_MONITOR_H
#define BATCH_MONITOR_H

#include <slotsim/scheduler.h>

#include "schedulers/batch/predictor.h"

typedef enum { PREDICT_NONE, PREDICT_LAST, PREDICT_BY_NETWORK } Prediction;

typedef struct {
    Prediction prediction;
    double period_s;
    int horizon;
} MonitorRules;

typedef struct Monitor Monitor;

/* Call from `start`. */
Monitor *monitor_new(slotsim_context *sim, MonitorRules rules, uint32_t seed);
void monitor_free(Monitor *monitor);

/* Takes in the periods that have ended since the last call. */
void monitor_catch_up(Monitor *monitor);

/* The part of a worker's speed that a plan should count on. */
double monitor_spare_part(const Monitor *monitor, int worker);

typedef struct {
    double periods;
    double network_error, last_error; /* mean squares; NaN where nothing was predicted */
} MonitorScore;

MonitorScore monitor_score(const Monitor *monitor);

#endif
