#include "model/cluster.h"

#include <math.h>

#include "model/limits.h"

/* Hadoop's JobTracker takes 100 heartbeats a second, and none more often than every 3 s. */
static const double HEARTBEATS_PER_S = 100, SHORTEST_DEFAULT_HEARTBEAT_S = 3;

typedef struct {
    const DeployedActor **worker_on; /* by host */
    bool names_workers;
    HostSettings for_all_workers;
} Roles;

static bool read_roles(Cluster *cluster, const Deployment *deployment, Roles *roles, GError **error)
{
    for (guint i = 0; deployment && i < deployment->actors->len; i++) {
        const DeployedActor *actor = &g_array_index(deployment->actors, DeployedActor, i);
        const int host =
            platform_require_host(cluster->platform, actor->host, actor->origin, error);
        if (host < 0)
            return false;
        if (actor->role == ROLE_WORKER) {
            roles->worker_on[host] = actor;
            roles->names_workers = true;
        } else {
            cluster->role_host[actor->role] = host;
            host_settings_overlay(&roles->for_all_workers, &actor->settings);
        }
    }
    return true;
}

static void place_unnamed_roles(Cluster *cluster)
{
    int *master = &cluster->role_host[ROLE_MASTER];
    for (int host = 0; *master < 0 && host < (int)cluster->platform->hosts->len; host++)
        if (platform_host(cluster->platform, host)->master_role)
            *master = host;
    *master = MAX(*master, 0);
    for (int role = 0; role < ROLE_WORKER; role++)
        if (cluster->role_host[role] < 0)
            cluster->role_host[role] = *master;
}

static int number_of(GHashTable *numbers, const char *name)
{
    void *known = g_hash_table_lookup(numbers, name);
    if (!known) {
        known = GUINT_TO_POINTER(g_hash_table_size(numbers) + 1);
        g_hash_table_insert(numbers, (char *)name, known);
    }
    return GPOINTER_TO_INT(known) - 1;
}

static void default_to(HostSettings *settings, SettingId id, double fallback)
{
    if (isnan(settings->value[id]))
        settings->value[id] = fallback;
}

static void complete_settings(HostSettings *settings, const Host *host)
{
    if (isnan(settings->value[SET_SLOTS])) {
        default_to(settings, SET_MAP_SLOTS, host->cores);
        default_to(settings, SET_REDUCE_SLOTS, host->cores);
    }
    default_to(settings, SET_MAP_SPEED, host->speed);
    default_to(settings, SET_REDUCE_SPEED, host->speed);
    for (int id = SET_POWER_STATIC; host->wattage.stated && id <= SET_POWER_SCALE; id++)
        settings->value[id] = NAN;
}

static slotsim_power describe_power(const Wattage *wattage, const double *value)
{
    if (wattage->stated)
        return (slotsim_power){.idle_w = wattage->idle_w,
                               .static_w = wattage->epsilon_w,
                               .linear_w = wattage->all_cores_w - wattage->epsilon_w,
                               .optimum = 1,
                               .by_cores = true};
    const double scale = value[SET_POWER_SCALE];
    return (slotsim_power){.idle_w = scale * value[SET_POWER_STATIC],
                           .static_w = scale * value[SET_POWER_STATIC],
                           .linear_w = scale * value[SET_POWER_ALPHA],
                           .quadratic_w = scale * value[SET_POWER_BETA],
                           .optimum = value[SET_POWER_OPT]};
}

static slotsim_worker describe_worker(const Host *host, const double *value)
{
    const bool shared = !isnan(value[SET_SLOTS]);
    return (slotsim_worker){
        .name = host->name,
        .cores = host->cores,
        .slots = {(int)value[shared ? SET_SLOTS : SET_MAP_SLOTS],
                  (int)value[shared ? SET_SLOTS : SET_REDUCE_SLOTS]},
        .shared_slots = shared,
        .speed = {value[SET_MAP_SPEED], value[SET_REDUCE_SPEED]},
        .memory = isnan(value[SET_MEMORY]) ? INFINITY : value[SET_MEMORY],
        .price_per_s = value[SET_PRICE],
        .power = describe_power(&host->wattage, value),
    };
}

static void widen_ranges(Cluster *cluster, const HostSettings *settings)
{
    for (int id = 0; id < HOST_SETTING_COUNT; id++) {
        cluster->least.value[id] = fmin(cluster->least.value[id], settings->value[id]);
        cluster->most.value[id] = fmax(cluster->most.value[id], settings->value[id]);
    }
}

static bool add_workers(Cluster *cluster, const Roles *roles, const Settings *overrides,
                        GError **error)
{
    const Platform *platform = cluster->platform;
    const HostSettings defaults = host_settings_of(&cluster->settings);
    const HostSettings from_command = host_settings_of(overrides);
    g_autoptr(GHashTable) racks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) sites = g_hash_table_new(g_str_hash, g_str_equal);
    for (int index = 0; index < (int)platform->hosts->len; index++) {
        const Host *host = platform_host(platform, index);
        const DeployedActor *actor = roles->worker_on[index];
        cluster->worker_of_host[index] = -1;
        if (roles->names_workers ? !actor : host->master_role)
            continue;
        HostSettings settings = defaults;
        host_settings_overlay(&settings, &host->settings);
        host_settings_overlay(&settings, &roles->for_all_workers);
        if (actor)
            host_settings_overlay(&settings, &actor->settings);
        host_settings_overlay(&settings, &from_command);
        complete_settings(&settings, host);
        widen_ranges(cluster, &settings);

        slotsim_worker worker = describe_worker(host, settings.value);
        worker.rack = number_of(racks, host->rack);
        worker.site = number_of(sites, host->site);
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            cluster->slots[phase] += worker.slots[phase];
        cluster->containers += worker.shared_slots ? worker.slots[SLOTSIM_MAP] : 0;
        if (cluster->slots[SLOTSIM_MAP] + cluster->slots[SLOTSIM_REDUCE] > MOST_SLOTS)
            return fail_at(error, (Origin){platform->file, host->line},
                           "the cluster has more than %d slots; use fewer hosts or slots",
                           MOST_SLOTS);
        cluster->worker_of_host[index] = cluster->worker_count;
        cluster->host_of_worker[cluster->worker_count] = index;
        cluster->workers[cluster->worker_count++] = worker;
    }
    cluster->rack_count = (int)g_hash_table_size(racks);
    cluster->site_count = (int)g_hash_table_size(sites);
    if (cluster->worker_count == 0)
        return fail_at(error, (Origin){platform->file, 0},
                       "every host has role=master, so none is a worker; add a host without it");
    return true;
}

static void note_rack_across_sites(const Cluster *cluster, GPtrArray *notices)
{
    g_autofree const Host **first_in_rack = g_new0(const Host *, cluster->rack_count);
    for (int worker = 0; worker < cluster->worker_count; worker++) {
        const Host *host = cluster_host(cluster, worker);
        const Host **first = &first_in_rack[cluster->workers[worker].rack];
        if (!*first) {
            *first = host;
        } else if (!g_str_equal((*first)->site, host->site)) {
            notice(notices,
                   "%s:%d: rack '%s' has hosts in sites '%s' and '%s' and counts as one rack; "
                   "give separate racks separate names",
                   cluster->platform->file, host->line, host->rack, (*first)->site, host->site);
            return;
        }
    }
}

static void note_unused_curve(const Cluster *cluster, const Settings *overrides, GPtrArray *notices)
{
    for (int id = SET_POWER_STATIC; id <= SET_POWER_SCALE; id++) {
        for (int worker = 0; !isnan(overrides->value[id]) && worker < cluster->worker_count;
             worker++) {
            if (cluster->workers[worker].power.by_cores) {
                notice(notices, "%s does not apply to '%s' or other hosts with wattage_per_state",
                       SETTINGS[id].name, cluster->workers[worker].name);
                return;
            }
        }
    }
}

Cluster *cluster_new(const Platform *platform, const Deployment *deployment,
                     const Settings *overrides, GPtrArray *notices, GError **error)
{
    const guint hosts = platform->hosts->len;
    g_autoptr(Cluster) cluster = g_new(Cluster, 1);
    *cluster = (Cluster){.platform = platform,
                         .settings = settings_defaults(),
                         .stated = platform->settings,
                         .least = host_settings_silent(),
                         .most = host_settings_silent(),
                         .workers = g_new(slotsim_worker, hosts),
                         .host_of_worker = g_new(int, hosts),
                         .worker_of_host = g_new(int, hosts),
                         .role_host = {-1, -1, -1}};
    g_autofree const DeployedActor **worker_on = g_new0(const DeployedActor *, hosts);
    Roles roles = {.worker_on = worker_on, .for_all_workers = host_settings_silent()};
    if (!read_roles(cluster, deployment, &roles, error) ||
        !add_workers(cluster, &roles, overrides, error))
        return NULL;
    place_unnamed_roles(cluster);
    note_rack_across_sites(cluster, notices);
    note_unused_curve(cluster, overrides, notices);

    if (deployment)
        settings_overlay(&cluster->stated, &deployment->settings);
    settings_overlay(&cluster->stated, overrides);
    settings_overlay(&cluster->settings, &cluster->stated);
    double *heartbeat = &cluster->settings.value[SET_HEARTBEAT];
    if (isnan(*heartbeat))
        *heartbeat = fmax(SHORTEST_DEFAULT_HEARTBEAT_S, cluster->worker_count / HEARTBEATS_PER_S);
    return g_steal_pointer(&cluster);
}

void cluster_free(Cluster *cluster)
{
    if (!cluster)
        return;
    g_free(cluster->workers);
    g_free(cluster->host_of_worker);
    g_free(cluster->worker_of_host);
    g_free(cluster);
}
