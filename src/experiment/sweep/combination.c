#include "experiment/sweep/combination.h"

#include <string.h>

#include "experiment/choice.h"
#include "experiment/plugin.h"
#include "experiment/sweep/instance.h"
#include "generate/registry.h"
#include "schedulers/registry.h"

struct Combiner {
    const Design *design;
    GHashTable *taken;                    /* the Assignments that reached a parameter */
    GHashTable *plugins;                  /* by path; open for their lists of parameters */
    GHashTable *offered[PART_COUNT];      /* the names of the parameters met so far */
    GPtrArray *factor_keys[MOST_FACTORS]; /* an Assignment for each key that the factor sets */
};

/* An assignment in force, and who made it: a factor, or NULL for [experiment]. */
typedef struct {
    const Assignment *assignment;
    const Factor *factor;
} Stated;

typedef struct {
    Combiner *combiner;
    GArray *stated;                         /* Stated, those of [experiment] first */
    GPtrArray *parameter_lists[PART_COUNT]; /* of the schedulers or presets chosen */
} Mix;

static GPtrArray *keys_of(const Factor *factor)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *keys = g_ptr_array_new();
    for (guint i = 0; i < factor->levels->len; i++) {
        const Level *level = factor_level(factor, i);
        for (guint k = 0; k < level->assignments->len; k++)
            if (g_hash_table_add(seen, (char *)level_assignment(level, k)->key))
                g_ptr_array_add(keys, level->assignments->pdata[k]);
    }
    return keys;
}

static void close_plugin(void *plugin)
{
    plugin_close(plugin);
}

Combiner *combiner_new(const Design *design)
{
    Combiner *combiner = g_new(Combiner, 1);
    *combiner = (Combiner){design, g_hash_table_new(NULL, NULL),
                           g_hash_table_new_full(g_str_hash, g_str_equal, NULL, close_plugin)};
    for (Part part = 0; part < PART_COUNT; part++)
        combiner->offered[part] = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < design->factors->len; i++)
        combiner->factor_keys[i] = keys_of(design_factor(design, i));
    return combiner;
}

void combiner_free(Combiner *combiner)
{
    g_hash_table_unref(combiner->taken);
    g_hash_table_unref(combiner->plugins);
    for (Part part = 0; part < PART_COUNT; part++)
        g_hash_table_unref(combiner->offered[part]);
    for (guint i = 0; i < combiner->design->factors->len; i++)
        g_ptr_array_unref(combiner->factor_keys[i]);
    g_free(combiner);
}

void combination_clear(Combination *combination)
{
    for (Part part = 0; part < PART_COUNT; part++)
        g_strfreev(combination->values[part]);
}

static bool check_value(const slotsim_parameter *list, int index, const char *text, Origin origin,
                        GError **error)
{
    return &list[index] == parameters_file(list) ||
           parameter_parse(&list[index], text, &(double){0}, error) || fail_within(error, origin);
}

typedef struct {
    const char *text; /* NULL leaves the default */
    Stated by;
} Value;

/* The parameters after the colon of NAME:key=value,... They are split in place. */
static bool take_attached(const slotsim_parameter *list, char **attached, Stated by, Value *values,
                          GError **error)
{
    g_autofree double *checked = g_new(double, parameters_count(list));
    for (; *attached; attached++) {
        if (!parameters_assign(list, *attached, checked, error))
            return fail_within(error, by.assignment->origin);
        char *equals = strchr(*attached, '=');
        *equals = '\0';
        values[parameters_find(list, g_strstrip(*attached))] = (Value){g_strstrip(equals + 1), by};
    }
    return true;
}

/* The keys PART.NAME. */
static bool take_dotted(const Mix *mix, Part part, const slotsim_parameter *list, Value *values,
                        GError **error)
{
    for (guint i = 0; i < mix->stated->len; i++) {
        const Stated by = g_array_index(mix->stated, Stated, i);
        const Assignment *assignment = by.assignment;
        const int index = assignment->part == part && assignment->parameter
                              ? parameters_find(list, assignment->parameter)
                              : -1;
        if (index < 0)
            continue;
        g_hash_table_add(mix->combiner->taken, (Assignment *)assignment);
        if (!check_value(list, index, assignment->values[0], assignment->origin, error))
            return false;
        Value *value = &values[index];
        if (value->text && !value->by.factor == !by.factor)
            return fail_at(error, assignment->origin, "line %d also sets the %s's %s; keep one",
                           value->by.assignment->origin.line, PART_NAMES[part], list[index].name);
        if (!value->text || by.factor)
            *value = (Value){assignment->values[0], by};
    }
    return true;
}

/* Returns each parameter that has a value as KEY=VALUE, or NULL. */
static char **settle(const Mix *mix, Part part, const slotsim_parameter *list, const char *attached,
                     Stated by, GError **error)
{
    const int count = parameters_count(list);
    g_autofree Value *values = g_new0(Value, count + 1);
    g_auto(GStrv) pieces = g_strsplit(attached ? attached : "", ",", -1);
    if (!take_attached(list, pieces, by, values, error) ||
        !take_dotted(mix, part, list, values, error))
        return NULL;
    g_ptr_array_add(mix->parameter_lists[part], (slotsim_parameter *)list);
    char **settled = g_new0(char *, count + 1);
    for (int i = 0, given = 0; i < count; i++) {
        g_hash_table_add(mix->combiner->offered[part], (char *)list[i].name);
        if (values[i].text)
            settled[given++] = g_strconcat(list[i].name, "=", values[i].text, NULL);
    }
    return settled;
}

static const slotsim_scheduler *find_policy(GHashTable *plugins, const char *name, GError **error)
{
    if (plugin_path_length(name) == 0)
        return scheduler_find(name, error);
    Plugin *plugin = g_hash_table_lookup(plugins, name);
    if (!plugin && (plugin = plugin_open(name, error)))
        g_hash_table_insert(plugins, (char *)plugin->file, plugin);
    return plugin ? &plugin->guarded : NULL;
}

static bool find_parameters(const Combiner *combiner, Part part, const char *name,
                            const slotsim_parameter **list, GError **error)
{
    if (part == PART_SCHEDULER) {
        const slotsim_scheduler *policy = find_policy(combiner->plugins, name, error);
        *list = policy ? policy->parameters : NULL;
        return policy != NULL;
    }
    const Preset *preset = preset_find(PART_NAMES[part], name, error);
    *list = preset ? preset->parameters : NULL;
    if (!preset && g_file_test(name, G_FILE_TEST_IS_REGULAR)) {
        g_clear_error(error);
        fail(error, FAULT_INPUT, "'%s' is no preset; write ./%s for the file", name, name);
    }
    return preset != NULL;
}

/* Gives a scheduler or a preset all its parameters. */
static bool complete(const Mix *mix, Part part, Stated by, char **text, GError **error)
{
    if (part != PART_SCHEDULER && !names_a_preset(*text))
        return true;
    const size_t length =
        part == PART_SCHEDULER ? scheduler_name_length(*text) : strcspn(*text, ":");
    g_autofree char *name = g_strndup(*text, length);
    const char *attached = (*text)[length] ? *text + length + 1 : NULL;
    const slotsim_parameter *list = NULL;
    if (!find_parameters(mix->combiner, part, name, &list, error))
        return fail_within(error, by.assignment->origin);
    g_auto(GStrv) settled = settle(mix, part, list, attached, by, error);
    if (!settled)
        return false;
    g_autofree char *joined = g_strjoinv(",", settled);
    g_free(*text);
    *text = g_strconcat(name, *joined ? ":" : NULL, joined, NULL);
    return true;
}

static bool choose(const Mix *mix, Part part, Combination *combination, GError **error)
{
    const Origin whole_file = {mix->combiner->design->file, 0};
    char *usual[] = {part == PART_SCHEDULER ? (char *)SCHEDULERS[0]->name : NULL, NULL};
    const Assignment fallback = {.values = usual, .origin = whole_file};
    Stated chosen = {&fallback};
    for (guint i = 0; i < mix->stated->len; i++) {
        const Stated each = g_array_index(mix->stated, Stated, i);
        if (each.assignment->part == part && !each.assignment->parameter)
            chosen = each;
    }
    combination->origins[part] = chosen.assignment->origin;
    if (part == PART_SET)
        return (combination->values[part] = settle(mix, part, SETTINGS, NULL, chosen, error));
    char **values = combination->values[part] = g_strdupv(chosen.assignment->values);
    if (part < PARTS_WITH_PARAMETERS && !values[0])
        return fail_at(error, whole_file,
                       "a run has no %s; add '%s = FILE or PRESET' to [experiment]",
                       PART_NAMES[part], PART_NAMES[part]);
    for (; part < PARTS_WITH_PARAMETERS && *values; values++)
        if (!complete(mix, part, chosen, values, error))
            return false;
    return true;
}

static bool factor_applies(const Mix *mix, const GPtrArray *keys)
{
    for (guint i = 0; i < keys->len; i++) {
        const Assignment *key = keys->pdata[i];
        const GPtrArray *lists = mix->parameter_lists[key->part];
        if (!key->parameter)
            return true;
        for (guint k = 0; k < lists->len; k++)
            if (parameters_find(lists->pdata[k], key->parameter) >= 0)
                return true;
    }
    return keys->len == 0;
}

static void state(GArray *stated, const Level *level, const Factor *factor)
{
    for (guint i = 0; i < level->assignments->len; i++)
        g_array_append_vals(stated, &(Stated){level_assignment(level, i), factor}, 1);
}

bool combiner_combine(Combiner *combiner, const int *levels, Combination *combination,
                      GError **error)
{
    const Design *design = combiner->design;
    g_autoptr(GArray) stated = g_array_new(false, false, sizeof(Stated));
    state(stated, design->fixed, NULL);
    for (guint i = 0; i < design->factors->len; i++)
        state(stated, factor_level(design_factor(design, i), levels[i]), design_factor(design, i));

    Mix mix = {combiner, stated};
    bool sound = true;
    for (Part part = 0; part < PART_COUNT; part++) {
        mix.parameter_lists[part] = g_ptr_array_new();
        sound = sound && choose(&mix, part, combination, error);
    }
    for (guint i = 0; i < design->factors->len; i++)
        combination->applies[i] = factor_applies(&mix, combiner->factor_keys[i]);
    for (Part part = 0; part < PART_COUNT; part++)
        g_ptr_array_unref(mix.parameter_lists[part]);
    return sound;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_taken(const Combiner *combiner, const Level *level, GError **error)
{
    for (guint i = 0; i < level->assignments->len; i++) {
        const Assignment *assignment = level_assignment(level, i);
        if (!assignment->parameter || g_hash_table_contains(combiner->taken, assignment))
            continue;
        guint count = 0;
        g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(
            combiner->offered[assignment->part], &count);
        qsort(names, count, sizeof *names, compare_names);
        g_autofree char *hint = count == 0 || g_strv_contains(names, assignment->parameter)
                                    ? g_strdup("remove the line, or choose one that has")
                                    : suggest(assignment->parameter, names);
        if (assignment->part == PART_SET)
            return fail_at(error, assignment->origin, "unknown setting '%s'; %s",
                           assignment->parameter, hint);
        return fail_at(error, assignment->origin, "no %s of these runs has the parameter '%s'; %s",
                       PART_NAMES[assignment->part], assignment->parameter, hint);
    }
    return true;
}

bool combiner_check_all_taken(const Combiner *combiner, GError **error)
{
    const Design *design = combiner->design;
    bool taken = check_taken(combiner, design->fixed, error);
    for (guint i = 0; i < design->factors->len; i++)
        for (guint k = 0; k < design_factor(design, i)->levels->len; k++)
            taken =
                taken && check_taken(combiner, factor_level(design_factor(design, i), k), error);
    return taken;
}
