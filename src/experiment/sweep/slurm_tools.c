#include "experiment/sweep/slurm_tools.h"

#include <string.h>

#include "model/interruption.h"

static void let_interruptions_in(void *unused G_GNUC_UNUSED)
{
    interruptions_release_all();
}

/* Returns what the command printed. */
static char *call(const char *const *command, GError **error)
{
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, let_interruptions_in, NULL,
                      &output, &complaint, &status, &cause))
        fail(error, FAULT_INPUT, "%s; use --slurm where Slurm's commands are on the PATH",
             cause->message);
    else if (status != 0)
        fail(error, FAULT_RUN, "%s failed: %s", command[0], g_strstrip(complaint));
    else
        return g_steal_pointer(&output);
    return NULL;
}

/* The digits that the pattern's group matches, or NULL. */
static char *find_number(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

int slurm_most_tasks(GError **error)
{
    static const char *const limits[] = {"^MaxArraySize *= *(\\d+)", "max_array_tasks=(\\d+)"};
    g_autofree char *config =
        call((const char *const[]){"scontrol", "show", "config", NULL}, error);
    if (!config)
        return 0;
    gint64 most = G_MAXINT;
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autofree char *digits = find_number(limits[i], config);
        const gint64 limit = digits ? g_ascii_strtoll(digits, NULL, 10) : most;
        most = MIN(most, limit);
    }
    if (most == 0)
        fail(error, FAULT_RUN,
             "this cluster allows no job arrays; run the sweep without --slurm inside one job");
    return (int)most;
}

bool slurm_find_job(const char *name, char **job, GError **error)
{
    g_autofree char *jobs = call(
        (const char *const[]){"squeue", "--all", "--noheader", "--format=%F", "--name", name, NULL},
        error);
    *job = jobs ? find_number("^ *(\\d+)", jobs) : NULL;
    return jobs != NULL;
}

char *slurm_submit(const JobArray *array, GError **error)
{
    if (strchr(array->folder, '\\')) {
        fail(error, FAULT_INPUT,
             "Slurm cannot number its logs in a path with a backslash; choose another folder for "
             "-o");
        return NULL;
    }
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_autoptr(GString) range = g_string_new(NULL);
    g_string_printf(range, "0-%d", array->tasks - 1);
    if (array->most_at_once > 0)
        g_string_append_printf(range, "%%%d", array->most_at_once);
    g_autoptr(GString) logs = g_string_new(array->folder);
    g_string_replace(logs, "%", "%%", 0);
    g_string_append(logs, "/%A_%a.log");
    const char *const head[] = {"sbatch", "--output", logs->str, NULL};
    /* After the user's options, so that those cannot override them. */
    const char *const ours[] = {"--parsable", "--job-name", array->name,   "--array",
                                range->str,   "--chdir",    array->folder, NULL};
    const char *const *const lists[] = {head, (const char *const *)array->options, ours,
                                        array->command};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *word = lists[i]; word && *word; word++)
            g_ptr_array_add(command, (char *)*word);
    g_ptr_array_add(command, NULL);

    g_autofree char *answer = call((const char *const *)command->pdata, error);
    char *job = answer ? find_number("^(\\d+)", answer) : NULL;
    if (answer && !job)
        fail(error, FAULT_RUN, "sbatch named no job; check the options in [slurm]");
    return job;
}
