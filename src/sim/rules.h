/* Ends the run of a policy that breaks a rule of the interface. */
#ifndef SIM_RULES_H
#define SIM_RULES_H

#include "sim/state.h"

/* Returns false. Only the first fault of a run is kept. */
bool refuse(const Sim *sim, const char *format, ...) G_GNUC_PRINTF(2, 3) __attribute__((cold));

/* Whether a policy's question is about something that exists. Any answer to one that is not would
 * be garbage, and might pass into a result. */
static inline bool may_ask_of_worker(const Sim *sim, int worker)
{
    return (unsigned)worker < (unsigned)sim->cluster->worker_count ||
           refuse(sim, "it asked about worker %d, which does not exist", worker);
}

static inline bool may_ask_of_slot(const Sim *sim, int worker, int slot)
{
    return may_ask_of_worker(sim, worker) &&
           ((unsigned)slot < (unsigned)worker_slot_count(&sim->cluster->workers[worker]) ||
            refuse(sim, "it asked about slot %d of worker %d, which does not exist", slot, worker));
}

static inline bool may_ask_of_phase(const Sim *sim, slotsim_phase phase)
{
    return (unsigned)phase < SLOTSIM_PHASES ||
           refuse(sim, "it asked about phase %d, which does not exist", phase);
}

static inline bool may_ask_of_task(const Sim *sim, const slotsim_job *job, slotsim_phase phase,
                                   int task)
{
    return may_ask_of_phase(sim, phase) &&
           ((unsigned)task < (unsigned)job->tasks[phase] ||
            refuse(sim, "it asked about %s %d of job '%s', which does not exist",
                   PHASE_NAMES[phase], task, job->name));
}

#endif
