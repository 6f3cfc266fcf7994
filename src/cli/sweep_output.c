#include "cli/sweep_output.h"

#include <math.h>

#include "output/text.h"

enum { MOST_LEVELS_SHOWN = 8 };

static Readable count_text(int count)
{
    return units_format(count, SLOTSIM_COUNT);
}

static void print_factor(const Factor *factor)
{
    g_autoptr(GString) levels = g_string_new(NULL);
    for (guint i = 0; i < MIN(factor->levels->len, MOST_LEVELS_SHOWN); i++)
        g_string_append_printf(levels, " %s", factor_level(factor, i)->name);
    print_row(stdout, "Factor", "%s, %s:%s%s", factor->name,
              counted(factor->levels->len, "level").text, levels->str,
              factor->levels->len > MOST_LEVELS_SHOWN ? " ..." : "");
}

/* Rows that take the result of another run. */
static int shared_runs(const Sweep *sweep)
{
    return sweep->plan->runs - sweep->before.succeeded - sweep->before.missing;
}

static void print_json(const Sweep *sweep, json_t *more)
{
    g_autoptr(json_t) object = plan_to_json(sweep->plan);
    json_object_set_new(object, "shared", json_integer(shared_runs(sweep)));
    json_object_set_new(object, "reused", json_integer(sweep->before.succeeded));
    json_object_update_new(object, more);
    json_print(object, stdout);
}

static void print_runs(const Sweep *sweep)
{
    const Plan *plan = sweep->plan;
    print_row(stdout, "Runs", "%s: %s on %s", count_text(plan->runs).text,
              counted(plan->treatments->len, "treatment").text,
              counted(plan->design->seeds, "seed").text);
    if (shared_runs(sweep) > 0)
        print_row(stdout, "Shared", "%s, which come to the same as others",
                  count_text(shared_runs(sweep)).text);
    print_row(stdout, "Reused", "%s", count_text(sweep->before.succeeded).text);
}

void sweep_print_plan(const Sweep *sweep)
{
    if (sweep->json) {
        print_json(sweep, json_pack("{si}", "to_run", sweep->before.missing));
        return;
    }
    const Design *design = sweep->plan->design;
    for (guint i = 0; i < design->factors->len; i++)
        print_factor(design_factor(design, i));
    print_runs(sweep);
    print_row(stdout, "To run", "%s", count_text(sweep->before.missing).text);
}

void sweep_print_outcome(const Sweep *sweep, const Outcome *outcome, const PoolUse *use)
{
    g_autofree char *table = g_build_filename(sweep->folder_as_given, "results.csv", NULL);
    const int ran = sweep->before.missing - journal_tally(sweep->journal).missing;
    const bool measured = use->most_at_once > 0;
    if (sweep->json) {
        print_json(
            sweep,
            json_pack("{si si so so so}", "ran", ran, "failed", outcome->failed, "most_at_once",
                      json_quantity(measured ? (double)use->most_at_once : NAN, SLOTSIM_COUNT),
                      "peak_bytes", json_quantity(measured ? use->peak_bytes : NAN, SLOTSIM_BYTES),
                      "results", json_text(table)));
        return;
    }
    print_runs(sweep);
    if (measured)
        print_row(stdout, "Ran", "%s, up to %d at a time; the largest took %s",
                  count_text(ran).text, use->most_at_once,
                  units_format(use->peak_bytes, SLOTSIM_BYTES).text);
    else
        print_row(stdout, "Ran", "%s", count_text(ran).text);
    print_row(stdout, "Results", "%s", table);
}

bool sweep_show_progress(const Sweep *sweep, Terminal *terminal)
{
    const double elapsed_s = terminal_elapsed_s(terminal);
    const Tally now = journal_tally(sweep->journal);
    const int ended = now.succeeded + now.failed, fresh = ended - sweep->before.succeeded;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%3d%%  %s of %s in %s", 100 * ended / (ended + now.missing),
                    count_text(ended).text, counted(ended + now.missing, "run").text,
                    units_format(round(elapsed_s), SLOTSIM_SECONDS).text);
    if (now.failed > 0)
        g_string_append_printf(line, ", %s failed", count_text(now.failed).text);
    if (fresh > 0)
        g_string_append_printf(
            line, ", about %s left",
            units_format(ceil(elapsed_s / fresh * now.missing), SLOTSIM_SECONDS).text);
    return terminal_show(terminal, "%s", line->str);
}
