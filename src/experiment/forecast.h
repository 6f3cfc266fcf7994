/* A run's figures from its plan alone, where the simulation would follow that exactly. */
#ifndef EXPERIMENT_FORECAST_H
#define EXPERIMENT_FORECAST_H

#include "experiment/isolate.h"
#include "output/summary.h"

typedef struct {
    bool is_exact;   /* if not, the run must be simulated after all */
    Summary summary; /* NaN for the figures that need the tasks to run */
} Forecast;

bool forecast_scenario(const Scenario *scenario, const Watcher *watcher, Forecast *forecast,
                       GError **error);

#endif
