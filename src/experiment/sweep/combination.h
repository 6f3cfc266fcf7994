/* What one level of each factor comes to, together with the experiment's fixed keys. */
#ifndef EXPERIMENT_SWEEP_COMBINATION_H
#define EXPERIMENT_SWEEP_COMBINATION_H

#include <slotsim/parameter.h>

#include "experiment/sweep/design.h"

typedef struct {
    /* Of each part, as the command line would have them: each scheduler or preset with all its
     * parameters in their declared order, and the settings as KEY=VALUE. Perhaps none. */
    char **values[PART_COUNT];
    Origin origins[PART_COUNT];
    bool applies[MOST_FACTORS]; /* false if the factor sets only parameters that are lacking here */
} Combination;

/* Remembers, from one combination to the next, which parameters have found a taker. */
typedef struct Combiner Combiner;

Combiner *combiner_new(const Design *design);
void combiner_free(Combiner *combiner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Combiner, combiner_free)

/* `levels` has a position for each factor. Clear the combination even after a failure. */
bool combiner_combine(Combiner *combiner, const int *levels, Combination *combination,
                      GError **error);
/* After the last combination: refuses a parameter that no scheduler or preset had. */
bool combiner_check_all_taken(const Combiner *combiner, GError **error);

void combination_clear(Combination *combination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Combination, combination_clear)

#endif
