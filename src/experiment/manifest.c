#include "experiment/manifest.h"

#include <math.h>

#include "sim/simulation.h"

enum { RESULT_FORMAT = 1 };

/* A setting that differs between workers is given as its range. */
static json_t *settings_to_json(const Cluster *cluster, slotsim_speculation speculation)
{
    Settings in_effect = cluster->settings;
    in_effect.value[SET_SPECULATION] = speculation;
    json_t *settings = json_parameters(SETTINGS, in_effect.value);
    for (SettingId id = 0; id < HOST_SETTING_COUNT; id++) {
        const double least = cluster->least.value[id], most = cluster->most.value[id];
        json_t *value = json_parameter(&SETTINGS[id], least);
        if (least < most)
            value = json_pack("{so so}", "min", value, "max", json_parameter(&SETTINGS[id], most));
        json_object_set_new(settings, SETTINGS[id].name, value);
    }
    return settings;
}

static json_t *file_to_json(const char *file, const char *format, const char *sha256)
{
    return json_pack("{so ss ss?}", "file", json_text(file), "format", format, "sha256", sha256);
}

static json_t *files_to_json(const Inputs *inputs)
{
    json_t *files = json_array();
    for (guint i = 0; i < inputs->files->len; i++) {
        const InputFile *file = &g_array_index(inputs->files, InputFile, i);
        json_array_append_new(files, file_to_json(file->file, file->format->name, file->sha256));
    }
    const GArray *profiles = inputs->platform->profiles;
    for (guint i = 0; i < profiles->len; i++) {
        const Profile *profile = &g_array_index(profiles, Profile, i);
        if (profile->file)
            json_array_append_new(files, file_to_json(profile->file, "profile", profile->sha256));
    }
    return files;
}

static void record_queue_file(json_t *manifest, const SchedulerChoice *scheduler)
{
    const Queues *queues = scheduler->queues;
    if (!queues || !queues->file)
        return;
    json_object_set_new(json_object_get(manifest, "scheduler_parameters"),
                        parameters_file(scheduler->policy->parameters)->name,
                        json_text(queues->file));
    const char *format =
        queues->kind == SLOTSIM_FAIR_FILE ? "fair-scheduler" : "capacity-scheduler";
    json_array_append_new(json_object_get(manifest, "inputs"),
                          file_to_json(queues->file, format, queues->sha256));
}

static void record_plugin(json_t *manifest, const Plugin *plugin)
{
    if (plugin)
        json_array_append_new(json_object_get(manifest, "inputs"),
                              file_to_json(plugin->file, "plugin", plugin->sha256));
}

json_t *manifest_new(const Scenario *scenario, const Inputs *inputs,
                     slotsim_speculation speculation, gint64 started_us)
{
    json_t *options = json_array();
    for (const char *const *option = scenario->simgrid_options; option && *option; option++)
        json_array_append_new(options, json_text(*option));
    g_autoptr(GDateTime) started = g_date_time_new_from_unix_utc(started_us / G_USEC_PER_SEC);
    g_autofree char *started_text = g_date_time_format_iso8601(started);
    g_autofree char *simgrid = simulation_simgrid_version();
    const SchedulerChoice *scheduler = scenario->scheduler;

    json_t *manifest =
        json_pack("{si ss ss ss sf}", "format", RESULT_FORMAT, "version", SLOTSIM_VERSION,
                  "simgrid_version", simgrid, "started", started_text, "wall_s",
                  (double)(g_get_real_time() - started_us) / G_USEC_PER_SEC);
    json_object_update_new(
        manifest, json_pack("{so ss so so sI so so}", "inputs", files_to_json(inputs), "scheduler",
                            scheduler->policy->name, "scheduler_parameters",
                            json_parameters(scheduler->policy->parameters, scheduler->parameters),
                            "model", json_parameter(&MODEL_PARAMETER, scenario->model), "seed",
                            (json_int_t)scenario->seed, "simgrid_options", options, "settings",
                            settings_to_json(scenario->cluster, speculation)));
    record_queue_file(manifest, scheduler);
    record_plugin(manifest, scheduler->plugin);
    return manifest;
}
