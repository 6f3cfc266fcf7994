/* Where the reader of a workload format puts what it finds. */
#ifndef FORMATS_IMPORT_H
#define FORMATS_IMPORT_H

#include "model/cluster.h"
#include "model/history.h"
#include "model/workload.h"

/* Something that a file holds and its workload does not show. */
typedef struct {
    const char *key, *label;
    double value;
    slotsim_kind kind;
} Fact;

typedef struct Import {
    Workload *workload;
    const Settings *settings;
    GPtrArray *notices;
    /* These are optional. */
    const Cluster *cluster; /* that the workload will run on */
    Settings *wanted;       /* gets what the file itself says of the cluster */
    GArray *facts;          /* Fact */
    /* In place of history_replay. */
    bool (*add_history)(const History *history, const char *file, const struct Import *into,
                        GError **error);
} Import;

void import_fact(const Import *into, const char *key, const char *label, double value,
                 slotsim_kind kind);

/* The name, with "-2", "-3" and so on after it if it is taken. The caller frees it. */
char *format_unused_name(const char *wanted, GHashTable *taken);

#endif
