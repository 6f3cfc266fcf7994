/* What Linux says about memory. */
#ifndef EXPERIMENT_MEMORY_H
#define EXPERIMENT_MEMORY_H

#include <sys/types.h>

/* The resident memory of a process; 0 once it has ended. */
double memory_held_bytes(pid_t process);

/* What this process and its children may still take: the machine's available memory, or the limit
 * of their container or batch job if that is less. */
double memory_available_bytes(void);

#endif
