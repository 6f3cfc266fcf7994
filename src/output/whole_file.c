#include "output/whole_file.h"

#include <errno.h>
#include <unistd.h>

#include "model/interruption.h"

bool check_replaceable(const char *path, bool force, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    /* The new file is renamed into place, which would replace a device or a pipe too. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, FAULT_INPUT, "%s is not a regular file; choose another name for -o",
                    path);
    return force || fail(error, FAULT_INPUT,
                         "%s exists; choose another name, or pass --force to replace it", path);
}

bool write_whole_file(const char *path, const char *text, bool force, GError **error)
{
    if (!check_replaceable(path, force, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK) != 0)
        return fail(error, FAULT_INPUT, "cannot write %s: %s; choose another place for -o", path,
                    g_strerror(errno));
    HOLD_INTERRUPTIONS;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &cause) ||
           fail(error, FAULT_RUN, "cannot write %s: %s", path, cause->message);
}
