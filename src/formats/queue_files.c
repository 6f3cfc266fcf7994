#include "formats/queue_files.h"

Queues *queue_file_read(const slotsim_parameter *parameter, char **assignments, GError **error)
{
    g_autoptr(Queues) queues = queues_new(parameter->kind);
    for (; *assignments; assignments++) {
        g_auto(GStrv) parts = g_strsplit(*assignments, "=", 2);
        if (g_ascii_strcasecmp(g_strstrip(parts[0]), parameter->name) == 0)
            queues->file = g_intern_string(g_strstrip(parts[1]));
    }
    if (!queues->file)
        return g_steal_pointer(&queues);
    g_autoptr(Source) source = source_read(queues->file, error);
    if (!source || !(parameter->kind == SLOTSIM_FAIR_FILE ? fair_xml_read : capacity_xml_read)(
                       source, queues, error))
        return NULL;
    queues->sha256 = source_sha256(source);
    return g_steal_pointer(&queues);
}
