#include "model/queues.h"

#include <math.h>
#include <string.h>

#include "model/limits.h"

Queues *queues_new(slotsim_kind kind)
{
    Queues *queues = g_new(Queues, 1);
    *queues =
        (Queues){.kind = kind,
                 .list = g_array_new(false, false, sizeof(slotsim_queue)),
                 .positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                 .short_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                 .undeclared = {.name = "",
                                .parent = SLOTSIM_NONE,
                                .weight = 1,
                                .max_slots = {INFINITY, INFINITY},
                                /* Equal capacities give the same order, whatever their size. */
                                .min_part = kind == SLOTSIM_CAPACITY_FILE,
                                .max_part = INFINITY,
                                .max_jobs = INFINITY,
                                .priorities = kind == SLOTSIM_FAIR_FILE,
                                .min_timeout_s = INFINITY,
                                .fair_timeout_s = INFINITY,
                                .fair_threshold = 0.5,
                                .user_min_part = 1,
                                .user_factor = INFINITY},
                 .user_max_jobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                 .default_user_max_jobs = INFINITY,
                 .notices = g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(queues->list, queues->undeclared);
    queues_at(queues, 0)->is_parent = true;
    return queues;
}

void queues_free(Queues *queues)
{
    if (!queues)
        return;
    g_free(queues->sha256);
    g_array_unref(queues->list);
    g_hash_table_unref(queues->positions);
    g_hash_table_unref(queues->short_names);
    g_hash_table_unref(queues->user_max_jobs);
    g_ptr_array_unref(queues->notices);
    g_free(queues);
}

static bool check_child(const Queues *queues, int parent, const char *name, const char *path,
                        Origin origin, GError **error)
{
    int levels = 0;
    for (int at = parent; at > 0; at = queues_at(queues, at)->parent)
        levels++;
    if (levels >= MOST_QUEUE_DEPTH)
        return fail_at(error, origin, "queues nest more than %d deep; flatten them",
                       MOST_QUEUE_DEPTH);
    if (!*name)
        return fail_at(error, origin, "a queue has no name; give it one");
    if (queues->list->len > MOST_QUEUES)
        return fail_at(error, origin, "more than %d queues; merge some", MOST_QUEUES);
    if (!check_name_length(path, origin, error))
        return false;
    return !g_hash_table_contains(queues->positions, path) ||
           fail_at(error, origin, "queue '%s' is declared twice; keep one", path);
}

int queues_add(Queues *queues, int parent, const char *name, slotsim_queue settings, Origin origin,
               GError **error)
{
    g_autofree char *path =
        g_strconcat(queues_at(queues, parent)->name, parent > 0 ? "." : "", name, NULL);
    if (!check_child(queues, parent, name, path, origin, error))
        return SLOTSIM_NONE;
    const int position = (int)queues->list->len;
    settings.name = path;
    settings.parent = parent;
    queues_at(queues, parent)->is_parent = true;
    g_array_append_val(queues->list, settings);
    g_hash_table_insert(queues->positions, g_steal_pointer(&path), GINT_TO_POINTER(position));
    const int unique = g_hash_table_contains(queues->short_names, name) ? 0 : position;
    g_hash_table_insert(queues->short_names, g_strdup(name), GINT_TO_POINTER(unique));
    return position;
}

static int position_in(GHashTable *table, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(table, name));
}

slotsim_queue_place queues_place(const Queues *queues, const slotsim_workflow *workflow)
{
    const bool fair = queues->kind == SLOTSIM_FAIR_FILE;
    const char *name =
        fair && g_str_equal(workflow->queue, "default") ? workflow->user : workflow->queue;
    name += g_str_has_prefix(name, "root.") ? strlen("root.") : 0;
    int position = position_in(queues->positions, name);
    if (position == 0 && !fair)
        position = position_in(queues->short_names, name);
    if (position > 0)
        return (slotsim_queue_place){position,
                                     queues_at(queues, position)->is_parent ? name : NULL};
    const char *dot = strrchr(name, '.');
    g_autofree char *above = g_strndup(name, dot ? (size_t)(dot - name) : 0);
    position = position_in(queues->positions, above);
    return (slotsim_queue_place){queues_at(queues, position)->is_parent ? position : 0, name};
}

static char *suggest_leaf(const Queues *queues, const char *name)
{
    g_autofree const char **leaves = g_new0(const char *, queues->list->len + 1);
    for (int i = 0, count = 0; i < (int)queues->list->len; i++)
        if (!queues_at(queues, i)->is_parent)
            leaves[count++] = queues_at(queues, i)->name;
    return suggest(name, leaves);
}

bool queues_check(const Queues *queues, const Workload *workload, GError **error)
{
    for (int id = 0; queues->file && id < (int)workload->workflows->len; id++) {
        const slotsim_workflow *workflow = &workload_workflow(workload, id)->view;
        const char *name = queues_place(queues, workflow).undeclared;
        if (!name ||
            (queues->kind == SLOTSIM_FAIR_FILE && !g_hash_table_contains(queues->positions, name)))
            continue;
        g_autofree char *hint = suggest_leaf(queues, name);
        return fail_at(error, workload_job(workload, workflow->first_job)->origin,
                       "workflow '%s' goes to queue '%s', which is not a leaf queue of %s; set its "
                       "queue attribute: %s",
                       workflow->name, name, queues->file, hint);
    }
    return true;
}
