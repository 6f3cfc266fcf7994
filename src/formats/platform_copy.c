/* Writes the platform again for SimGrid, whose parser takes only one dialect of XML. Elements keep
 * their lines, so that SimGrid's messages point into the user's file. */
#include "formats/platform_grammar.h"
#include "formats/platform_profiles.h"
#include "model/limits.h"

struct PlatformCopy {
    Platform *platform;
    GPtrArray *notices;
    int line;
    bool noted_fatpipe;
    GString *config_keys;
    GHashTable *links; /* name to LinkTag */
    PlatformProfiles *profiles;
};

PlatformCopy *platform_copy_new(Platform *platform, GPtrArray *notices)
{
    PlatformCopy *copy = g_new(PlatformCopy, 1);
    *copy = (PlatformCopy){platform,
                           notices,
                           .line = 1,
                           .config_keys = g_string_new(NULL),
                           .links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           .profiles = platform_profiles_new(platform, notices)};
    g_string_assign(platform->xml,
                    "<?xml version='1.0'?>"
                    "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">");
    return copy;
}

void platform_copy_free(PlatformCopy *copy)
{
    g_string_free(copy->config_keys, true);
    g_hash_table_unref(copy->links);
    platform_profiles_free(copy->profiles);
    g_free(copy);
}

static void note_ignored_fatpipe(PlatformCopy *copy, const XmlElement *cluster)
{
    if (copy->noted_fatpipe || !xml_says(cluster, "sharing_policy", "FATPIPE"))
        return;
    notice(copy->notices,
           "%s:%d: SimGrid ignores sharing_policy=\"FATPIPE\" on a <cluster> and shares its "
           "links; to keep the policy, declare them with <link>",
           cluster->origin.file, cluster->origin.line);
    copy->noted_fatpipe = true;
}

static bool copy_tag(PlatformCopy *copy, const XmlElement *element, GError **error)
{
    g_string_append(g_string_append_c(copy->platform->xml, '<'), element->name);
    for (int i = 0; i < element->attribute_count; i++) {
        const char *key = element->keys[i], *value = element->values[i];
        if (!(g_str_has_suffix(key, "file")
                  ? platform_profiles_add_file(copy->profiles, key, value, element->origin, error)
                  : platform_write_attribute(copy->platform->xml, element, key, value, error)))
            return false;
    }
    return true;
}

static bool copy_open_tag(PlatformCopy *copy, const XmlElement *element, GError **error)
{
    return copy_tag(copy, element, error) && g_string_append_c(copy->platform->xml, '>');
}

static bool check_link_count(const PlatformCopy *copy, Origin origin, GError **error)
{
    return g_hash_table_size(copy->links) + g_hash_table_size(copy->platform->undeclared_links) <=
               MOST_DECLARED_LINKS ||
           fail_at(error, origin, "more than %d links; use fewer, or a <cluster>",
                   MOST_DECLARED_LINKS);
}

static bool copy_link(PlatformCopy *copy, const XmlElement *element, GError **error)
{
    Platform *platform = copy->platform;
    const char *name = xml_attribute(element, "id");
    const LinkTag *earlier = g_hash_table_lookup(copy->links, name);
    if (earlier)
        return fail_at(error, element->origin,
                       "duplicate link '%s', first declared on line %d; rename one", name,
                       earlier->line);
    if (!copy_tag(copy, element, error))
        return false;
    const LinkTag tag = {element->origin.line, platform->xml->len,
                         xml_says(element, "sharing_policy", "SPLITDUPLEX") ||
                             xml_says(element, "sharing_policy", "FULLDUPLEX")};
    g_hash_table_insert(copy->links, g_strdup(name), g_memdup2(&tag, sizeof tag));
    double bandwidth = 0;
    platform_quantity(element, "bandwidth", 0, &bandwidth, NULL); /* copy_tag has checked it */
    static const char *const whole[] = {"", NULL}, *const halves[] = {"_DOWN", "_UP", NULL};
    for (const char *const *suffix = tag.split ? halves : whole; *suffix; suffix++)
        g_hash_table_insert(platform->link_bandwidths, g_strconcat(name, *suffix, NULL),
                            g_memdup2(&bandwidth, sizeof bandwidth));
    g_string_append(platform->xml, xml_attribute(element, "latency") ? ">" : " latency=\"0s\">");
    if (xml_says(element, "sharing_policy", "WIFI") && platform->wifi_line == 0)
        platform->wifi_line = element->origin.line;
    return check_link_count(copy, element->origin, error);
}

static bool check_link_use(PlatformCopy *copy, const XmlElement *element, GError **error)
{
    const char *name = xml_attribute(element, "id");
    GHashTable *undeclared = copy->platform->undeclared_links;
    const LinkTag *link = g_hash_table_lookup(copy->links, name);
    if (!link && !g_hash_table_contains(undeclared, name))
        g_hash_table_insert(undeclared, g_strdup(name), GINT_TO_POINTER(element->origin.line));
    const bool directed =
        xml_says(element, "direction", "UP") || xml_says(element, "direction", "DOWN");
    if (link && link->split != directed)
        return fail_at(error, element->origin, "link '%s' %s", name,
                       link->split ? "is SPLITDUPLEX; add direction=\"UP\" or \"DOWN\""
                                   : "has no directions; remove direction, or make it SPLITDUPLEX");
    return check_link_count(copy, element->origin, error);
}

bool platform_copy_start(PlatformCopy *copy, const XmlElement *element, GError **error)
{
    GString *xml = copy->platform->xml;
    for (; copy->line < element->origin.line; copy->line++)
        g_string_append_c(xml, '\n');
    switch (element->rule) {
    case TAG_PLATFORM:
        g_string_append(xml, "<platform version=\"4.1\">");
        return true;
    case TAG_CONFIG_PROP:
        if (parameters_find(SETTINGS, xml_attribute(element, "id")) < 0)
            g_string_append_printf(copy->config_keys, ", %s", xml_attribute(element, "id"));
        return true;
    case TAG_CONFIG:
        return true;
    case TAG_CLUSTER:
        note_ignored_fatpipe(copy, element);
        if (element->depth == 1) /* SimGrid 4.0 crashes on a torus or a tree that is in no zone */
            g_string_append(xml, "<zone id=\"slotsim root\" routing=\"Full\">");
        return copy_open_tag(copy, element, error);
    case TAG_LINK:
        return copy_link(copy, element, error);
    case TAG_LINK_CTN:
        return copy_open_tag(copy, element, error) && check_link_use(copy, element, error);
    case TAG_TRACE: /* its tag stays open, for a profile that stands in its text */
        return platform_profiles_start_trace(copy->profiles, element, error) &&
               copy_tag(copy, element, error);
    case TAG_TRACE_CONNECT:
        return xml_says(element, "kind", "SPEED")
                   ? copy_tag(copy, element, error) && g_string_append(xml, "/>")
                   : platform_profiles_connect(copy->profiles, element, error);
    default:
        return copy_open_tag(copy, element, error);
    }
}

bool platform_copy_end(PlatformCopy *copy, const XmlElement *element, const char *text,
                       GError **error)
{
    switch (element->rule) {
    case TAG_CONFIG:
        if (copy->config_keys->len > 0)
            notice(copy->notices,
                   "%s:%d: <config> is left out (%s); to apply such options, pass them as --model "
                   "simgrid --cfg NAME:VALUE",
                   element->origin.file, element->origin.line, copy->config_keys->str + 2);
        g_string_truncate(copy->config_keys, 0);
        return true;
    case TAG_PLATFORM:
        g_string_append(copy->platform->xml, "</platform>");
        return platform_profiles_finish(copy->profiles, copy->links, error);
    case TAG_CONFIG_PROP:
    case TAG_TRACE_CONNECT:
        return true;
    case TAG_CLUSTER:
        g_string_append(copy->platform->xml,
                        element->depth == 1 ? "</cluster></zone>" : "</cluster>");
        return true;
    case TAG_TRACE:
        return platform_profiles_end_trace(copy->profiles, text, element->origin, error) &&
               g_string_append(copy->platform->xml, "/>");
    default:
        g_string_append_printf(copy->platform->xml, "</%s>", element->name);
        return true;
    }
}
