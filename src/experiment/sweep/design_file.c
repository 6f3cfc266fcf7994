/* Reads an experiment file. Values that depend on a scheduler or a preset are the plan's to check.
 */
#include <string.h>

#include "experiment/sweep/design.h"
#include "experiment/sweep/ini.h"
#include "generate/preset.h"
#include "model/scenario.h"
#include "model/units.h"

static const slotsim_parameter SEEDS = {"seeds", SLOTSIM_COUNT, .min = 1, .max = MOST_SWEEP_RUNS};
static const slotsim_parameter SEED = {"seed", SLOTSIM_COUNT, .max = G_MAXUINT32};
static const slotsim_parameter RUNS_PER_TASK = {"runs-per-task", SLOTSIM_COUNT, .min = 1,
                                                .max = MOST_SWEEP_RUNS};
static const slotsim_parameter STOP_AT_PLAN = {"stop-at-plan", SLOTSIM_CHOICE,
                                               .choices = BOOLEAN_CHOICES};
static const slotsim_parameter BEST = {"rdi", SLOTSIM_CHOICE, .choices = "min max"};

#define RUN_KEYS "platform", "workload", "deployment", "scheduler", "model", "cfg"
#define EXPERIMENT_KEYS "version", "seeds", "seed", "rdi", "rdi-by", "stop-at-plan"

typedef struct {
    Design *design;
    const IniEntry *rdi_by;
    GHashTable *levels;  /* "FACTOR LEVEL", of each so far */
    GHashTable *setters; /* key to the Factor that sets it */
} Reader;

static bool is_key(const IniEntry *entry, const char *key)
{
    return g_str_equal(entry->key, key);
}

static bool fail_on_key(const IniEntry *entry, GError **error)
{
    if (parameters_find(SETTINGS, entry->key) >= 0)
        return fail_at(error, entry->origin, "unknown key '%s'; did you mean 'set.%s'?", entry->key,
                       entry->key);
    if (g_strv_contains((const char *const[]){EXPERIMENT_KEYS, NULL}, entry->key))
        return fail_at(error, entry->origin,
                       "%s is for the whole experiment; move it to [experiment]", entry->key);
    g_autofree char *hint = suggest(
        entry->key, (const char *const[]){RUN_KEYS, EXPERIMENT_KEYS, "set.NAME", "platform.NAME",
                                          "workload.NAME", "scheduler.NAME", NULL});
    return fail_at(error, entry->origin, "unknown key '%s'; %s", entry->key, hint);
}

static bool read_key(const IniEntry *entry, Assignment *assignment, GError **error)
{
    const size_t length = strcspn(entry->key, ".");
    const char *parameter = entry->key[length] ? entry->key + length + 1 : NULL;
    for (Part part = 0; part < PART_COUNT; part++) {
        const bool fits = part < PARTS_WITH_PARAMETERS || (part == PART_SET) == (parameter != NULL);
        if (fits && strlen(PART_NAMES[part]) == length &&
            g_str_has_prefix(entry->key, PART_NAMES[part])) {
            *assignment = (Assignment){entry->key, part, parameter, .origin = entry->origin};
            return true;
        }
    }
    return fail_on_key(entry, error);
}

static bool check_has_value(const IniEntry *entry, GError **error)
{
    return entry->words[0] || fail_at(error, entry->origin,
                                      "%s has no value; give one, or remove the line", entry->key);
}

static bool add_assignment(Level *level, const IniEntry *entry, char **values, GError **error)
{
    Assignment assignment = {0};
    if (!read_key(entry, &assignment, error) || !check_has_value(entry, error))
        return false;
    if (values[1] && !is_key(entry, "workload") && !is_key(entry, "cfg"))
        return fail_at(
            error, entry->origin,
            "%s takes one value here; move it to [factors] to run each, or quote a value "
            "that holds a space",
            entry->key);
    assignment.values = g_strdupv(values);
    g_ptr_array_add(level->assignments, g_memdup2(&assignment, sizeof assignment));
    return true;
}

static bool read_number(const IniEntry *entry, const slotsim_parameter *parameter, double *value,
                        GError **error)
{
    if (g_strv_length(entry->words) != 1)
        return fail_at(error, entry->origin, "%s takes one value; write %s", entry->key,
                       parameter->choices ? "true or false" : "a whole number");
    return parameter_parse(parameter, entry->words[0], value, error) ||
           fail_within(error, entry->origin);
}

static bool read_rdi(Design *design, const IniEntry *entry, GError **error)
{
    double best = 0;
    g_autofree char *unquoted = g_strjoinv(" ", entry->words);
    g_auto(GStrv) words = g_strsplit(unquoted, " ", -1);
    if (g_strv_length(words) != 2 || !parameter_parse(&BEST, words[0], &best, NULL))
        return fail_at(
            error, entry->origin,
            "rdi takes the best end and a figure; write 'min makespan_s' or 'max profit'");
    g_free(design->rdi.figure);
    design->rdi.figure = g_strdup(words[1]);
    design->rdi.greatest_is_best = best > 0;
    design->rdi.origin = entry->origin;
    return true;
}

static bool read_experiment_key(Reader *reader, const IniEntry *entry, GError **error)
{
    Design *design = reader->design;
    double number = 0;
    if (is_key(entry, "rdi"))
        return read_rdi(design, entry, error);
    if (is_key(entry, "rdi-by"))
        reader->rdi_by = entry;
    else if (is_key(entry, "seeds") && read_number(entry, &SEEDS, &number, error))
        design->seeds = (int)number;
    else if (is_key(entry, "seed") && read_number(entry, &SEED, &number, error))
        design->first_seed = (uint32_t)number;
    else if (is_key(entry, STOP_AT_PLAN.name) && read_number(entry, &STOP_AT_PLAN, &number, error))
        design->stop_at_plan = (int)number % 2;
    else if (!*error && !is_key(entry, "version"))
        return add_assignment(design->fixed, entry, entry->words, error);
    return !*error;
}

static bool read_slurm_key(Reader *reader, const IniEntry *entry, GError **error)
{
    double runs = 0;
    if (is_key(entry, "options")) {
        reader->design->slurm.options = g_strdupv(entry->words);
        return true;
    }
    if (!is_key(entry, RUNS_PER_TASK.name)) {
        g_autofree char *hint =
            suggest(entry->key, (const char *const[]){"options", RUNS_PER_TASK.name, NULL});
        return fail_at(error, entry->origin, "unknown key '%s'; %s", entry->key, hint);
    }
    if (!read_number(entry, &RUNS_PER_TASK, &runs, error))
        return false;
    reader->design->slurm.runs_per_task = (int)runs;
    return true;
}

/* Its name heads a column. */
static Factor *add_factor(Design *design, const char *name, Origin origin, GError **error)
{
    static const char *const taken[] = {"seed", "status", "rdi", "error", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (!g_regex_match_simple("^[a-z][a-z0-9_.-]*$", lower, 0, 0))
        fail_at(error, origin,
                "'%s' cannot name a factor; start with a letter, and go on with letters, digits, "
                "'-', '_' or '.'",
                name);
    else if (g_strv_contains(taken, lower))
        fail_at(error, origin, "results.csv has a column '%s' of its own; rename the factor", name);
    else if (design->factors->len == MOST_FACTORS)
        fail_at(error, origin, "an experiment has at most %d factors; remove some", MOST_FACTORS);
    return *error ? NULL : design_add_factor(design, name, origin);
}

static Level *add_level(const Reader *reader, Factor *factor, const char *name, Origin origin,
                        GError **error)
{
    if (g_hash_table_add(reader->levels, g_strjoin(" ", factor->name, name, NULL)))
        return factor_add_level(factor, name);
    fail_at(error, origin, "%s has the level '%s' twice; keep one", factor->name, name);
    return NULL;
}

static bool claim_key(const Reader *reader, Factor *factor, const IniEntry *entry, GError **error)
{
    const Factor *other = g_hash_table_lookup(reader->setters, entry->key);
    if (other && other != factor)
        return fail_at(error, entry->origin,
                       "the factor %s, on line %d, also sets %s; leave it to one factor",
                       other->name, other->origin.line, entry->key);
    g_hash_table_insert(reader->setters, (char *)entry->key, factor);
    return true;
}

static bool read_factor(Reader *reader, const IniEntry *entry, GError **error)
{
    if (!read_key(entry, &(Assignment){0}, error) || !check_has_value(entry, error))
        return false;
    Factor *factor = add_factor(reader->design, entry->key, entry->origin, error);
    if (!factor || !claim_key(reader, factor, entry, error))
        return false;
    for (char **word = entry->words; *word; word++) {
        if (strpbrk(*word, ",;") && !strpbrk(*word, ":/"))
            return fail_at(error, entry->origin,
                           "'%s' is read as one level; put spaces between levels, and write "
                           "numbers with a decimal point",
                           *word);
        Level *level = add_level(reader, factor, *word, entry->origin, error);
        if (!level || !add_assignment(level, entry, (char *[]){*word, NULL}, error))
            return false;
    }
    return true;
}

static bool read_level(const Reader *reader, const IniSection *section, GError **error)
{
    g_auto(GStrv) names = g_strsplit(section->name, " ", 2);
    if (g_strv_length(names) < 2) {
        g_autofree char *hint =
            suggest(section->name,
                    (const char *const[]){"experiment", "factors", "slurm", "FACTOR LEVEL", NULL});
        return fail_at(error, section->origin, "unknown section [%s]; %s", section->name, hint);
    }
    Factor *factor = design_find_factor(reader->design, names[0]);
    if (!factor)
        factor = add_factor(reader->design, names[0], section->origin, error);
    Level *level =
        factor ? add_level(reader, factor, g_strstrip(names[1]), section->origin, error) : NULL;
    for (guint i = 0; level && i < section->entries->len; i++) {
        const IniEntry *entry = section->entries->pdata[i];
        if (!add_assignment(level, entry, entry->words, error) ||
            !claim_key(reader, factor, entry, error))
            return false;
    }
    return level != NULL;
}

static bool is_section(const IniSection *section, const char *name)
{
    return g_ascii_strcasecmp(section->name, name) == 0;
}

typedef bool KeyReader(Reader *reader, const IniEntry *entry, GError **error);

static bool read_section(Reader *reader, const GPtrArray *sections, const char *name,
                         KeyReader *read, GError **error)
{
    const IniSection *found = NULL;
    for (guint i = 0; i < sections->len; i++) {
        const IniSection *section = sections->pdata[i];
        if (!is_section(section, name))
            continue;
        if (found)
            return fail_at(error, section->origin, "[%s] is also on line %d; join the two", name,
                           found->origin.line);
        found = section;
    }
    for (guint i = 0; found && i < found->entries->len; i++)
        if (!read(reader, found->entries->pdata[i], error))
            return false;
    return true;
}

static bool read_levels(const Reader *reader, const GPtrArray *sections, GError **error)
{
    for (guint i = 0; i < sections->len; i++) {
        const IniSection *section = sections->pdata[i];
        if (!is_section(section, "experiment") && !is_section(section, "factors") &&
            !is_section(section, "slurm") && !read_level(reader, section, error))
            return false;
    }
    return true;
}

/* First of all, since a later version may have other keys. */
static bool check_version(const char *file, const GPtrArray *sections, GError **error)
{
    for (guint i = 0; i < sections->len; i++) {
        const IniSection *section = sections->pdata[i];
        for (guint k = 0; is_section(section, "experiment") && k < section->entries->len; k++) {
            const IniEntry *entry = section->entries->pdata[k];
            if (is_key(entry, "version"))
                return (g_strv_length(entry->words) == 1 && g_str_equal(entry->words[0], "1")) ||
                       fail_at(error, entry->origin,
                               "this slotsim reads only 'version = 1'; write that, or upgrade");
        }
    }
    return fail_at(error, (Origin){file, 1},
                   "no version is given; begin with the lines '[experiment]' and 'version = 1'");
}

static bool group_rdi(Design *design, const IniEntry *by, GError **error)
{
    const char *names[MOST_FACTORS + 2] = {"seed"};
    design->rdi.by_seed = !by;
    for (guint i = 0; i < design->factors->len; i++) {
        Factor *factor = design_factor(design, i);
        factor->groups_rdi = !by && !factor_sets_scheduler(factor);
        names[i + 1] = factor->name;
    }
    for (char **word = by ? by->words : NULL; word && *word; word++) {
        Factor *factor = design_find_factor(design, *word);
        if (factor) {
            factor->groups_rdi = true;
        } else if (g_ascii_strcasecmp(*word, "seed") == 0) {
            design->rdi.by_seed = true;
        } else {
            g_autofree char *hint = suggest(*word, names);
            return fail_at(error, by->origin, "unknown factor '%s'; %s", *word, hint);
        }
    }
    return true;
}

static bool check_extent(const Design *design, GError **error)
{
    const Origin origin = {design->file, 0};
    double runs = design->seeds;
    for (guint i = 0; i < design->factors->len; i++)
        runs *= design_factor(design, i)->levels->len;
    if (runs > MOST_SWEEP_RUNS)
        return fail_at(error, origin,
                       "the levels and seeds make %s combinations, and the most allowed is %s; "
                       "remove some, or split the experiment",
                       units_format(runs, SLOTSIM_COUNT).text,
                       units_format(MOST_SWEEP_RUNS, SLOTSIM_COUNT).text);
    return (double)design->first_seed + design->seeds - 1 <= SEED.max ||
           fail_at(error, origin, "the last seed would be over %.0f; lower seed or seeds",
                   SEED.max);
}

bool design_recognise(const Source *source)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (Lines lines = {source->text}; lines_next(&lines, line);) {
        const char *text = g_strchug(line->str);
        if (!strchr("#;", *text)) /* JSON may start with a bracket too, but with no letter after */
            return g_regex_match_simple("^\\[ *[A-Za-z]", text, G_REGEX_RAW, 0);
    }
    return false;
}

Design *design_read(const Source *source, GError **error)
{
    g_autoptr(GPtrArray) sections = ini_read(source, error);
    if (!sections || !check_version(source->file, sections, error))
        return NULL;
    g_autoptr(Design) design = design_new(source->file);
    g_autoptr(GHashTable) levels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) setters = g_hash_table_new(NULL, NULL);
    Reader reader = {design, NULL, levels, setters};
    const bool read = read_section(&reader, sections, "experiment", read_experiment_key, error) &&
                      read_section(&reader, sections, "factors", read_factor, error) &&
                      read_section(&reader, sections, "slurm", read_slurm_key, error) &&
                      read_levels(&reader, sections, error) &&
                      group_rdi(design, reader.rdi_by, error) && check_extent(design, error);
    return read ? g_steal_pointer(&design) : NULL;
}
