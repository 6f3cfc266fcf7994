#include "schedulers/registry.h"

extern const slotsim_scheduler FIFO_SCHEDULER, FAIR_SCHEDULER, CAPACITY_SCHEDULER, LATE_SCHEDULER,
    REALTIME_SCHEDULER, WS_SCHEDULER, MRWS_SCHEDULER, TCC_SCHEDULER, HEFT_SCHEDULER, SHSA_SCHEDULER,
    BAR_SCHEDULER;
extern const slotsim_scheduler IACO_SCHEDULER, IACO_ANN_SCHEDULER, ACO_SCHEDULER, MIN_MIN_SCHEDULER,
    MAX_MIN_SCHEDULER, ROUND_ROBIN_SCHEDULER;
extern const slotsim_scheduler GMAP_SCHEDULER, BDOPS_SCHEDULER, GMAP_BASELINE_SCHEDULER;
extern const slotsim_scheduler PROFIT_SCHEDULER;

const slotsim_scheduler *const SCHEDULERS[] = {
    &FIFO_SCHEDULER,        &FAIR_SCHEDULER,
    &CAPACITY_SCHEDULER,    &LATE_SCHEDULER,
    &REALTIME_SCHEDULER,    &WS_SCHEDULER,
    &MRWS_SCHEDULER,        &TCC_SCHEDULER,
    &HEFT_SCHEDULER,        &SHSA_SCHEDULER,
    &BAR_SCHEDULER,         &IACO_SCHEDULER,
    &IACO_ANN_SCHEDULER,    &ACO_SCHEDULER,
    &MIN_MIN_SCHEDULER,     &MAX_MIN_SCHEDULER,
    &ROUND_ROBIN_SCHEDULER, &GMAP_SCHEDULER,
    &BDOPS_SCHEDULER,       &GMAP_BASELINE_SCHEDULER,
    &PROFIT_SCHEDULER,      NULL,
};

const slotsim_scheduler *scheduler_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(SCHEDULERS)] = {0};
    for (int i = 0; SCHEDULERS[i]; i++) {
        if (g_ascii_strcasecmp(name, SCHEDULERS[i]->name) == 0)
            return SCHEDULERS[i];
        names[i] = SCHEDULERS[i]->name;
    }
    g_autofree char *hint = suggest(name, names);
    fail(error, FAULT_INPUT, "unknown scheduler '%s'; %s", name, hint);
    return NULL;
}
