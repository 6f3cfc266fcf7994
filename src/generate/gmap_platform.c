/* Farms of servers that differ in their power curves, after Gao, Wang, Gupta and Pedram (2013). */
#include "generate/decimal.h"
#include "generate/draws.h"
#include "generate/preset.h"
#include "model/limits.h"

enum { SERVERS, FARMS, CPU, MEMORY, NEAR, FAR, MIN_ALPHA, MAX_ALPHA, MIN_BETA, MAX_BETA };

/* Every pair of farms has a route. */
enum { MOST_FARMS = 200 };

static const slotsim_parameter PARAMETERS[] = {
    [SERVERS] = {"servers", SLOTSIM_COUNT, "15", 1, MOST_HOSTS, "Number of servers"},
    [FARMS] = {"farms", SLOTSIM_COUNT, "2", 1, MOST_FARMS, "Farms that they are divided among"},
    [CPU] = {"cpu", SLOTSIM_COUNT, "16", 1, MOST_SLOTS_PER_HOST, "Cores and slots of a server"},
    [MEMORY] = {"memory", SLOTSIM_BYTES, "16GiB", 1, MOST_BYTES, "Memory of a server"},
    [NEAR] = {"near-bandwidth", SLOTSIM_BYTE_RATE, "3MBps", 1e3, 1e15, "A server's link"},
    [FAR] = {"far-bandwidth", SLOTSIM_BYTE_RATE, "1MBps", 1e3, 1e15, "A farm's link"},
    [MIN_ALPHA] = {"min-alpha", SLOTSIM_NUMBER, "0.3", 0, 1e6, "Least power-alpha of a server"},
    [MAX_ALPHA] = {"max-alpha", SLOTSIM_NUMBER, "0.8", 0, 1e6, "Greatest power-alpha"},
    [MIN_BETA] = {"min-beta", SLOTSIM_NUMBER, "8", 0, 1e6, "Least power-beta of a server"},
    [MAX_BETA] = {"max-beta", SLOTSIM_NUMBER, "12", 0, 1e6, "Greatest power-beta"},
    {0},
};

static void write_link(GString *xml, const char *start, int number, double bandwidth)
{
    g_string_append_printf(
        xml, "%s%d\" bandwidth=\"%sMBps\" latency=\"0s\" sharing_policy=\"SPLITDUPLEX\"/>\n", start,
        number, decimal(bandwidth / 1e6).text);
}

static void write_server(const Recipe *recipe, int server, GString *xml)
{
    const double *value = recipe->value;
    Random random = draws_for(recipe->seed, DRAW_SERVER, server, 0);
    const Readable alpha = decimal(draw_uniform(&random, value[MIN_ALPHA], value[MAX_ALPHA]));
    const Readable beta = decimal(draw_uniform(&random, value[MIN_BETA], value[MAX_BETA]));
    g_string_append_printf(xml,
                           "      <host id=\"s%d\" speed=\"1Gf\" core=\"%.0f\">\n"
                           "        <prop id=\"power-alpha\" value=\"%s\"/>\n"
                           "        <prop id=\"power-beta\" value=\"%s\"/>\n"
                           "      </host>\n",
                           server, value[CPU], alpha.text, beta.text);
    write_link(xml, "      <link id=\"l", server, value[NEAR]);
    g_string_append_printf(xml, "      <host_link id=\"s%d\" up=\"l%d_UP\" down=\"l%d_DOWN\"/>\n",
                           server, server, server);
}

static void write_farm(const Recipe *recipe, int farm, GString *xml)
{
    const int servers = (int)recipe->value[SERVERS], farms = (int)recipe->value[FARMS];
    g_string_append_printf(xml, "    <zone id=\"farm%d\" routing=\"Cluster\">\n", farm);
    for (int server = servers * farm / farms; server < servers * (farm + 1) / farms; server++)
        write_server(recipe, server, xml);
    g_string_append_printf(xml, "      <router id=\"gate%d\"/>\n    </zone>\n", farm);
    write_link(xml, "    <link id=\"uplink", farm, recipe->value[FAR]);
}

static void write_route(GString *xml, int from, int to)
{
    g_string_append_printf(
        xml,
        "    <zoneRoute src=\"farm%d\" dst=\"farm%d\" gw_src=\"gate%d\" gw_dst=\"gate%d\">\n"
        "      <link_ctn id=\"uplink%d\" direction=\"UP\"/>\n"
        "      <link_ctn id=\"uplink%d\" direction=\"DOWN\"/>\n"
        "    </zoneRoute>\n",
        from, to, from, to, from, to);
}

static bool fill(const Recipe *recipe, Draft *draft, GError **error)
{
    const double *value = recipe->value;
    if (!preset_check_order(recipe, FARMS, SERVERS, error) ||
        !preset_check_order(recipe, MIN_ALPHA, MAX_ALPHA, error) ||
        !preset_check_order(recipe, MIN_BETA, MAX_BETA, error) ||
        !preset_check_limit(value[SERVERS] * value[CPU], MOST_SLOTS, "slots",
                            "lower servers or cpu", error))
        return false;
    draft->hosts = (int)value[SERVERS];
    g_string_append_printf(draft->zone,
                           "  <zone id=\"cloud\" routing=\"Full\">\n"
                           "    <prop id=\"slots\" value=\"%.0f\"/>\n"
                           "    <prop id=\"memory\" value=\"%.0fB\"/>\n"
                           "    <prop id=\"heartbeat\" value=\"0\"/>\n",
                           value[CPU], value[MEMORY]);
    for (int farm = 0; farm < (int)value[FARMS]; farm++)
        write_farm(recipe, farm, draft->zone);
    for (int from = 0; from < (int)value[FARMS]; from++)
        for (int to = from + 1; to < (int)value[FARMS]; to++)
            write_route(draft->zone, from, to);
    g_string_append(draft->zone, "  </zone>\n");
    return true;
}

const Preset GMAP_PLATFORM = {
    .kind = PRESET_PLATFORM,
    .name = "gmap",
    .summary = "Farms of servers with unequal power curves, as in Gao et al. (2013)",
    .parameters = PARAMETERS,
    .fill = fill,
};
