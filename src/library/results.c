#include <math.h>

#include "library/library.h"
#include "report/report.h"

int slotsim_run_count(const slotsim_results *results)
{
    return results->runs->schedulers * results->runs->seeds;
}

static const RunRecord *record_of(const slotsim_results *results, int run)
{
    return run >= 0 && run < slotsim_run_count(results) ? &results->runs->records[run] : NULL;
}

slotsim_run_info slotsim_get_run(const slotsim_results *results, int run)
{
    const RunRecord *record = record_of(results, run);
    if (!record)
        return (slotsim_run_info){0};
    return (slotsim_run_info){record->scenario.scheduler->label, record->scenario.seed,
                              record->error ? record->error->message : NULL};
}

const char *slotsim_figure_key(const slotsim_results *results, int run, int index)
{
    const RunRecord *record = record_of(results, run);
    if (!record || record->error || index < 0 ||
        index >= figure_count(record->scenario.scheduler->policy))
        return NULL;
    return figure_form(record->scenario.scheduler->policy, index).key;
}

double slotsim_get_figure(const slotsim_results *results, int run, const char *key)
{
    const char *known = NULL;
    for (int index = 0; (known = slotsim_figure_key(results, run, index)); index++)
        if (g_str_equal(known, key))
            return results->runs->records[run].summary.figures[index];
    return NAN;
}

bool slotsim_has_folder(const slotsim_results *results)
{
    return results->has_folder;
}

void slotsim_print(const slotsim_results *results, FILE *stream)
{
    Call call = call_begin(NULL);
    const RunRecord *first = results->runs->records;
    if (results->is_comparison) {
        comparison_print(results->runs, stream);
    } else {
        summary_print(&first->summary, &first->scenario, stream);
        groups_print(first->groups, stream);
    }
    call_end(&call, NULL);
}

void slotsim_print_json(const slotsim_results *results, FILE *stream)
{
    Call call = call_begin(NULL);
    g_autoptr(json_t) summaries = comparison_to_json(results->runs);
    json_print(results->is_comparison ? summaries : json_array_get(summaries, 0), stream);
    call_end(&call, NULL);
}

bool slotsim_write_report(const char *folder, slotsim_error *error)
{
    Call call = call_begin(NULL);
    report_write(folder, &call.error);
    return call_end(&call, error);
}
