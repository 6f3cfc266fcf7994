/* What the files behind <slotsim/slotsim.h> share. */
#ifndef LIBRARY_LIBRARY_H
#define LIBRARY_LIBRARY_H

#include <locale.h>
#include <slotsim/slotsim.h>

#include "experiment/inputs.h"
#include "output/comparison.h"

/* Counts its references, one for the caller and one for each of its results. */
struct slotsim_inputs {
    Inputs *loaded;
};

struct slotsim_results {
    slotsim_inputs *inputs;
    Cluster cluster;       /* a shallow copy, with the settings that the model imposes */
    GPtrArray *schedulers; /* SchedulerChoice */
    char **simgrid_options;
    Comparison *runs;
    bool is_comparison, has_folder;
};

/* One call of the library, from the caller's conventions to ours and back. */
typedef struct {
    slotsim_listener listener;
    GPtrArray *notices;
    GError *error;
    locale_t own_locale, callers_locale;
} Call;

/* `listener` may be NULL. */
Call call_begin(const slotsim_listener *listener);
void call_flush_notices(const Call *call);
/* Returns whether the call succeeded. */
bool call_end(Call *call, slotsim_error *error);

#endif
