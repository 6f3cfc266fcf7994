/* Who holds which slot. A phase draws on a pool of each worker's slots; with shared containers
 * both phases draw on the same one. */
#ifndef SIM_SLOTS_H
#define SIM_SLOTS_H

#include "sim/state.h"

void slots_init(Sim *sim);
void slots_clear(Sim *sim);

/* The worker must have one. */
int slots_first_free(Sim *sim, int worker, slotsim_phase phase);
/* Begins a stay in a free slot of the attempt's worker. */
void slots_enter(Sim *sim, Attempt *attempt, int slot);
/* Tells the observers, if it is news to them and the worker's power depends on it. */
void slots_note_computing(Attempt *attempt, bool computing);
/* Ends the stay. */
void slots_leave(Sim *sim, Attempt *attempt, slotsim_outcome outcome);

/* Reduces that wait for maps may hold only part of the shared containers, and never all, or their
 * maps could not run. */
bool slots_hold_back(const Sim *sim, const JobRun *job, slotsim_phase phase, int worker);
/* The job's reduces no longer wait for maps. */
void slots_note_maps_done(Sim *sim, JobRun *job);

/* The first worker from `from` on with a free slot for one of the wanted phases, or SLOTSIM_NONE.
 */
int slots_next_worker(const Sim *sim, int from, const bool wanted[SLOTSIM_PHASES]);

#endif
