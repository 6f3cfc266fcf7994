#include "experiment/sweep/instance.h"

#include <string.h>

#include "generate/registry.h"

bool names_a_preset(const char *name)
{
    return strcspn(name, "./") >= strcspn(name, ":");
}

bool input_spec_is_generated(const InputSpec *spec)
{
    bool generated = names_a_preset(spec->platform);
    for (char **workload = spec->workloads; *workload; workload++)
        generated |= names_a_preset(*workload);
    return generated;
}

void input_spec_free(InputSpec *spec)
{
    g_free(spec->platform);
    g_free(spec->deployment);
    g_strfreev(spec->workloads);
    g_strfreev(spec->settings);
    g_free(spec);
}

static void record_hash(const char *file, const char *sha256, GHashTable *hashes, GString *digest)
{
    g_hash_table_insert(hashes, (char *)g_intern_string(file), g_strdup(sha256));
    g_string_append(digest, sha256);
}

char *input_file_digest(const char *name, InputKind kind, GHashTable *hashes, GError **error)
{
    static const char *const kinds[] = {"platform", "deployment", "workload"};
    g_autoptr(Source) source = source_read_any(name, error);
    const Format *format = source ? format_recognise(source, error) : NULL;
    if (!format)
        return NULL;
    if (format->kind != kind) {
        fail_at(error, (Origin){source->file, 0}, "this is a %s, not a %s; name it with '%s ='",
                kinds[format->kind], kinds[kind], kinds[format->kind]);
        return NULL;
    }
    g_autoptr(GString) digest = g_string_new(NULL);
    g_autofree char *sha256 = source_sha256(source);
    record_hash(name, sha256, hashes, digest);
    if (g_str_equal(format->name, "platform")) { /* no other format has profiles */
        g_autoptr(GPtrArray) unheard = g_ptr_array_new_with_free_func(g_free); /* the runs tell */
        g_autoptr(Platform) platform = platform_xml_read(source, unheard, error);
        if (!platform)
            return NULL;
        for (guint i = 0; i < platform->profiles->len; i++) {
            const Profile *profile = &g_array_index(platform->profiles, Profile, i);
            if (profile->file)
                record_hash(profile->file, profile->sha256, hashes, digest);
        }
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, digest->str, -1);
}

typedef struct {
    uint32_t seed;
    GHashTable *hashes;
    GPtrArray *notices;
} Opener;

static bool check_unchanged(const char *file, const char *sha256, GHashTable *hashes,
                            GError **error)
{
    return g_strcmp0(sha256, g_hash_table_lookup(hashes, g_intern_string(file))) == 0 ||
           fail(error, FAULT_RUN, "%s changed during the sweep; run the sweep again", file);
}

/* By way of its text, so that a run is the same as one on the file that `generate` writes. */
static Source *generate(const Opener *opener, const char *name, InputKind kind, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(name, ":", 2);
    g_auto(GStrv) assignments = g_strsplit(parts[1] ? parts[1] : "", ",", -1);
    const Preset *preset =
        preset_find(PRESET_KIND_NAMES[kind == INPUT_PLATFORM ? PRESET_PLATFORM : PRESET_WORKLOAD],
                    parts[0], error);
    Recipe recipe;
    if (!preset ||
        !recipe_init(&recipe, preset, opener->seed, (const char *const *)assignments, error))
        return NULL;
    return inputs_generate(&recipe, name, opener->notices, error);
}

static Source *open_input(const void *self, const char *name, InputKind kind, GError **error)
{
    const Opener *opener = self;
    if (kind != INPUT_DEPLOYMENT && names_a_preset(name))
        return generate(opener, name, kind, error);
    g_autoptr(Source) source = source_read_any(name, error);
    g_autofree char *sha256 = source ? source_sha256(source) : NULL;
    return source && check_unchanged(name, sha256, opener->hashes, error) ? g_steal_pointer(&source)
                                                                          : NULL;
}

Inputs *instance_load(const InputSpec *spec, uint32_t seed, GHashTable *hashes, GPtrArray *notices,
                      GError **error)
{
    const InputNames names = {.platform = spec->platform,
                              .deployment = spec->deployment,
                              .workloads = (const char *const *)spec->workloads,
                              .settings = (const char *const *)spec->settings,
                              .open = open_input,
                              .self = &(Opener){seed, hashes, notices}};
    g_autoptr(Inputs) inputs = inputs_load(&names, notices, error);
    if (!inputs)
        return NULL;
    for (guint i = 0; i < inputs->platform->profiles->len; i++) {
        const Profile *profile = &g_array_index(inputs->platform->profiles, Profile, i);
        if (profile->file && !check_unchanged(profile->file, profile->sha256, hashes, error))
            return NULL;
    }
    scenario_adapt_cluster(inputs->cluster, spec->model, notices);
    return g_steal_pointer(&inputs);
}
