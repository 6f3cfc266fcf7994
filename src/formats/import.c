#include "formats/import.h"

void import_fact(const Import *into, const char *key, const char *label, double value,
                 slotsim_kind kind)
{
    if (into->facts)
        g_array_append_vals(into->facts, &((Fact){key, label, value, kind}), 1);
}

static bool is_taken(const char *wanted, int copy, GHashTable *taken)
{
    g_autofree char *name = g_strdup_printf("%s-%d", wanted, copy);
    return g_hash_table_contains(taken, name);
}

/* By bisection, since a trace may use one name for all its jobs. */
char *format_unused_name(const char *wanted, GHashTable *taken)
{
    if (!g_hash_table_contains(taken, wanted))
        return g_strdup(wanted);
    int used = 1, unused = 2;
    for (; unused <= G_MAXINT / 2 && is_taken(wanted, unused, taken); unused *= 2)
        used = unused;
    while (unused - used > 1) {
        const int middle = used + (unused - used) / 2;
        *(is_taken(wanted, middle, taken) ? &used : &unused) = middle;
    }
    return g_strdup_printf("%s-%d", wanted, unused);
}
