/* The one list of built-in schedulers. Lookup, help and the tests all walk it. */
#ifndef SCHEDULERS_REGISTRY_H
#define SCHEDULERS_REGISTRY_H

#include <slotsim/scheduler.h>

#include "model/error.h"

/* NULL-terminated. The first is the default. */
extern const slotsim_scheduler *const SCHEDULERS[];

const slotsim_scheduler *scheduler_find(const char *name, GError **error);

#endif
