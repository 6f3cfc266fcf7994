/* Hadoop's ways of writing values in its records of jobs. */
#ifndef FORMATS_HADOOP_VALUES_H
#define FORMATS_HADOOP_VALUES_H

#include "formats/records.h"
#include "model/history.h"

/* Each gives "not recorded" for NULL, and for -1. */
double hadoop_count(const Record *object, const char *key);
int hadoop_task_count(const Record *object, const char *key);
RecordedOutcome hadoop_outcome(const char *word);
int hadoop_priority(const char *word);

/* Takes note of a property of the job's configuration, if it is one of those that matter. */
void hadoop_configure(RecordedJob *job, const char *key, const char *value);

#endif
