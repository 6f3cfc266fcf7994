/* The coflow benchmark: the numbers of ports and coflows, then a shuffle on each line. */
#include <string.h>

#include "formats/trace_jobs.h"
#include "formats/words.h"
#include "model/limits.h"

#define SEPARATORS " \t:"

static const double MEGABYTE = 0x1p20; /* as CoflowSim reads it */

static const slotsim_parameter PORTS = {"ports", SLOTSIM_COUNT, .min = 1, .max = G_MAXINT},
                               COFLOWS = {"coflows", SLOTSIM_COUNT, .min = 1, .max = MOST_JOBS},
                               ARRIVAL = {"arrival", SLOTSIM_NUMBER, .max = 1000 * MOST_SECONDS},
                               MAPPERS = {"mappers", SLOTSIM_COUNT, .min = 1,
                                          .max = MOST_TASKS_PER_PHASE},
                               REDUCERS = {"reducers", SLOTSIM_COUNT, .min = 1,
                                           .max = MOST_TASKS_PER_PHASE},
                               MEGABYTES = {"megabytes", SLOTSIM_NUMBER, .max = 0x1p30};

static bool read_shuffle(Words *words, const slotsim_parameter *port, Job *job, const Import *into,
                         GError **error)
{
    double mappers = 0, reducers = 0, place = 0, total_bytes = 0;
    if (!words_number(words, &MAPPERS, &mappers, error))
        return false;
    for (int i = 0; i < (int)mappers; i++)
        if (!words_number(words, port, &place, error))
            return false;
    if (!words_number(words, &REDUCERS, &reducers, error))
        return false;
    Phase *reduces = &job->phases[SLOTSIM_REDUCE];
    for (int i = 0; i < (int)reducers; i++) {
        double *share = &trace_add_task(into, reduces, words->origin.line)->share;
        if (!words_number(words, port, &place, error) ||
            !words_number(words, &MEGABYTES, share, error))
            return false;
        total_bytes += *share * MEGABYTE;
    }
    if (words_next(words))
        return fail_at(error, words->origin,
                       "more follows the last of %.0f reducers; remove it, or correct the counts",
                       reducers);
    if (total_bytes == 0)
        g_clear_pointer(&reduces->details, g_array_unref);
    reduces->output_ratio = 0;
    job->phases[SLOTSIM_MAP] =
        (Phase){.tasks = (int)mappers, .output_bytes = total_bytes / mappers};
    return true;
}

/* Returns the job, or NULL. */
static const Job *read_coflow(Words *words, const slotsim_parameter *port, const Import *into,
                              GError **error)
{
    g_autofree char *name = g_utf8_make_valid(words_next(words), -1);
    double arrival_ms = 0;
    if (!words_number(words, &ARRIVAL, &arrival_ms, error))
        return NULL;
    const slotsim_workflow labels = {.submit_s = arrival_ms / 1000};
    Job *job = trace_begin_job(into, name, words->origin, &labels, error);
    return job && read_shuffle(words, port, job, into, error) &&
                   workload_end_workflow(into->workload, NULL, error)
               ? job
               : NULL;
}

/* Only a coflow's line has numbers alone, and a colon among them. */
bool coflow_recognise(const Source *source)
{
    g_auto(Words) words = words_open(source, SEPARATORS);
    for (int i = 0; i < MOST_HEADING_LINES && words_next_line(&words); i++)
        if (strchr(words.rest, ':') && !words.rest[strspn(words.rest, SEPARATORS "0123456789.,;")])
            return true;
    return false;
}

bool coflow_import(const Source *source, const Import *into, GError **error)
{
    g_auto(Words) words = words_open(source, SEPARATORS);
    double ports = 0, declared = 0, coflows = 0, flows = 0, reducers = 0;
    if (!words_next_line(&words) || !words_number(&words, &PORTS, &ports, NULL) ||
        !words_number(&words, &COFLOWS, &declared, NULL) || words_next(&words))
        return fail_at(error, words.origin,
                       "a coflow trace starts with two numbers, of ports and of coflows; put them "
                       "first, # before any title, and only spaces or tabs between numbers");
    const slotsim_parameter port = {"port", SLOTSIM_COUNT, .max = ports - 1};
    for (; words_next_line(&words); coflows++) {
        const Job *job = read_coflow(&words, &port, into, error);
        if (!job)
            return false;
        flows += (double)job->phases[SLOTSIM_MAP].tasks * job->phases[SLOTSIM_REDUCE].tasks;
        reducers += job->phases[SLOTSIM_REDUCE].tasks;
        if (!trace_check_task_count(reducers, words.origin, error))
            return false;
    }
    if (coflows != declared)
        return fail_at(error, words.origin,
                       "holds %.0f coflows, but its first line says %.0f; correct that, or get the "
                       "file again if it is truncated",
                       coflows, declared);
    import_fact(into, "ports", "Ports", ports, SLOTSIM_COUNT);
    import_fact(into, "flows", "Flows", flows, SLOTSIM_COUNT);
    notice(into->notices, "%s: the ports are left out: the scheduler places the tasks",
           source->file);
    return true;
}
