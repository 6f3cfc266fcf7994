/* slotsim schedulers */
#include "cli/cli.h"
#include "experiment/choice.h"
#include "output/json.h"
#include "output/text.h"
#include "schedulers/registry.h"

static json_t *scheduler_to_json(const slotsim_scheduler *scheduler)
{
    json_t *parameters = json_array();
    for (int i = 0; i < parameters_count(scheduler->parameters); i++) {
        const slotsim_parameter *parameter = &scheduler->parameters[i];
        json_array_append_new(parameters,
                              json_pack("{ss so ss* ss?}", "name", parameter->name, "default",
                                        json_parameter(parameter, parameter_default(parameter)),
                                        "choices", parameter->choices, "help", parameter->help));
    }
    return json_pack("{ss ss? so}", "name", scheduler->name, "summary", scheduler->summary,
                     "parameters", parameters);
}

static void print_parameters(const slotsim_parameter *parameters)
{
    puts(parameters_count(parameters) > 0 ? "\nParameters, with their defaults:"
                                          : "\nIt has no parameters.");
    cli_print_parameters(parameters);
}

void command_schedulers(char **arguments, GPtrArray *notices G_GNUC_UNUSED, GError **error)
{
    gboolean json = false;
    const GOptionEntry entries[] = {FLAG("json", &json, "Print an array of objects"), {0}};
    const Usage usage = {"[NAME] [--json]",
                         "Lists the schedulers, or the parameters of one, or of a plug-in.",
                         entries, .most_operands = 1};
    g_auto(GStrv) operands = cli_parse(arguments, &usage, error);
    g_autoptr(SchedulerChoice) choice =
        operands && operands[0] ? scheduler_choose(operands[0], error) : NULL;
    const slotsim_scheduler *named[] = {choice ? choice->policy : NULL, NULL};
    if (!operands || *error)
        return;

    g_autoptr(json_t) list = json_array();
    for (const slotsim_scheduler *const *each = named[0] ? named : SCHEDULERS; *each; each++) {
        json_array_append_new(list, scheduler_to_json(*each));
        if (!json)
            print_row(stdout, (*each)->name, "%s", (*each)->summary ? (*each)->summary : "");
    }
    if (json)
        json_print(list, stdout);
    else if (named[0])
        print_parameters(named[0]->parameters);
}
