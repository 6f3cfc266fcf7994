/* Child processes that end with their parent, and the memory through which they answer it. */
#ifndef EXPERIMENT_CHILD_H
#define EXPERIMENT_CHILD_H

#include <sys/types.h>

#include "model/error.h"

typedef struct {
    pid_t id;    /* 0 in the child itself */
    int channel; /* the child's end of a socket pair, or the parent's, which closes as it ends */
} Child;

/* Returns twice, as fork does. */
bool child_start(Child *child, GError **error);
/* Closes the channel, waits for the child's end, and returns its status as waitpid gives it.
 * `peak_bytes`, unless NULL, is given the most memory that it held. */
int child_finish(const Child *child, double *peak_bytes);

/* Zeroed, and shared with the children started later. Release it with munmap. */
void *child_share_memory(size_t size, GError **error);

#endif
