#include "output/result_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* summary.json goes in last and out first: while it is there, the others belong to it. */
static const char *const RESULT_FILES[] = {
    "workflows.csv", "jobs.csv",     "tasks.csv",     "reservations.csv",
    "links.csv",     "link_use.csv", "hosts.csv",     "sites.csv",
    "power.csv",     "groups.csv",   "trace.paje",    "trace.json",
    "compare.csv",   "report.html",  "manifest.json", "summary.json"};

#define RUNS_FOLDER "runs"

char *result_folder_run_path(const char *path, int run)
{
    return g_strdup_printf("%s/" RUNS_FOLDER "/%d", path, run);
}

static bool check_files_vacant(const char *folder, bool force, GError **error)
{
    for (int i = G_N_ELEMENTS(RESULT_FILES) - 1; i >= 0; i--) {
        g_autofree char *path = g_build_filename(folder, RESULT_FILES[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            return fail(error, FAULT_INPUT, "%s is a folder; choose another folder for -o", path);
        if (!force && g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, FAULT_INPUT,
                        "%s exists; choose another folder, or pass --force to replace the result",
                        path);
    }
    return true;
}

static bool check_folder_or_absent(const char *path, GError **error)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) || !g_file_test(path, G_FILE_TEST_EXISTS) ||
           fail(error, FAULT_INPUT, "%s is a file; choose another folder for -o", path);
}

/* Its table and journal would stay, beside a result that keeps the sweep from resuming. */
static bool check_no_sweep(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "sweep.json", NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           fail(error, FAULT_INPUT, "%s holds a sweep; choose another folder for -o", folder);
}

static bool check_vacant(const ResultFolder *folder, GError **error)
{
    g_autofree char *runs = g_build_filename(folder->path, RUNS_FOLDER, NULL);
    bool vacant = check_no_sweep(folder->path, error) &&
                  check_files_vacant(folder->path, folder->force, error) &&
                  (folder->runs == 0 || check_folder_or_absent(runs, error));
    for (int run = 1; vacant && run <= folder->runs; run++) {
        g_autofree char *path = result_folder_run_path(folder->path, run);
        vacant =
            check_folder_or_absent(path, error) && check_files_vacant(path, folder->force, error);
    }
    return vacant;
}

static char *topmost_missing(const char *path)
{
    char *missing = NULL;
    char *next = g_canonicalize_filename(path, NULL);
    while (!g_file_test(next, G_FILE_TEST_EXISTS)) {
        g_free(missing);
        missing = next;
        next = g_path_get_dirname(missing);
    }
    g_free(next);
    return missing;
}

ResultFolder *result_folder_open(const char *path, bool force, GError **error)
{
    g_autoptr(ResultFolder) folder = g_new(ResultFolder, 1);
    *folder = (ResultFolder){g_strdup(path), NULL, topmost_missing(path), force};
    if (!check_vacant(folder, error))
        return NULL;
    g_autofree char *staging = g_build_filename(path, ".partial-XXXXXX", NULL);
    if (g_mkdir_with_parents(path, 0777) != 0 || !g_mkdtemp(staging)) {
        fail(error, FAULT_INPUT, "cannot write to '%s': %s; choose another folder for -o", path,
             g_strerror(errno));
        return NULL;
    }
    folder->staging = g_steal_pointer(&staging);
    return g_steal_pointer(&folder);
}

bool result_folder_expect_runs(ResultFolder *folder, int runs, GError **error)
{
    folder->runs = runs;
    /* Made beforehand, or a run that fails might remove it under another that is starting. */
    g_autofree char *path = g_build_filename(folder->staging, RUNS_FOLDER, NULL);
    if (g_mkdir(path, 0777) != 0)
        return fail(error, FAULT_RUN, "cannot write %s: %s", path, g_strerror(errno));
    return check_vacant(folder, error);
}

bool result_folder_add_json(const ResultFolder *folder, const char *name, const json_t *value,
                            GError **error)
{
    g_autofree char *path = g_build_filename(folder->staging, name, NULL);
    FILE *stream = fopen(path, "we");
    const bool printed = stream && json_print(value, stream);
    if (stream && fclose(stream) == 0 && printed)
        return true;
    return fail(error, FAULT_RUN, "cannot write %s: %s", name, g_strerror(errno));
}

/* A file that the new result lacks is removed, so that none of the old one stays. */
static bool move_files(const char *staging, const char *folder, GError **error)
{
    g_autofree char *summary = g_build_filename(folder, "summary.json", NULL);
    g_unlink(summary);
    for (size_t i = 0; i < G_N_ELEMENTS(RESULT_FILES); i++) {
        g_autofree char *from = g_build_filename(staging, RESULT_FILES[i], NULL);
        g_autofree char *to = g_build_filename(folder, RESULT_FILES[i], NULL);
        const bool written = g_file_test(from, G_FILE_TEST_EXISTS);
        if (written ? g_rename(from, to) != 0 : g_unlink(to) != 0 && errno != ENOENT)
            return fail(error, FAULT_RUN, "cannot write %s: %s", to, g_strerror(errno));
    }
    return true;
}

/* A comparison has a run for each summary of its first seed. Any other is the user's. */
static int earlier_runs(const char *summary_path)
{
    g_autoptr(json_t) summaries = json_load_file(summary_path, 0, NULL);
    const json_t *first_seed = json_object_get(json_array_get(summaries, 0), "seed");
    int runs = 0;
    for (size_t i = 0; i < json_array_size(summaries); i++)
        runs += json_equal(json_object_get(json_array_get(summaries, i), "seed"), first_seed);
    return runs;
}

static bool move_runs(const ResultFolder *folder, GError **error)
{
    g_autofree char *summary = g_build_filename(folder->path, "summary.json", NULL);
    const int earlier = earlier_runs(summary), runs = MAX(folder->runs, earlier);
    if (runs == 0)
        return true;
    g_unlink(summary);
    for (int run = 1; run <= runs; run++) {
        g_autofree char *from = result_folder_run_path(folder->staging, run);
        g_autofree char *to = result_folder_run_path(folder->path, run);
        g_mkdir_with_parents(to, 0777); /* if it fails, so does the move */
        if (!move_files(from, to, error))
            return false;
        g_rmdir(to);
    }
    g_autofree char *parent = g_build_filename(folder->path, RUNS_FOLDER, NULL);
    g_rmdir(parent);
    return true;
}

bool result_folder_commit(ResultFolder *folder, GError **error)
{
    /* Another run may have been given the same folder meanwhile. */
    const int lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    const bool committed = check_vacant(folder, error) && move_runs(folder, error) &&
                           move_files(folder->staging, folder->path, error);
    if (lock >= 0)
        close(lock);
    return committed;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    g_remove(path);
    return 0;
}

void result_folder_free(ResultFolder *folder)
{
    if (!folder)
        return;
    enum { OPEN_FOLDERS = 4 };
    if (folder->staging)
        nftw(folder->staging, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    /* rmdir leaves a folder that holds anything. */
    char *made = g_canonicalize_filename(folder->path, NULL);
    while (folder->first_created && g_str_has_prefix(made, folder->first_created) &&
           g_rmdir(made) == 0)
        *strrchr(made, '/') = '\0';
    g_free(made);
    g_free(folder->path);
    g_free(folder->staging);
    g_free(folder->first_created);
    g_free(folder);
}
