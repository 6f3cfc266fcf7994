#include "formats/queue_files.h"

bool queue_file_read(const char *path, Queues *queues, GError **error)
{
    g_autoptr(Source) source = source_read(path, error);
    queues->file = g_intern_string(path);
    if (!source || !(queues->kind == SLOTSIM_FAIR_FILE ? fair_xml_read
                                                       : capacity_xml_read)(source, queues, error))
        return false;
    queues->sha256 = source_sha256(source);
    return true;
}
