/* The inputs of a sweep's runs: files, or presets from which each seed makes an instance. */
#ifndef EXPERIMENT_SWEEP_INSTANCE_H
#define EXPERIMENT_SWEEP_INSTANCE_H

#include "experiment/inputs.h"
#include "model/scenario.h"

/* Each name is a file's, or PRESET[:key=value,...]. */
typedef struct {
    char *platform;
    char *deployment; /* or NULL */
    char **workloads, **settings;
    SharingModel model;
    int number; /* within its plan */
} InputSpec;

bool names_a_preset(const char *name);
/* Whether its instances may differ from seed to seed. */
bool input_spec_is_generated(const InputSpec *spec);
void input_spec_free(InputSpec *spec);

/* Checks that a file is of that kind, and adds its hash to `hashes` under its interned name.
 * Returns a digest that also covers the files that it names, which are added too. The caller frees
 * it. */
char *input_file_digest(const char *name, InputKind kind, GHashTable *hashes, GError **error);

/* Fails if a file no longer has its hash, since the results would be filed under other contents. */
Inputs *instance_load(const InputSpec *spec, uint32_t seed, GHashTable *hashes, GPtrArray *notices,
                      GError **error);

#endif
