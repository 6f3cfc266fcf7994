/* Hadoop's configuration XML: a flat list of properties. */
#ifndef FORMATS_HADOOP_CONF_H
#define FORMATS_HADOOP_CONF_H

#include "formats/source.h"

/* `value` is NULL if the property has none. */
typedef void PropertyHandler(void *self, const char *name, const char *value, Origin origin);

/* `wanted` names the file in the complaint about another root. */
bool hadoop_conf_walk(const Source *source, const char *wanted, PropertyHandler *take, void *self,
                      GError **error);

#endif
