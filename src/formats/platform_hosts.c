/* Collects a platform's hosts with their racks, sites, disks and settings. */
#include <string.h>

#include "formats/platform_grammar.h"
#include "formats/wattage.h"
#include "model/limits.h"

/* A zone, cluster or host that is open. What it holds inherits its properties. */
typedef struct {
    Host model;
    bool named_rack, named_site;
    HostSettings own; /* laid over model.settings when they are needed */
    const char *prefix, *suffix, *radical;
    int pstate;
    const char *wattages; /* the text of wattage_per_state, or NULL */
    int wattages_line;
} Scope;

struct HostCollector {
    Platform *platform;
    GPtrArray *notices;
    Scope scopes[MOST_XML_DEPTH];
    PlatformTag tags[MOST_XML_DEPTH];
    int roots;
    GPtrArray *special_hosts; /* names of gateways and of the ends of bypass routes */
    GHashTable *link_users;   /* link name to the host whose <host_link> names it */
    GHashTable *broken_stars; /* numbers of the stars whose hosts share links */
    GHashTable *odd_properties;
    GHashTable *zone_lines; /* by name */
};

HostCollector *host_collector_new(Platform *platform, GPtrArray *notices)
{
    HostCollector *collector = g_new0(HostCollector, 1);
    collector->platform = platform;
    collector->notices = notices;
    collector->scopes[0] = (Scope){.model = {.star = -1, .settings = host_settings_silent()},
                                   .own = host_settings_silent()};
    collector->special_hosts = g_ptr_array_new();
    collector->link_users = g_hash_table_new(g_str_hash, g_str_equal);
    collector->broken_stars = g_hash_table_new(NULL, NULL);
    collector->odd_properties = g_hash_table_new(g_str_hash, g_str_equal);
    collector->zone_lines = g_hash_table_new(g_str_hash, g_str_equal);
    return collector;
}

void host_collector_free(HostCollector *collector)
{
    g_ptr_array_unref(collector->special_hosts);
    g_hash_table_unref(collector->link_users);
    g_hash_table_unref(collector->broken_stars);
    g_hash_table_unref(collector->odd_properties);
    g_hash_table_unref(collector->zone_lines);
    g_free(collector);
}

static char *kept(const HostCollector *collector, const XmlElement *element, const char *key)
{
    const char *text = xml_attribute(element, key);
    return text ? g_string_chunk_insert_const(collector->platform->strings, text) : NULL;
}

static Scope *open_scope(HostCollector *collector, const XmlElement *element)
{
    Scope *scope = &collector->scopes[element->depth];
    *scope = collector->scopes[element->depth - 1];
    host_settings_overlay(&scope->model.settings, &scope->own);
    scope->own = host_settings_silent();
    scope->model.line = element->origin.line;
    return scope;
}

static bool open_zone(HostCollector *collector, const XmlElement *element, bool is_star,
                      GError **error)
{
    if (element->depth == 1 && ++collector->roots > 1)
        return fail_at(
            error, element->origin,
            "a second <%s> at the top; put them all in one <zone>, joined by <zoneRoute>",
            element->name);
    Scope *scope = open_scope(collector, element);
    char *name = kept(collector, element, "id");
    const int earlier = GPOINTER_TO_INT(g_hash_table_lookup(collector->zone_lines, name));
    if (earlier > 0)
        return fail_at(error, element->origin,
                       "duplicate zone or cluster '%s', first declared on line %d; rename one",
                       name, earlier);
    g_hash_table_insert(collector->zone_lines, name, GINT_TO_POINTER(element->origin.line));
    if (!scope->named_rack)
        scope->model.rack = name;
    if (!scope->named_site && element->depth <= 2)
        scope->model.site = name;
    scope->model.star = is_star ? collector->platform->star_count++ : -1;
    return true;
}

static bool read_machine(HostCollector *collector, const XmlElement *element, GError **error)
{
    static const slotsim_parameter core_range = {"core", SLOTSIM_COUNT, .min = 1,
                                                 .max = MOST_SLOTS_PER_HOST};
    static const slotsim_parameter pstate_range = {"pstate", SLOTSIM_COUNT, .max = 1000};
    Scope *scope = &collector->scopes[element->depth];
    double cores = 1, pstate = 0;
    if (!xml_quantity(element, &core_range, &cores, error) ||
        !xml_quantity(element, &pstate_range, &pstate, error) ||
        !platform_quantity(element, "speed", (int)pstate, &scope->model.speed, error))
        return false;
    scope->model.name = kept(collector, element, "id");
    scope->model.cores = (int)cores;
    scope->pstate = (int)pstate;
    scope->model.first_disk = (int)collector->platform->disks->len;
    scope->prefix = kept(collector, element, "prefix");
    scope->suffix = kept(collector, element, "suffix");
    scope->radical = kept(collector, element, "radical");
    return true;
}

static bool add_disk(HostCollector *collector, const XmlElement *element, GError **error)
{
    Host *host = &collector->scopes[element->depth - 1].model;
    const char *name = kept(collector, element, "id");
    Disk disk = {.name = name ? name : "/"};
    if (!platform_quantity(element, "read_bw", 0, &disk.read_rate, error) ||
        !platform_quantity(element, "write_bw", 0, &disk.write_rate, error))
        return false;
    if (host->disk_count == MOST_DISKS_PER_HOST)
        return fail_at(error, element->origin, "the host has more than %d disks; merge some",
                       MOST_DISKS_PER_HOST);
    GArray *disks = collector->platform->disks;
    for (guint i = (guint)host->first_disk; i < disks->len; i++)
        if (g_str_equal(g_array_index(disks, Disk, i).name, disk.name))
            return fail_at(error, element->origin, "duplicate disk id '%s'; rename one", disk.name);
    g_array_append_val(disks, disk);
    host->disk_count++;
    return true;
}

/* Platforms carry properties for other tools too, so only a near miss deserves a word. */
static void note_near_miss(HostCollector *collector, const XmlElement *element, const char *what,
                           char *name, const char *const *known)
{
    enum { MOST_COMPARED = 1000 };
    if (g_hash_table_size(collector->odd_properties) == MOST_COMPARED ||
        !g_hash_table_add(collector->odd_properties, name))
        return;
    g_autofree char *hint = suggest(name, known);
    if (g_str_has_prefix(hint, "did you mean"))
        notice(collector->notices, "%s:%d: %s '%s' is not used; %s", element->origin.file,
               element->origin.line, what, name, hint);
}

static void note_odd_property(HostCollector *collector, const XmlElement *element)
{
    const char *known[SETTING_COUNT + 5] = {"rack", "site", "role", WATTAGE_PROPERTY};
    for (int id = 0; id < SETTING_COUNT; id++)
        known[id + 4] = SETTINGS[id].name;
    note_near_miss(collector, element, "property", kept(collector, element, "id"), known);
}

static bool read_property(HostCollector *collector, const XmlElement *element, Scope *scope,
                          GError **error)
{
    const char *key = xml_attribute(element, "id"), *value = xml_attribute(element, "value");
    const int id = parameters_find(SETTINGS, key);
    if (id >= 0)
        return settings_read_property(&collector->platform->settings, &scope->own, (SettingId)id,
                                      value, error) ||
               fail_within(error, element->origin);
    if (g_ascii_strcasecmp(key, "rack") == 0) {
        scope->model.rack = kept(collector, element, "value");
        scope->named_rack = true;
    } else if (g_ascii_strcasecmp(key, "site") == 0) {
        scope->model.site = kept(collector, element, "value");
        scope->named_site = true;
    } else if (g_ascii_strcasecmp(key, "role") == 0) {
        scope->model.master_role = g_ascii_strcasecmp(value, "master") == 0;
        if (!scope->model.master_role)
            note_near_miss(collector, element, "role", kept(collector, element, "value"),
                           (const char *const[]){"master", NULL});
    } else if (g_ascii_strcasecmp(key, WATTAGE_PROPERTY) == 0) {
        scope->wattages = kept(collector, element, "value");
        scope->wattages_line = element->origin.line;
    } else {
        note_odd_property(collector, element);
    }
    return true;
}

static void note_link_use(HostCollector *collector, const XmlElement *element, const char *key)
{
    char *link = kept(collector, element, key), *host = kept(collector, element, "id");
    const char *user = g_hash_table_lookup(collector->link_users, link);
    if (user && user != host)
        g_hash_table_add(collector->broken_stars,
                         GINT_TO_POINTER(collector->scopes[element->depth - 1].model.star));
    g_hash_table_insert(collector->link_users, link, host);
}

static void note_special_hosts(HostCollector *collector, const XmlElement *element, const char *one,
                               const char *other)
{
    g_ptr_array_add(collector->special_hosts, kept(collector, element, one));
    g_ptr_array_add(collector->special_hosts, kept(collector, element, other));
}

bool host_collector_start(HostCollector *collector, const XmlElement *element, GError **error)
{
    const int depth = element->depth;
    collector->tags[depth] = (PlatformTag)element->rule;
    switch (element->rule) {
    case TAG_ZONE:
    case TAG_AS:
        return open_zone(collector, element, xml_says(element, "routing", "Cluster"), error);
    case TAG_CLUSTER: {
        const bool flat =
            !xml_attribute(element, "topology") || xml_says(element, "topology", "FLAT");
        const char *shape = xml_attribute(element, "topo_parameters");
        if (!(shape && *shape) &&
            (xml_says(element, "topology", "TORUS") || xml_says(element, "topology", "FAT_TREE") ||
             xml_says(element, "topology", "DRAGONFLY")))
            return fail_at(error, element->origin, "this topology needs topo_parameters; add them");
        return open_zone(collector, element, flat, error) &&
               read_machine(collector, element, error);
    }
    case TAG_CABINET:
    case TAG_PEER:
    case TAG_HOST:
        open_scope(collector, element);
        return read_machine(collector, element, error);
    case TAG_DISK:
        return add_disk(collector, element, error);
    case TAG_CONFIG_PROP:
        if (parameters_find(SETTINGS, xml_attribute(element, "id")) < 0)
            return true;
        if (collector->roots > 0)
            return fail_at(error, element->origin,
                           "<config> follows the hosts; move it above them");
        return read_property(collector, element, &collector->scopes[0], error);
    case TAG_PROP:
        return collector->tags[depth - 1] == TAG_DISK || collector->tags[depth - 1] == TAG_LINK ||
               read_property(collector, element, &collector->scopes[depth - 1], error);
    case TAG_HOST_LINK:
        note_link_use(collector, element, "up");
        note_link_use(collector, element, "down");
        return true;
    case TAG_BYPASS_ROUTE:
        note_special_hosts(collector, element, "src", "dst");
        return true;
    default:
        if (xml_attribute(element, "gw_src"))
            note_special_hosts(collector, element, "gw_src", "gw_dst");
        return true;
    }
}

static bool check_room(const Platform *platform, guint64 hosts, Origin origin, GError **error)
{
    return platform->hosts->len + hosts <= MOST_HOSTS ||
           fail_at(error, origin, "more than %d hosts; use fewer", MOST_HOSTS);
}

static bool add_host(Platform *platform, const Scope *scope, const char *name, GError **error)
{
    const Origin origin = {platform->file, scope->model.line};
    if (!*name)
        return fail_at(error, origin, "the host's id is empty; give it a name");
    const int earlier = platform_find_host(platform, name);
    if (earlier >= 0)
        return fail_at(error, origin, "duplicate host '%s', first declared on line %d; rename one",
                       name, platform_host(platform, earlier)->line);
    if (!check_room(platform, 1, origin, error) || !check_name_length(name, origin, error))
        return false;
    Host host = scope->model;
    host.name = g_string_chunk_insert(platform->strings, name);
    host_settings_overlay(&host.settings, &scope->own);
    g_array_append_val(platform->hosts, host);
    g_hash_table_insert(platform->host_index, (char *)host.name,
                        GUINT_TO_POINTER(platform->hosts->len));
    return true;
}

static bool read_range(char *text, guint64 *first, guint64 *last)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    return ends[0] &&
           g_ascii_string_to_unsigned(g_strstrip(ends[0]), 10, 0, G_MAXINT - 1, first, NULL) &&
           g_ascii_string_to_unsigned(g_strstrip(ends[ends[1] ? 1 : 0]), 10, *first, G_MAXINT - 1,
                                      last, NULL);
}

static bool add_numbered_hosts(Platform *platform, const Scope *scope, GError **error)
{
    const Origin origin = {platform->file, scope->model.line};
    g_auto(GStrv) ranges = g_strsplit(scope->radical, ",", -1);
    g_autoptr(GString) name = g_string_new(NULL);
    for (int i = 0; i == 0 || ranges[i]; i++) {
        guint64 first = 0, last = 0;
        if (!ranges[i] || !read_range(ranges[i], &first, &last))
            return fail_at(
                error, origin,
                "radical=\"%.60s\": not a list of ranges below 2^31; write it as 0-9,12,20-29",
                scope->radical);
        if (!check_room(platform, last - first + 1, origin, error))
            return false;
        for (guint64 number = first; number <= last; number++) {
            g_string_printf(name, "%s%d%s", scope->prefix, (int)number, scope->suffix);
            if (!add_host(platform, scope, name->str, error))
                return false;
        }
    }
    return true;
}

static bool finish(const HostCollector *collector, Origin origin, GError **error)
{
    const Platform *platform = collector->platform;
    for (guint i = 0; i < collector->special_hosts->len; i++) {
        const int host = platform_find_host(platform, collector->special_hosts->pdata[i]);
        if (host >= 0)
            platform_host(platform, host)->star = -1;
    }
    for (int i = 0; i < (int)platform->hosts->len; i++) {
        Host *host = platform_host(platform, i);
        if (g_hash_table_contains(collector->broken_stars, GINT_TO_POINTER(host->star)))
            host->star = -1;
    }
    return platform->hosts->len > 0 ||
           fail_at(error, origin, "the platform has no host; add a <cluster> or a <host>");
}

static bool read_wattage(Scope *scope, const XmlElement *element, GError **error)
{
    return !scope->wattages ||
           wattage_parse(scope->wattages, scope->pstate, &scope->model.wattage, error) ||
           fail_within(error, (Origin){element->origin.file, scope->wattages_line});
}

bool host_collector_end(HostCollector *collector, const XmlElement *element, GError **error)
{
    Scope *scope = &collector->scopes[element->depth];
    switch (element->rule) {
    case TAG_PLATFORM:
        return finish(collector, element->origin, error);
    case TAG_CLUSTER:
    case TAG_CABINET:
        return read_wattage(scope, element, error) &&
               add_numbered_hosts(collector->platform, scope, error);
    case TAG_PEER:
    case TAG_HOST:
        return read_wattage(scope, element, error) &&
               add_host(collector->platform, scope, scope->model.name, error);
    default:
        return true;
    }
}
