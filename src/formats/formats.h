/* The input formats. Each is recognised from a file's content, never from its name. */
#ifndef FORMATS_FORMATS_H
#define FORMATS_FORMATS_H

#include "formats/import.h"
#include "formats/source.h"

typedef enum { INPUT_PLATFORM, INPUT_DEPLOYMENT, INPUT_WORKLOAD } InputKind;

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
