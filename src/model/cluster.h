/* The workers of a run: a platform with its deployment and settings applied. */
#ifndef MODEL_CLUSTER_H
#define MODEL_CLUSTER_H

#include <slotsim/scheduler.h>

#include "model/platform.h"

typedef struct {
    const Platform *platform;
    Settings settings;        /* in effect */
    Settings stated;          /* by the user's files and options, without the defaults */
    HostSettings least, most; /* in effect, over the workers */
    int worker_count, rack_count, site_count;
    slotsim_worker *workers; /* in the platform file's order */
    int *host_of_worker;
    int *worker_of_host; /* -1 for a host that is no worker */
    int role_host[ROLE_WORKER];
    int slots[SLOTSIM_PHASES]; /* a container counts for both phases */
    int containers;
} Cluster;

/* `deployment` may be NULL. The platform must outlive the cluster. */
Cluster *cluster_new(const Platform *platform, const Deployment *deployment,
                     const Settings *overrides, GPtrArray *notices, GError **error);
void cluster_free(Cluster *cluster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cluster, cluster_free)

static inline const Host *cluster_host(const Cluster *cluster, int worker)
{
    return platform_host(cluster->platform, cluster->host_of_worker[worker]);
}

static inline const Disk *cluster_disk(const Cluster *cluster, int worker, int disk)
{
    const int index = cluster_host(cluster, worker)->first_disk + disk;
    return &g_array_index(cluster->platform->disks, Disk, index);
}

static inline int worker_first_slot(const slotsim_worker *worker, slotsim_phase phase)
{
    return phase == SLOTSIM_REDUCE && !worker->shared_slots ? worker->slots[SLOTSIM_MAP] : 0;
}

static inline int worker_slot_count(const slotsim_worker *worker)
{
    return worker_first_slot(worker, SLOTSIM_REDUCE) + worker->slots[SLOTSIM_REDUCE];
}

#endif
