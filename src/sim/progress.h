/* Where a simulation has got to. It lies in memory shared with the parent process, which shows it
 * on a terminal and, should SimGrid abort, learns from it what was being done. */
#ifndef SIM_PROGRESS_H
#define SIM_PROGRESS_H

#include <stdint.h>

typedef enum {
    DOING_SETUP,
    DOING_OPTIONS,
    DOING_LOAD,
    DOING_ROUTE,
    DOING_SIMULATION,
    DOING_PLUGIN
} Doing;

typedef struct {
    volatile Doing doing;
    volatile int route_from, route_to; /* hosts, while DOING_ROUTE */
    volatile int64_t tasks_done;
    volatile double now_s;
    volatile int hook; /* of a plug-in, that is running; see sim/guard.h */
    volatile int64_t hook_calls;
} Progress;

#endif
