/* What the readers of job traces share. */
#ifndef FORMATS_TRACE_JOBS_H
#define FORMATS_TRACE_JOBS_H

#include <math.h>

#include "formats/formats.h"

/* Traces count in these, so what is finer is rounding error. */
static inline double whole_milliseconds(double seconds)
{
    return round(1000 * seconds) / 1000;
}

/* The hosts that a trace names for its maps, of which the platform may lack some. */
typedef struct {
    const Import *into;
    GHashTable *missing;
    const char *first_missing;
} TraceHosts;

TraceHosts trace_hosts_open(const Import *into);
/* Adds a replica to the map, which must be the last that got any, if the host is a worker. */
void trace_hosts_add(TraceHosts *hosts, TaskDetail *map, const char *host);
void trace_hosts_add_notice(const TraceHosts *hosts, const char *file);
void trace_hosts_close(TraceHosts *hosts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TraceHosts, trace_hosts_close)

/* Adds a task that is as its phase describes, to be filled in. */
TaskDetail *trace_add_task(const Import *into, Phase *phase, int line);

/* Begins a workflow of one job, both of this name unless it is taken. NULL labels stay default. */
Job *trace_begin_job(const Import *into, const char *name, Origin origin,
                     const slotsim_workflow *labels, GError **error);

/* Of an SLS task's type, which may be NULL. */
bool trace_read_phase(const char *type, Origin origin, slotsim_phase *phase, GError **error);
/* `tasks` is the count of the whole file so far. */
bool trace_check_task_count(double tasks, Origin origin, GError **error);

#endif
