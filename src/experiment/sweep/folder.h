/* A sweep's folder, which one sweep at a time may hold. */
#ifndef EXPERIMENT_SWEEP_FOLDER_H
#define EXPERIMENT_SWEEP_FOLDER_H

#include "model/error.h"

typedef struct SweepFolder SweepFolder;

/* Makes it if need be. Refuses one with the result of a run or a comparison, and, unless forced,
 * one with files that a sweep would replace but did not write. */
SweepFolder *sweep_folder_open(const char *path, bool force, GError **error);
/* False at once if another sweep holds it. */
bool sweep_folder_try_lock(const SweepFolder *folder);
/* Waits for that sweep's end. */
bool sweep_folder_lock(const SweepFolder *folder, GError **error);
void sweep_folder_free(SweepFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepFolder, sweep_folder_free)

#endif
