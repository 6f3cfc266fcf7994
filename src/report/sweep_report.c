/* Every mean is over the runs of a cell: those that share the levels of some factors. Runs of one
 * seed share their inputs, so it is the seeds' means that are the independent sample. */
#include "report/sweep_report.h"

#include <math.h>

#include "output/estimate.h"
#include "report/page.h"
#include "report/rows.h"
#include "report/sweep_table.h"
#include "report/values.h"

extern const unsigned char SWEEP_PAGE[], SWEEP_SCRIPT[];

enum { RDI, MOST_RANKED = 20, MOST_LEVELS_DRAWN = 100, MOST_LINES = 9 };

typedef struct {
    const SweepTable *table;
    GArray *runs; /* ints, by seed */
    double rdi;   /* their mean, once ranked */
} Cell;

static int run_of(const Cell *cell, guint index)
{
    return g_array_index(cell->runs, int, index);
}

static int seed_of(const SweepTable *table, int run)
{
    return g_array_index(table->seed_of, int, run);
}

static void free_cell(void *cell)
{
    g_array_unref(((Cell *)cell)->runs);
    g_free(cell);
}

static int compare_seeds(const void *a, const void *b, void *table)
{
    return seed_of(table, *(const int *)a) - seed_of(table, *(const int *)b);
}

/* In the order of their first runs. */
static GPtrArray *divide(const SweepTable *table, const int *factors, int count)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(free_cell);
    g_autoptr(GHashTable) by_levels =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (int run = 0; run < table->runs; run++) {
        int levels[MOST_COLUMNS];
        for (int i = 0; i < count; i++)
            levels[i] = sweep_level(table, run, factors[i]);
        g_autoptr(GBytes) key = g_bytes_new(levels, (size_t)count * sizeof(int));
        Cell *cell = g_hash_table_lookup(by_levels, key);
        if (!cell) {
            cell = g_memdup2(&(Cell){table, g_array_new(false, false, sizeof(int))}, sizeof *cell);
            g_hash_table_insert(by_levels, g_bytes_ref(key), cell);
            g_ptr_array_add(cells, cell);
        }
        g_array_append_val(cell->runs, run);
    }
    for (guint i = 0; i < cells->len; i++)
        g_array_sort_with_data(((Cell *)cells->pdata[i])->runs, compare_seeds, (SweepTable *)table);
    return cells;
}

/* The mean of the runs from `next` on that have this seed, which it moves past. NaN without any. */
static double seed_mean(const Cell *cell, int figure, int seed, guint *next)
{
    double sum = 0;
    int count = 0;
    for (; *next < cell->runs->len && seed_of(cell->table, run_of(cell, *next)) <= seed; ++*next) {
        const double value = sweep_value(cell->table, run_of(cell, *next), figure);
        if (seed_of(cell->table, run_of(cell, *next)) == seed && !isnan(value)) {
            sum += value;
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

/* Less the baseline's, seed by seed, unless that is NULL. */
static Estimate estimate(const Cell *cell, const Cell *baseline, int figure)
{
    g_autofree double *sample = g_new(double, cell->runs->len);
    int seeds = 0;
    for (guint next = 0, paired = 0; next < cell->runs->len;) {
        const int seed = seed_of(cell->table, run_of(cell, next));
        sample[seeds] = seed_mean(cell, figure, seed, &next) -
                        (baseline ? seed_mean(baseline, figure, seed, &paired) : 0);
        seeds += !isnan(sample[seeds]);
    }
    return estimate_of(sample, seeds);
}

static json_t *estimate_to_json(Estimate estimate)
{
    return numbers((const double[]){estimate.mean, estimate.ci95}, 2);
}

static json_t *describe_cells(const GPtrArray *cells, guint most, const int *factors, int count)
{
    json_t *described = json_array();
    for (guint i = 0; i < MIN(cells->len, most); i++) {
        const Cell *cell = cells->pdata[i];
        json_t *levels = json_array(), *figures = json_array();
        for (int k = 0; k < count; k++)
            json_array_append_new(
                levels, json_integer(sweep_level(cell->table, run_of(cell, 0), factors[k])));
        for (int figure = 0; figure < cell->table->figure_count; figure++)
            json_array_append_new(figures, estimate_to_json(estimate(cell, NULL, figure)));
        json_array_append_new(described, json_pack("{so si so}", "levels", levels, "runs",
                                                   (int)cell->runs->len, "figures", figures));
    }
    json_t *positions = json_array();
    for (int k = 0; k < count; k++)
        json_array_append_new(positions, json_integer(factors[k]));
    return json_pack("{so si so}", "factors", positions, "count", (int)cells->len, "cells",
                     described);
}

static json_t *describe_division(const SweepTable *table, const int *factors, int count)
{
    g_autoptr(GPtrArray) cells = divide(table, factors, count);
    return describe_cells(cells, G_MAXUINT, factors, count);
}

static int compare_rdi(const void *a, const void *b)
{
    const double first = (*(Cell *const *)a)->rdi, second = (*(Cell *const *)b)->rdi;
    return (first > second) - (first < second);
}

static json_t *rank(const SweepTable *table, const int *factors, int count)
{
    g_autoptr(GPtrArray) cells = divide(table, factors, count);
    for (guint i = 0; i < cells->len; i++) {
        Cell *cell = cells->pdata[i];
        cell->rdi = fmin(estimate(cell, NULL, RDI).mean, INFINITY); /* those without come last */
    }
    g_ptr_array_sort(cells, compare_rdi);
    json_t *ranking = describe_cells(cells, MOST_RANKED, factors, count);
    if (cells->len > 1)
        json_object_set_new(ranking, "lead",
                            estimate_to_json(estimate(cells->pdata[1], cells->pdata[0], RDI)));
    return ranking;
}

static bool groups_rdi(const SweepTable *table, int factor)
{
    const json_t *name = json_object_get(json_array_get(table->factors, factor), "name");
    const json_t *by = json_object_get(json_object_get(table->sweep, "rdi"), "by");
    for (size_t i = 0; i < json_array_size(by); i++)
        if (json_equal(json_array_get(by, i), name))
            return true;
    return false;
}

static bool has_few_levels(const SweepTable *table, int factor, int most)
{
    return sweep_level_count(table, factor) > 1 && sweep_level_count(table, factor) <= most;
}

/* The factor whose levels are the lines of the interaction plots: the first that is ranked, or
 * else the last. -1 if none has few enough. */
static int choose_lines(const SweepTable *table)
{
    int chosen = -1;
    for (int factor = 0; factor < table->factor_count; factor++)
        if (has_few_levels(table, factor, MOST_LINES) && (chosen < 0 || groups_rdi(table, chosen)))
            chosen = factor;
    return chosen;
}

static json_t *describe(const SweepTable *table)
{
    json_t *effects = json_array(), *interactions = json_array();
    const int lines = choose_lines(table);
    int ranked[MOST_COLUMNS] = {0}, count = 0;
    for (int factor = 0; factor < table->factor_count; factor++) {
        if (!groups_rdi(table, factor))
            ranked[count++] = factor;
        if (!has_few_levels(table, factor, MOST_LEVELS_DRAWN))
            continue;
        json_array_append_new(effects, describe_division(table, &factor, 1));
        if (lines >= 0 && factor != lines)
            json_array_append_new(interactions,
                                  describe_division(table, (const int[]){factor, lines}, 2));
    }
    return json_pack("{sO sO sO si si so so so}", "sweep", table->sweep, "figures", table->figures,
                     "errors", table->errors, "runs", table->runs, "failed", table->failed,
                     "ranking", rank(table, ranked, count), "effects", effects, "interactions",
                     interactions);
}

bool sweep_report_write(const char *folder, GError **error)
{
    g_autoptr(SweepTable) table = sweep_table_read(folder, error);
    if (!table)
        return false;
    g_autoptr(json_t) data = describe(table);
    return page_write(folder, SWEEP_PAGE, SWEEP_SCRIPT, data, error);
}
