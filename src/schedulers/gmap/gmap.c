/* GMaP, after Gao, Wang, Gupta and Pedram (2013), "An Energy and Deadline Aware Resource
 * Provisioning, Scheduling and Optimization Framework for Cloud Systems": start from plans that
 * save energy and ignore deadlines, then migrate tasks and pack VMs. That paper's references, BDOPS
 * and its baseline, are other settings of the same parts. */
#include <math.h>

#include "schedulers/gmap/solve.h"
#include "schedulers/gmap/survey.h"
#include "schedulers/gmap/tenancy.h"

/* BDOPS has the first four, and the baseline the first six. */
enum { ADMISSION, ROOTS, P1, BUNDLES, DEPTH, P3, P2, DEPTH_SCALE };

// clang-format off
#define ROOT_PARAMETERS                                                                            \
    [ADMISSION] = {"admission", SLOTSIM_CHOICE, "off", 0, 0,                                       \
        "Reject workflows whose critical path or plan ends late", "off on"},                       \
    [ROOTS] = {"roots", SLOTSIM_COUNT, "8", 1, 1e5, "Preliminary schedules to build"},             \
    [P1] = {"p1", SLOTSIM_NUMBER, "0.9", 0, 1, "Chance that a root takes a server that fits"},     \
    [BUNDLES] = {"bundles", SLOTSIM_COUNT, "64", 1, 1e7,                                           \
        "A phase with more tasks is planned in this many parts"}
#define SEARCH_PARAMETERS                                                                          \
    [DEPTH] = {"depth", SLOTSIM_COUNT, "500", 0, 1e9, "Steps of the search for each root"},        \
    [P3] = {"p3", SLOTSIM_NUMBER, "0.02", 0, 1, "Chance of keeping a move that ranks worse"}
// clang-format on

static const slotsim_parameter BDOPS_PARAMETERS[] = {ROOT_PARAMETERS, {0}};
static const slotsim_parameter BASELINE_PARAMETERS[] = {ROOT_PARAMETERS, SEARCH_PARAMETERS, {0}};
static const slotsim_parameter GMAP_PARAMETERS[] = {
    ROOT_PARAMETERS,
    SEARCH_PARAMETERS,
    [P2] = {"p2", SLOTSIM_NUMBER, "0.7", 0, 1, "Chance of moving to a server of the same workflow"},
    [DEPTH_SCALE] = {"depth-scale", SLOTSIM_NUMBER, "2", 1, 1e3,
                     "Factor on the depth of a root with less energy than all before it"},
    {0},
};

enum { ENERGY, BDOPS_ENERGY, SAVING, VMS, BDOPS_VMS, BDOPS_LATE, REFUSED, DROPPED, FIGURE_COUNT };

static const slotsim_figure FIGURES[] = {
    [ENERGY] = {"planned_energy_j", "Planned energy", SLOTSIM_JOULES},
    [BDOPS_ENERGY] = {"bdops_energy_j", "BDOPS energy", SLOTSIM_JOULES},
    [SAVING] = {"saving_over_bdops", "Saving over BDOPS", SLOTSIM_NUMBER},
    [VMS] = {"vms", "VMs", SLOTSIM_COUNT},
    [BDOPS_VMS] = {"bdops_vms", "BDOPS VMs", SLOTSIM_COUNT},
    [BDOPS_LATE] = {"bdops_late_workflows", "Late in BDOPS", SLOTSIM_COUNT},
    [REFUSED] = {"infeasible_workflows", "Infeasible", SLOTSIM_COUNT},
    [DROPPED] = {"dropped_workflows", "Dropped", SLOTSIM_COUNT},
    {0},
};

typedef struct {
    Options options;
    int most_bundles;
    Cloud *cloud;
    Tenancy tenancy;
    double figures[FIGURE_COUNT]; /* of all batches so far */
} Gmap;

static void plan_batch(Gmap *self, slotsim_context *sim, const Batch *batch, const int *workflows)
{
    self->options.seed = (uint32_t)ldexp(slotsim_random(sim), 32);
    g_auto(Solution) solution = gmap_solve(batch, &self->options);
    for (int i = 0; i < batch->count; i++) {
        if (solution.plan->schedules[i].lease_count == 0) {
            slotsim_reject(sim, workflows[i]);
            self->figures[DROPPED]++;
        }
    }
    tenancy_commit(&self->tenancy, sim, solution.plan, workflows);
    self->figures[ENERGY] += solution.plan->rank.energy_j;
    self->figures[BDOPS_ENERGY] += solution.bdops->rank.energy_j;
    self->figures[VMS] += plan_vm_count(solution.plan);
    self->figures[BDOPS_VMS] += plan_vm_count(solution.bdops);
    self->figures[BDOPS_LATE] += solution.bdops->rank.missed;
}

static void arrivals_ended(slotsim_context *sim, void *state, const int *workflows, int count)
{
    Gmap *self = state;
    tenancy_update(&self->tenancy, sim, self->cloud);
    g_autoptr(GPtrArray) admitted =
        g_ptr_array_new_with_free_func((GDestroyNotify)application_free);
    g_autofree int *admitted_workflows = g_new0(int, count);
    for (int i = 0; i < count; i++) {
        g_autoptr(Application) application =
            survey_workflow(sim, workflows[i], self->most_bundles, self->cloud);
        if (self->options.drops_late && !application_is_feasible(application, slotsim_now(sim))) {
            slotsim_reject(sim, workflows[i]);
            self->figures[REFUSED]++;
        } else {
            admitted_workflows[admitted->len] = workflows[i];
            g_ptr_array_add(admitted, g_steal_pointer(&application));
        }
    }
    if (admitted->len > 0)
        plan_batch(self, sim,
                   &(Batch){self->cloud, (Application **)admitted->pdata, (int)admitted->len},
                   admitted_workflows);

    double *figures = self->figures;
    figures[SAVING] = figures[BDOPS_ENERGY] > 0 ? 1 - figures[ENERGY] / figures[BDOPS_ENERGY] : NAN;
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        slotsim_report(sim, figure, figures[figure]);
}

static void spread(const void *sim, int count, void (*work)(void *data, int piece), void *data)
{
    slotsim_parallel(sim, count, work, data);
}

static void start_bdops(slotsim_context *sim, void *state, const double *values)
{
    Gmap *self = state;
    self->options = (Options){.method = METHOD_BDOPS,
                              .roots = (int)values[ROOTS],
                              .p1 = values[P1],
                              .drops_late = values[ADMISSION] != 0,
                              .spread = spread,
                              .spreader = sim};
    self->most_bundles = (int)values[BUNDLES];
    self->cloud = survey_cloud(sim);
    tenancy_init(&self->tenancy);
}

static void start_baseline(slotsim_context *sim, void *state, const double *values)
{
    start_bdops(sim, state, values);
    Options *options = &((Gmap *)state)->options;
    options->method = METHOD_BASELINE;
    options->depth = (int)values[DEPTH];
    options->p3 = values[P3];
}

static void start_gmap(slotsim_context *sim, void *state, const double *values)
{
    start_baseline(sim, state, values);
    Options *options = &((Gmap *)state)->options;
    options->method = METHOD_GMAP;
    options->p2 = values[P2];
    options->depth_scale = values[DEPTH_SCALE];
}

static void stop(void *state)
{
    cloud_free(((Gmap *)state)->cloud);
    tenancy_clear(&((Gmap *)state)->tenancy);
}

#define SHARED                                                                                \
    .interface_version = SLOTSIM_INTERFACE_VERSION, .state_size = sizeof(Gmap), .stop = stop, \
    .arrivals_ended = arrivals_ended, .figures = FIGURES

const slotsim_scheduler GMAP_SCHEDULER = {
    SHARED,
    .name = "gmap",
    .summary = "Plans for deadlines first and energy second, by migrating tasks and packing VMs",
    .parameters = GMAP_PARAMETERS,
    .start = start_gmap,
};

const slotsim_scheduler BDOPS_SCHEDULER = {
    SHARED,
    .name = "bdops",
    .summary = "Runs each workflow serially on one efficient server, whatever its deadline",
    .parameters = BDOPS_PARAMETERS,
    .start = start_bdops,
};

const slotsim_scheduler GMAP_BASELINE_SCHEDULER = {
    SHARED,
    .name = "gmap-baseline",
    .summary = "Starts from bdops, and migrates tasks until deadlines are met, whatever the energy",
    .parameters = BASELINE_PARAMETERS,
    .start = start_baseline,
};
