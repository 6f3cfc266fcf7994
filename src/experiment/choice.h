/* Turns what a user gives for a scheduler into a policy and its parameters. */
#ifndef EXPERIMENT_CHOICE_H
#define EXPERIMENT_CHOICE_H

#include "model/scenario.h"

/* Reads NAME[:key=value,...], where NAME is a built-in scheduler or the path of a plug-in. */
SchedulerChoice *scheduler_choose(const char *text, GError **error);
/* How much of that text is NAME. */
size_t scheduler_name_length(const char *text);
/* `assignments` is "key=value,..." or NULL. */
SchedulerChoice *scheduler_configure(const slotsim_scheduler *policy, const char *assignments,
                                     GError **error);
void scheduler_choice_free(SchedulerChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SchedulerChoice, scheduler_choice_free)

#endif
