/* Pegasus DAX 2 and 3. Much of a DAX says how to launch programs, and is passed over. */
#include <math.h>

#include "formats/task_graph.h"
#include "formats/xml.h"
#include "model/limits.h"

/* Generators have written negative values, which the task graph repairs. */
static const slotsim_parameter RUNTIME = {"runtime", SLOTSIM_SECONDS, .min = -MOST_SECONDS,
                                          .max = MOST_SECONDS};
static const slotsim_parameter SIZE = {"size", SLOTSIM_BYTES, .min = -MOST_BYTES,
                                       .max = MOST_BYTES};

/* Not a SLOTSIM_CHOICE, which would take a fifth of the time spent reading. */
static const char *const LINKS[] = {"input", "output", "inout", "checkpoint", "none", NULL};
static const int ACCESS_OF_LINK[] = {FILE_READ, FILE_WRITTEN, FILE_READ | FILE_WRITTEN,
                                     FILE_WRITTEN, FILE_UNUSED};

typedef enum { IGNORED, ROOT, JOB, USES, FILE_ENTRY, CHILD, PARENT, JOB_NOTE, FILE_NOTE } Part;

/* Not an XmlRule grammar, since tools add attributes of their own. */
static const struct {
    const char *name;
    Part within, part;
} ELEMENTS[] = {
    {"uses", JOB, USES},
    {"parent", CHILD, PARENT},
    {"job", ROOT, JOB},
    {"child", ROOT, CHILD},
    {"dax", ROOT, JOB},
    {"dag", ROOT, JOB},
    {"file", ROOT, FILE_ENTRY},
    {"filename", ROOT, IGNORED},
    {"executable", ROOT, IGNORED},
    {"transformation", ROOT, IGNORED},
    {"metadata", ROOT, IGNORED},
    {"invoke", ROOT, IGNORED},
    {"metadata", JOB, JOB_NOTE},
    {"profile", JOB, JOB_NOTE},
    {"argument", JOB, IGNORED},
    {"stdin", JOB, IGNORED},
    {"stdout", JOB, IGNORED},
    {"stderr", JOB, IGNORED},
    {"invoke", JOB, IGNORED},
    {"metadata", USES, FILE_NOTE},
    {"metadata", FILE_ENTRY, FILE_NOTE},
};

typedef struct {
    TaskGraph *graph;
    Part open[MOST_XML_DEPTH];
    GraphTask *task;
    GraphFile *file;
    GString *child;
    double *noted; /* where the text of the open note belongs, or NULL */
} Reader;

/* A misspelt element is refused wherever it would lose a task, a file or a dependency. */
static bool find_part(const XmlElement *element, Part within, Part *part, GError **error)
{
    const char *known[G_N_ELEMENTS(ELEMENTS) + 1] = {0};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(ELEMENTS); i++) {
        if (ELEMENTS[i].within != within)
            continue;
        if (is_name(element->name, ELEMENTS[i].name)) {
            *part = ELEMENTS[i].part;
            return true;
        }
        known[count++] = ELEMENTS[i].name;
    }
    *part = IGNORED;
    if (within != ROOT && within != JOB && within != CHILD)
        return true;
    g_autofree char *hint = suggest(element->name, known);
    return fail_at(error, element->origin, "a DAX has no <%s> here; %s", element->name, hint);
}

static bool start_job(Reader *reader, const XmlElement *element, GError **error)
{
    const char *id = xml_require(element, "id", error);
    if (!id)
        return false;
    reader->task = task_graph_add_task(reader->graph, id, element->origin.line);
    return xml_quantity(element, &RUNTIME, &reader->task->runtime_s, error);
}

static bool read_link(const XmlElement *element, int *access, GError **error)
{
    const char *link = xml_attribute(element, "link");
    if (!link)
        return true;
    for (int i = 0; LINKS[i]; i++) {
        if (g_ascii_strcasecmp(link, LINKS[i]) == 0) {
            *access = ACCESS_OF_LINK[i];
            return true;
        }
    }
    g_autofree char *hint = suggest(link, LINKS);
    return fail_at(error, element->origin, "unknown link '%s'; %s", link, hint);
}

static bool start_file(Reader *reader, const XmlElement *element, Part part, GError **error)
{
    const char *name = xml_attribute(element, "file"); /* version 2 */
    name = name ? name : xml_require(element, "name", error);
    int access = FILE_UNUSED;
    if (!name || (part == USES && !read_link(element, &access, error)))
        return false;
    reader->file = task_graph_add_file(reader->graph, name, access);
    return xml_quantity(element, &SIZE, &reader->file->bytes, error);
}

static bool read_reference(Reader *reader, const XmlElement *element, Part part, GError **error)
{
    const char *id = xml_require(element, "ref", error);
    if (!id)
        return false;
    if (part == PARENT)
        return task_graph_add_link(reader->graph, id, reader->child->str, element->origin.line,
                                   error);
    g_string_assign(reader->child, id);
    return true;
}

static bool on_start(void *self, const XmlElement *element, GError **error)
{
    Reader *reader = self;
    Part part = ROOT;
    if (element->depth > 0 && !find_part(element, reader->open[element->depth - 1], &part, error))
        return false;
    reader->open[element->depth] = part;
    reader->noted = NULL;
    switch (part) {
    case ROOT:
        reader->graph->origin = element->origin;
        task_graph_set_name(reader->graph, xml_attribute(element, "name"));
        return true;
    case JOB:
        return start_job(reader, element, error);
    case USES:
    case FILE_ENTRY:
        return start_file(reader, element, part, error);
    case CHILD:
    case PARENT:
        return read_reference(reader, element, part, error);
    case JOB_NOTE:
        if (xml_says(element, "key", "runtime") || xml_says(element, "key", "time"))
            reader->noted = &reader->task->runtime_s;
        return true;
    case FILE_NOTE:
        if (xml_says(element, "key", "size"))
            reader->noted = &reader->file->bytes;
        return true;
    default:
        return true;
    }
}

static bool on_end(void *self, const XmlElement *element, const char *text, GError **error)
{
    Reader *reader = self;
    double *value = g_steal_pointer(&reader->noted);
    if (!value || !isnan(*value)) /* an attribute, or an earlier note, prevails */
        return true;
    g_autofree char *number = g_strstrip(g_strdup(text));
    const slotsim_parameter *quantity = reader->open[element->depth] == JOB_NOTE ? &RUNTIME : &SIZE;
    return parameter_parse(quantity, number, value, error) || fail_within(error, element->origin);
}

bool dax_import(const Source *source, const Import *into, GError **error)
{
    static const XmlHandler handler = {NULL, on_start, on_end};
    g_auto(TaskGraph) graph = task_graph_open(source);
    g_autoptr(GString) child = g_string_new(NULL);
    Reader reader = {.graph = &graph, .child = child};
    return xml_walk(source, &handler, &reader, error) && task_graph_import(&graph, into, error);
}
