#include "fuzz/readers.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "experiment/sweep/design.h"
#include "formats/formats.h"
#include "formats/profile.h"
#include "formats/queue_files.h"
#include "formats/terms.h"
#include "model/dag.h"
#include "model/limits.h"
#include "report/report.h"

static void assert_sound_job(const Job *job)
{
    g_assert(job->phases[SLOTSIM_MAP].tasks > 0);
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
        for (int task = 0; task < job->phases[phase].tasks && task < 100; task++) {
            const slotsim_task_size size = job_task_size(job, phase, task);
            g_assert(size.input_bytes >= 0 && size.input_bytes <= MOST_BYTES);
            g_assert(size.output_bytes >= 0 && size.output_bytes <= MOST_BYTES);
            g_assert(size.work_flop >= 0 && size.work_flop <= MOST_FLOP);
        }
    }
}

static void assert_sound_workload(const Workload *workload)
{
    g_assert(workload->workflows->len + workload->traffic->len > 0);
    for (int id = 0; id < (int)workload->workflows->len; id++) {
        const slotsim_workflow *workflow = &workload_workflow(workload, id)->view;
        g_assert(*workflow->name && g_utf8_validate(workflow->name, -1, NULL));
        g_assert(workflow->submit_s >= 0 && workflow->submit_s <= MOST_SECONDS);
        g_assert(workflow->deadline_s >= workflow->submit_s);
        g_autofree int *order = g_new(int, workflow->job_count);
        g_assert(dag_order(workload, workflow, order) == workflow->job_count);
    }
    for (int id = 0; id < (int)workload->jobs->len; id++)
        assert_sound_job(workload_job(workload, id));
}

static bool read_workload(const Source *source, const Format *format, GPtrArray *notices,
                          GError **error)
{
    Settings settings = settings_defaults();
    settings.value[SET_DEADLINE_FACTOR] = 2;
    g_autoptr(Workload) workload = workload_new();
    g_autoptr(GArray) facts = g_array_new(false, false, sizeof(Fact));
    if (!format->import(source, &(Import){workload, &settings, notices, .facts = facts}, error) ||
        !terms_apply(workload, &settings, error))
        return false;
    assert_sound_workload(workload);
    return true;
}

static bool read_platform(const Source *source, const Format *format, GPtrArray *notices,
                          GError **error)
{
    /* A profile's path could lead to any file of this machine. */
    if (g_regex_match_simple("file\\s*=\\s*(\"[^\"]*|'[^']*)[/&]", source->text, G_REGEX_RAW, 0))
        return fail_at(error, (Origin){source->file, 0}, "names another folder");
    const Settings silent = settings_silent();
    g_autoptr(Platform) platform = format->read_platform(source, &silent, notices, error);
    g_autoptr(Cluster) cluster =
        platform ? cluster_new(platform, NULL, &silent, notices, error) : NULL;
    for (int worker = 0; cluster && worker < cluster->worker_count; worker++) {
        const slotsim_worker *view = &cluster->workers[worker];
        g_assert(*view->name && view->cores > 0 && view->speed[SLOTSIM_MAP] > 0);
    }
    return cluster != NULL;
}

/* Whatever -p, -d and -w take. */
static bool read_input(const char *file, GError **error)
{
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Source) source = source_read(file, error);
    const Format *format = source ? format_recognise(source, error) : NULL;
    if (!format)
        return false;
    if (format->kind != INPUT_DEPLOYMENT)
        return (format->import ? read_workload : read_platform)(source, format, notices, error);
    g_autoptr(Deployment) deployment = deployment_xml_read(source, notices, error);
    return deployment != NULL;
}

static bool read_profile(const char *file, GError **error)
{
    Profile profile = {0};
    const bool read = profile_read(file, (Origin){file, 1}, &profile, error);
    g_assert(!read || profile.points > 0);
    g_free(profile.text);
    g_free(profile.sha256);
    return read;
}

static bool read_queues(const char *file, slotsim_kind kind, GError **error)
{
    g_autoptr(Queues) queues = queues_new(kind);
    if (!queue_file_read(file, queues, error))
        return false;
    for (int position = 1; position < (int)queues->list->len; position++) {
        const slotsim_queue *queue = queues_at(queues, position);
        g_assert(queue->parent >= 0 && queue->parent < position);
        g_assert(queue->weight >= 0 && queue->max_part >= 0 && queue->fair_threshold >= 0);
        g_assert(queue->min_part >= 0 && isfinite(queue->min_part));
        g_assert(isfinite(queue->min_slots[SLOTSIM_MAP]));
    }
    return true;
}

static bool read_fair(const char *file, GError **error)
{
    return read_queues(file, SLOTSIM_FAIR_FILE, error);
}

static bool read_capacity(const char *file, GError **error)
{
    return read_queues(file, SLOTSIM_CAPACITY_FILE, error);
}

static bool read_experiment(const char *file, GError **error)
{
    g_autoptr(Source) source = source_read(file, error);
    if (source)
        design_recognise(source);
    g_autoptr(Design) design = source ? design_read(source, error) : NULL;
    for (guint factor = 0; design && factor < design->factors->len; factor++)
        g_assert(design_factor(design, factor)->levels->len > 0);
    return design != NULL;
}

static void write_file(const char *path, const void *bytes, size_t size)
{
    if (!g_file_set_contents_full(path, size > 0 ? bytes : "", (gssize)size,
                                  G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        g_error("cannot write %s", path);
}

/* The file holds those of a result folder, each after a line "==> NAME <==", as tail prints them.
 */
static bool read_results(const char *file, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(file), *text = NULL;
    g_file_get_contents(file, &text, NULL, NULL);
    g_auto(GStrv) members = g_strsplit(text, "==> ", 32);
    for (char **member = members; *member; member++) {
        const size_t length = strspn(*member, "abcdefghijklmnopqrstuvwxyz_.");
        if (length > 32 || !g_ascii_isalpha(**member) ||
            !g_str_has_prefix(*member + length, " <==\n"))
            continue;
        g_autofree char *path = g_strdup_printf("%s/%.*s", folder, (int)length, *member);
        const char *content = *member + length + strlen(" <==\n");
        write_file(path, content, strlen(content));
    }
    return report_write(folder, error);
}

const FuzzReader FUZZ_READERS[] = {
    {"input", read_input},
    {"profile", read_profile},
    {"fair", read_fair},
    {"capacity", read_capacity},
    {"experiment", read_experiment},
    {"results", read_results},
    {0},
};

static void remove_folder(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

bool fuzz_feed(const FuzzReader *reader, const void *bytes, size_t size)
{
    /* One name for all inputs, since the names of files are interned for good. */
    g_autofree char *folder = g_strdup_printf("%s/slotsim-fuzz-%d", g_get_tmp_dir(), getpid());
    g_autofree char *file = g_build_filename(folder, "input", NULL);
    if (g_mkdir(folder, 0700) != 0)
        g_error("cannot make %s", folder);
    write_file(file, bytes, size);
    g_autoptr(GError) error = NULL;
    const bool accepted = reader->read(file, &error);
    g_assert(accepted == !error);
    if (error && (error->code != FAULT_INPUT || !strstr(error->message, folder)))
        g_error("the refusal does not blame the file: %s", error->message);
    remove_folder(folder);
    return accepted;
}
