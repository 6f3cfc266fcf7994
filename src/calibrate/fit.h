/* The constants of a cluster and of its programs, fitted to evidence. docs/calibrate.md gives the
 * method of each. */
#ifndef CALIBRATE_FIT_H
#define CALIBRATE_FIT_H

#include "calibrate/evidence.h"
#include "model/settings.h"

/* Of a task alone on a host of speed 1. */
typedef struct {
    double fixed_s, s_per_byte;
} Cost;

static inline double cost_time(Cost cost, double bytes)
{
    return cost.fixed_s + cost.s_per_byte * bytes;
}

/* Jobs of one name whose maps turn input into output at about the same ratio. */
typedef struct {
    const SeenJob *example;
    int jobs;
    Cost costs[SLOTSIM_PHASES];
    int namesake; /* an earlier program of the same name, or -1 */
} Program;

/* Of all programs taken as one, for a job that is like none of them. */
typedef struct {
    Cost cost;
    double output_weight; /* its bytes are this part output, and for the rest input */
} CommonCost;

typedef struct {
    double speed; /* over the mean of all */
    int slots[SLOTSIM_PHASES];
} FittedHost;

/* The part of a task's time that was neither overhead nor transfer. */
typedef struct {
    double length_s;
    double crowd; /* the mean number of tasks computing on its host meanwhile, itself included */
} Computation;

typedef enum { BANDWIDTH_MEASURED, BANDWIDTH_FROM_PEAK, BANDWIDTH_ASSUMED } BandwidthSource;

typedef struct {
    const Evidence *evidence;
    Settings settings; /* silent on what is not fitted */
    bool containers;   /* so a host's two numbers of slots are the same slots */
    FittedHost typical_host, *hosts;
    bool slots_were_filled; /* so that tasks had to wait for them */
    BandwidthSource bandwidth_source;
    Computation *computations; /* by task */
    GArray *programs;
    int *program_of_job;
    GHashTable *program_index; /* name to the position + 1 of its last program */
    CommonCost common_costs[SLOTSIM_PHASES];
    double scatter; /* of task times about the fit, as a share of them */
} Fit;

Fit *fit_new(const Evidence *evidence);
/* For the jobs of a history on a cluster that is calibrated already: fits only their costs. The
 * speeds are by the evidence's hosts. */
Fit *fit_new_on_cluster(const Evidence *evidence, const Settings *settings, const double *speeds);
void fit_free(Fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_free)

static inline double fit_setting(const Fit *fit, SettingId id)
{
    return fit->settings.value[id];
}

/* Adds the settings under which a recording ran, which may be of other evidence than the fit's. */
void fit_add_configuration(const Fit *fit, const Evidence *evidence, const Recording *recording,
                           Settings *settings);

/* The jobs from this one on that ran under the same settings, which it adds. A history is divided
 * only where its cluster was idle. */
Recording fit_configured_part(const Fit *fit, const Evidence *evidence, int first_job,
                              Settings *settings);

static inline Program *fit_program(const Fit *fit, int program)
{
    return &g_array_index(fit->programs, Program, program);
}

/* -1 if the fit has seen no job like it. */
int fit_find_program(const Fit *fit, const SeenJob *job);
/* Its program's, or the common one. */
Cost fit_cost_of(const Fit *fit, const Evidence *evidence, const SeenJob *job, slotsim_phase phase);
/* A job that makes its data up, as TeraGen does, has its maps' costs follow their output. */
bool sized_by_output(const SeenJob *job, slotsim_phase phase);
/* By task of the phase: its recorded time, less what its host's speed and the job's usual crowd
 * added. The caller frees it. */
double *fit_times_alone(const Fit *fit, const SeenJob *job, slotsim_phase phase);

/* The steps of the fit, in order. */
void fit_find_programs(Fit *fit);
void fit_slots(Fit *fit);
void fit_job_overheads(Fit *fit);
void fit_network(Fit *fit);
void fit_find_computations(Fit *fit);
void fit_slowdowns(Fit *fit);
void fit_costs(Fit *fit);

#endif
