/* The values of a platform's attributes: checked, then written in the form that SimGrid expects. */
#include <string.h>

#include "formats/platform_grammar.h"
#include "model/limits.h"

#define RATE(name)                                             \
    {                                                          \
        name, SLOTSIM_BYTE_RATE, .min = 1e-6, .max = MOST_FLOP \
    }

static const slotsim_parameter ATTRIBUTES[] = {
    {"speed", SLOTSIM_FLOP, .min = 1e-6, .max = MOST_FLOP},
    RATE("bandwidth"),
    RATE("bw"),
    RATE("bb_bw"),
    RATE("bw_in"),
    RATE("bw_out"),
    RATE("read_bw"),
    RATE("write_bw"),
    RATE("limiter_link"),
    RATE("loopback_bw"),
    {"latency", SLOTSIM_SECONDS, .max = MOST_SECONDS},
    {"lat", SLOTSIM_SECONDS, .max = MOST_SECONDS},
    {"bb_lat", SLOTSIM_SECONDS, .max = MOST_SECONDS},
    {"loopback_lat", SLOTSIM_SECONDS, .max = MOST_SECONDS},
    {"routing", SLOTSIM_CHOICE,
     .choices = "Full Floyd Dijkstra DijkstraCache Cluster Vivaldi Wifi None"},
    {"sharing_policy", SLOTSIM_CHOICE, .choices = "SHARED SPLITDUPLEX FULLDUPLEX FATPIPE WIFI"},
    {"bb_sharing_policy", SLOTSIM_CHOICE, .choices = "SHARED FATPIPE"},
    {"topology", SLOTSIM_CHOICE, .choices = "FLAT TORUS FAT_TREE DRAGONFLY"},
    {"symmetrical", SLOTSIM_CHOICE, .choices = "YES NO"},
    {"direction", SLOTSIM_CHOICE, .choices = "UP DOWN NONE"},
    {"kind", SLOTSIM_CHOICE, .choices = "SPEED BANDWIDTH LATENCY HOST_AVAIL LINK_AVAIL"},
    {0},
};

/* Speeds are listed with commas. With no unit before it, a comma is more likely a decimal one, and
 * is left for the number's parser to refuse. */
static char **split_list(const char *text)
{
    const char *comma = strchr(text, ',');
    const bool decimal = comma && comma > text && g_ascii_isdigit(comma[-1]);
    return g_strsplit(*text ? text : " ", ",", decimal ? 1 : -1);
}

bool platform_quantity(const XmlElement *element, const char *key, int position, double *value,
                       GError **error)
{
    const char *text = xml_attribute(element, key);
    if (!text)
        return true;
    g_auto(GStrv) list = split_list(text);
    const int last = (int)g_strv_length(list) - 1;
    if (!parameter_parse(&ATTRIBUTES[parameters_find(ATTRIBUTES, key)], list[MIN(position, last)],
                         value, error))
        return fail_within(error, element->origin);
    return position <= last ||
           fail_at(error, element->origin,
                   "pstate %d is beyond the list of speeds (they count from 0); lower it",
                   position);
}

static bool append_checked(GString *xml, const slotsim_parameter *attribute, const char *text,
                           bool may_be_list, GError **error)
{
    static const char *const units[] = {
        [SLOTSIM_SECONDS] = "s", [SLOTSIM_FLOP] = "f", [SLOTSIM_BYTE_RATE] = "Bps"};
    g_auto(GStrv) list = split_list(text);
    if (list[1] && !may_be_list)
        return fail(error, FAULT_INPUT, "%s=\"%.60s\": a list; keep one value", attribute->name,
                    text);
    for (int i = 0; list[i]; i++) {
        double value = 0;
        if (!parameter_parse(attribute, list[i], &value, error))
            return false;
        if (i > 0)
            g_string_append_c(xml, ',');
        if (attribute->kind == SLOTSIM_CHOICE) {
            g_autofree char *word = parameter_choice(attribute, value);
            g_string_append(xml, word);
        } else {
            char digits[G_ASCII_DTOSTR_BUF_SIZE];
            g_string_append(xml, g_ascii_dtostr(digits, sizeof digits, value));
            g_string_append(xml, units[attribute->kind]);
        }
    }
    return true;
}

static bool takes_list(const XmlElement *element, const char *key)
{
    return g_str_equal(key, "speed") ||
           (g_str_equal(key, "bandwidth") && xml_says(element, "sharing_policy", "WIFI"));
}

bool platform_write_attribute(GString *xml, const XmlElement *element, const char *key,
                              const char *value, GError **error)
{
    const int checked = parameters_find(ATTRIBUTES, key);
    const bool optional = !g_str_equal(key, "bw") && !g_str_equal(key, "lat");
    if (checked >= 0 && !*value && element->rule == TAG_CLUSTER && optional)
        return true; /* an empty attribute is SimGrid's way to say "no such link" */

    g_string_append_c(xml, ' ');
    g_string_append(g_string_append(xml, key), "=\"");
    if (checked < 0) {
        g_autofree char *escaped = g_markup_escape_text(value, -1);
        g_string_append(xml, escaped);
    } else if (!append_checked(xml, &ATTRIBUTES[checked], value, takes_list(element, key), error)) {
        return fail_within(error, element->origin);
    }
    g_string_append_c(xml, '"');
    return true;
}
