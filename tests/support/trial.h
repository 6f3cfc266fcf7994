/* Runs a simulation from XML text, always under the invariant suite. */
#ifndef SUPPORT_TRIAL_H
#define SUPPORT_TRIAL_H

#include "experiment/run.h"
#include "output/energy.h"
#include "support/checks.h"

#define PLATFORM(body) "<platform version='4.1'>" body "</platform>"
#define WORKLOAD(body) "<workload version='1'>" body "</workload>"
#define ONE_JOB(phases) WORKLOAD("<workflow id='w'><job id='j'>" phases "</job></workflow>")
#define PROP(key, value) "<prop id='" key "' value='" value "'/>"
/* Hosts h0, h1, ... of 1 Gflop/s, each with a duplex link of 100 MB/s and no latency. */
#define STAR(radical, cores)                                                                       \
    PLATFORM("<cluster id='c' prefix='h' suffix='' radical='" radical "' speed='1Gf' core='" cores \
             "' bw='100MBps' lat='0'/>")

#define FOR_EACH_MODEL(model) \
    for (SharingModel model = MODEL_FAST; (model) <= MODEL_PAPER; (model)++)
#define FOR_EACH_SHARED_MODEL(model) \
    for (SharingModel model = MODEL_FAST; (model) <= MODEL_SIMGRID; (model)++)

typedef struct {
    const char *platform, *workload;
    const char *settings; /* "key=value key=value" */
    SharingModel model;
    const char *scheduler;           /* as for -s; by default fifo */
    const slotsim_scheduler *policy; /* in place of a built-in one */
    const char *parameters;          /* of that policy */
    uint32_t seed;
    const char *config; /* the text of the built-in scheduler's file */
} Trial;

enum { MOST_STAYS = 4096, MOST_BILLS = 16 };

typedef struct {
    int fault; /* 0 if the run finished and broke no invariant */
    char message[2048];
    Summary summary;
    int stay_count; /* of those kept */
    slotsim_attempt stays[MOST_STAYS];
    Consumption workflows[MOST_BILLS], workers[MOST_BILLS]; /* the first of each */
} Outcome;

Inputs *trial_inputs(const Trial *trial);
/* Both return memory that the next call reuses. The second fails the test if the run does. */
const Outcome *trial_attempt(Trial trial);
const Outcome *trial_run(Trial trial);

/* The stay in which the task was done. */
const slotsim_attempt *done_stay(const Outcome *outcome, int job, slotsim_phase phase, int task);
int count_stays(const Outcome *outcome, slotsim_outcome of_outcome);

static inline double figure(const Outcome *outcome, Figure which)
{
    return outcome->summary.figures[which];
}

#endif
