#include "experiment/sweep/results.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

#include "experiment/sweep/rdi.h"
#include "model/interruption.h"
#include "output/csv_file.h"
#include "output/summary.h"
#include "output/whole_file.h"

#define PARTIAL ".results.csv.partial"

enum { SWEEP_FORMAT = 1, MOST_TOLD = 5 };

typedef struct {
    const Plan *plan;
    Journal *journal;
    json_t *columns; /* each summary key that has a column, to that column's name */
    json_t *figures; /* the same, of those that are numbers */
    double *rdi;     /* by run */
    Outcome outcome;
    GPtrArray *notices;
    GHashTable *told_notices, *told_errors;
} Gathering;

static json_t *read_entry(const Gathering *gathering, int run, GError **error)
{
    json_t *entry = journal_entry(gathering->journal, run, error);
    if (entry || *error)
        return entry;
    return json_pack("{ss}", "error", "no Slurm task finished this run; see the logs in slurm/");
}

static bool is_news(GHashTable *told, const char *text)
{
    return text && g_hash_table_size(told) < MOST_TOLD && g_hash_table_add(told, g_strdup(text));
}

static const char *level_name(const Plan *plan, int run, guint factor)
{
    const int level = plan_treatment(plan, run)->levels[factor];
    return level == NO_LEVEL ? "" : factor_level(design_factor(plan->design, factor), level)->name;
}

static void tell_failure(const Gathering *gathering, int run, const char *message)
{
    const Plan *plan = gathering->plan;
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 0; i < plan->design->factors->len; i++)
        if (*level_name(plan, run, i))
            g_string_append_printf(name, "%s %s, ", design_factor(plan->design, i)->name,
                                   level_name(plan, run, i));
    notice(gathering->notices, "%sseed %u failed: %s", name->str, plan_seed(plan, run), message);
}

static bool survey(Gathering *gathering, GError **error)
{
    const Plan *plan = gathering->plan;
    bool any_response = false;
    for (int run = 0; run < plan->runs; run++) {
        g_autoptr(json_t) entry = read_entry(gathering, run, error);
        if (!entry)
            return false;
        const json_t *summary = json_object_get(entry, "summary");
        const json_t *response = json_object_get(summary, plan->design->rdi.figure);
        gathering->rdi[run] = json_is_number(response) ? json_number_value(response) : NAN;
        any_response |= json_is_number(response);
        gathering->outcome.failed += !summary;
        gathering->outcome.input_faults +=
            json_integer_value(json_object_get(entry, "fault")) == FAULT_INPUT;

        const char *message = json_string_value(json_object_get(entry, "error"));
        if (is_news(gathering->told_errors, message))
            tell_failure(gathering, run, message);
        const json_t *notices = json_object_get(entry, "notices");
        for (size_t i = 0; i < json_array_size(notices); i++) {
            const char *text = json_string_value(json_array_get(notices, i));
            if (is_news(gathering->told_notices, text))
                notice(gathering->notices, "%s", text);
        }
    }
    if (!any_response && gathering->outcome.failed < plan->runs)
        notice(gathering->notices,
               "no run has the figure '%s', so there is no RDI; name another after 'rdi ='",
               plan->design->rdi.figure);
    rdi_compute(plan, gathering->rdi);
    return true;
}

static void name_columns(const Gathering *gathering)
{
    static const char *const ours[] = {"status", "rdi", "error", NULL};
    g_autoptr(json_t) keys = plan_summary_keys(gathering->plan);
    json_object_del(keys, "seed");
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(keys, key, value)
    {
        const bool taken = design_find_factor(gathering->plan->design, key) ||
                           g_strv_contains(ours, key) ||
                           !g_ascii_isalpha(*key); /* a plug-in's key might pass for a formula */
        g_autoptr(json_t) name = json_sprintf("%s%s", taken ? "summary." : "", key);
        if (!json_is_string(value))
            json_object_set(gathering->figures, key, name);
        if (!json_is_string(value) || !taken)
            json_object_set(gathering->columns, key, name);
    }
}

static void write_header(const Gathering *gathering, CsvFile *file)
{
    const Design *design = gathering->plan->design;
    for (guint i = 0; i < design->factors->len; i++)
        csv_file_text(file, design_factor(design, i)->name);
    csv_file_text(file, "seed");
    csv_file_text(file, "status");
    csv_file_text(file, "rdi");
    const char *key = NULL;
    const json_t *name = NULL;
    json_object_foreach(gathering->columns, key, name) csv_file_text(file, json_string_value(name));
    csv_file_text(file, "error");
    csv_file_end_row(file);
}

static void write_value(CsvFile *file, const json_t *value)
{
    if (json_is_number(value))
        csv_file_number(file, json_number_value(value));
    else
        csv_file_text(file, json_is_string(value) ? json_string_value(value) : "");
}

static void write_row(const Gathering *gathering, CsvFile *file, int run, const json_t *entry)
{
    const Plan *plan = gathering->plan;
    const Scenario scenario = plan_scenario(plan, run);
    json_t *summary = json_object_get(entry, "summary");
    for (guint i = 0; i < plan->design->factors->len; i++)
        csv_file_text(file, level_name(plan, run, i));
    csv_file_integer(file, scenario.seed);
    csv_file_text(file, summary ? "ok" : "failed");
    csv_file_number(file, gathering->rdi[run]);
    g_autoptr(json_t) values =
        summary ? json_incref(summary) : summary_failure_to_json("", &scenario);
    /* The run may have been made for an equivalent choice. */
    json_object_set_new(values, "scheduler", json_text(scenario.scheduler->label));
    const char *key = NULL;
    const json_t *name = NULL;
    json_object_foreach(gathering->columns, key, name)
        write_value(file, json_object_get(values, key));
    write_value(file, json_object_get(entry, "error"));
    csv_file_end_row(file);
}

static bool write_table(const Gathering *gathering, const char *folder, GError **error)
{
    CsvFile *file = csv_file_open(folder, PARTIAL, NULL, error);
    if (!file)
        return false;
    write_header(gathering, file);
    for (int run = 0; run < gathering->plan->runs && !*error; run++) {
        g_autoptr(json_t) entry = read_entry(gathering, run, error);
        write_row(gathering, file, run, entry);
    }
    return csv_file_close(file, *error ? NULL : error) && !*error;
}

static char *describe(const Gathering *gathering)
{
    const Plan *plan = gathering->plan;
    json_t *inputs = json_object();
    g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(plan->hashes), (GCompareFunc)strcmp);
    for (const GList *file = files; file; file = file->next)
        json_object_set_new(inputs, file->data,
                            json_string(g_hash_table_lookup(plan->hashes, file->data)));
    g_autofree char *name = g_path_get_basename(plan->design->file);
    g_autoptr(json_t) sweep = json_pack("{si ss so}", "format", SWEEP_FORMAT, "version",
                                        SLOTSIM_VERSION, "experiment", json_text(name));
    json_object_update_new(sweep, plan_to_json(plan));
    json_object_update_new(sweep, json_pack("{si sO so}", "failed", gathering->outcome.failed,
                                            "figures", gathering->figures, "inputs", inputs));
    g_autofree char *text = json_dumps(sweep, JSON_INDENT(2));
    return g_strconcat(text, "\n", NULL);
}

/* sweep.json goes out first and in last: while it is there, the table belongs to it. */
static bool write_files(const Gathering *gathering, const char *folder, GError **error)
{
    g_autofree char *partial = g_build_filename(folder, PARTIAL, NULL);
    g_autofree char *table = g_build_filename(folder, "results.csv", NULL);
    g_autofree char *description = g_build_filename(folder, "sweep.json", NULL);
    HOLD_INTERRUPTIONS;
    if (!write_table(gathering, folder, error)) {
        g_unlink(partial);
        return false;
    }
    g_unlink(description);
    if (g_rename(partial, table) != 0)
        return fail(error, FAULT_RUN, "cannot write %s: %s", table, g_strerror(errno));
    g_autofree char *text = describe(gathering);
    return write_whole_file(description, text, true, error);
}

bool results_write(const Plan *plan, Journal *journal, const char *folder, Outcome *outcome,
                   GPtrArray *notices, GError **error)
{
    g_autoptr(json_t) columns = json_object();
    g_autoptr(json_t) figures = json_object();
    g_autofree double *rdi = g_new(double, plan->runs);
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) errors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gathering gathering = {plan, journal, columns, figures, rdi, {0}, notices, told, errors};
    name_columns(&gathering);
    const bool written = survey(&gathering, error) && write_files(&gathering, folder, error);
    *outcome = gathering.outcome;
    return written;
}
