/* Slurm's own commands. None goes through a shell. */
#ifndef EXPERIMENT_SWEEP_SLURM_TOOLS_H
#define EXPERIMENT_SWEEP_SLURM_TOOLS_H

#include "model/error.h"

/* The most tasks that the cluster allows in an array; 0 after an error. */
int slurm_most_tasks(GError **error);

/* Gives the number of a job of that name that is waiting or running, or NULL. The caller frees it.
 */
bool slurm_find_job(const char *name, char **job, GError **error);

typedef struct {
    const char *name;
    int tasks;
    int most_at_once;           /* 0 for no limit */
    const char *folder;         /* for the logs */
    char **options;             /* the user's, for sbatch; or NULL */
    const char *const *command; /* the script and its arguments */
} JobArray;

/* Returns the job's number. The caller frees it. */
char *slurm_submit(const JobArray *array, GError **error);

#endif
