/* A sweep as a Slurm job array. Each task is slotsim again, which plans the sweep for itself and
 * adds its pack of runs to the journal. */
#ifndef EXPERIMENT_SWEEP_SLURM_H
#define EXPERIMENT_SWEEP_SLURM_H

#include "experiment/sweep/execute.h"

typedef struct {
    Execution execution;                            /* its processes limit the tasks at a time */
    const char *program, *experiment, *folder;      /* absolute */
    void (*announce)(void *self, const char *news); /* is given the watcher's self */
} Submission;

/* Waits for a job that an earlier call left in the queue, submits the runs that are still missing,
 * and waits for those. The job carries on if the watcher stops the wait. */
bool slurm_run(const Submission *submission, GError **error);

/* What one task of the array does. */
bool slurm_run_task(const Execution *execution, const char *folder, int task, GError **error);

#endif
