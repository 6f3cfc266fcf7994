#include "experiment/sweep/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "experiment/sweep/journal.h"

#define LOCK JOURNAL_FOLDER "/sweep.lock"

struct SweepFolder {
    int lock; /* the system releases it however the sweep ends */
};

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool check_ours(const char *path, bool force, GError **error)
{
    if (holds(path, "summary.json"))
        return fail(error, FAULT_INPUT,
                    "%s holds the result of a run or a comparison; choose another folder for -o",
                    path);
    static const char *const written[] = {"results.csv", "sweep.json", "report.html"};
    for (size_t i = 0; !force && i < G_N_ELEMENTS(written); i++)
        if (holds(path, written[i]) && !holds(path, LOCK))
            return fail(error, FAULT_INPUT,
                        "%s/%s exists, without a journal to resume from; choose another folder, or "
                        "pass --force to replace it",
                        path, written[i]);
    return true;
}

SweepFolder *sweep_folder_open(const char *path, bool force, GError **error)
{
    if (!check_ours(path, force, error))
        return NULL;
    g_autofree char *journal = g_build_filename(path, JOURNAL_FOLDER, NULL);
    g_autofree char *lock = g_build_filename(path, LOCK, NULL);
    const SweepFolder folder = {g_mkdir_with_parents(journal, 0777) == 0
                                    ? open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666)
                                    : -1};
    if (folder.lock >= 0)
        return g_memdup2(&folder, sizeof folder);
    fail(error, FAULT_INPUT, "cannot write to '%s': %s; choose another folder for -o", path,
         g_strerror(errno));
    return NULL;
}

bool sweep_folder_try_lock(const SweepFolder *folder)
{
    return flock(folder->lock, LOCK_EX | LOCK_NB) == 0;
}

bool sweep_folder_lock(const SweepFolder *folder, GError **error)
{
    return flock(folder->lock, LOCK_EX) == 0 ||
           fail(error, FAULT_RUN, "cannot lock the folder: %s; choose one on another file system",
                g_strerror(errno));
}

void sweep_folder_free(SweepFolder *folder)
{
    if (folder)
        close(folder->lock);
    g_free(folder);
}
