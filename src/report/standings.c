#include "report/standings.h"

#include <errno.h>
#include <math.h>

#include "output/estimate.h"
#include "report/values.h"

/* In order: a later one decides only between schedulers that tie on those before it. */
static const struct {
    const char *key;
    double sign; /* positive if more is better */
} CRITERIA[] = {{"profit", 1}, {"on_time_ratio", 1}, {"mean_job_time_s", -1}};
enum { CRITERION_COUNT = G_N_ELEMENTS(CRITERIA) };

/* Summaries by scheduler and then by seed. */
typedef struct {
    json_t *summaries;
    int schedulers, seeds;
} Runs;

static json_t *summary_at(const Runs *runs, int scheduler, int seed)
{
    return json_array_get(runs->summaries, (size_t)scheduler * runs->seeds + seed);
}

static double figure(const Runs *runs, int scheduler, int seed, int criterion)
{
    const json_t *value =
        json_object_get(summary_at(runs, scheduler, seed), CRITERIA[criterion].key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Over the seeds that finished; NaN if none did. */
static double mean(const Runs *runs, int scheduler, int criterion)
{
    double sum = 0, count = 0;
    for (int seed = 0; seed < runs->seeds; seed++) {
        const double value = figure(runs, scheduler, seed, criterion);
        sum += isnan(value) ? 0 : value;
        count += !isnan(value);
    }
    return count > 0 ? sum / count : NAN;
}

/* The first criterion on which the two differ by more than rounding, or -1. */
static int deciding_criterion(const Runs *runs, int a, int b)
{
    for (int criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        const double left = mean(runs, a, criterion), right = mean(runs, b, criterion);
        if (fabs(left - right) > 1e-12 * fabs(left))
            return criterion;
    }
    return -1;
}

static bool beats(const Runs *runs, int a, int b)
{
    const int by = deciding_criterion(runs, a, b);
    return by >= 0 && CRITERIA[by].sign * (mean(runs, a, by) - mean(runs, b, by)) > 0;
}

static int failures(const Runs *runs, int scheduler)
{
    int count = 0;
    for (int seed = 0; seed < runs->seeds; seed++)
        count += json_object_get(summary_at(runs, scheduler, seed), "error") != NULL;
    return count;
}

static int best_except(const Runs *runs, int excluded)
{
    int best = -1;
    for (int scheduler = 0; scheduler < runs->schedulers; scheduler++)
        if (scheduler != excluded && failures(runs, scheduler) < runs->seeds &&
            (best < 0 || beats(runs, scheduler, best)))
            best = scheduler;
    return best;
}

/* compare.csv pairs each scheduler with the first only, and the two best may be any two. */
static json_t *judge(const Runs *runs)
{
    const int winner = best_except(runs, -1), second = best_except(runs, winner);
    if (second < 0)
        return json_null();
    json_t *verdict = json_pack("{si si}", "winner", winner, "second", second);
    const int by = deciding_criterion(runs, winner, second);
    if (by < 0)
        return verdict;
    g_autofree double *leads = g_new(double, runs->seeds);
    int pairs = 0;
    for (int seed = 0; seed < runs->seeds; seed++) {
        leads[pairs] =
            CRITERIA[by].sign * (figure(runs, winner, seed, by) - figure(runs, second, seed, by));
        pairs += !isnan(leads[pairs]);
    }
    const Estimate paired = estimate_of(leads, pairs);
    const double lead =
        pairs > 0 ? paired.mean : fabs(mean(runs, winner, by) - mean(runs, second, by));
    json_object_update_new(verdict, json_pack("{ss so so}", "figure", CRITERIA[by].key, "lead",
                                              number(lead), "interval", number(paired.ci95)));
    return verdict;
}

static json_t *describe_scheduler(const Runs *runs, int scheduler)
{
    json_t *summary = summary_at(runs, scheduler, 0), *first_error = NULL;
    for (int seed = 0; seed < runs->seeds && !first_error; seed++)
        first_error = json_object_get(summary_at(runs, scheduler, seed), "error");
    return json_pack("{sO sO s{} si sO?}", "name", json_object_get(summary, "scheduler"), "summary",
                     summary, "figures", "failures", failures(runs, scheduler), "error",
                     first_error);
}

static bool add_figure(void *schedulers, const Row *row, GError **error G_GNUC_UNUSED)
{
    g_autoptr(json_t) name = json_text(row->text[0]);
    for (size_t i = 0; i < json_array_size(schedulers); i++) {
        const json_t *scheduler = json_array_get(schedulers, i);
        json_t *figures = json_object_get(scheduler, "figures");
        /* A scheduler that was named twice has its rows twice. */
        if (json_equal(json_object_get(scheduler, "name"), name) &&
            !json_object_get(figures, row->text[1])) {
            json_object_set_new(figures, row->text[1], numbers(row->number + 2, 4));
            break;
        }
    }
    return true;
}

static json_t *load_summary(const char *path, GError **error)
{
    FILE *stream = fopen(path, "re");
    if (!stream) {
        fail(error, FAULT_INPUT,
             "cannot read %s: %s; name a folder that 'slotsim run -o', 'compare' or 'sweep' wrote",
             path, g_strerror(errno));
        return NULL;
    }
    json_error_t fault;
    json_t *value = json_loadf(stream, 0, &fault);
    fclose(stream);
    if (!value)
        fail_at(error, (Origin){g_intern_string(path), MAX(fault.line, 1)}, "%s" REMEDY,
                fault.text);
    return value;
}

static bool is_summary(const json_t *summary)
{
    return json_is_string(json_object_get(summary, "scheduler")) &&
           json_is_integer(json_object_get(summary, "seed")) &&
           (json_object_get(summary, "error") ||
            json_is_number(json_object_get(summary, "makespan_s")));
}

static bool count_runs(Runs *runs, const char *path, GError **error)
{
    const Origin origin = {g_intern_string(path), 1};
    const int count = (int)json_array_size(runs->summaries);
    const json_t *first_seed = json_object_get(json_array_get(runs->summaries, 0), "seed");
    for (int i = 0; i < count; i++) {
        const json_t *summary = json_array_get(runs->summaries, i);
        if (!is_summary(summary))
            return fail_at(error, origin,
                           "summary %d lacks its scheduler, seed or makespan_s" REMEDY, i + 1);
        runs->schedulers += json_equal(json_object_get(summary, "seed"), first_seed);
    }
    if (runs->schedulers == 0 || count % runs->schedulers != 0)
        return fail_at(error, origin, "expected a summary for each scheduler and seed" REMEDY);
    runs->seeds = count / runs->schedulers;
    return true;
}

json_t *standings_read(const char *folder, GError **error)
{
    static const Column columns[] = {{"scheduler"},
                                     {"figure"},
                                     {"mean", COLUMN_OPTIONAL},
                                     {"ci95", COLUMN_OPTIONAL},
                                     {"difference", COLUMN_OPTIONAL},
                                     {"difference_ci95", COLUMN_OPTIONAL},
                                     {0}};
    g_autofree char *path = g_build_filename(folder, "summary.json", NULL);
    g_autoptr(json_t) loaded = load_summary(path, error);
    if (!loaded)
        return NULL;
    const bool comparison = json_is_array(loaded);
    g_autoptr(json_t) summaries = json_pack(comparison ? "O" : "[O]", loaded);
    Runs runs = {summaries};
    if (!count_runs(&runs, path, error))
        return NULL;
    g_autoptr(json_t) schedulers = json_array();
    for (int scheduler = 0; scheduler < runs.schedulers; scheduler++)
        json_array_append_new(schedulers, describe_scheduler(&runs, scheduler));
    if (comparison && !rows_read(folder, "compare.csv", columns, add_figure, schedulers, error))
        return NULL;
    return json_pack("{sb si sO so}", "comparison", comparison, "seeds", runs.seeds, "schedulers",
                     schedulers, "verdict", judge(&runs));
}
