/* Which jobs run the same program, and so share their costs. A name alone does not tell: the stages
 * of a script often have one name. */
#include <math.h>

#include "calibrate/fit.h"

/* Output over input, past which the input is taken to be a mere instruction. */
static const double GENERATOR_RATIO = 100;
static const double RATIO_TOLERANCE = 1.25, NEGLIGIBLE_RATIO = 0.01;

static double ratio_of(const SeenJob *job)
{
    return fmin(job->map_output_bytes / fmax(job->input_bytes, 1), GENERATOR_RATIO);
}

bool sized_by_output(const SeenJob *job, slotsim_phase phase)
{
    return phase == SLOTSIM_MAP && ratio_of(job) == GENERATOR_RATIO;
}

static const char *name_of(const SeenJob *job)
{
    return job->record->name ? job->record->name : "";
}

static bool are_alike(const SeenJob *a, const SeenJob *b)
{
    const double ratio = (ratio_of(a) + NEGLIGIBLE_RATIO) / (ratio_of(b) + NEGLIGIBLE_RATIO);
    return (a->tasks[SLOTSIM_REDUCE] > 0) == (b->tasks[SLOTSIM_REDUCE] > 0) &&
           sized_by_output(a, SLOTSIM_MAP) == sized_by_output(b, SLOTSIM_MAP) &&
           fmax(ratio, 1 / ratio) <= RATIO_TOLERANCE;
}

static int last_namesake(const Fit *fit, const SeenJob *job)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(fit->program_index, name_of(job))) - 1;
}

int fit_find_program(const Fit *fit, const SeenJob *job)
{
    int earliest = -1;
    for (int at = last_namesake(fit, job); at >= 0; at = fit_program(fit, at)->namesake)
        if (are_alike(job, fit_program(fit, at)->example))
            earliest = at;
    return earliest;
}

void fit_find_programs(Fit *fit)
{
    for (int id = 0; id < (int)fit->evidence->jobs->len; id++) {
        const SeenJob *job = evidence_job(fit->evidence, id);
        int program = fit_find_program(fit, job);
        if (program < 0) {
            program = (int)fit->programs->len;
            g_array_append_vals(fit->programs, &(Program){job, .namesake = last_namesake(fit, job)},
                                1);
            g_hash_table_insert(fit->program_index, (char *)name_of(job),
                                GINT_TO_POINTER(program + 1));
        }
        fit_program(fit, program)->jobs++;
        fit->program_of_job[id] = program;
    }
}
