/* What slotsim sweep tells its user. */
#ifndef CLI_SWEEP_OUTPUT_H
#define CLI_SWEEP_OUTPUT_H

#include "cli/terminal.h"
#include "experiment/pool.h"
#include "experiment/sweep/results.h"

typedef struct {
    /* The paths are absolute, since the plan leaves the current folder. */
    char *experiment, *folder;
    char *folder_as_given;
    gboolean dry_run, slurm, force, json;
    PoolBounds bounds;
    int task;
    Plan *plan;
    Journal *journal;
    Tally before;
} Sweep;

void sweep_print_plan(const Sweep *sweep);
/* Returns false once the user has asked to stop. */
bool sweep_show_progress(const Sweep *sweep, Terminal *terminal);
void sweep_print_outcome(const Sweep *sweep, const Outcome *outcome, const PoolUse *use);

#endif
