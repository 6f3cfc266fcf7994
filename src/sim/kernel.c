#include "sim/kernel.h"

#include <malloc.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/link.h>
#include <simgrid/semaphore.h>

#include "model/events.h"
#include "model/limits.h"
#include "sim/bridge.h"

/* Only pages in use cost memory. A policy may recurse; a worker's calls are shallow. */
enum { WORKER_STACK_KIB = 256, MASTER_STACK_KIB = 8192 };

bool kernel_open(Kernel *kernel, const Scenario *scenario, Progress *progress, GError **error)
{
    /* SimGrid takes stacks from calloc, which leaves a stack untouched only if it is mapped apart.
     */
    mallopt(M_MMAP_THRESHOLD, WORKER_STACK_KIB << 10);
    mallopt(M_MMAP_MAX, G_MAXINT);
    sg_host_t *hosts = engine_load(scenario, progress, error);
    if (!hosts)
        return false;
    *kernel = (Kernel){.cluster = scenario->cluster,
                       .hosts = hosts,
                       .ended = g_ptr_array_new(),
                       .changed_workers = g_array_new(false, false, sizeof(int)),
                       .changed_links = g_array_new(false, false, sizeof(int))};
    links_init(&kernel->links, scenario->cluster->platform);
    if (scenario->cluster->platform->profiles->len > 0) { /* note bandwidths before they change */
        sg_link_t *all = sg_link_list();
        for (size_t i = 0, count = sg_link_count(); i < count; i++)
            links_number(&kernel->links, all[i]);
        free(all);
    }
    kernel->routes = routes_new(scenario, hosts, &kernel->links, progress);
    kernel->sharing = (scenario->model == MODEL_SIMGRID ? sharing_by_simgrid : sharing_by_solver)(
        scenario, hosts, &kernel->links, kernel->routes);
    return true;
}

void kernel_close(Kernel *kernel)
{
    kernel->sharing->free(kernel->sharing);
    routes_free(kernel->routes);
    links_clear(&kernel->links);
    heap_clear(&kernel->timers);
    g_ptr_array_unref(kernel->ended);
    g_array_unref(kernel->changed_workers);
    g_array_unref(kernel->changed_links);
    g_free(kernel->hosts);
    g_clear_error(&kernel->error);
}

/* ---- Actors ---- */

void actor_wake(Kernel *kernel, Actor *actor)
{
    if (actor->woken)
        return;
    actor->woken = true;
    actor->turn.data = actor;
    g_queue_push_tail_link(&kernel->woken[actor->rank], &actor->turn);
}

static void live(int argc G_GNUC_UNUSED, char **argv G_GNUC_UNUSED)
{
    Actor *actor = sg_actor_self_get_data();
    for (;;) {
        actor->woken = false;
        actor->serve(actor->owner);
        sg_sem_acquire(actor->doorbell);
    }
}

static void ring(const Kernel *kernel, Actor *actor)
{
    if (actor->doorbell) {
        sg_sem_release(actor->doorbell);
        return;
    }
    actor->doorbell = sg_sem_init(0);
    sg_actor_t process = sg_actor_init(actor->name, kernel->hosts[actor->host]);
    sg_actor_set_data(process, actor);
    sg_actor_set_stacksize(process,
                           actor->rank == RANK_WORKER ? WORKER_STACK_KIB : MASTER_STACK_KIB);
    sg_actor_start(process, live, 0, NULL);
}

static GQueue *next_rank_to_run(Kernel *kernel)
{
    for (int rank = 0; rank < RANKS; rank++)
        if (kernel->woken[rank].head)
            return &kernel->woken[rank];
    return NULL;
}

void deferred_request(Kernel *kernel, Deferred *deferred)
{
    if (deferred->queued)
        return;
    deferred->queued = true;
    deferred->link.data = deferred;
    g_queue_push_tail_link(&kernel->deferred, &deferred->link);
}

void deferred_cancel(Kernel *kernel, Deferred *deferred)
{
    if (deferred->queued)
        g_queue_unlink(&kernel->deferred, &deferred->link);
    deferred->queued = false;
}

/* ---- Activities ---- */

static void end_activity(Activity *activity)
{
    activity->kernel->activities_running--;
    activity->remaining = 0;
    activity->done(activity->owner);
}

static void begin_transfer(void *owner)
{
    Activity *activity = owner;
    Kernel *kernel = activity->kernel;
    Route route;
    routes_find(kernel->routes, activity->worker, activity->peer, &route, NULL); /* found before */
    if (route_link_count(&route) > 0)
        kernel->sharing->start(kernel->sharing, activity, &route);
    else
        end_activity(activity);
}

void activity_start(Kernel *kernel, Activity *activity)
{
    Route route;
    if (kernel->error ||
        (activity->use == USE_ROUTE &&
         !routes_find(kernel->routes, activity->worker, activity->peer, &route, &kernel->error)))
        return;
    activity->kernel = kernel;
    activity->serial = kernel->activities_started++;
    kernel->activities_running++;
    const int latencies = 1 + activity->extra_latencies;
    activity->extra_latencies = 0;
    if (activity->use == USE_ROUTE && route_latency(&route) > 0 &&
        !kernel->sharing->handles_latency) {
        activity->latency = (Timer){.fire = begin_transfer, .owner = activity};
        timer_set(kernel, &activity->latency, kernel->now + route_latency(&route) * latencies);
    } else {
        kernel->sharing->start(kernel->sharing, activity, &route);
    }
}

void activity_stop(Kernel *kernel, Activity *activity)
{
    if (!activity_is_running(activity))
        return;
    kernel->activities_running--;
    timer_cancel(kernel, &activity->latency);
    if (activity->handle) { /* never zero, so that resuming it still leads to `done` */
        const double left = kernel->sharing->stop(kernel->sharing, activity, kernel->now);
        activity->remaining = fmax(fmin(left, activity->remaining), 1e-30);
    }
    activity->handle = NULL;
}

double activity_remaining(const Activity *activity)
{
    if (!activity->handle)
        return activity->remaining;
    const Kernel *kernel = activity->kernel;
    return fmin(kernel->sharing->remaining(activity, kernel->now), activity->remaining);
}

/* ---- The loop ---- */

static int compare_serials(const void *left, const void *right)
{
    const Activity *a = *(Activity *const *)left, *b = *(Activity *const *)right;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static void begin_instant(Kernel *kernel)
{
    const double by = kernel->now + instant_width(kernel->now);
    GPtrArray *ended = kernel->ended;
    kernel->sharing->collect(kernel->sharing, by, ended);
    if (ended->len > 1)
        g_ptr_array_sort(ended, compare_serials);
    for (guint i = 0; i < ended->len; i++) {
        ((Activity *)ended->pdata[i])->handle = NULL;
        end_activity(ended->pdata[i]);
        kernel->fruitless_changes = 0;
    }
    ended->len = 0;
    while (heap_least_key(&kernel->timers) <= by) {
        Timer *timer = (Timer *)heap_least(&kernel->timers);
        timer_cancel(kernel, timer);
        timer->fire(timer->owner);
    }
}

static bool has_only_idle_timer(const Kernel *kernel)
{
    return kernel->idle_timer && kernel->timers.count == 1 && heap_holds(&kernel->idle_timer->node);
}

/* Returns the time at which SimGrid's clock should stop next. */
static double work_ahead(Kernel *kernel, double horizon_s)
{
    while (!kernel->finished && !kernel->error && !next_rank_to_run(kernel)) {
        if (kernel->deferred.head) {
            Deferred *deferred = g_queue_pop_head_link(&kernel->deferred)->data;
            deferred->queued = false;
            deferred->run(deferred->owner);
            continue;
        }
        const double timer_s = heap_least_key(&kernel->timers);
        const double sharing_s = kernel->sharing->settle(kernel->sharing, kernel->now);
        const double next_s = MIN(timer_s, sharing_s);
        const bool at_rest =
            sharing_s == INFINITY && (timer_s == INFINITY || has_only_idle_timer(kernel));
        /* An event of SimGrid's, such as a profile's next step, can only help what is running. */
        if (at_rest && (horizon_s == INFINITY || kernel->activities_running == 0)) {
            kernel->stalled = true;
            break;
        }
        if (kernel->sharing->in_lockstep || next_s >= horizon_s)
            return MIN(next_s, horizon_s);
        kernel->now = MAX(kernel->now, next_s);
        begin_instant(kernel);
    }
    return kernel->now;
}

static double next_event(void *self, double horizon_in_s)
{
    Kernel *kernel = self;
    const double clock = simgrid_get_clock(), horizon_s = clock + horizon_in_s;
    /* SimGrid asks again after applying a profile, which must take effect before we go on. */
    if (kernel->changed_workers->len == 0 && kernel->changed_links->len == 0)
        kernel->next_stop_s = work_ahead(kernel, horizon_s);
    return kernel->next_stop_s >= horizon_s ? horizon_in_s : MAX(kernel->next_stop_s - clock, 0);
}

double kernel_speed_part(const Kernel *kernel, int worker)
{
    return sg_host_get_available_speed(kernel->hosts[kernel->cluster->host_of_worker[worker]]);
}

static void apply_profiles(Kernel *kernel)
{
    Sharing *sharing = kernel->sharing;
    for (guint i = 0; i < kernel->changed_workers->len; i++) {
        const int worker = g_array_index(kernel->changed_workers, int, i);
        sharing->speed_changed(sharing, worker);
        NOTIFY(kernel->observers, speed_changed, worker, kernel_speed_part(kernel, worker),
               kernel->now);
        if (kernel->speed_changed)
            kernel->speed_changed(kernel->speed_watcher, worker);
    }
    for (guint i = 0; i < kernel->changed_links->len; i++) {
        const int number = g_array_index(kernel->changed_links, int, i);
        Link *link = links_at(&kernel->links, number);
        link_account(link, kernel->now);
        link->bandwidth = sg_link_get_bandwidth(link->handle);
        sharing->leftover_changed(sharing, number, true);
        if (kernel->link_changed)
            kernel->link_changed(kernel->link_watcher, number);
    }
    kernel->changed_workers->len = kernel->changed_links->len = 0;
}

static bool clock_moved(void *self)
{
    Kernel *kernel = self;
    Sharing *sharing = kernel->sharing;
    if (kernel->finished || kernel->stalled || kernel->error)
        return false;
    const bool moved = kernel->next_stop_s > kernel->now;
    kernel->now = MAX(kernel->now, kernel->next_stop_s);
    apply_profiles(kernel);
    if (moved || sharing->in_lockstep)
        begin_instant(kernel);
    for (GQueue *rank = next_rank_to_run(kernel); rank && rank->head;)
        ring(kernel, g_queue_pop_head_link(rank)->data);
    return true;
}

/* SimGrid plays and stores every step of a looping profile, however long a task takes. */
static void count_change(Kernel *kernel)
{
    const int64_t most = (int64_t)MOST_PROFILE_STEPS * kernel->cluster->platform->profiles->len;
    if (kernel->activities_running > 0 && ++kernel->fruitless_changes > most)
        kernel->stalled = kernel->outlasted = true;
}

static void speed_changed(void *self, const_sg_host_t host)
{
    Kernel *kernel = self;
    count_change(kernel);
    const Cluster *cluster = kernel->cluster;
    const int worker =
        cluster->worker_of_host[platform_find_host(cluster->platform, sg_host_get_name(host))];
    if (worker >= 0)
        g_array_append_val(kernel->changed_workers, worker);
}

static void bandwidth_changed(void *self, const_sg_link_t link)
{
    Kernel *kernel = self;
    if (kernel->links.adjusting)
        return;
    count_change(kernel);
    const int number = links_number(&kernel->links, link);
    g_array_append_val(kernel->changed_links, number);
}

void kernel_run(Kernel *kernel)
{
    static const BridgeHooks hooks = {next_event, clock_moved, speed_changed, bandwidth_changed};
    bridge_run(&hooks, kernel);
}
