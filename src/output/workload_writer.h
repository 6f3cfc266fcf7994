/* Writes a workload in the native format. Reading it back gives the same workload, bit for bit. */
#ifndef OUTPUT_WORKLOAD_WRITER_H
#define OUTPUT_WORKLOAD_WRITER_H

#include "model/workload.h"

/* `comment` (or NULL) heads the file. */
GString *workload_to_xml(const Workload *workload, const char *comment);

#endif
