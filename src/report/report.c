#include "report/report.h"

#include "report/group_rows.h"
#include "report/network.h"
#include "report/page.h"
#include "report/power.h"
#include "report/standings.h"
#include "report/sweep_report.h"
#include "report/timeline.h"
#include "report/values.h"

/* The files of page/, which embed.cmake compiles in. */
extern const unsigned char REPORT_PAGE[], REPORT_SCRIPT[];

static bool describe_run(const char *folder, json_t *scheduler, const json_t *links, double share,
                         GError **error)
{
    const json_t *makespan = json_object_get(json_object_get(scheduler, "summary"), "makespan_s");
    /* A run that took no time still needs an axis. */
    const double span_s = MAX(json_number_value(makespan), 1e-3);
    g_autoptr(RunHistory) history = run_history_read(folder, error);
    json_t *timeline = history ? timeline_read(folder, history, span_s, share, error) : NULL;
    if (!timeline)
        return false;
    json_t *run = json_pack("{so so so so}", "span", number(span_s), "timeline", timeline,
                            "workflows", run_history_workflows(history, share), "jobTimes",
                            run_history_job_times(history));
    json_object_set_new(scheduler, "run", run);
    return group_rows_describe(folder, run, error) && power_describe(folder, span_s, run, error) &&
           network_describe(folder, links, span_s, run, error);
}

/* NULL if the scheduler's first run failed, and so left no folder. */
static char *run_folder(const char *folder, const json_t *data, size_t index)
{
    const json_t *scheduler = json_array_get(json_object_get(data, "schedulers"), index);
    if (json_object_get(json_object_get(scheduler, "summary"), "error"))
        return NULL;
    return json_is_true(json_object_get(data, "comparison"))
               ? g_strdup_printf("%s/runs/%zu", folder, index + 1)
               : g_strdup(folder);
}

/* They only label the page, so it does without them if the manifest cannot be read. */
static json_t *input_files(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "manifest.json", NULL);
    g_autoptr(json_t) manifest = json_load_file(path, 0, NULL);
    const json_t *inputs = json_object_get(manifest, "inputs");
    json_t *files = json_array();
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const char *file = json_string_value(json_object_get(json_array_get(inputs, i), "file"));
        g_autofree char *name = file ? g_path_get_basename(file) : NULL;
        if (name)
            json_array_append_new(files, json_text(name));
    }
    return files;
}

static bool describe_runs(const char *folder, json_t *data, GError **error)
{
    const json_t *schedulers = json_object_get(data, "schedulers");
    const size_t count = json_array_size(schedulers);
    g_autoptr(json_t) loads = json_object();
    for (size_t i = 0; i < count; i++) {
        g_autofree char *run = run_folder(folder, data, i);
        if (run && !network_weigh_links(run, loads, error))
            return false;
        if (run && !json_object_get(data, "inputs"))
            json_object_set_new(data, "inputs", input_files(run));
    }
    json_t *links = network_busiest_links(loads);
    json_object_set_new(data, "links", links);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *run = run_folder(folder, data, i);
        if (run &&
            !describe_run(run, json_array_get(schedulers, i), links, 1 / (double)count, error))
            return false;
    }
    return true;
}

bool report_write(const char *folder, GError **error)
{
    if (rows_exist(folder, "sweep.json"))
        return sweep_report_write(folder, error);
    g_autoptr(json_t) data = standings_read(folder, error);
    return data && describe_runs(folder, data, error) &&
           page_write(folder, REPORT_PAGE, REPORT_SCRIPT, data, error);
}
