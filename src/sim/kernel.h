/* Time, timers, activities and actors on top of SimGrid's event loop. It knows no MapReduce.
 *
 * Within an instant the order is fixed: activities end, timers fire, actors run rank by rank until
 * none has mail, and then come the deferred calls. Between instants that need an actor, the kernel
 * works ahead of SimGrid's clock, up to the next event of SimGrid's own. */
#ifndef SIM_KERNEL_H
#define SIM_KERNEL_H

#include "sim/sharing.h"

typedef struct Kernel Kernel;

/* Lower ranks run first, so that the master sees the whole of an instant at once. */
typedef enum { RANK_CONTROLLER, RANK_WORKER, RANK_NAMENODE, RANK_MASTER, RANKS } Rank;

/* A SimGrid actor that sleeps until woken, calls `serve`, and sleeps again. It is created when it
 * is first woken. */
typedef struct {
    const char *name;
    int host;
    Rank rank;
    void (*serve)(void *owner);
    void *owner;
    GQueue inbox; /* links that are embedded in what they carry */
    bool woken;
    GList turn;
    sg_sem_t doorbell;
} Actor;

/* A call that waits until the instant has settled. Asking twice in an instant makes one call. */
typedef struct {
    GList link;
    bool queued;
    void (*run)(void *owner);
    void *owner;
} Deferred;

struct Kernel {
    double now;
    GError *error; /* the first one; it ends the run */
    bool finished;
    bool stalled;   /* the run ended because nothing more could happen */
    bool outlasted; /* it stalled because its activities outlast too many loops of a profile */

    const Cluster *cluster;
    const Observers *observers;
    sg_host_t *hosts;
    Links links;
    void (*link_changed)(void *watcher, int link); /* by a profile; optional */
    void *link_watcher;
    void (*speed_changed)(void *watcher, int worker); /* likewise */
    void *speed_watcher;
    Routes *routes;
    Sharing *sharing;
    Heap timers;
    const Timer *idle_timer; /* one that does not keep the run going by itself, or NULL */
    GQueue woken[RANKS], deferred;
    GPtrArray *ended;
    GArray *changed_workers, *changed_links;
    uint64_t activities_started;
    int64_t activities_running;
    double next_stop_s;
    int64_t fruitless_changes; /* by profiles, while activities ran and none ended */
};

/* Starts SimGrid, which a process can do once. */
bool kernel_open(Kernel *kernel, const Scenario *scenario, Progress *progress, GError **error);
/* Returns once `finished`, `stalled` or `error` is set. */
void kernel_run(Kernel *kernel);
void kernel_close(Kernel *kernel);

/* The part of its speed that a profile leaves the worker just now. */
double kernel_speed_part(const Kernel *kernel, int worker);

/* Sets or moves the timer. */
static inline void timer_set(Kernel *kernel, Timer *timer, double when_s)
{
    heap_set(&kernel->timers, &timer->node, when_s);
}

static inline void timer_cancel(Kernel *kernel, Timer *timer)
{
    heap_remove(&kernel->timers, &timer->node);
}

void actor_wake(Kernel *kernel, Actor *actor);

static inline void actor_post(Kernel *kernel, Actor *actor, GList *letter)
{
    g_queue_push_tail_link(&actor->inbox, letter);
    actor_wake(kernel, actor);
}

/* What the next letter carries, or NULL. */
static inline void *actor_receive(Actor *actor)
{
    return actor->inbox.head ? g_queue_pop_head_link(&actor->inbox)->data : NULL;
}

void deferred_request(Kernel *kernel, Deferred *deferred);
void deferred_cancel(Kernel *kernel, Deferred *deferred);

/* Runs the activity's remaining amount, which must be positive, then calls its `done`. */
void activity_start(Kernel *kernel, Activity *activity);
/* Does nothing unless it is running. Starting it again resumes it, after its latency once more. */
void activity_stop(Kernel *kernel, Activity *activity);
/* As of now, whether or not it is running. */
double activity_remaining(const Activity *activity);

static inline bool activity_is_running(const Activity *activity)
{
    return activity->handle || heap_holds(&activity->latency.node);
}

#endif
