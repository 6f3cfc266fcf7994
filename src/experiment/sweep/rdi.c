#include "experiment/sweep/rdi.h"

#include <math.h>

/* A spread this small, beside the values, is rounding; scaled up to 100 it would look like a lead.
 */
static const double LEAST_SPREAD = 1e-12;

typedef struct {
    double least, most;
} Range;

/* The shared levels as the digits of one number, in which a factor that does not apply is 0. */
static gint64 group_of(const Plan *plan, int run)
{
    const Design *design = plan->design;
    gint64 group = design->rdi.by_seed ? run % design->seeds : 0;
    for (guint i = 0; i < design->factors->len; i++) {
        const Factor *factor = design_factor(design, i);
        if (factor->groups_rdi && factor->levels->len > 1)
            group = group * (factor->levels->len + 1) + plan_treatment(plan, run)->levels[i] + 1;
    }
    return group;
}

static Range *range_of(const Plan *plan, int run, GHashTable *ranges)
{
    const gint64 group = group_of(plan, run);
    Range *range = g_hash_table_lookup(ranges, &group);
    if (!range) {
        range = g_memdup2(&(Range){NAN, NAN}, sizeof *range);
        g_hash_table_insert(ranges, g_memdup2(&group, sizeof group), range);
    }
    return range;
}

void rdi_compute(const Plan *plan, double *responses)
{
    g_autoptr(GHashTable) ranges =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    for (int run = 0; run < plan->runs; run++) {
        Range *range = range_of(plan, run, ranges);
        *range = (Range){fmin(range->least, responses[run]), fmax(range->most, responses[run])};
    }
    for (int run = 0; run < plan->runs; run++) {
        if (isnan(responses[run]))
            continue;
        const Range *range = range_of(plan, run, ranges);
        const double best = plan->design->rdi.greatest_is_best ? range->most : range->least;
        const double spread = range->most - range->least;
        responses[run] =
            spread > LEAST_SPREAD * fabs(best) ? 100 * fabs(best - responses[run]) / spread : 0;
    }
}
