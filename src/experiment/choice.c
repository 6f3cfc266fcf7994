#include "experiment/choice.h"

#include <string.h>

#include "experiment/plugin.h"
#include "formats/queue_files.h"
#include "schedulers/registry.h"

static bool assign_all(SchedulerChoice *choice, const char *assignments, GError **error)
{
    const slotsim_parameter *list = choice->policy->parameters, *file = parameters_file(list);
    g_auto(GStrv) each = g_strsplit(assignments, ",", -1);
    const char *path = NULL;
    for (char **assignment = each; *assignment; assignment++) {
        if (!parameters_assign(list, *assignment, choice->parameters, error)) {
            g_prefix_error(error, "scheduler %s: ", choice->policy->name);
            return false;
        }
        char *value = strchr(*assignment, '=');
        *value++ = '\0';
        if (file && g_ascii_strcasecmp(g_strstrip(*assignment), file->name) == 0)
            path = g_strstrip(value);
    }
    choice->queues = file ? queues_new(file->kind) : NULL;
    return !path || queue_file_read(path, choice->queues, error);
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
    return assign_all(choice, has_assignments ? assignments : "", error) ? g_steal_pointer(&choice)
                                                                         : NULL;
}

size_t scheduler_name_length(const char *text)
{
    const size_t path = plugin_path_length(text);
    return path > 0 ? path : strcspn(text, ":");
}

SchedulerChoice *scheduler_choose(const char *text, GError **error)
{
    const size_t length = scheduler_name_length(text);
    g_autofree char *name = g_strndup(text, length);
    const char *assignments = text[length] ? text + length + 1 : NULL;
    if (plugin_path_length(text) == 0) {
        const slotsim_scheduler *policy = scheduler_find(name, error);
        return policy ? scheduler_configure(policy, assignments, error) : NULL;
    }
    g_autoptr(Plugin) plugin = plugin_open(name, error);
    SchedulerChoice *choice =
        plugin ? scheduler_configure(&plugin->guarded, assignments, error) : NULL;
    if (choice)
        choice->plugin = g_steal_pointer(&plugin);
    return choice;
}

void scheduler_choice_free(SchedulerChoice *choice)
{
    if (!choice)
        return;
    g_free(choice->parameters);
    g_free(choice->label);
    queues_free(choice->queues);
    plugin_close(choice->plugin);
    g_free(choice);
}
