#include "experiment/inputs.h"

#include <math.h>

#include "calibrate/fitted_workload.h"
#include "formats/terms.h"

bool inputs_read_settings(const char *const *assignments, Settings *layer, GError **error)
{
    const Origin origin = {"--set", 0};
    *layer = settings_silent();
    for (; assignments && *assignments; assignments++)
        if (!parameters_assign(SETTINGS, *assignments, layer->value, error))
            return fail_within(error, origin);
    const HostSettings of_hosts = host_settings_of(layer);
    return host_settings_check(&of_hosts, error) || fail_within(error, origin);
}

/* Applies the settings that reshape and price a workload once all its files are read. */
static bool finish_workload(Workload *workload, const Settings *settings, GError **error)
{
    const double reduces = settings->value[SET_REDUCES];
    return (isnan(reduces) || workload_set_reduces(workload, (int)reduces, error)) &&
           terms_apply(workload, settings, error);
}

Workload *inputs_read_workload(const Source *source, const Format *format,
                               const Settings *overrides, GArray *facts, GPtrArray *notices,
                               GError **error)
{
    Settings settings = settings_defaults();
    settings_overlay(&settings, overrides);
    g_autoptr(Workload) workload = workload_new();
    const Import into = {workload, &settings, notices, .facts = facts};
    const bool read =
        format->import(source, &into, error) && finish_workload(workload, &settings, error);
    return read ? g_steal_pointer(&workload) : NULL;
}

Source *inputs_from_text(GString *text, const char *name)
{
    return g_memdup2(&(Source){g_intern_string(name), text, .text = text->str, .length = text->len},
                     sizeof(Source));
}

Source *inputs_generate(const Recipe *recipe, const char *name, GPtrArray *notices, GError **error)
{
    g_autoptr(Generated) generated = recipe_generate(recipe, notices, error);
    if (!generated) {
        fail_within(error, (Origin){name, 0});
        return NULL;
    }
    return inputs_from_text(g_steal_pointer(&generated->text), name);
}

typedef struct {
    const InputNames *names;
    Inputs *inputs;
    GPtrArray *notices;
    Settings overrides;
    Deployment *deployment;
} Loader;

static Source *open_input(const Loader *loader, const char *name, InputKind kind,
                          const Format **format, GError **error)
{
    const InputNames *names = loader->names;
    g_autoptr(Source) source =
        names->open ? names->open(names->self, name, kind, error) : source_read_any(name, error);
    *format = source ? format_require(source, kind, error) : NULL;
    if (!*format)
        return NULL;
    const InputFile file = {source->file, *format, names->hashed ? source_sha256(source) : NULL};
    g_array_append_val(loader->inputs->files, file);
    return g_steal_pointer(&source);
}

static bool load_cluster(Loader *loader, GError **error)
{
    const InputNames *names = loader->names;
    Inputs *inputs = loader->inputs;
    const Settings *overrides = &loader->overrides;
    if (!inputs_read_settings(names->settings, &loader->overrides, error))
        return false;

    const Format *format = NULL;
    g_autoptr(Source) platform =
        open_input(loader, names->platform, INPUT_PLATFORM, &format, error);
    inputs->platform =
        platform ? format->read_platform(platform, overrides, loader->notices, error) : NULL;
    if (!inputs->platform)
        return false;

    if (names->deployment) {
        g_autoptr(Source) source =
            open_input(loader, names->deployment, INPUT_DEPLOYMENT, &format, error);
        loader->deployment = source ? deployment_xml_read(source, loader->notices, error) : NULL;
        if (!loader->deployment)
            return false;
    }
    inputs->cluster =
        cluster_new(inputs->platform, loader->deployment, overrides, loader->notices, error);
    return inputs->cluster != NULL;
}

/* What a workload says of the cluster goes between the deployment and --set. */
static bool reconfigure_cluster(const Loader *loader, Settings *wanted, GError **error)
{
    bool silent = true;
    for (int id = 0; id < SETTING_COUNT; id++)
        silent = silent && isnan(wanted->value[id]);
    if (silent)
        return true;
    Inputs *inputs = loader->inputs;
    g_autoptr(GPtrArray) repeated = g_ptr_array_new_with_free_func(g_free);
    settings_overlay(wanted, &loader->overrides);
    cluster_free(inputs->cluster);
    inputs->cluster = cluster_new(inputs->platform, loader->deployment, wanted, repeated, error);
    return inputs->cluster != NULL;
}

static bool load_workload(const Loader *loader, GError **error)
{
    const Cluster *cluster = loader->inputs->cluster;
    Settings wanted = settings_silent();
    const bool calibrated = !isnan(cluster->settings.value[SET_HISTORY_BANDWIDTH]);
    const Import into = {loader->inputs->workload,
                         &cluster->settings,
                         loader->notices,
                         cluster,
                         &wanted,
                         .add_history = calibrated ? fitted_workload_import : NULL};
    for (const char *const *name = loader->names->workloads; *name; name++) {
        const Format *format = NULL;
        g_autoptr(Source) source = open_input(loader, *name, INPUT_WORKLOAD, &format, error);
        if (!source || !format->import(source, &into, error))
            return false;
    }
    if (into.workload->workflows->len == 0)
        return fail_at(error, (Origin){loader->names->workloads[0], 0},
                       "there is traffic but no workflow to run; add one, or another file with -w");
    return finish_workload(into.workload, into.settings, error) &&
           reconfigure_cluster(loader, &wanted, error);
}

static void clear_file(void *file)
{
    g_free(((InputFile *)file)->sha256);
}

Inputs *inputs_load(const InputNames *names, GPtrArray *notices, GError **error)
{
    g_autoptr(Inputs) inputs = g_new0(Inputs, 1);
    inputs->workload = workload_new();
    inputs->files = g_array_new(false, false, sizeof(InputFile));
    g_array_set_clear_func(inputs->files, clear_file);
    Loader loader = {names, inputs, notices};
    const bool loaded = load_cluster(&loader, error) && load_workload(&loader, error);
    deployment_free(loader.deployment);
    return loaded ? g_steal_pointer(&inputs) : NULL;
}

void inputs_free(Inputs *inputs)
{
    if (!inputs)
        return;
    workload_free(inputs->workload);
    cluster_free(inputs->cluster);
    platform_free(inputs->platform);
    g_array_unref(inputs->files);
    g_free(inputs);
}
