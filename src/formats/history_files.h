/* Hadoop's records of past jobs: Rumen traces and job history (.jhist) files. */
#ifndef FORMATS_HISTORY_FILES_H
#define FORMATS_HISTORY_FILES_H

#include "formats/formats.h"
#include "formats/records.h"
#include "model/history.h"

/* Adds the jobs of a Rumen trace, a job history file, or a folder of job history files. */
bool history_read(History *history, const char *path, GPtrArray *notices, GError **error);

/* Adds each usable job as a workflow, with its recorded costs. */
bool history_replay(const History *history, const char *file, const Import *into, GError **error);

bool rumen_recognise(const Source *source);
bool rumen_read(const Source *source, History *history, GPtrArray *notices, GError **error);
/* Rumen writes a backslash before each dot of a name. The caller frees the result. */
char *rumen_unescape(const char *name);

bool jhist_recognise(const Source *source);
bool jhist_read(const Source *source, History *history, GPtrArray *notices, GError **error);
/* Hands over each event of a binary history as the JSON encoding would have it. */
bool jhist_walk_binary(const Source *source, const RecordHandler *handler, void *self,
                       GError **error);

#endif
