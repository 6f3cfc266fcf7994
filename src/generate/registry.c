#include "generate/registry.h"

extern const Preset PAPER_PLATFORM, GEO_PLATFORM, BATCH_PLATFORM;
extern const Preset PAPER_WORKLOAD, SORT_WORKLOAD, WORDCOUNT_WORKLOAD, MIXED_WORKLOAD,
    BATCH_WORKLOAD;
extern const Preset GMAP_PLATFORM, GMAP_WORKLOAD;

const char *const PRESET_KIND_NAMES[PRESET_KINDS + 1] = {"platform", "workload"};

const Preset *const PRESETS[] = {
    &PAPER_PLATFORM,
    &GEO_PLATFORM,
    &BATCH_PLATFORM,
    &GMAP_PLATFORM,
    &PAPER_WORKLOAD,
    &SORT_WORKLOAD,
    &WORDCOUNT_WORKLOAD,
    &MIXED_WORKLOAD,
    &BATCH_WORKLOAD,
    &GMAP_WORKLOAD,
    NULL,
};

const Preset *preset_find(const char *kind, const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(PRESETS)] = {0};
    int count = 0;
    for (const Preset *const *each = PRESETS; *each; each++) {
        if (g_ascii_strcasecmp(PRESET_KIND_NAMES[(*each)->kind], kind) != 0)
            continue;
        if (g_ascii_strcasecmp((*each)->name, name) == 0)
            return *each;
        names[count++] = (*each)->name;
    }
    g_autofree char *hint = count > 0 ? suggest(name, names) : suggest(kind, PRESET_KIND_NAMES);
    if (count > 0)
        fail(error, FAULT_INPUT, "unknown %s preset '%s'; %s", kind, name, hint);
    else
        fail(error, FAULT_INPUT, "cannot generate '%s'; %s", kind, hint);
    return NULL;
}
