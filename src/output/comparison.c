/* A comparison's statistics, and its output for programs. */
#include "output/comparison.h"

#include <math.h>

#include "output/csv_file.h"

Comparison *comparison_new(const Scenario *base, const SchedulerChoice *const *schedulers,
                           int scheduler_count, int seeds)
{
    const int count = scheduler_count * seeds;
    Comparison *comparison = g_malloc0(sizeof(Comparison) + (size_t)count * sizeof(RunRecord));
    comparison->schedulers = scheduler_count;
    comparison->seeds = seeds;
    for (int index = 0; index < count; index++) {
        Scenario *scenario = &comparison->records[index].scenario;
        *scenario = *base;
        scenario->scheduler = schedulers[index / seeds];
        scenario->seed += (uint32_t)(index % seeds);
    }
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    for (int index = 0; comparison && index < comparison->schedulers * comparison->seeds; index++) {
        g_clear_error(&comparison->records[index].error);
        g_free(comparison->records[index].groups);
    }
    g_free(comparison);
}

int comparison_failures(const Comparison *comparison, int scheduler)
{
    int failures = 0;
    for (int seed = 0; seed < comparison->seeds; seed++)
        failures += comparison_records(comparison, scheduler)[seed].error != NULL;
    return failures;
}

static double figure_of(const RunRecord *record, Figure figure)
{
    return record->error ? NAN : record->summary.figures[figure];
}

typedef enum { OWN_VALUE, DIFFERENCE, PAIRED_BASELINE } Quantity;

static double observe(Quantity quantity, double own, double first)
{
    if (quantity == OWN_VALUE || isnan(own))
        return own;
    return quantity == DIFFERENCE ? own - first : first;
}

static Estimate estimate(const Comparison *comparison, int scheduler, Figure figure,
                         Quantity quantity)
{
    const RunRecord *own = comparison_records(comparison, scheduler), *first = comparison->records;
    g_autofree double *sample = g_new(double, comparison->seeds);
    int runs = 0;
    for (int seed = 0; seed < comparison->seeds; seed++) {
        const double value =
            observe(quantity, figure_of(&own[seed], figure), figure_of(&first[seed], figure));
        if (isfinite(value))
            sample[runs++] = value;
    }
    return estimate_of(sample, runs);
}

Estimate comparison_mean(const Comparison *comparison, int scheduler, Figure figure)
{
    return estimate(comparison, scheduler, figure, OWN_VALUE);
}

Estimate comparison_difference(const Comparison *comparison, int scheduler, Figure figure)
{
    return scheduler > 0 && figure < FIGURE_COUNT
               ? estimate(comparison, scheduler, figure, DIFFERENCE)
               : (Estimate){0, NAN, NAN};
}

double comparison_baseline(const Comparison *comparison, int scheduler, Figure figure)
{
    return estimate(comparison, scheduler, figure, PAIRED_BASELINE).mean;
}

bool comparison_has(const Comparison *comparison, Figure figure)
{
    for (int index = 0; index < comparison->schedulers * comparison->seeds; index++)
        if (isfinite(figure_of(&comparison->records[index], figure)))
            return true;
    return false;
}

json_t *comparison_to_json(const Comparison *comparison)
{
    json_t *array = json_array();
    for (int index = 0; index < comparison->schedulers * comparison->seeds; index++) {
        const RunRecord *record = &comparison->records[index];
        json_array_append_new(
            array, record->error
                       ? summary_failure_to_json(record->error->message, &record->scenario)
                       : summary_to_json(&record->summary, &record->scenario));
        if (record->groups)
            groups_add_to_json(record->groups, json_array_get(array, index));
    }
    return array;
}

static void write_row(CsvFile *file, const Comparison *comparison, int scheduler, Figure figure)
{
    const Estimate own = comparison_mean(comparison, scheduler, figure);
    const Estimate difference = comparison_difference(comparison, scheduler, figure);
    csv_file_text(file, comparison_label(comparison, scheduler));
    csv_file_text(file, figure_form(comparison_policy(comparison, scheduler), figure).key);
    csv_file_integer(file, own.runs);
    csv_file_number(file, own.mean);
    csv_file_number(file, own.ci95);
    csv_file_number(file, difference.mean);
    csv_file_number(file, difference.ci95);
    csv_file_end_row(file);
}

bool comparison_write_csv(const Comparison *comparison, const char *folder, GError **error)
{
    CsvFile *file = csv_file_open(
        folder, "compare.csv", "scheduler,figure,runs,mean,ci95,difference,difference_ci95", error);
    if (!file)
        return false;
    for (int scheduler = 0; scheduler < comparison->schedulers; scheduler++)
        for (int figure = 0; figure < figure_count(comparison_policy(comparison, scheduler));
             figure++)
            if (figure >= FIGURE_COUNT || comparison_has(comparison, figure))
                write_row(file, comparison, scheduler, figure);
    return csv_file_close(file, error);
}
