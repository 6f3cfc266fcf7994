/* Rumen topologies and SLS node files: hosts in racks, and nothing on speeds. They become SimGrid
 * platforms in which each rack is a star, joined to the core by one link. */
#include <math.h>
#include <string.h>

#include "formats/history_files.h"
#include "model/limits.h"

/* SimGrid's time to load grows with racks cubed, and with hosts times racks. */
enum { MOST_RACKS = 1000, MOST_LISTED_HOSTS = 50000 };

typedef struct {
    char *name;
    GString *hosts, *links; /* as XML; SimGrid wants the hosts first */
} Rack;

typedef struct {
    const double *settings;
    GPtrArray *notices;
    GPtrArray *racks;
    GHashTable *rack_index; /* name to Rack */
    GHashTable *host_lines; /* by name */
} Topology;

static void rack_free(void *data)
{
    Rack *rack = data;
    g_free(rack->name);
    g_string_free(rack->hosts, true);
    g_string_free(rack->links, true);
    g_free(rack);
}

static Rack *find_rack(Topology *topology, const char *name, Origin origin, GError **error)
{
    Rack *rack = g_hash_table_lookup(topology->rack_index, name);
    if (rack)
        return rack;
    if (topology->racks->len == MOST_RACKS) {
        fail_at(error, origin, "more than %d racks; use fewer", MOST_RACKS);
        return NULL;
    }
    rack = g_new(Rack, 1);
    *rack = (Rack){g_strdup(name), g_string_new(NULL), g_string_new(NULL)};
    g_ptr_array_add(topology->racks, rack);
    g_hash_table_insert(topology->rack_index, rack->name, rack);
    return rack;
}

static void write_link(GString *xml, const char *name, const char *suffix, double bandwidth,
                       const double *settings)
{
    g_string_append_printf(
        xml, "<link id='%s%s' bandwidth='%.17g' latency='%.17g' sharing_policy='SPLITDUPLEX'/>",
        name, suffix, bandwidth, settings[SET_TOPOLOGY_LATENCY]);
}

static bool check_name(const char *name, Origin origin, GError **error)
{
    if (!check_name_length(name, origin, error))
        return false;
    for (const char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at))
            return fail_at(error, origin, "a name holds a control character; remove it");
    return *name || fail_at(error, origin, "a name is empty; fill it in");
}

/* With `containers`, the host gets one for each core. */
static bool add_host(Topology *topology, const char *rack_name, const char *name,
                     const Record *node, bool containers, GError **error)
{
    static const slotsim_parameter vcores = {"vcores", SLOTSIM_COUNT, .min = 1,
                                             .max = MOST_SLOTS_PER_HOST};
    const Origin origin = record_origin(node);
    const int earlier = GPOINTER_TO_INT(g_hash_table_lookup(topology->host_lines, name));
    if (earlier > 0)
        return fail_at(error, origin, "duplicate host '%s', first listed on line %d; rename one",
                       name, earlier);
    if (g_hash_table_size(topology->host_lines) == MOST_LISTED_HOSTS)
        return fail_at(error, origin,
                       "more than %d hosts; use fewer, or 'slotsim generate platform geo'",
                       MOST_LISTED_HOSTS);
    if (!check_name(name, origin, error) || !check_name(rack_name, origin, error))
        return false;
    Rack *rack = find_rack(topology, rack_name, origin, error);
    if (!rack)
        return false;
    g_hash_table_insert(topology->host_lines, g_strdup(name), GINT_TO_POINTER(origin.line));

    const double *settings = topology->settings;
    const double stated = record_number(node, &vcores);
    const int cores = (int)(isnan(stated) ? settings[SET_TOPOLOGY_CORES] : stated);
    g_autofree char *id = g_markup_escape_text(name, -1);
    g_string_append_printf(rack->hosts, "<host id='%s' speed='%.17g' core='%d'>", id,
                           settings[SET_TOPOLOGY_SPEED], cores);
    if (containers)
        g_string_append_printf(rack->hosts, "<prop id='slots' value='%d'/>", cores);
    g_string_append(rack->hosts, "</host>");
    write_link(rack->hosts, id, "-link", settings[SET_TOPOLOGY_BANDWIDTH], settings);
    g_string_append_printf(rack->links, "<host_link id='%s' up='%s-link_UP' down='%s-link_DOWN'/>",
                           id, id, id);
    return true;
}

/* The leaves are hosts, and the names on the way to them make up their rack's. */
static bool read_branch(Topology *topology, const Record *branch, const char *path, GError **error)
{
    FOR_EACH_RECORD (child, record_holder(branch, "children", RECORD_LIST)) {
        g_autofree char *name = rumen_unescape(record_text(child, "name"));
        if (!name)
            return fail_at(error, record_origin(child), "a rack or host has no \"name\"; add it");
        const Record *below = record_holder(child, "children", RECORD_LIST);
        const bool is_rack = record_next(below, NULL) || (below && !path);
        g_autofree char *longer = path ? g_strconcat(path, "/", name, NULL) : g_strdup(name);
        if (is_rack ? !read_branch(topology, child, longer, error)
                    : !add_host(topology, path ? path : "default-rack", name, child, false, error))
            return false;
    }
    return true;
}

static bool read_rumen_root(void *topology, const Record *root, GError **error)
{
    return read_branch(topology, root, NULL, error);
}

static bool read_sls_rack(void *self, const Record *rack, GError **error)
{
    Topology *topology = self;
    const char *rack_name = record_text(rack, "rack");
    const Record *nodes = record_holder(rack, "nodes", RECORD_LIST);
    if (!rack_name || !nodes)
        return fail_at(error, record_origin(rack), "expected \"rack\" and \"nodes\"; add both");
    int number = 0;
    FOR_EACH_RECORD (node, nodes) {
        if (node->type != RECORD_OBJECT)
            return fail_at(error, record_origin(node), "write each node as {\"node\": \"NAME\"}");
        const char *name = record_text(node, "node");
        g_autofree char *made_up = g_strdup_printf("%s-node%d", rack_name, ++number);
        if (!name)
            notice(topology->notices, "%s:%d: the node has no name, and is called '%s'",
                   record_origin(node).file, record_origin(node).line, made_up);
        if (!add_host(topology, rack_name, name ? name : made_up, node, true, error))
            return false;
    }
    return true;
}

/* The spaces keep these names apart from those of hosts. */
static GString *write_platform(const Topology *topology)
{
    GString *xml =
        g_string_new("<platform version='4.1'><zone id='the cluster' routing='Floyd'>"
                     "<prop id='site' value='cluster'/>"
                     "<zone id='the core' routing='Full'><router id='core switch'/></zone>");
    g_autoptr(GString) routes = g_string_new(NULL);
    for (guint i = 0; i < topology->racks->len; i++) {
        const Rack *rack = topology->racks->pdata[i];
        g_autofree char *id = g_markup_escape_text(rack->name, -1);
        g_string_append_printf(xml,
                               "<zone id='rack %s' routing='Cluster'><prop id='rack' value='%s'/>"
                               "%s<router id='switch of %s'/>%s</zone>",
                               id, id, rack->hosts->str, id, rack->links->str);
        write_link(xml, id, "-uplink", topology->settings[SET_TOPOLOGY_UPLINK], topology->settings);
        g_string_append_printf(routes,
                               "<zoneRoute src='rack %s' dst='the core' gw_src='switch of %s' "
                               "gw_dst='core switch'><link_ctn id='%s-uplink' direction='UP'/>"
                               "</zoneRoute>",
                               id, id, id);
    }
    g_string_append_printf(xml, "%s</zone></platform>", routes->str);
    return xml;
}

bool rumen_topology_recognise(const Source *source)
{
    return source_has_key(source, "children") && source_has_key(source, "name");
}

bool sls_nodes_recognise(const Source *source)
{
    return source_has_key(source, "rack") && source_has_key(source, "nodes");
}

Platform *topology_read(const Source *source, const Settings *overrides, GPtrArray *notices,
                        GError **error)
{
    Settings settings = settings_defaults();
    settings_overlay(&settings, overrides);
    g_autoptr(GPtrArray) racks = g_ptr_array_new_with_free_func(rack_free);
    g_autoptr(GHashTable) rack_index = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) host_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Topology topology = {settings.value, notices, racks, rack_index, host_lines};
    const RecordHandler handler = {sls_nodes_recognise(source) ? read_sls_rack : read_rumen_root};
    if (!records_walk(source, 0, &handler, &topology, error))
        return NULL;
    if (racks->len == 0) {
        fail_at(error, (Origin){source->file, 0}, "the topology has no host; add some");
        return NULL;
    }
    g_autoptr(GString) xml = write_platform(&topology);
    const Source written = {source->file, .text = xml->str, .length = xml->len};
    return platform_xml_read(&written, notices, error);
}
