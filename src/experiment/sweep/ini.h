/* The sections and keys of an INI file, each with its line. */
#ifndef EXPERIMENT_SWEEP_INI_H
#define EXPERIMENT_SWEEP_INI_H

#include "formats/source.h"

typedef struct {
    const char *key; /* interned, in lower case */
    char **words;    /* the value, split as a shell would; perhaps none */
    Origin origin;
} IniEntry;

typedef struct {
    char *name;
    GPtrArray *entries; /* IniEntry, each with a key of its own */
    Origin origin;
} IniSection;

/* Returns the IniSections in the file's order. */
GPtrArray *ini_read(const Source *source, GError **error);

#endif
