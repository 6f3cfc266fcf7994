/* SimGrid platform XML. SimGrid aborts on many faults and passes over others, so the file is
 * checked here first. */
#include "formats/formats.h"
#include "formats/platform_grammar.h"
#include "model/limits.h"

#define ZONES "zone AS"
#define SPEED "speed power" /* one of them is required */
#define ENDS_AND_GATEWAYS "src dst gw_src gw_dst"

static const XmlRule GRAMMAR[] = {
    [TAG_PLATFORM] = {"platform", "", "", "version"},
    [TAG_CONFIG] = {"config", "platform", "", "id"},
    [TAG_CONFIG_PROP] = {"prop", "config", "id value", ""},
    [TAG_PROP] = {"prop", ZONES " cluster host disk link", "id value", ""},
    [TAG_ZONE] = {"zone", ZONES " platform", "id routing", ""},
    [TAG_AS] = {"AS", ZONES " platform", "id routing", ""},
    [TAG_CLUSTER] = {"cluster", ZONES " platform", "id prefix suffix radical bw lat",
                     SPEED
                     " core sharing_policy topology topo_parameters bb_bw bb_lat bb_sharing_policy "
                     "router_id limiter_link loopback_bw loopback_lat"},
    [TAG_CABINET] = {"cabinet", ZONES, "id prefix suffix radical bw lat", SPEED},
    [TAG_PEER] = {"peer", ZONES, "id bw_in bw_out",
                  SPEED " lat coordinates speed_file availability_file state_file"},
    [TAG_HOST] =
        {"host", ZONES, "id",
         SPEED
         " availability state core pstate coordinates speed_file availability_file state_file"},
    [TAG_DISK] = {"disk", "host", "read_bw write_bw", "id"},
    [TAG_ROUTER] = {"router", ZONES, "id", "coordinates"},
    [TAG_LINK] = {"link", ZONES, "id bandwidth",
                  "latency state sharing_policy bandwidth_file latency_file state_file"},
    [TAG_BACKBONE] = {"backbone", ZONES, "id bandwidth latency", ""},
    [TAG_HOST_LINK] = {"host_link", ZONES, "id up down", ""},
    [TAG_ROUTE] = {"route", ZONES, "src dst", "symmetrical"},
    [TAG_ZONE_ROUTE] = {"zoneRoute", ZONES, ENDS_AND_GATEWAYS, "symmetrical"},
    [TAG_AS_ROUTE] = {"ASroute", ZONES, ENDS_AND_GATEWAYS, "symmetrical"},
    [TAG_BYPASS_ROUTE] = {"bypassRoute", ZONES, "src dst", ""},
    [TAG_BYPASS_ZONE_ROUTE] = {"bypassZoneRoute", ZONES, ENDS_AND_GATEWAYS, ""},
    [TAG_BYPASS_AS_ROUTE] = {"bypassASroute", ZONES, ENDS_AND_GATEWAYS, ""},
    [TAG_LINK_CTN] = {"link_ctn",
                      "route zoneRoute ASroute bypassRoute bypassZoneRoute bypassASroute", "id",
                      "direction"},
    [TAG_TRACE] = {"trace", ZONES " platform", "id periodicity", "file", .has_text = true},
    [TAG_TRACE_CONNECT] = {"trace_connect", ZONES " platform", "trace element", "kind"},
    {0},
};

typedef struct {
    HostCollector *hosts;
    PlatformCopy *copy;
    bool in_self_route;
} Reader;

static bool check_version(const XmlElement *root, GError **error)
{
    static const slotsim_parameter range = {"version", SLOTSIM_NUMBER, .max = 4.1};
    double version = 4.1;
    if (!xml_quantity(root, &range, &version, error))
        return false;
    if (version < 3)
        return fail_at(error, root->origin,
                       "platform version %g is too old; convert the file to version 4.1 with "
                       "SimGrid's simgrid_update_xml",
                       version);
    return true;
}

/* Version 3 could start a host at part of its speed, and a host or a link switched off. */
static bool check_initial_state(const XmlElement *element, GError **error)
{
    static const slotsim_parameter range = {"availability", SLOTSIM_NUMBER, .max = MOST_FLOP};
    double availability = 1;
    if (!xml_quantity(element, &range, &availability, error))
        return false;
    if (availability != 1)
        return fail_at(error, element->origin,
                       "availability is not 1; multiply the host's power by it, and remove it");
    return !xml_attribute(element, "state") || xml_says(element, "state", "ON") ||
           fail_at(error, element->origin,
                   "state is not ON, but timelines are failure-free; remove it, or the <%s>",
                   element->name);
}

/* Gives the element the attributes of version 4.1. */
static bool modernise(const XmlElement *element, XmlElement *modern, GError **error)
{
    *modern = *element;
    modern->attribute_count = 0;
    for (int i = 0; i < element->attribute_count; i++) {
        const char *key = element->keys[i];
        if (g_str_equal(key, "availability") || g_str_equal(key, "state"))
            continue;
        const bool connects_power = g_str_equal(key, "kind") && xml_says(element, key, "POWER");
        modern->keys[modern->attribute_count] = g_str_equal(key, "power") ? "speed" : key;
        modern->values[modern->attribute_count++] = connects_power ? "SPEED" : element->values[i];
    }
    if (xml_attribute(element, "speed") && xml_attribute(element, "power"))
        return fail_at(error, element->origin, "power is the old name of speed; keep one");
    if (g_str_has_prefix(GRAMMAR[element->rule].optional, SPEED) &&
        !xml_require(modern, "speed", error))
        return false;
    return check_initial_state(element, error);
}

/* Old platforms route each zone to itself. SimGrid now refuses that, and no transfer would use it.
 */
static bool is_self_route(const XmlElement *element)
{
    const char *source = xml_attribute(element, "src");
    return source && g_str_equal(source, xml_attribute(element, "dst"));
}

static bool on_start(void *self, const XmlElement *element, GError **error)
{
    Reader *reader = self;
    reader->in_self_route = reader->in_self_route || is_self_route(element);
    if (reader->in_self_route)
        return true;
    XmlElement modern;
    return (element->rule != TAG_PLATFORM || check_version(element, error)) &&
           modernise(element, &modern, error) &&
           host_collector_start(reader->hosts, &modern, error) &&
           platform_copy_start(reader->copy, &modern, error);
}

static bool on_end(void *self, const XmlElement *element, const char *text, GError **error)
{
    Reader *reader = self;
    if (reader->in_self_route) {
        reader->in_self_route = element->rule == TAG_LINK_CTN;
        return true;
    }
    return host_collector_end(reader->hosts, element, error) &&
           platform_copy_end(reader->copy, element, text, error);
}

Platform *platform_xml_read(const Source *source, GPtrArray *notices, GError **error)
{
    static const XmlHandler handler = {GRAMMAR, on_start, on_end};
    g_autoptr(Platform) platform = platform_new(source->file);
    Reader reader = {host_collector_new(platform, notices), platform_copy_new(platform, notices)};
    const bool read = xml_walk(source, &handler, &reader, error);
    host_collector_free(reader.hosts);
    platform_copy_free(reader.copy);
    return read ? g_steal_pointer(&platform) : NULL;
}
