#ifndef MODEL_CORES_H
#define MODEL_CORES_H

#include <glib.h>
#include <sched.h>

/* A batch system may grant fewer cores than the machine has. */
static inline int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                           : (int)g_get_num_processors();
}

#endif
