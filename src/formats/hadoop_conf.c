#include "formats/hadoop_conf.h"

#include "formats/xml.h"
#include "model/limits.h"

typedef struct {
    const char *wanted;
    PropertyHandler *take;
    void *self;
    char *name, *value;
} Reader;

static void forget_property(Reader *reader)
{
    g_clear_pointer(&reader->name, g_free);
    g_clear_pointer(&reader->value, g_free);
}

static bool on_start(void *self, const XmlElement *element, GError **error)
{
    const Reader *reader = self;
    return element->depth > 0 || g_str_equal(element->name, "configuration") ||
           fail_at(error, element->origin, "the root is <%s>, not <configuration>; give %s",
                   element->name, reader->wanted);
}

static bool on_end(void *self, const XmlElement *element, const char *text, GError **error)
{
    Reader *reader = self;
    if (element->depth == 1) {
        if (!reader->name)
            return fail_at(error, element->origin,
                           "<%s> has no <name>; write a <property> with a <name> and a <value>",
                           element->name);
        reader->take(reader->self, reader->name, reader->value, element->origin);
        forget_property(reader);
    } else if (is_name(element->name, "name") && !reader->name) {
        reader->name = g_strstrip(g_strdup(text));
    } else if (is_name(element->name, "value") && !reader->value) {
        reader->value = g_strstrip(g_strdup(text));
    }
    return true;
}

bool hadoop_conf_walk(const Source *source, const char *wanted, PropertyHandler *take, void *self,
                      GError **error)
{
    static const XmlHandler handler = {NULL, on_start, on_end};
    Reader reader = {wanted, take, self};
    const bool read =
        source_check_size(source, MOST_CONFIGURATION_BYTES, "a configuration", error) &&
        xml_walk(source, &handler, &reader, error);
    forget_property(&reader);
    return read;
}
