/* What the platform and deployment files say. Links and routes stay with SimGrid. */
#ifndef MODEL_PLATFORM_H
#define MODEL_PLATFORM_H

#include "model/settings.h"

typedef struct {
    const char *name;
    double read_rate, write_rate;
} Disk;

/* SimGrid's wattage_per_state, at a host's pstate. */
typedef struct {
    bool stated;
    double idle_w, epsilon_w, all_cores_w;
} Wattage;

typedef struct {
    const char *name, *rack, *site;
    int line;
    double speed; /* of one core */
    int cores;
    int first_disk, disk_count;
    bool master_role;
    /* Hosts of one star differ in their routes only by links of their own. -1 if in none. */
    int star;
    HostSettings settings;
    Wattage wattage;
} Host;

/* A speed or bandwidth profile. The attribute that names its file is left out of the platform's
 * XML, at `offset`. */
typedef struct {
    size_t offset;
    const char *attribute;
    char *text;
    int points;
    double peak;      /* its largest value; NaN if the values are drawn at random */
    const char *file; /* NULL for one written in the platform */
    char *sha256;
} Profile;

typedef struct {
    const char *file;
    GArray *hosts;          /* Host, in the file's order */
    GHashTable *host_index; /* name to position + 1 */
    GArray *disks;          /* Disk */
    int star_count;
    Settings settings;
    GString *xml;     /* as SimGrid accepts it, every element on the user's line */
    GArray *profiles; /* Profile, by ascending offset */
    /* Name to line, of the links that routes use and no element declares. A cluster may. */
    GHashTable *undeclared_links;
    GHashTable *link_bandwidths; /* SimGrid's name to double, of each <link> */
    int wifi_line;               /* of the first Wi-Fi link, or 0 */
    GStringChunk *strings;
} Platform;

Platform *platform_new(const char *file);
void platform_free(Platform *platform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Platform, platform_free)

static inline Host *platform_host(const Platform *platform, int host)
{
    return &g_array_index(platform->hosts, Host, host);
}

/* A host's position, or -1. */
int platform_find_host(const Platform *platform, const char *name);
/* The same, with an error for an unknown name. */
int platform_require_host(const Platform *platform, const char *name, Origin origin,
                          GError **error);

typedef enum { ROLE_MASTER, ROLE_NAMENODE, ROLE_CONTROLLER, ROLE_WORKER, ROLE_COUNT } Role;

extern const char *const ROLE_NAMES[ROLE_COUNT + 1];

typedef struct {
    Role role;
    const char *host;
    Origin origin;
    HostSettings settings;
} DeployedActor;

typedef struct {
    GArray *actors; /* DeployedActor */
    Settings settings;
    GStringChunk *strings;
} Deployment;

Deployment *deployment_new(void);
void deployment_free(Deployment *deployment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Deployment, deployment_free)

#endif
