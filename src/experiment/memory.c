#include "experiment/memory.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* The number after `label` in a file. NaN if there is none. */
static double read_number(const char *path, const char *label)
{
    g_autofree char *text = NULL;
    const char *at = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    if (!at)
        return NAN;
    at += strlen(label);
    char *end = NULL;
    const double number = g_ascii_strtod(at, &end);
    return end > at ? number : NAN;
}

double memory_held_bytes(pid_t process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process);
    return fmax(0, 1024 * read_number(path, "VmRSS:"));
}

/* A control group is bound by its ancestors' limits too. Shortens `group` as it climbs. */
static double least_limit(const char *mount, char *group, const char *file)
{
    double least = INFINITY;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(mount, group, file, NULL);
        least = fmin(least, read_number(path, ""));
    }
    return least;
}

double memory_available_bytes(void)
{
    double available = fmin(INFINITY, 1024 * read_number("/proc/meminfo", "MemAvailable:"));
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return available;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number, controllers, group */
        if (g_strv_length(fields) < 3)
            continue;
        if (g_str_equal(fields[1], ""))
            available = fmin(available, least_limit("/sys/fs/cgroup", fields[2], "memory.max"));
        if (g_str_equal(fields[1], "memory"))
            available = fmin(available, least_limit("/sys/fs/cgroup/memory", fields[2],
                                                    "memory.limit_in_bytes"));
    }
    return available;
}
