/* Schedulers in shared libraries. */
#ifndef EXPERIMENT_PLUGIN_H
#define EXPERIMENT_PLUGIN_H

#include "model/scenario.h"

/* How much of NAME[:key=value,...] is the path of a library; 0 if NAME is not one. */
size_t plugin_path_length(const char *text);

/* Loads the library, and checks the table that it declares. */
Plugin *plugin_open(const char *path, GError **error);
void plugin_close(Plugin *plugin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plugin, plugin_close)

#endif
