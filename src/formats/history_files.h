/* Hadoop's records of past jobs: Rumen traces and job history (.jhist) files. */
#ifndef FORMATS_HISTORY_FILES_H
#define FORMATS_HISTORY_FILES_H

#include "model/history.h"

/* Adds the jobs of a Rumen trace, a job history file, or a folder of job history files. */
bool history_read(History *history, const char *path, GPtrArray *notices, GError **error);

#endif
