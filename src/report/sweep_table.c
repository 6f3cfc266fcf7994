#include "report/sweep_table.h"

#include "report/rows.h"

enum { SEED, ERROR, FIRST_FACTOR, MOST_ERRORS = 10 };

typedef struct {
    SweepTable *table;
    json_int_t first_seed;
    json_t *positions; /* for each factor, an object from a level's name to its position */
    Column columns[MOST_COLUMNS + 1];
} Reader;

static void count_error(SweepTable *table, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    const json_int_t count = json_integer_value(json_object_get(table->errors, valid));
    if (count > 0 || json_object_size(table->errors) < MOST_ERRORS)
        json_object_set_new(table->errors, valid, json_integer(count + 1));
    table->failed++;
}

static bool take_run(void *self, const Row *row, GError **error)
{
    const Reader *reader = self;
    SweepTable *table = reader->table;
    const double seed = row->number[SEED] - (double)reader->first_seed;
    if (seed < 0 || seed >= table->seeds)
        return fail_at(error, row->origin, "the sweep has no seed %s" REMEDY, row->text[SEED]);
    g_array_append_vals(table->seed_of, &(int){(int)seed}, 1);
    for (int factor = 0; factor < table->factor_count; factor++) {
        const char *name = row->text[FIRST_FACTOR + factor];
        const json_t *position = json_object_get(json_array_get(reader->positions, factor), name);
        if (!position && *name)
            return fail_at(error, row->origin, "the sweep has no level '%.40s'" REMEDY, name);
        g_array_append_vals(table->levels,
                            &(int){position ? (int)json_integer_value(position) : -1}, 1);
    }
    g_array_append_vals(table->values, &row->number[FIRST_FACTOR + table->factor_count],
                        table->figure_count);
    if (*row->text[ERROR])
        count_error(table, row->text[ERROR]);
    table->runs++;
    return true;
}

static bool list_factors(Reader *reader)
{
    const SweepTable *table = reader->table;
    for (int factor = 0; factor < table->factor_count; factor++) {
        Column *column = &reader->columns[FIRST_FACTOR + factor];
        json_t *levels = NULL, *positions = json_object();
        json_array_append_new(reader->positions, positions);
        if (json_unpack(json_array_get(table->factors, factor), "{ss so}", "name", &column->name,
                        "levels", &levels) != 0)
            return false;
        for (size_t i = 0; i < json_array_size(levels); i++)
            json_object_set_new(positions, json_string_value(json_array_get(levels, i)),
                                json_integer((json_int_t)i));
    }
    return true;
}

/* Any past the most columns that can be read are left out. */
static void list_figures(Reader *reader, json_t *figures)
{
    SweepTable *table = reader->table;
    const int first = FIRST_FACTOR + table->factor_count;
    const char *key = NULL;
    json_t *name = NULL;
    json_object_foreach(figures, key,
                        name) if (json_is_string(name) &&
                                  first + json_array_size(table->figures) < MOST_COLUMNS)
        json_array_append(table->figures, name);
    table->figure_count = (int)json_array_size(table->figures);
    for (int i = 0; i < table->figure_count; i++)
        reader->columns[first + i] =
            (Column){json_string_value(json_array_get(table->figures, i)), COLUMN_OPTIONAL};
}

static bool read_description(Reader *reader)
{
    SweepTable *table = reader->table;
    json_t *figures = NULL;
    int format = 0;
    if (json_unpack(table->sweep, "{si so sI si so s{ss so}}", "format", &format, "factors",
                    &table->factors, "seed", &reader->first_seed, "seeds", &table->seeds, "figures",
                    &figures, "rdi", "figure", &(const char *){0}, "by", &(json_t *){0}) != 0)
        return false;
    table->factor_count = (int)json_array_size(table->factors);
    if (format != 1 || table->factor_count > MOST_COLUMNS / 2 || !list_factors(reader))
        return false;
    list_figures(reader, figures);
    return true;
}

SweepTable *sweep_table_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "sweep.json", NULL);
    g_autoptr(SweepTable) table = g_new(SweepTable, 1);
    *table = (SweepTable){.sweep = json_load_file(path, 0, NULL),
                          .figures = json_pack("[s]", "rdi"),
                          .levels = g_array_new(false, false, sizeof(int)),
                          .seed_of = g_array_new(false, false, sizeof(int)),
                          .values = g_array_new(false, false, sizeof(double)),
                          .errors = json_object()};
    g_autoptr(json_t) positions = json_array();
    Reader reader = {table, 0, positions, {{"seed", COLUMN_AMOUNT}, {"error", COLUMN_TEXT}}};
    if (!read_description(&reader)) {
        fail(error, FAULT_INPUT, "cannot read %s; run the sweep again to rewrite it", path);
        return NULL;
    }
    if (!rows_read(folder, "results.csv", reader.columns, take_run, &reader, error))
        return NULL;
    /* Rows that were filtered out or pasted twice would move every mean. */
    const json_t *runs = json_object_get(table->sweep, "runs");
    if (runs && json_integer_value(runs) != table->runs) {
        fail(error, FAULT_INPUT,
             "%s/results.csv has %d rows, but the sweep had %" JSON_INTEGER_FORMAT
             " runs; run the sweep again to rewrite it",
             folder, table->runs, json_integer_value(runs));
        return NULL;
    }
    return g_steal_pointer(&table);
}

void sweep_table_free(SweepTable *table)
{
    if (!table)
        return;
    json_decref(table->sweep);
    json_decref(table->figures);
    json_decref(table->errors);
    g_array_unref(table->levels);
    g_array_unref(table->seed_of);
    g_array_unref(table->values);
    g_free(table);
}
