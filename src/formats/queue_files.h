/* The files of Hadoop's Fair and Capacity schedulers, in the forms of Hadoop 1 and of YARN. */
#ifndef FORMATS_QUEUE_FILES_H
#define FORMATS_QUEUE_FILES_H

#include "formats/source.h"
#include "model/queues.h"

/* Each fills in a fresh Queues of its kind. */
bool fair_xml_read(const Source *source, Queues *queues, GError **error);
bool capacity_xml_read(const Source *source, Queues *queues, GError **error);
/* With the reader for the queues' kind. Notes the file and its hash there. */
bool queue_file_read(const char *path, Queues *queues, GError **error);

#endif
