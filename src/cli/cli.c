#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

#include "model/settings.h"

static char *describe_settings(void)
{
    GString *text = g_string_new("Settings for --set:\n");
    for (const slotsim_parameter *setting = SETTINGS; setting->name; setting++) {
        g_string_append_printf(text, "  %-27s %s", setting->name, setting->help);
        if (setting->fallback)
            g_string_append_printf(text, " (default: %s)", setting->fallback);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

/* GLib's own message names no alternative. */
static bool fail_on_unknown_option(char **arguments, const Usage *usage, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (const GOptionEntry *option = usage->options; option->long_name; option++)
        g_ptr_array_add(known, g_strconcat("--", option->long_name, NULL));
    g_ptr_array_add(known, g_strdup("--help"));
    g_ptr_array_add(known, NULL);
    const char *const *names = (const char *const *)known->pdata;
    for (char **argument = arguments + 1; *argument; argument++) {
        g_autofree char *name = g_strndup(*argument, strcspn(*argument, "="));
        if (g_str_has_prefix(name, "--") && name[2] && !g_strv_contains(names, name)) {
            g_autofree char *hint = suggest(name, names);
            return fail(error, FAULT_INPUT, "unknown option '%s'; %s", name, hint);
        }
    }
    return true;
}

char **cli_parse(char **arguments, const Usage *usage, GError **error)
{
    g_autofree char *synopsis = g_strjoin(" ", arguments[0], usage->synopsis, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autofree char *settings = usage->lists_settings ? describe_settings() : NULL;
    g_option_context_add_main_entries(context, usage->options, NULL);
    g_option_context_set_help_enabled(context, false);
    gboolean help = false;
    const GOptionEntry help_option[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help"}, {0}};
    g_option_context_add_main_entries(context, help_option, NULL);
    g_option_context_set_description(context, settings);

    g_auto(GStrv) rest = g_strdupv(arguments);
    g_autoptr(GError) refusal = NULL;
    if (!g_option_context_parse_strv(context, &rest, &refusal)) {
        if (fail_on_unknown_option(arguments, usage, error))
            fail(error, FAULT_INPUT, "%s; see 'slotsim %s --help'", refusal->message, arguments[0]);
        return NULL;
    }
    if (help) {
        g_autofree char *text = g_option_context_get_help(context, true, NULL);
        printf("Usage: slotsim %s\n\n%s\n%s", synopsis, usage->summary, strstr(text, "\n\n") + 1);
        return NULL;
    }
    char **operands = rest + 1 + (g_strcmp0(rest[1], "--") == 0);
    const int count = (int)g_strv_length(operands);
    if (count > usage->most_operands)
        fail(error, FAULT_INPUT, "unexpected argument '%s'; usage: slotsim %s",
             operands[usage->most_operands], synopsis);
    else if (count < usage->least_operands)
        fail(error, FAULT_INPUT, "an argument is missing; usage: slotsim %s", synopsis);
    return *error ? NULL : g_strdupv(operands);
}

bool cli_fail(const slotsim_error *fault, GError **error)
{
    return fail(error, (Fault)fault->status, "%s", fault->message);
}

void cli_print_parameters(const slotsim_parameter *parameters)
{
    for (int i = 0; i < parameters_count(parameters); i++) {
        const slotsim_parameter *parameter = &parameters[i];
        g_autofree char *assignment = g_strconcat(parameter->name, "=", parameter->fallback, NULL);
        printf("  %-26s %s\n", assignment, parameter->help ? parameter->help : "");
        if (parameter->choices)
            printf("  %-26s One of: %s\n", "", parameter->choices);
    }
}

void cli_print_notice(const char *text)
{
    fprintf(stderr, "slotsim: note: %s\n", text);
}

void cli_flush_notices(GPtrArray *notices)
{
    for (guint i = 0; i < notices->len; i++)
        cli_print_notice(notices->pdata[i]);
    g_ptr_array_set_size(notices, 0);
}

const char *cli_single(char **values, const char *option, const char *fallback, GError **error)
{
    if (values && values[1] && !*error)
        fail(error, FAULT_INPUT, "%s is given twice; keep one", option);
    return values ? values[0] : fallback;
}

bool cli_number(char **values, const slotsim_parameter *parameter, double *value, GError **error)
{
    const char *text = cli_single(values, parameter->name, parameter->fallback, error);
    return !*error && (!text || parameter_parse(parameter, text, value, error));
}
