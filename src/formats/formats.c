#include "formats/formats.h"

#include <string.h>

#include "formats/history_files.h"
#include "formats/xml.h"

static Platform *read_simgrid_platform(const Source *source,
                                       const Settings *overrides G_GNUC_UNUSED, GPtrArray *notices,
                                       GError **error)
{
    return platform_xml_read(source, notices, error);
}

static const Format PLATFORM = {"platform", INPUT_PLATFORM, .read_platform = read_simgrid_platform};
static const Format DEPLOYMENT = {"deployment", INPUT_DEPLOYMENT, NULL};
static const Format NATIVE = {"workload", INPUT_WORKLOAD, workload_xml_import};
static const Format DAX = {"dax", INPUT_WORKLOAD, dax_import};

/* The strictest first: SWIM takes any line of several numbers. */
static const Format OTHER_THAN_XML[] = {
    {"jhist", INPUT_WORKLOAD, history_import, .recognise = jhist_recognise},
    {"rumen", INPUT_WORKLOAD, history_import, .recognise = rumen_recognise},
    {"sls", INPUT_WORKLOAD, sls_jobs_import, .recognise = sls_jobs_recognise},
    {"sls-synthetic", INPUT_WORKLOAD, sls_synthetic_import, .recognise = sls_synthetic_recognise},
    {"wfformat", INPUT_WORKLOAD, wfformat_import, .recognise = wfformat_recognise},
    {"sls-nodes", INPUT_PLATFORM, NULL, topology_read, sls_nodes_recognise},
    {"rumen-topology", INPUT_PLATFORM, NULL, topology_read, rumen_topology_recognise},
    {"mrsg", INPUT_WORKLOAD, mrsg_import, .recognise = mrsg_recognise},
    {"coflow", INPUT_WORKLOAD, coflow_import, .recognise = coflow_recognise},
    {"patterson", INPUT_WORKLOAD, patterson_import, .recognise = patterson_recognise},
    {"swim", INPUT_WORKLOAD, swim_import, .recognise = swim_recognise},
};

/* Platforms and deployments share their root, so its first child tells them apart. */
static bool recognise_element(void *self, const XmlElement *element, GError **error)
{
    const Format **format = self;
    if (element->depth == 0) {
        if (g_str_equal(element->name, "workload")) {
            *format = &NATIVE;
            return false;
        }
        if (g_str_equal(element->name, "adag")) {
            *format = &DAX;
            return false;
        }
        *format = &PLATFORM;
        if (g_str_equal(element->name, "platform"))
            return true;
        g_autofree char *hint =
            suggest(element->name, (const char *const[]){"platform", "workload", "adag", NULL});
        return fail_at(error, element->origin, "unknown root <%s>; %s", element->name, hint);
    }
    if (g_str_equal(element->name, "actor") || g_str_equal(element->name, "process"))
        *format = &DEPLOYMENT;
    return element->depth > 1 || g_str_equal(element->name, "config");
}

static const char *why_unknown(const Source *source)
{
    const char *text = source->text;
    if (strstr(text, "<platform") || strstr(text, "<workload") || strstr(text, "<adag"))
        return XML_TEXT_BEFORE_ROOT;
    if (source_is_json(source))
        return "JSON of an unknown format; expected these keys, in this letter case: \"workflow\" "
               "(WfFormat), \"jobID\" and \"mapTasks\" (Rumen), \"job.tasks\" or \"job_classes\" "
               "(SLS), or a topology's \"name\" and \"children\" or \"rack\" and \"nodes\"";
    return "unknown format; expected platform, deployment or workload XML, a Pegasus DAX, "
           "WfFormat JSON, a Patterson network, a Rumen or SLS file, a job history, a coflow "
           "trace, an MRSG configuration, or a SWIM trace (job, submit time, gap, and "
           "input, shuffle and output bytes on each line)";
}

const Format *format_recognise(const Source *source, GError **error)
{
    if (source->text[strspn(source->text, " \t\r\n")] == '<') {
        static const XmlHandler handler = {.start = recognise_element};
        const Format *format = NULL;
        return xml_walk(source, &handler, &format, error) ? format : NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OTHER_THAN_XML); i++)
        if (OTHER_THAN_XML[i].recognise(source))
            return &OTHER_THAN_XML[i];
    fail_at(error, (Origin){source->file, 1}, "%s", why_unknown(source));
    return NULL;
}

const Format *format_require(const Source *source, InputKind kind, GError **error)
{
    static const char *const names[] = {"platform", "deployment", "workload"};
    const Format *format = format_recognise(source, error);
    if (format && format->kind != kind) {
        const char *found = names[format->kind];
        fail_at(error, (Origin){source->file, 0}, "this is a %s, not a %s; pass it with -%c", found,
                names[kind], found[0]);
        return NULL;
    }
    return format;
}
