/* slotsim convert */
#include "cli/cli.h"
#include "experiment/inputs.h"
#include "output/json.h"
#include "output/text.h"
#include "output/whole_file.h"
#include "output/workload_writer.h"

/* So that the file says how to make it again. The caller frees it. */
static char *describe_origin(const Source *source, const Format *format, char **assignments)
{
    g_autofree char *name = g_path_get_basename(source->file);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Converted from %s (%s)", name, format->name);
    for (char **next = assignments; next && *next; next++)
        g_string_append_printf(text, "%s%s", next == assignments ? " with " : ", ", *next);
    return g_string_free(text, false);
}

static void print_outcome(const Workload *workload, const Format *format, const char *path,
                          bool json)
{
    if (!json) {
        printf("Wrote %s and %s to %s\n", counted(workload->workflows->len, "workflow").text,
               counted(workload->jobs->len, "job").text, path);
        return;
    }
    g_autoptr(json_t) object =
        json_pack("{ss so}", "format", format->name, "output", json_text(path));
    json_object_update_new(object, json_workload_counts(workload));
    json_print(object, stdout);
}

static const Format *recognise_workload(const Source *source, GError **error)
{
    const Format *format = format_recognise(source, error);
    if (!format || format->kind == INPUT_WORKLOAD)
        return format;
    fail_at(error, (Origin){source->file, 0},
            "this is a %s, which needs no conversion; name a trace or a workflow file",
            format->kind == INPUT_PLATFORM ? "platform" : format->name);
    return NULL;
}

static void note_ties_to_a_cluster(const Workload *workload, const Format *format,
                                   GPtrArray *notices)
{
    if (format->import == mrsg_import)
        notice(notices, "a workload has no slots, replicas or block size; give those that "
                        "'slotsim inspect' shows with --set");
    else if (workload->replica_hosts->len > 0 && format->import != workload_xml_import)
        notice(notices, "the workload names the trace's hosts; to run it on a platform without "
                        "them, convert it with --set trace-placement=random");
}

void command_convert(char **arguments, GPtrArray *notices, GError **error)
{
    g_auto(GStrv) outputs = NULL;
    g_auto(GStrv) settings = NULL;
    gboolean force = false, json = false;
    const GOptionEntry entries[] = {
        OPTION("output", 'o', &outputs, "FILE", "The workload to write"),
        FLAG("force", &force, "Replace that file if it exists"),
        OPTION("set", 0, &settings, "KEY=VALUE", "Override a setting; may be repeated"),
        FLAG("json", &json, "Print what was written as JSON"),
        {0},
    };
    const Usage usage = {
        "FILE -o WORKLOAD.xml [OPTION...]",
        "Writes a trace, a workflow file or an MRSG configuration as a native workload.",
        entries,
        .lists_settings = true,
        .least_operands = 1,
        .most_operands = 1};
    g_auto(GStrv) operands = cli_parse(arguments, &usage, error);
    const char *path = cli_single(outputs, "-o", "", error);
    if (!operands || *error)
        return;
    if (!*path) {
        fail(error, FAULT_INPUT, "no output is given; usage: slotsim convert %s", usage.synopsis);
        return;
    }
    Settings overrides;
    if (!inputs_read_settings((const char *const *)settings, &overrides, error))
        return;
    g_autoptr(Source) source = source_read_any(operands[0], error);
    const Format *format = source ? recognise_workload(source, error) : NULL;
    g_autoptr(Workload) workload =
        format ? inputs_read_workload(source, format, &overrides, NULL, notices, error) : NULL;
    if (!workload)
        return;
    note_ties_to_a_cluster(workload, format, notices);
    g_autofree char *origin = describe_origin(source, format, settings);
    g_autoptr(GString) xml = workload_to_xml(workload, origin);
    if (write_whole_file(path, xml->str, force, error))
        print_outcome(workload, format, path, json);
}
