/* The four data sets of Deol and NagaRaju (2021): batches of independent tasks, each one job of
 * maps, that differ in how their lengths are distributed. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <math.h>

#include "generate/batch.h"
#include "generate/decimal.h"
#include "generate/draws.h"
#include "generate/preset.h"
#include "model/limits.h"

enum { TASKS, LENGTHS, BATCHES, START, INTERVAL, STORED };
typedef enum { UNIFORM, NORMAL, RIGHT_SKEWED, LEFT_SKEWED } Lengths;

/* Each is written out, and a file has its limit. */
enum { MOST_LISTED_TASKS = 4000000 };

static const slotsim_parameter PARAMETERS[] = {
    [TASKS] = {"tasks", SLOTSIM_COUNT, "100", 1, MOST_LISTED_TASKS, "Tasks in a batch"},
    [LENGTHS] = {"lengths", SLOTSIM_CHOICE, "uniform", 0, 0,
                 "Their distribution: uniform, normal, right-skewed or left-skewed",
                 "uniform normal right-skewed left-skewed"},
    [BATCHES] = {"batches", SLOTSIM_COUNT, "1", 1, MOST_JOBS, "Number of batches"},
    [START] = {"start", SLOTSIM_SECONDS, "0s", 0, MOST_SECONDS, "When the first is submitted"},
    [INTERVAL] = {"interval", SLOTSIM_SECONDS, "10min", 0, MOST_SECONDS, "Time between batches"},
    [STORED] = {"stored", SLOTSIM_CHOICE, "true", 0, 0,
                "Input lies on the batch platform's store; false suits any platform",
                BOOLEAN_CHOICES},
    {0},
};

/* Between 0 and 1. */
static double draw_length(Random *random, Lengths lengths)
{
    if (lengths == UNIFORM)
        return random_unit(random);
    if (lengths == NORMAL) {
        double length = -1;
        while (length < 0 || length > 1)
            length = 0.5 + gsl_cdf_gaussian_Pinv(random_unit(random), 1.0 / 6);
        return length;
    }
    double six[6];
    for (size_t i = 0; i < G_N_ELEMENTS(six); i++)
        six[i] = random_unit(random);
    gsl_sort(six, 1, G_N_ELEMENTS(six));
    return six[lengths == RIGHT_SKEWED ? 1 : 4];
}

static bool add_batch(const Recipe *recipe, int number, Workload *workload, GError **error)
{
    const double *value = recipe->value;
    Workflow *workflow = preset_begin_workflow(workload, number, error);
    Job *job = workflow ? workload_add_job(workload, "batch", GENERATED, error) : NULL;
    if (!job)
        return false;
    workflow->view.submit_s = value[START] + number * value[INTERVAL];
    Phase *maps = &job->phases[SLOTSIM_MAP];
    maps->tasks = (int)value[TASKS];
    maps->output_ratio = 0;
    maps->details = g_array_new(false, false, sizeof(TaskDetail));
    for (int task = 0; task < maps->tasks; task++) {
        Random random = draws_for(recipe->seed, DRAW_JOB, number, task);
        const double input_bytes = round(draw_uniform(&random, 300e6, 5000e6));
        const double length = 5000 + 95000 * draw_length(&random, (Lengths)value[LENGTHS]);
        const TaskDetail detail = {.task = task,
                                   .input_bytes = input_bytes,
                                   .share = NAN,
                                   .work_flop = six_digits(length * 1e6),
                                   .output_bytes = NAN,
                                   .replica_count = (int)value[STORED]};
        g_array_append_val(maps->details, detail);
    }
    return workload_end_workflow(workload, NULL, error);
}

static bool fill(const Recipe *recipe, Draft *draft, GError **error)
{
    const double *value = recipe->value;
    if (!preset_check_limit(value[TASKS] * value[BATCHES], MOST_LISTED_TASKS, "tasks",
                            "lower tasks or batches", error) ||
        !preset_check_limit(value[START] + (value[BATCHES] - 1) * value[INTERVAL], MOST_SECONDS,
                            "seconds to the last batch", "lower start or interval", error))
        return false;
    if (value[STORED])
        g_ptr_array_add(draft->workload->replica_hosts, BATCH_STORE);
    for (int number = 0; number < (int)value[BATCHES]; number++)
        if (!add_batch(recipe, number, draft->workload, error))
            return false;
    return true;
}

const Preset BATCH_WORKLOAD = {
    .kind = PRESET_WORKLOAD,
    .name = "batch",
    .summary = "Independent tasks of unequal length, as in Deol and NagaRaju (2021)",
    .parameters = PARAMETERS,
    .fill = fill,
};
