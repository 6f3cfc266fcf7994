/* A sweep's results.csv in memory, as sweep.json describes it. */
#ifndef REPORT_SWEEP_TABLE_H
#define REPORT_SWEEP_TABLE_H

#include "model/error.h"
#include "output/json.h"

typedef struct {
    json_t *sweep;   /* sweep.json */
    json_t *factors; /* its array of them */
    json_t *figures; /* the names of the columns read: "rdi", then the summary's figures */
    int factor_count, figure_count, seeds, runs;
    GArray *levels;  /* ints: by run, the position of each factor's level, or -1 if it has none */
    GArray *seed_of; /* ints: by run, its seed counted from the first */
    GArray *values;  /* doubles: by run, each figure */
    json_t *errors;  /* the first few messages, each to its count of runs */
    int failed;
} SweepTable;

SweepTable *sweep_table_read(const char *folder, GError **error);
void sweep_table_free(SweepTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepTable, sweep_table_free)

static inline int sweep_level_count(const SweepTable *table, int factor)
{
    return (int)json_array_size(json_object_get(json_array_get(table->factors, factor), "levels"));
}

static inline int sweep_level(const SweepTable *table, int run, int factor)
{
    return g_array_index(table->levels, int, (size_t)run * table->factor_count + factor);
}

static inline double sweep_value(const SweepTable *table, int run, int figure)
{
    return g_array_index(table->values, double, (size_t)run * table->figure_count + figure);
}

#endif
