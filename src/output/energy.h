/* The observer that meters energy and cost, by worker and by workflow. docs/energy.md has the
 * rules. */
#ifndef OUTPUT_ENERGY_H
#define OUTPUT_ENERGY_H

#include "model/events.h"
#include "model/scenario.h"
#include "output/power_history.h"

typedef struct EnergyMeter EnergyMeter;

/* NaN where a figure does not apply. */
typedef struct {
    double energy_j; /* with workers off while they run nothing */
    double always_on_energy_j;
    double cost;
    double busy_s; /* of a worker: the time that it ran anything */
} Consumption;

/* Fills `history`, unless it is NULL. */
EnergyMeter *energy_meter_new(const Scenario *scenario, PowerHistory *history,
                              Observers *observers);
void energy_meter_free(EnergyMeter *meter);

/* Once it has ended. */
Consumption energy_of_workflow(const EnergyMeter *meter, int workflow);
/* These two, once the run has. */
Consumption energy_of_worker(const EnergyMeter *meter, int worker);
Consumption energy_of_cluster(const EnergyMeter *meter);

#endif
