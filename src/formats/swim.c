/* SWIM traces: one job a line, as bytes. docs/inputs.md gives the rule that makes tasks of them. */
#include <math.h>
#include <string.h>

#include "formats/formats.h"
#include "formats/swim_table.h"
#include "model/limits.h"

static const slotsim_parameter NUMBERS[COLUMNS] = {
    [SUBMIT] = {"submit time", SLOTSIM_SECONDS, .max = MOST_SECONDS},
    [GAP] = {"gap", SLOTSIM_SECONDS, .min = -MOST_SECONDS, .max = MOST_SECONDS},
    [INPUT] = {"input bytes", SLOTSIM_COUNT, .max = 0x1p60},
    [SHUFFLE] = {"shuffle bytes", SLOTSIM_COUNT, .max = 0x1p60},
    [OUTPUT] = {"output bytes", SLOTSIM_COUNT, .max = 0x1p60},
};

static bool read_number(const char *text, int column, double *value, GError **error)
{
    slotsim_parameter number = NUMBERS[column];
    if (column >= INPUT && g_str_has_suffix(text, "B"))
        number.kind = SLOTSIM_BYTES;
    return parameter_parse(&number, text, value, error);
}

static bool read_numbers(const SwimTable *table, Origin origin, double *row, GError **error)
{
    const int count = (int)table->fields->len;
    if (count < table->width)
        return fail_at(error, origin,
                       "only %d of a job's %d fields (name, submit time, gap, and input, shuffle "
                       "and output bytes); complete the line, or get the file again if it is "
                       "truncated",
                       count, table->width);
    /* A row number, or digits grouped with the separator, would shift every column after it. */
    if (count > table->fields_expected &&
        g_ascii_isdigit(*swim_field(table, table->fields_expected)))
        return fail_at(error, origin,
                       "more numbers than columns; write each as plain digits, without grouping, "
                       "and remove other columns or name them all in a header");
    if (!*swim_field(table, table->field_of[NAME]))
        return fail_at(error, origin, "the job has no name; give it one");
    for (int column = SUBMIT; column < COLUMNS; column++)
        if (table->field_of[column] >= 0 &&
            !read_number(swim_field(table, table->field_of[column]), column, &row[column], error))
            return fail_within(error, origin);
    return true;
}

static void note_rounding(SwimTable *table, Origin origin, GPtrArray *notices)
{
    for (int column = INPUT; column < COLUMNS && !table->noted_rounding; column++) {
        const char *text = swim_field(table, table->field_of[column]);
        table->noted_rounding = strstr(text, "E+") != NULL;
        if (table->noted_rounding)
            notice(notices, "%s:%d: sizes such as %.30s may have been rounded by a spreadsheet",
                   origin.file, origin.line, text);
    }
}

static bool is_total(const SwimTable *table)
{
    static const char *const words[] = {"total", "totals", "grand total", "sum"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(swim_field(table, 0), words[i]) == 0)
            return true;
    return false;
}

static bool shape_job(Job *job, const double *row, const double *settings, GError **error)
{
    const double maps = fmax(1, ceil(row[INPUT] / settings[SET_BLOCK_SIZE]));
    if (maps > MOST_TASKS_PER_PHASE)
        return fail_at(
            error, job->origin,
            "job '%s' needs more than %d maps; check its input size, or raise block-size",
            job->name, MOST_TASKS_PER_PHASE);
    const bool map_only = row[SHUFFLE] == 0;
    job->phases[SLOTSIM_MAP] = (Phase){.tasks = (int)maps,
                                       .input_bytes = row[INPUT] / maps,
                                       .work_flop = settings[SET_SWIM_TASK_WORK],
                                       .work_per_byte = settings[SET_SWIM_MAP_WORK_PER_BYTE],
                                       .output_bytes = row[map_only ? OUTPUT : SHUFFLE] / maps};
    if (map_only)
        return true;
    const double reduces =
        fmin(ceil((row[SHUFFLE] + row[OUTPUT]) / settings[SET_SWIM_BYTES_PER_REDUCE]),
             settings[SET_SWIM_MAX_REDUCES]);
    job->phases[SLOTSIM_REDUCE] = (Phase){.tasks = (int)reduces,
                                          .work_flop = settings[SET_SWIM_TASK_WORK],
                                          .work_per_byte = settings[SET_SWIM_REDUCE_WORK_PER_BYTE],
                                          .output_bytes = row[OUTPUT] / reduces};
    return true;
}

/* A name may recur in another file, but within one it suggests a line pasted twice. */
static bool add_job(SwimTable *table, Origin origin, GHashTable *line_of_name, const Import *into,
                    GError **error)
{
    double row[COLUMNS] = {0};
    if (!read_numbers(table, origin, row, error))
        return false;
    note_rounding(table, origin, into->notices);
    const char *name = swim_field(table, table->field_of[NAME]);
    const int earlier = GPOINTER_TO_INT(g_hash_table_lookup(line_of_name, name));
    if (earlier > 0)
        return fail_at(error, origin, "duplicate job '%s', first used on line %d; rename one", name,
                       earlier);
    g_autofree char *id = format_unused_name(name, into->workload->workflow_index);
    Workflow *workflow = workload_begin_workflow(into->workload, id, origin, error);
    if (!workflow)
        return false;
    workflow->view.submit_s = row[SUBMIT];
    Job *job = workload_add_job(into->workload, name, origin, error);
    if (!job)
        return false;
    g_hash_table_insert(line_of_name, (char *)job->name, GINT_TO_POINTER(origin.line));
    return shape_job(job, row, into->settings->value, error) &&
           workload_end_workflow(into->workload, NULL, error);
}

bool swim_recognise(const Source *source)
{
    g_auto(SwimTable) table = swim_table_open(source);
    return !source_is_json(source) && swim_find_first_job(&table);
}

static bool read_first_job(SwimTable *table, const Source *source, GHashTable *line_of_name,
                           const Import *into, GError **error)
{
    if (!swim_read_headings(table, source, error) ||
        !add_job(table, (Origin){source->file, table->lines.number}, line_of_name, into, error)) {
        notice(into->notices, "%s: no other format fits, so it is read as a SWIM trace",
               source->file);
        return false;
    }
    if (table->headings > (int)table->has_header)
        notice(into->notices, "%s: jobs start on line %d; the lines above are taken for headings%s",
               source->file, table->lines.number,
               table->has_header ? ""
                                 : ", and the columns for SWIM's: name, submit time, gap, and "
                                   "input, shuffle and output bytes");
    return true;
}

bool swim_import(const Source *source, const Import *into, GError **error)
{
    g_auto(SwimTable) table = swim_table_open(source);
    g_autoptr(GHashTable) line_of_name = g_hash_table_new(g_str_hash, g_str_equal);
    swim_find_first_job(&table);
    if (!read_first_job(&table, source, line_of_name, into, error))
        return false;
    for (int totals = 0; swim_next_job(&table);) {
        const Origin origin = {source->file, table.lines.number};
        if (!is_total(&table)) {
            if (!add_job(&table, origin, line_of_name, into, error))
                return false;
        } else if (totals++ == 0) {
            notice(into->notices, "%s:%d: rows of totals are left out; if this is a job, rename it",
                   origin.file, origin.line);
        }
    }
    return true;
}
