/* The input formats. Each is recognised from a file's content, never from its name. */
#ifndef FORMATS_FORMATS_H
#define FORMATS_FORMATS_H

#include "formats/source.h"
#include "model/cluster.h"
#include "model/history.h"
#include "model/workload.h"

typedef enum { INPUT_PLATFORM, INPUT_DEPLOYMENT, INPUT_WORKLOAD } InputKind;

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

typedef struct {
    const char *name;
    InputKind kind;
    /* Of a workload format: adds the file's workflows. */
    bool (*import)(const Source *source, const Import *into, GError **error);
    /* Of a platform format. The settings supply what the file lacks. */
    Platform *(*read_platform)(const Source *source, const Settings *overrides, GPtrArray *notices,
                               GError **error);
    bool (*recognise)(const Source *source); /* NULL for XML */
} Format;

const Format *format_recognise(const Source *source, GError **error);
/* Also fails, naming the option to use, if the file is another kind of input. */
const Format *format_require(const Source *source, InputKind kind, GError **error);

/* The name, with "-2", "-3" and so on after it if it is taken. The caller frees it. */
char *format_unused_name(const char *wanted, GHashTable *taken);

Platform *platform_xml_read(const Source *source, GPtrArray *notices, GError **error);
Deployment *deployment_xml_read(const Source *source, GPtrArray *notices, GError **error);
bool workload_xml_import(const Source *source, const Import *into, GError **error);
bool swim_import(const Source *source, const Import *into, GError **error);
bool swim_recognise(const Source *source);
bool dax_import(const Source *source, const Import *into, GError **error);
bool wfformat_import(const Source *source, const Import *into, GError **error);
bool wfformat_recognise(const Source *source);
bool patterson_import(const Source *source, const Import *into, GError **error);
bool patterson_recognise(const Source *source);
bool history_import(const Source *source, const Import *into, GError **error);
bool sls_jobs_import(const Source *source, const Import *into, GError **error);
bool sls_jobs_recognise(const Source *source);
bool sls_synthetic_import(const Source *source, const Import *into, GError **error);
bool sls_synthetic_recognise(const Source *source);
bool coflow_import(const Source *source, const Import *into, GError **error);
bool coflow_recognise(const Source *source);
bool mrsg_import(const Source *source, const Import *into, GError **error);
bool mrsg_recognise(const Source *source);
Platform *topology_read(const Source *source, const Settings *overrides, GPtrArray *notices,
                        GError **error);
bool rumen_topology_recognise(const Source *source);
bool sls_nodes_recognise(const Source *source);

#endif
