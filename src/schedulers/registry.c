#include "schedulers/registry.h"

#include "formats/queue_files.h"

extern const slotsim_scheduler FIFO_SCHEDULER, FAIR_SCHEDULER, CAPACITY_SCHEDULER, LATE_SCHEDULER,
    REALTIME_SCHEDULER, WS_SCHEDULER, MRWS_SCHEDULER, TCC_SCHEDULER, HEFT_SCHEDULER, SHSA_SCHEDULER,
    BAR_SCHEDULER;
extern const slotsim_scheduler IACO_SCHEDULER, IACO_ANN_SCHEDULER, ACO_SCHEDULER, MIN_MIN_SCHEDULER,
    MAX_MIN_SCHEDULER, ROUND_ROBIN_SCHEDULER;
extern const slotsim_scheduler GMAP_SCHEDULER, BDOPS_SCHEDULER, GMAP_BASELINE_SCHEDULER;

const slotsim_scheduler *const SCHEDULERS[] = {
    &FIFO_SCHEDULER,     &FAIR_SCHEDULER,          &CAPACITY_SCHEDULER,
    &LATE_SCHEDULER,     &REALTIME_SCHEDULER,      &WS_SCHEDULER,
    &MRWS_SCHEDULER,     &TCC_SCHEDULER,           &HEFT_SCHEDULER,
    &SHSA_SCHEDULER,     &BAR_SCHEDULER,           &IACO_SCHEDULER,
    &IACO_ANN_SCHEDULER, &ACO_SCHEDULER,           &MIN_MIN_SCHEDULER,
    &MAX_MIN_SCHEDULER,  &ROUND_ROBIN_SCHEDULER,   &GMAP_SCHEDULER,
    &BDOPS_SCHEDULER,    &GMAP_BASELINE_SCHEDULER, NULL,
};

const slotsim_scheduler *scheduler_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(SCHEDULERS)] = {0};
    for (int i = 0; SCHEDULERS[i]; i++) {
        if (g_ascii_strcasecmp(name, SCHEDULERS[i]->name) == 0)
            return SCHEDULERS[i];
        names[i] = SCHEDULERS[i]->name;
    }
    g_autofree char *hint = suggest(name, names);
    fail(error, FAULT_INPUT, "unknown scheduler '%s'; %s", name, hint);
    return NULL;
}

SchedulerChoice *scheduler_configure(const slotsim_scheduler *policy, const char *assignments,
                                     GError **error)
{
    const bool has_assignments = assignments && *assignments;
    const int count = parameters_count(policy->parameters);
    g_autoptr(SchedulerChoice) choice = g_new(SchedulerChoice, 1);
    *choice = (SchedulerChoice){
        .policy = policy,
        .parameters = g_new(double, count),
        .label = g_strconcat(policy->name, has_assignments ? ":" : NULL, assignments, NULL)};
    for (int i = 0; i < count; i++)
        choice->parameters[i] = parameter_default(&policy->parameters[i]);

    g_auto(GStrv) list = g_strsplit(has_assignments ? assignments : "", ",", -1);
    for (int i = 0; list[i]; i++) {
        if (!parameters_assign(policy->parameters, list[i], choice->parameters, error)) {
            g_prefix_error(error, "scheduler %s: ", policy->name);
            return NULL;
        }
    }
    const slotsim_parameter *file = parameters_file(policy->parameters);
    choice->queues = file ? queue_file_read(file, list, error) : NULL;
    return !file || choice->queues ? g_steal_pointer(&choice) : NULL;
}

SchedulerChoice *scheduler_choose(const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    const slotsim_scheduler *policy = scheduler_find(parts[0] ? parts[0] : "", error);
    return policy ? scheduler_configure(policy, parts[1], error) : NULL;
}

void scheduler_choice_free(SchedulerChoice *choice)
{
    if (!choice)
        return;
    g_free(choice->parameters);
    g_free(choice->label);
    queues_free(choice->queues);
    g_free(choice);
}
