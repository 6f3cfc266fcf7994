#include "formats/xml.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

#include "model/limits.h"
#include "model/parameters.h"

enum { CHUNK_BYTES = 1 << 16 };

const char XML_TEXT_BEFORE_ROOT[] = "stray text before the root element; remove it";

typedef struct {
    const char *name;
    int rule, line;
} OpenElement;

typedef struct {
    const XmlHandler *handler;
    void *self;
    const char *file;
    xmlParserCtxtPtr parser;
    int skipped_lines;
    bool stopped, at_end;
    GError *error;
    int depth, elements;
    OpenElement open[MOST_XML_DEPTH];
    GString *values, *text;
} Walk;

static Origin here(const Walk *walk)
{
    return (Origin){walk->file, walk->skipped_lines + xmlSAX2GetLineNumber(walk->parser)};
}

static void stop(Walk *walk)
{
    walk->stopped = true;
    xmlStopParser(walk->parser);
}

bool xml_lists(const char *list, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at, name)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static bool fits_under(const XmlRule *rule, const char *parent)
{
    return parent ? xml_lists(rule->parents, parent) : !*rule->parents;
}

static bool match_rule(const XmlRule *grammar, const char *parent, XmlElement *element,
                       GError **error)
{
    for (int i = 0; grammar[i].name; i++) {
        if (g_str_equal(grammar[i].name, element->name) && fits_under(&grammar[i], parent)) {
            element->rule = i;
            return true;
        }
    }
    g_autoptr(GPtrArray) allowed = g_ptr_array_new();
    for (const XmlRule *rule = grammar; rule->name; rule++)
        if (fits_under(rule, parent))
            g_ptr_array_add(allowed, (char *)rule->name);
    g_ptr_array_add(allowed, NULL);
    g_autofree char *hint = suggest(element->name, (const char *const *)allowed->pdata);
    if (!parent)
        return fail_at(error, element->origin, "unknown root <%s>; %s", element->name, hint);
    return fail_at(error, element->origin, "<%s> cannot hold <%s>; %s", parent, element->name,
                   hint);
}

static bool check_attributes(const XmlRule *rule, const XmlElement *element, GError **error)
{
    for (int i = 0; i < element->attribute_count; i++) {
        const char *key = element->keys[i];
        if (xml_lists(rule->required, key) || xml_lists(rule->optional, key))
            continue;
        g_autofree char *all = g_strjoin(" ", rule->required, rule->optional, NULL);
        g_auto(GStrv) known = g_strsplit(g_strstrip(all), " ", -1);
        g_autofree char *hint = suggest(key, (const char *const *)known);
        return fail_at(error, element->origin, "<%s> has no attribute '%s'; %s", element->name, key,
                       hint);
    }
    for (const char *next = rule->required; *next; next += *next == ' ') {
        char key[32];
        const size_t length = strcspn(next, " ");
        g_strlcpy(key, next, MIN(length + 1, sizeof key));
        if (!xml_require(element, key, error))
            return false;
        next += length;
    }
    return true;
}

/* libxml2 gives five pointers each: name, prefix, namespace, value and the value's end. Attributes
 * with a prefix, such as xsi:schemaLocation, are not for us. */
static bool copy_attributes(Walk *walk, XmlElement *element, int count, const xmlChar **attributes)
{
    size_t offsets[XML_MOST_ATTRIBUTES];
    int kept = 0;
    g_string_truncate(walk->values, 0);
    for (; count > 0; count--, attributes += 5) {
        if (attributes[1])
            continue;
        if (kept == XML_MOST_ATTRIBUTES)
            return fail_at(&walk->error, element->origin,
                           "<%s> has more than %d attributes; remove those it does not need",
                           element->name, XML_MOST_ATTRIBUTES);
        element->keys[kept] = (const char *)attributes[0];
        offsets[kept++] = walk->values->len;
        g_string_append_len(walk->values, (const char *)attributes[3],
                            attributes[4] - attributes[3]);
        g_string_append_c(walk->values, '\0');
    }
    for (int i = 0; i < kept; i++)
        element->values[i] = walk->values->str + offsets[i];
    element->attribute_count = kept;
    return true;
}

static bool open_element(Walk *walk, XmlElement *element)
{
    if (walk->depth == MOST_XML_DEPTH)
        return fail_at(&walk->error, element->origin,
                       "elements nest more than %d deep; flatten the file", MOST_XML_DEPTH);
    if (++walk->elements > MOST_XML_ELEMENTS)
        return fail_at(&walk->error, element->origin,
                       "the file has more than %d elements; split it", MOST_XML_ELEMENTS);
    const XmlRule *grammar = walk->handler->grammar;
    const char *parent = walk->depth > 0 ? walk->open[walk->depth - 1].name : NULL;
    if (grammar && !(match_rule(grammar, parent, element, &walk->error) &&
                     check_attributes(&grammar[element->rule], element, &walk->error)))
        return false;
    walk->open[walk->depth++] = (OpenElement){element->name, element->rule, element->origin.line};
    g_string_truncate(walk->text, 0);
    return walk->handler->start(walk->self, element, &walk->error);
}

static void on_start(void *data, const xmlChar *name, const xmlChar *prefix G_GNUC_UNUSED,
                     const xmlChar *uri G_GNUC_UNUSED, int namespace_count G_GNUC_UNUSED,
                     const xmlChar **namespaces G_GNUC_UNUSED, int attribute_count,
                     int defaulted G_GNUC_UNUSED, const xmlChar **attributes)
{
    Walk *walk = data;
    XmlElement element = {
        .name = (const char *)name, .rule = -1, .depth = walk->depth, .origin = here(walk)};
    if (!walk->stopped && !(copy_attributes(walk, &element, attribute_count, attributes) &&
                            open_element(walk, &element)))
        stop(walk);
}

static void on_end(void *data, const xmlChar *name G_GNUC_UNUSED,
                   const xmlChar *prefix G_GNUC_UNUSED, const xmlChar *uri G_GNUC_UNUSED)
{
    Walk *walk = data;
    if (walk->stopped)
        return;
    const OpenElement *open = &walk->open[--walk->depth];
    const XmlElement element = {.name = open->name,
                                .rule = open->rule,
                                .depth = walk->depth,
                                .origin = {walk->file, open->line}};
    if (walk->handler->end &&
        !walk->handler->end(walk->self, &element, walk->text->str, &walk->error))
        stop(walk);
    g_string_truncate(walk->text, 0);
}

static void on_text(void *data, const xmlChar *text, int length)
{
    Walk *walk = data;
    if (walk->stopped || walk->depth == 0)
        return;
    const OpenElement *open = &walk->open[walk->depth - 1];
    if (open->rule < 0 || walk->handler->grammar[open->rule].has_text) {
        g_string_append_len(walk->text, (const char *)text, length);
        return;
    }
    for (int i = 0; i < length; i++) {
        if (!g_ascii_isspace(text[i])) {
            fail_at(&walk->error, here(walk),
                    "stray text in <%s>; values go in attributes, and remarks in <!-- -->",
                    open->name);
            stop(walk);
            return;
        }
    }
}

static void on_entity(void *data, const xmlChar *name, int type G_GNUC_UNUSED,
                      const xmlChar *public_id G_GNUC_UNUSED,
                      const xmlChar *system_id G_GNUC_UNUSED, xmlChar *content G_GNUC_UNUSED)
{
    Walk *walk = data;
    if (!walk->stopped)
        fail_at(&walk->error, here(walk), "entities are not read; write '%s' out in full", name);
    stop(walk);
}

static void on_problem(void *data, const xmlError *problem)
{
    Walk *walk = data;
    if (walk->stopped || problem->level < XML_ERR_ERROR)
        return;
    walk->stopped = true;
    const Origin origin = {walk->file, walk->skipped_lines + problem->line};
    if (walk->at_end && walk->depth > 0) {
        const OpenElement *open = &walk->open[walk->depth - 1];
        fail_at(&walk->error, origin,
                "the file ends inside the <%s> of line %d, so it is truncated; complete it or get "
                "it again",
                open->name, open->line);
        return;
    }
    if (problem->code == XML_ERR_DOCUMENT_EMPTY && !walk->at_end) { /* it is not empty at all */
        fail_at(&walk->error, origin, "%s", XML_TEXT_BEFORE_ROOT);
        return;
    }
    g_autofree char *cause = g_strndup(problem->message, strcspn(problem->message, "\n"));
    fail_at(&walk->error, origin, "%s: %s; correct the XML there",
            walk->at_end ? "truncated or malformed" : "malformed", cause);
}

/* libxml2 would print faults of encoding, which fail the parse anyway. */
static void print_nothing(void *data G_GNUC_UNUSED, const char *format G_GNUC_UNUSED, ...)
{
}

bool xml_walk(const Source *source, const XmlHandler *handler, void *self, GError **error)
{
    g_autoptr(GString) values = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Walk walk = {
        .handler = handler, .self = self, .file = source->file, .values = values, .text = text};
    /* With no handler for entities or DTDs, libxml2 has no way to load either. */
    xmlSAXHandler sax = {.initialized = XML_SAX2_MAGIC,
                         .startElementNs = on_start,
                         .endElementNs = on_end,
                         .characters = on_text,
                         .cdataBlock = on_text,
                         .entityDecl = on_entity,
                         .serror = (xmlStructuredErrorFunc)on_problem};
    walk.parser = xmlCreatePushParserCtxt(&sax, &walk, NULL, 0, source->file);
    xmlCtxtUseOptions(walk.parser, XML_PARSE_NONET | XML_PARSE_NOENT |
                                       (source->converted ? XML_PARSE_IGNORE_ENC : 0));

    xmlSetGenericErrorFunc(NULL, print_nothing);
    size_t at = 0;
    for (; g_ascii_isspace(source->text[at]); at++) /* XML allows nothing before its declaration */
        walk.skipped_lines += source->text[at] == '\n';
    for (; at < source->length && !walk.stopped; at += CHUNK_BYTES)
        xmlParseChunk(walk.parser, source->text + at, (int)MIN(source->length - at, CHUNK_BYTES),
                      0);
    walk.at_end = true;
    if (!walk.stopped && xmlParseChunk(walk.parser, NULL, 0, 1) != 0 && !walk.stopped)
        fail_at(&walk.error, here(&walk), "the text is not in its stated encoding; save as UTF-8");
    xmlSetGenericErrorFunc(NULL, NULL);
    xmlFreeDoc(walk.parser->myDoc);
    xmlFreeParserCtxt(walk.parser);

    if (!walk.error)
        return true;
    g_propagate_error(error, walk.error);
    return false;
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    for (int i = 0; i < element->attribute_count; i++)
        if (is_name(element->keys[i], name))
            return element->values[i];
    return NULL;
}

const char *xml_require(const XmlElement *element, const char *name, GError **error)
{
    const char *text = xml_attribute(element, name);
    if (!text)
        fail_at(error, element->origin, "<%s> lacks the attribute '%s'; add it", element->name,
                name);
    return text;
}

bool xml_says(const XmlElement *element, const char *key, const char *word)
{
    const char *text = xml_attribute(element, key);
    return text && g_ascii_strcasecmp(text, word) == 0;
}

bool xml_quantity(const XmlElement *element, const slotsim_parameter *parameter, double *value,
                  GError **error)
{
    const char *text = xml_attribute(element, parameter->name);
    return !text || parameter_parse(parameter, text, value, error) ||
           fail_within(error, element->origin);
}
