/* The one interface behind which a sharing model divides cores, disks and links. */
#ifndef SIM_SHARING_H
#define SIM_SHARING_H

#include "model/heap.h"
#include "sim/routes.h"

typedef struct Timer {
    HeapNode node; /* first, so that a node is its timer */
    void (*fire)(void *owner);
    void *owner;
} Timer;

typedef enum { USE_CORE, USE_DISK_READ, USE_DISK_WRITE, USE_ROUTE } Use;

/* An amount of flop or bytes that takes time because it uses resources. */
typedef struct Activity {
    Timer latency;
    Use use;
    int worker;
    int peer;            /* the receiving worker, or the number of the disk */
    int extra_latencies; /* of the next start, for a transfer that stands for several */
    double remaining;    /* as of its last start or stop */
    uint64_t serial;     /* orders those that end together, whatever the model */
    void *handle;        /* the model's, while it holds the activity */
    struct Kernel *kernel;
    void (*done)(void *owner);
    void *owner;
} Activity;

typedef struct Sharing Sharing;

struct Sharing {
    /* SimGrid's clock must stop at each of our events, for it has events that we cannot foresee. */
    bool in_lockstep;
    /* Transfers are handed over at once, not after their route's latency. */
    bool handles_latency;

    /* Sets the handle. A transfer comes with its route. */
    void (*start)(Sharing *self, Activity *activity, const Route *route);
    /* Returns the amount left. */
    double (*stop)(Sharing *self, Activity *activity, double now);
    /* The same, but the activity goes on. */
    double (*remaining)(const Activity *activity, double now);
    /* After an instant's starts and stops: when the model next needs `collect`, or INFINITY. */
    double (*settle)(Sharing *self, double now);
    /* Adds to `ended` the activities that end by that time. */
    void (*collect)(Sharing *self, double by, GPtrArray *ended);
    /* A profile has changed a worker's speed. */
    void (*speed_changed)(Sharing *self, int worker);
    /* A link has more or less to share: by a profile, or because of what is held back on it. */
    void (*leftover_changed)(Sharing *self, int link, bool by_profile);
    void (*free)(Sharing *self);
};

/* `hosts` are SimGrid's, in the platform's order. */
Sharing *sharing_by_solver(const Scenario *scenario, sg_host_t *hosts, Links *links,
                           Routes *routes);
Sharing *sharing_by_simgrid(const Scenario *scenario, sg_host_t *hosts, Links *links,
                            Routes *routes);

#endif
