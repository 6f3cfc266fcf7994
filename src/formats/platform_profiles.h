/* The profiles of a platform, while its copy for SimGrid is written. Each is noted with the place
 * in the copy where the attribute that names it belongs. */
#ifndef FORMATS_PLATFORM_PROFILES_H
#define FORMATS_PLATFORM_PROFILES_H

#include "formats/platform_grammar.h"

typedef struct PlatformProfiles PlatformProfiles;

PlatformProfiles *platform_profiles_new(Platform *platform, GPtrArray *notices);
void platform_profiles_free(PlatformProfiles *profiles);

/* For an attribute such as speed_file, of the tag that the copy ends in. */
bool platform_profiles_add_file(PlatformProfiles *profiles, const char *key, const char *name,
                                Origin origin, GError **error);
bool platform_profiles_start_trace(PlatformProfiles *profiles, const XmlElement *trace,
                                   GError **error);
bool platform_profiles_end_trace(PlatformProfiles *profiles, const char *text, Origin origin,
                                 GError **error);
/* For a <trace_connect> of anything but a speed, which SimGrid connects itself. */
bool platform_profiles_connect(PlatformProfiles *profiles, const XmlElement *element,
                               GError **error);
/* `links` leads from a name to its LinkTag. */
bool platform_profiles_finish(PlatformProfiles *profiles, GHashTable *links, GError **error);

#endif
