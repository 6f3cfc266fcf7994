#include "calibrate/fitted_cluster.h"

#include <math.h>
#include <string.h>

#include "generate/decimal.h"

const slotsim_parameter WHAT_IFS[WHAT_IF_COUNT + 1] = {
    [WHAT_IF_MORE_HOSTS] = {"more-hosts", SLOTSIM_COUNT, NULL, 0, 50000,
                            "Hosts to add, of the mean speed and the usual slots"},
    [WHAT_IF_BANDWIDTH] = {"bandwidth", SLOTSIM_BYTE_RATE, NULL, 1, 1e15,
                           "Of every host's link, each way"},
};

static GString *begin_file(void)
{
    return g_string_new("<?xml version=\"1.0\"?>\n"
                        "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                        "<!-- " FITTED_HEADING " -->\n"
                        "<platform version=\"4.1\">\n");
}

static void add_property(GString *xml, int indent, const char *key, const char *value)
{
    g_autofree char *escaped = g_markup_escape_text(value, -1);
    g_string_append_printf(xml, "%*s<prop id=\"%s\" value=\"%s\"/>\n", indent, "", key, escaped);
}

static void add_slots(GString *xml, int indent, const Fit *fit, const int *slots)
{
    add_property(xml, indent, SETTINGS[fit->containers ? SET_SLOTS : SET_MAP_SLOTS].name,
                 decimal(slots[SLOTSIM_MAP]).text);
    if (!fit->containers)
        add_property(xml, indent, SETTINGS[SET_REDUCE_SLOTS].name,
                     decimal(slots[SLOTSIM_REDUCE]).text);
}

static void add_host(GString *xml, const Fit *fit, const RecordedHost *seen, const FittedHost *host,
                     double bandwidth)
{
    g_autofree char *name = g_markup_escape_text(seen->name, -1);
    const int cores =
        host->slots[SLOTSIM_MAP] + (fit->containers ? 0 : host->slots[SLOTSIM_REDUCE]);
    g_string_append_printf(xml, "    <host id=\"%s\" speed=\"%sGf\" core=\"%d\">\n", name,
                           decimal(host->speed).text, cores);
    add_property(xml, 6, "rack", seen->rack ? seen->rack : "default-rack");
    if (memcmp(host->slots, fit->typical_host.slots, sizeof host->slots) != 0)
        add_slots(xml, 6, fit, host->slots);
    g_string_append_printf(xml,
                           "    </host>\n"
                           "    <link id=\"%s-link\" bandwidth=\"%sMBps\" latency=\"0s\" "
                           "sharing_policy=\"SPLITDUPLEX\"/>\n"
                           "    <host_link id=\"%s\" up=\"%s-link_UP\" down=\"%s-link_DOWN\"/>\n",
                           name, decimal(bandwidth / 1e6).text, name, name, name);
}

/* They join the racks in the proportions that those have. */
static void add_new_hosts(GString *xml, const Fit *fit, int count, double bandwidth)
{
    const Evidence *evidence = fit->evidence;
    g_assert(evidence->hosts->len > 0);
    for (int added = 0, number = 1; added < count; number++) {
        g_autofree char *name = g_strdup_printf("added-%d", number);
        if (evidence_find_host(evidence, name) >= 0)
            continue;
        const char *rack = evidence_host(evidence, added++ % (int)evidence->hosts->len)->rack;
        add_host(xml, fit, &(RecordedHost){name, rack}, &fit->typical_host, bandwidth);
    }
}

GString *fitted_platform_xml(const Fit *fit, const WhatIf *what_if)
{
    const double bandwidth = what_if && !isnan(what_if->value[WHAT_IF_BANDWIDTH])
                                 ? what_if->value[WHAT_IF_BANDWIDTH]
                                 : fit_setting(fit, SET_HISTORY_BANDWIDTH);
    GString *xml =
        g_string_append(begin_file(), "  <zone id=\"calibrated\" routing=\"Cluster\">\n");
    add_slots(xml, 4, fit, fit->typical_host.slots);
    for (int host = 0; host < (int)fit->evidence->hosts->len; host++)
        add_host(xml, fit, evidence_host(fit->evidence, host), &fit->hosts[host], bandwidth);
    if (what_if)
        add_new_hosts(xml, fit, (int)fmax(what_if->value[WHAT_IF_MORE_HOSTS], 0), bandwidth);
    return g_string_append(xml, "  </zone>\n</platform>\n");
}

static char *setting_text(const slotsim_parameter *setting, double value)
{
    if (setting->kind == SLOTSIM_CHOICE)
        return parameter_choice(setting, value);
    if (setting->kind == SLOTSIM_BYTE_RATE)
        return g_strconcat(decimal(value / 1e6).text, "MBps", NULL);
    return g_strconcat(decimal(value).text, setting->kind == SLOTSIM_SECONDS ? "s" : "", NULL);
}

GString *fitted_deployment_xml(const Fit *fit)
{
    GString *xml = begin_file();
    g_autofree char *host = g_markup_escape_text(evidence_host(fit->evidence, 0)->name, -1);
    g_string_append_printf(xml, "  <actor host=\"%s\" function=\"master\">\n", host);
    for (SettingId id = HOST_SETTING_COUNT; id < SETTING_COUNT; id++) {
        if (isnan(fit_setting(fit, id)))
            continue;
        g_autofree char *text = setting_text(&SETTINGS[id], fit_setting(fit, id));
        add_property(xml, 4, SETTINGS[id].name, text);
    }
    return g_string_append(xml, "  </actor>\n</platform>\n");
}
