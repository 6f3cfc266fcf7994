#include <slotsim/scheduler.h>
#include <stdlib.h>

typedef struct Entry {
    const slotsim_job *job;
    double due_s;
    struct Entry *next;
} Entry;
typedef struct {
    Entry *ready; /* the most urgent first */
    double haste_s;
} State;

static void job_ready(slotsim_context *sim, void *state, const slotsim_job *job)
{
    const slotsim_workflow *terms = slotsim_get_workflow(sim, job->workflow);
    const double due_s = terms->deadline_s - ((State *)state)->haste_s * terms->penalty_per_s;
    Entry **at = &((State *)state)->ready, *entry = malloc(sizeof *entry);
    while (*at && (*at)->due_s <= due_s)
        at = &(*at)->next;
    *entry = (Entry){job, due_s, *at};
    *at = entry;
}

static void job_ended(slotsim_context *sim SLOTSIM_UNUSED, void *state, const slotsim_job *job)
{
    Entry **at = &((State *)state)->ready, *entry = NULL;
    while ((entry = *at)->job != job)
        at = &entry->next;
    *at = entry->next;
    free(entry);
}

static void slots_offered(slotsim_context *sim, void *state, int worker)
{
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++)
        for (Entry *at = ((State *)state)->ready; at && slotsim_free_slots(sim, worker, phase);) {
            const int task = slotsim_next_task(sim, at->job, phase, worker);
            if (task == SLOTSIM_NONE || !slotsim_launch(sim, at->job, phase, task, worker))
                at = at->next;
        }
}

static void start(slotsim_context *sim SLOTSIM_UNUSED, void *state, const double *parameters)
{
    ((State *)state)->haste_s = parameters[0];
}

static const slotsim_parameter PARAMETERS[] = {
    {"haste", SLOTSIM_SECONDS, "0", 0, 1e6, "Taken off a deadline for each unit of penalty"}, {0}};

const slotsim_scheduler slotsim_plugin = {SLOTSIM_INTERFACE_VERSION,
                                          .name = "urgent",
                                          .parameters = PARAMETERS,
                                          .state_size = sizeof(State),
                                          .start = start,
                                          .job_ready = job_ready,
                                          .job_ended = job_ended,
                                          .slots_offered = slots_offered};
