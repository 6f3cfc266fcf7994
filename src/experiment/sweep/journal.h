/* What a sweep's folder remembers: a line of JSON for each run that has ended. Every process
 * appends to a file of its own and a torn line counts for nothing, so a sweep may be killed at any
 * moment, and nodes may share the folder without locks. */
#ifndef EXPERIMENT_SWEEP_JOURNAL_H
#define EXPERIMENT_SWEEP_JOURNAL_H

#include "experiment/sweep/plan.h"

#define JOURNAL_FOLDER "journal"

typedef struct Journal Journal;

/* Of the plan's original runs. */
typedef struct {
    int missing, succeeded, failed;
    int outdated; /* missing runs that another build of slotsim has made */
} Tally;

/* Reads and writes nothing of the folder yet. The plan must outlive the journal. `program` is the
 * file that holds this code: only runs made by one with the same contents count. */
Journal *journal_new(const Plan *plan, const char *sweep_folder, const char *program,
                     GError **error);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* Takes up what earlier sweeps have left. Their failures count as missing. */
bool journal_resume(Journal *journal, GError **error);
/* Takes up the lines added since. */
bool journal_refresh(Journal *journal, GError **error);
/* Removes the lines of earlier sweeps. */
bool journal_erase(Journal *journal, GError **error);

Tally journal_tally(const Journal *journal);
/* The original runs that have not ended, as ints; those of an instance are together. */
GArray *journal_missing(const Journal *journal);

/* An entry has a `summary`, or an `error` and its `fault`; and perhaps `notices`. */
bool journal_add(Journal *journal, int run, json_t *entry, GError **error);
/* NULL without an error if the run has not ended. */
json_t *journal_entry(Journal *journal, int run, GError **error);

#endif
