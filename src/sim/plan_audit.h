/* Under the paper model a task lasts as long as the formula says, so a plan can be checked task by
 * task as it is made. One that passes would run exactly so, and need not be simulated. */
#ifndef SIM_PLAN_AUDIT_H
#define SIM_PLAN_AUDIT_H

#include "sim/state.h"

typedef struct PlanAudit PlanAudit;

/* False if something but the plan decides the times, so that an audit would be in vain. */
bool plan_audit_applies(const Scenario *scenario);

PlanAudit *plan_audit_new(int slots);
void plan_audit_free(PlanAudit *audit);

/* `position` is that of the placement's slot among all the cluster's. */
void plan_audit_task(PlanAudit *audit, Sim *sim, const JobRun *job, slotsim_phase phase, int task,
                     const slotsim_placement *placement, int position);
/* The policy has asked about the slots' queues, which an audit leaves empty. */
void plan_audit_note_question(PlanAudit *audit);

/* Once nothing more can happen. */
bool plan_audit_passed(const PlanAudit *audit, const Sim *sim);

#endif
