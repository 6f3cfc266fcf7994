#include "formats/wattage.h"

static bool parse_entry(const char *text, Wattage *wattage, GError **error)
{
    static const slotsim_parameter watts = {WATTAGE_PROPERTY, SLOTSIM_WATTS, .max = 1e12};
    g_auto(GStrv) parts = g_strsplit(text, ":", 4);
    const guint count = g_strv_length(parts);
    if (count != 2 && count != 3)
        return fail(error, FAULT_INPUT,
                    WATTAGE_PROPERTY ": '%.60s' is not IDLE:ALL-CORES or IDLE:EPSILON:ALL-CORES; "
                                     "write watts with decimal points, and a comma between pstates",
                    text);
    wattage->stated = true;
    return parameter_parse(&watts, g_strstrip(parts[0]), &wattage->idle_w, error) &&
           parameter_parse(&watts, g_strstrip(parts[count - 2]), &wattage->epsilon_w, error) &&
           parameter_parse(&watts, g_strstrip(parts[count - 1]), &wattage->all_cores_w, error);
}

bool wattage_parse(const char *text, int pstate, Wattage *wattage, GError **error)
{
    g_auto(GStrv) entries = g_strsplit(text, ",", -1);
    int count = 0;
    for (Wattage other; entries[count]; count++)
        if (!parse_entry(entries[count], count == pstate ? wattage : &other, error))
            return false;
    return pstate < count ||
           fail(error, FAULT_INPUT,
                WATTAGE_PROPERTY
                " has no entry for pstate %d (they count from 0); give one for each speed",
                pstate);
}
