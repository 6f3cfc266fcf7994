#include "formats/platform_profiles.h"

#include "formats/profile.h"
#include "model/limits.h"

/* A <trace_connect> of a bandwidth. SimGrid aborts on those, so each becomes a link's attribute. */
typedef struct {
    Origin origin;
    const char *trace, *link;
} Connection;

struct PlatformProfiles {
    Platform *platform;
    GPtrArray *notices;
    bool noted_failures, noted_latency;
    GHashTable *traces; /* name to position among the profiles + 1 */
    GArray *connections;
    bool trace_is_inline;
    double trace_period;
    double points; /* of all the profiles so far */
};

PlatformProfiles *platform_profiles_new(Platform *platform, GPtrArray *notices)
{
    PlatformProfiles *profiles = g_new(PlatformProfiles, 1);
    *profiles = (PlatformProfiles){
        platform, notices, .traces = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .connections = g_array_new(false, false, sizeof(Connection))};
    return profiles;
}

void platform_profiles_free(PlatformProfiles *profiles)
{
    g_hash_table_unref(profiles->traces);
    g_array_unref(profiles->connections);
    g_free(profiles);
}

/* Takes over the profile's texts. */
static bool add_profile(PlatformProfiles *profiles, Profile profile, Origin origin, GError **error)
{
    g_array_append_val(profiles->platform->profiles, profile);
    profiles->points += profile.points;
    return profiles->points <= MOST_PROFILE_POINTS ||
           fail_at(error, origin,
                   "the profiles have more than %d points, counting each use; thin them out",
                   MOST_PROFILE_POINTS);
}

static void leave_out(PlatformProfiles *profiles, Origin origin, bool of_latency)
{
    bool *noted = of_latency ? &profiles->noted_latency : &profiles->noted_failures;
    if (!*noted)
        notice(profiles->notices, "%s:%d: %s", origin.file, origin.line,
               of_latency ? "latency profiles are left out: links keep their declared latency"
                          : "on/off profiles are left out: timelines are failure-free");
    *noted = true;
}

/* The two kinds of profile look alike, and SimGrid plays either as the other. */
static void note_odd_scale(GPtrArray *notices, const Profile *profile, Origin origin)
{
    const double peak = profile->peak;
    if (g_str_equal(profile->attribute, "speed_file") && peak > 1)
        notice(notices,
               "%s:%d: the speed profile reaches %g times the host's speed; its values are "
               "fractions, such as 0.5",
               origin.file, origin.line, peak);
    if (g_str_equal(profile->attribute, "bandwidth_file") && peak > 0 && peak <= 1)
        notice(notices,
               "%s:%d: the bandwidth profile never exceeds %g; its values are bytes per second",
               origin.file, origin.line, peak);
}

bool platform_profiles_add_file(PlatformProfiles *profiles, const char *key, const char *name,
                                Origin origin, GError **error)
{
    if (!*name)
        return true;
    if (g_str_equal(key, "state_file") || g_str_equal(key, "latency_file")) {
        leave_out(profiles, origin, g_str_equal(key, "latency_file"));
        return true;
    }
    Profile profile = {profiles->platform->xml->len,
                       g_intern_string(g_str_equal(key, "availability_file") ? "speed_file" : key)};
    if (!profile_read(name, origin, &profile, error))
        return false;
    note_odd_scale(profiles->notices, &profile, origin);
    return add_profile(profiles, profile, origin, error);
}

bool platform_profiles_start_trace(PlatformProfiles *profiles, const XmlElement *trace,
                                   GError **error)
{
    static const slotsim_parameter period = {"periodicity", SLOTSIM_NUMBER, .min = -1,
                                             .max = MOST_SECONDS};
    const char *file = xml_attribute(trace, "file");
    profiles->trace_is_inline = !file || !*file;
    g_hash_table_insert(profiles->traces, g_strdup(xml_attribute(trace, "id")),
                        GUINT_TO_POINTER(profiles->platform->profiles->len + 1));
    return xml_quantity(trace, &period, &profiles->trace_period, error);
}

bool platform_profiles_end_trace(PlatformProfiles *profiles, const char *text, Origin origin,
                                 GError **error)
{
    if (!profiles->trace_is_inline)
        return true;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *whole =
        g_strconcat(text, profiles->trace_period > 0 ? "\nPERIODICITY " : NULL,
                    g_ascii_dtostr(digits, sizeof digits, profiles->trace_period), NULL);
    Profile profile = {profiles->platform->xml->len, "file"};
    return profile_parse(whole, origin, &profile, error) &&
           add_profile(profiles, profile, origin, error);
}

bool platform_profiles_connect(PlatformProfiles *profiles, const XmlElement *element,
                               GError **error)
{
    if (xml_says(element, "kind", "BANDWIDTH")) {
        GStringChunk *strings = profiles->platform->strings;
        const Connection connection = {
            element->origin, g_string_chunk_insert(strings, xml_attribute(element, "trace")),
            g_string_chunk_insert(strings, xml_attribute(element, "element"))};
        g_array_append_val(profiles->connections, connection);
        return true;
    }
    leave_out(profiles, element->origin, xml_says(element, "kind", "LATENCY"));
    return platform_quantity(element, "kind", 0, &(double){0}, error);
}

static int compare_offsets(const void *left, const void *right)
{
    const size_t a = ((const Profile *)left)->offset, b = ((const Profile *)right)->offset;
    return (a > b) - (a < b);
}

bool platform_profiles_finish(PlatformProfiles *profiles, GHashTable *links, GError **error)
{
    GArray *all = profiles->platform->profiles;
    for (guint i = 0; i < profiles->connections->len; i++) {
        const Connection *connection = &g_array_index(profiles->connections, Connection, i);
        const guint trace =
            GPOINTER_TO_UINT(g_hash_table_lookup(profiles->traces, connection->trace));
        const LinkTag *link = g_hash_table_lookup(links, connection->link);
        if (!trace || !link)
            return fail_at(error, connection->origin,
                           "there is no <%s> with id '%s'; correct the name",
                           trace ? "link" : "trace", trace ? connection->link : connection->trace);
        const Profile *traced = &g_array_index(all, Profile, trace - 1);
        const Profile profile = {link->offset, "bandwidth_file", g_strdup(traced->text),
                                 .points = traced->points};
        if (!add_profile(profiles, profile, connection->origin, error))
            return false;
    }
    g_array_sort(all, compare_offsets);
    return true;
}
