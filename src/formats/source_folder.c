/* A folder of job histories as one source. */
#include <errno.h>
#include <string.h>

#include "formats/source.h"

static bool find_histories(const char *folder, GPtrArray *paths, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries)
        return fail_at(error, (Origin){folder, 0}, "cannot open: %s; check the path",
                       g_strerror(errno));
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.') /* checksums, and what macOS adds to an archive */
            continue;
        if (g_str_has_suffix(name, ".jhist") || g_str_has_suffix(name, ".jhist.gz"))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
                 !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !find_histories(path, paths, error))
            return false;
    }
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

Source *source_read_any(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return source_read(path, error);
    g_autoptr(Source) source = g_new(Source, 1);
    *source = (Source){g_intern_string(path), g_string_new(NULL), .text = "",
                       .members = g_ptr_array_new_with_free_func(g_free)};
    if (!find_histories(path, source->members, error))
        return NULL;
    if (source->members->len == 0) {
        fail_at(error, (Origin){source->file, 0},
                "a directory without job histories (.jhist); name a file");
        return NULL;
    }
    g_ptr_array_sort(source->members, compare_paths);
    return g_steal_pointer(&source);
}
