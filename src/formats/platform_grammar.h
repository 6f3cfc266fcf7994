/* The elements of SimGrid platform XML, version 4.1, and the parts of the reader that share them:
 * platform_xml.c walks the file, platform_hosts.c collects its hosts, and platform_copy.c writes
 * the copy that SimGrid loads. */
#ifndef FORMATS_PLATFORM_GRAMMAR_H
#define FORMATS_PLATFORM_GRAMMAR_H

#include "formats/xml.h"
#include "model/platform.h"

typedef enum {
    TAG_PLATFORM,
    TAG_CONFIG,
    TAG_CONFIG_PROP,
    TAG_PROP,
    TAG_ZONE,
    TAG_AS,
    TAG_CLUSTER,
    TAG_CABINET,
    TAG_PEER,
    TAG_HOST,
    TAG_DISK,
    TAG_ROUTER,
    TAG_LINK,
    TAG_BACKBONE,
    TAG_HOST_LINK,
    TAG_ROUTE,
    TAG_ZONE_ROUTE,
    TAG_AS_ROUTE,
    TAG_BYPASS_ROUTE,
    TAG_BYPASS_ZONE_ROUTE,
    TAG_BYPASS_AS_ROUTE,
    TAG_LINK_CTN,
    TAG_TRACE,
    TAG_TRACE_CONNECT,
} PlatformTag;

/* Reads a speed, bandwidth, latency or choice, by its name. Of a list, such as a host's
 * speeds, it reads entry `position`. An absent attribute leaves `value` as it is. */
bool platform_quantity(const XmlElement *element, const char *key, int position, double *value,
                       GError **error);

/* Adds ` key="value"` to a tag. */
bool platform_write_attribute(GString *xml, const XmlElement *element, const char *key,
                              const char *value, GError **error);

/* A <link> in the copy. */
typedef struct {
    int line;
    size_t offset; /* after its last attribute */
    bool split;    /* into a link for each direction */
} LinkTag;

typedef struct HostCollector HostCollector;

HostCollector *host_collector_new(Platform *platform, GPtrArray *notices);
bool host_collector_start(HostCollector *collector, const XmlElement *element, GError **error);
bool host_collector_end(HostCollector *collector, const XmlElement *element, GError **error);
void host_collector_free(HostCollector *collector);

typedef struct PlatformCopy PlatformCopy;

PlatformCopy *platform_copy_new(Platform *platform, GPtrArray *notices);
bool platform_copy_start(PlatformCopy *copy, const XmlElement *element, GError **error);
bool platform_copy_end(PlatformCopy *copy, const XmlElement *element, const char *text,
                       GError **error);
void platform_copy_free(PlatformCopy *copy);

#endif
