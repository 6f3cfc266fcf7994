/* The machines of Deol and NagaRaju (2021): each runs one task at a time, on input that it fetches
 * from a store. They may carry a background load that repeats. */
#include "generate/batch.h"
#include "generate/decimal.h"
#include "generate/draws.h"
#include "generate/preset.h"
#include "model/limits.h"

enum { MACHINES, RACKS, LOAD, LOAD_STEP };
enum { LOAD_NONE, LOAD_STEADY, LOAD_PATTERN };

static const slotsim_parameter PARAMETERS[] = {
    [MACHINES] = {"machines", SLOTSIM_COUNT, "10", 1, 10000, "Number of machines"},
    [RACKS] = {"racks", SLOTSIM_COUNT, "2", 1, 10000, "Racks that they are dealt to in turn"},
    [LOAD] = {"load", SLOTSIM_CHOICE, "none", 0, 0, "Background load: none, steady or pattern",
              "none steady pattern"},
    [LOAD_STEP] = {"load-step", SLOTSIM_SECONDS, "6s", 1e-3, MOST_SECONDS / 2,
                   "Time for which a pattern stays at each of its two levels"},
    {0},
};

static void write_load(const Recipe *recipe, int machine, GString *xml)
{
    Random random = draws_for(recipe->seed, DRAW_SERVER, machine, 1);
    const double light = draw_uniform(&random, 0, 0.3), heavy = draw_uniform(&random, light, 0.9);
    const bool begins_heavy = draw_chance(&random, 0.5);
    const double step_s = recipe->value[LOAD_STEP];
    if (recipe->value[LOAD] == LOAD_STEADY)
        g_string_append_printf(xml, "    <trace id=\"load%d\" periodicity=\"-1\">0 %s</trace>\n",
                               machine, decimal(1 - (light + heavy) / 2).text);
    else
        g_string_append_printf(
            xml, "    <trace id=\"load%d\" periodicity=\"%s\">0 %s\n%s %s</trace>\n", machine,
            decimal(2 * step_s).text, decimal(1 - (begins_heavy ? heavy : light)).text,
            decimal(step_s).text, decimal(1 - (begins_heavy ? light : heavy)).text);
    g_string_append_printf(
        xml, "    <trace_connect kind=\"SPEED\" trace=\"load%d\" element=\"vm%d\"/>\n", machine,
        machine);
}

static void write_link(const char *host, double bandwidth, GString *xml)
{
    g_string_append_printf(xml,
                           "    <link id=\"%s-link\" bandwidth=\"%sMBps\" latency=\"0\""
                           " sharing_policy=\"SPLITDUPLEX\"/>\n"
                           "    <host_link id=\"%s\" up=\"%s-link_UP\" down=\"%s-link_DOWN\"/>\n",
                           host, decimal(bandwidth).text, host, host, host);
}

/* A task uses all of a machine's processors, so they are one core. */
static void write_machine(const Recipe *recipe, int machine, GString *xml)
{
    Random random = draws_for(recipe->seed, DRAW_SERVER, machine, 0);
    const double mips = draw_uniform(&random, 514, 1028);
    const int processors = draw_between(&random, 1, 3);
    const double bandwidth = draw_uniform(&random, 500, 1000);
    const double price = draw_uniform(&random, 1, 100);
    g_autofree char *name = g_strdup_printf("vm%d", machine);
    g_string_append_printf(xml,
                           "    <host id=\"%s\" speed=\"%sMf\">\n"
                           "      <prop id=\"rack\" value=\"r%d\"/>\n"
                           "      <prop id=\"slots\" value=\"1\"/>\n"
                           "      <prop id=\"price\" value=\"%s\"/>\n"
                           "    </host>\n",
                           name, decimal(mips * processors).text,
                           machine % (int)recipe->value[RACKS], decimal(price).text);
    write_link(name, bandwidth, xml);
}

static bool fill(const Recipe *recipe, Draft *draft, GError **error G_GNUC_UNUSED)
{
    const int machines = (int)recipe->value[MACHINES];
    GString *xml = draft->zone;
    draft->hosts = machines + 1;
    g_string_append(xml, "  <zone id=\"cloud\" routing=\"Cluster\">\n"
                         "    <prop id=\"heartbeat\" value=\"0\"/>\n");
    for (int machine = 0; machine < machines; machine++)
        write_machine(recipe, machine, xml);
    g_string_append(xml, "    <host id=\"" BATCH_STORE "\" speed=\"1Gf\">\n"
                         "      <prop id=\"rack\" value=\"r0\"/>\n"
                         "      <prop id=\"slots\" value=\"0\"/>\n"
                         "    </host>\n");
    write_link(BATCH_STORE, 1000.0 * machines, xml); /* never a limit */
    for (int machine = 0; recipe->value[LOAD] != LOAD_NONE && machine < machines; machine++)
        write_load(recipe, machine, xml);
    g_string_append(xml, "  </zone>\n");
    return true;
}

const Preset BATCH_PLATFORM = {
    .kind = PRESET_PLATFORM,
    .name = "batch",
    .summary = "Unequal one-slot machines and a store, as in Deol and NagaRaju (2021)",
    .parameters = PARAMETERS,
    .fill = fill,
};
