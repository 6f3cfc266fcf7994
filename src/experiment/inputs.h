/* Reads the files of a run into the model. */
#ifndef EXPERIMENT_INPUTS_H
#define EXPERIMENT_INPUTS_H

#include "formats/formats.h"
#include "generate/recipe.h"
#include "model/cluster.h"

typedef struct {
    const char *platform;
    const char *deployment;       /* or NULL */
    const char *const *workloads; /* NULL-terminated */
    const char *const *settings;  /* "key=value", NULL-terminated; or NULL */
    bool hashed;                  /* a manifest will need the files' hashes */
    /* Unless NULL, gives the content of each name in place of reading it. */
    Source *(*open)(const void *self, const char *name, InputKind kind, GError **error);
    const void *self;
} InputNames;

typedef struct {
    const char *file;
    const Format *format;
    char *sha256;
} InputFile;

typedef struct {
    Platform *platform;
    Cluster *cluster;
    Workload *workload;
    GArray *files; /* InputFile */
} Inputs;

Inputs *inputs_load(const InputNames *names, GPtrArray *notices, GError **error);
void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)

/* Two answers for `open`: a text, which it takes over, and the file that `generate` would write. */
Source *inputs_from_text(GString *text, const char *name);
Source *inputs_generate(const Recipe *recipe, const char *name, GPtrArray *notices, GError **error);

/* Reads --set options into a layer of their own. */
bool inputs_read_settings(const char *const *assignments, Settings *layer, GError **error);

/* Reads one workload file without a cluster: under the defaults and these overrides alone.
 * `facts` is as in Import. */
Workload *inputs_read_workload(const Source *source, const Format *format,
                               const Settings *overrides, GArray *facts, GPtrArray *notices,
                               GError **error);

#endif
