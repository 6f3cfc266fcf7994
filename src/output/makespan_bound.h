/* A time before which no scheduler could have ended the jobs that ran. docs/ant-colony.md derives
 * it. */
#ifndef OUTPUT_MAKESPAN_BOUND_H
#define OUTPUT_MAKESPAN_BOUND_H

#include "model/events.h"
#include "model/scenario.h"

typedef struct MakespanBound MakespanBound;

MakespanBound *makespan_bound_new(const Scenario *scenario, Observers *observers);
/* Frees the observer. NaN if no job ran, or under noise, which can make any task nearly free. */
double makespan_bound_finish(MakespanBound *bound);

#endif
