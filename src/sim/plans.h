/* A queue of planned tasks for each slot, which the engine runs for any policy that plans. */
#ifndef SIM_PLANS_H
#define SIM_PLANS_H

#include "sim/plan_audit.h"

void plans_add(Sim *sim, JobRun *job, slotsim_phase phase, int task, slotsim_placement placement);
void plans_free(Sim *sim);
/* Before any task is planned. Tasks then go to the audit, and none is queued or run. */
const PlanAudit *plans_only_audit(Sim *sim);

/* What may let a planned task start. */
void plans_slot_freed(Sim *sim, int worker, int slot);
void plans_phase_opened(Sim *sim, JobRun *job, slotsim_phase phase);

/* The first worker from `from` on that has a planned task to start, or SLOTSIM_NONE. */
int plans_next_worker(const Sim *sim, int from);
/* At that worker's heartbeat. */
void plans_launch(Sim *sim, int worker);

/* A free slot of the worker for that phase on which nothing is queued, or SLOTSIM_NONE. */
int plans_spare_slot(const Sim *sim, int worker, slotsim_phase phase);

#endif
