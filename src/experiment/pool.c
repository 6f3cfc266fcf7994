/* A run starts if what is known of its size fits beside the runs in flight. If those outgrow the
 * memory all the same, the youngest is stopped and goes back in the queue. One run may always go
 * ahead, so the pool always ends. */
#include "experiment/pool.h"

#include <math.h>
#include <poll.h>
#include <sys/mman.h>

#include "experiment/memory.h"
#include "model/cores.h"

const slotsim_parameter JOBS_PARAMETER = {"--jobs", SLOTSIM_COUNT, .min = 1, .max = 4096};
const slotsim_parameter MEMORY_PARAMETER = {"--memory", SLOTSIM_BYTES, .min = 1e6, .max = 0x1p60};

static const double MEMORY_SHARE = 0.8; /* the rest covers growth between two looks */

typedef struct {
    int next, end;     /* its waiting runs, in the queue */
    double peak_bytes; /* 0 until one of its runs has ended */
} Group;

typedef struct {
    Runner runner;
    Group *group; /* of its last run */
    bool busy;
    int run;
    gint64 started_us;
    double loaded_bytes; /* of the runner itself, at the last look */
} Seat;

typedef struct {
    const PoolWork *work;
    double memory_bytes;
    int *queue;
    Group *groups;
    int group_count, groups_begun;
    Seat *seats;
    int seat_count, busy, waiting;
    PoolUse use;
    GError *error; /* once set, no run starts */
} Pool;

static int runs_waiting(const Group *group)
{
    return group ? group->end - group->next : 0;
}

/* The seat's own group, or else a fresh one, or else the one that needs help most. */
static Group *choose_group(const Pool *pool, const Seat *seat)
{
    if (runs_waiting(seat->group) > 0)
        return seat->group;
    if (pool->groups_begun < pool->group_count)
        return &pool->groups[pool->groups_begun];
    Group *longest = pool->groups;
    for (int i = 1; i < pool->group_count; i++)
        if (runs_waiting(&pool->groups[i]) > runs_waiting(longest))
            longest = &pool->groups[i];
    return longest;
}

/* A simulation's memory includes the inputs that it inherits from its runner. */
static double held_bytes(const Seat *seat)
{
    return fmax(seat->loaded_bytes, seat->runner.gauges->peak_bytes);
}

static double expected_bytes(const Pool *pool, const Group *group)
{
    return group->peak_bytes > 0 ? group->peak_bytes : pool->use.peak_bytes;
}

static bool has_room(const Pool *pool, const Group *group)
{
    double bytes = expected_bytes(pool, group);
    for (const Seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++)
        if (seat->busy)
            bytes += fmax(held_bytes(seat), expected_bytes(pool, seat->group));
    return pool->busy == 0 || bytes <= pool->memory_bytes;
}

static bool start_run(Pool *pool, Seat *seat)
{
    if (pool->error || pool->waiting == 0)
        return false;
    Group *group = choose_group(pool, seat);
    if (!has_room(pool, group))
        return false;
    /* If the system refuses some runners, the others do their share. */
    if (seat->runner.process.id == 0 &&
        !runner_start(&seat->runner, pool->work->work, pool->work->self,
                      pool->busy ? NULL : &pool->error))
        return false;
    pool->groups_begun += group == &pool->groups[pool->groups_begun];
    *seat = (Seat){seat->runner, group, true, pool->queue[group->next++], g_get_monotonic_time()};
    runner_hand(&seat->runner, seat->run);
    pool->waiting--;
    pool->busy++;
    pool->use.most_at_once = MAX(pool->use.most_at_once, pool->busy);
    return true;
}

/* Living runners go first. One that gets no run is ended, which frees what it has loaded. */
static void fill_seats(Pool *pool)
{
    Seat *const end = pool->seats + pool->seat_count;
    for (Seat *seat = pool->seats; seat < end; seat++)
        if (!seat->busy && seat->runner.process.id != 0 && !start_run(pool, seat))
            runner_end(&seat->runner);
    for (Seat *seat = pool->seats; seat < end; seat++)
        if (!seat->busy && !start_run(pool, seat))
            break;
}

static void end_run(Pool *pool, Seat *seat)
{
    g_autoptr(GString) answer = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    const bool succeeded = runner_await(&seat->runner, answer, &failure);
    seat->busy = false;
    pool->busy--;
    seat->group->peak_bytes = fmax(seat->group->peak_bytes, held_bytes(seat));
    pool->use.peak_bytes = fmax(pool->use.peak_bytes, held_bytes(seat));
    if (!succeeded && seat->runner.gauges->stop) {
        pool->queue[--seat->group->next] = seat->run;
        pool->waiting++;
    } else if (!pool->error) {
        pool->use.runs_ended++;
        pool->work->take(pool->work->self, seat->run, answer, failure, &pool->error);
    }
}

/* False if the runs that go on fit, or only one does. */
static bool stop_youngest(const Pool *pool)
{
    const Seat *youngest = NULL;
    double bytes = 0;
    int going = 0;
    for (const Seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (!seat->busy || seat->runner.gauges->stop)
            continue;
        bytes += held_bytes(seat);
        going++;
        if (!youngest || seat->started_us >= youngest->started_us)
            youngest = seat;
    }
    if (going < 2 || bytes <= pool->memory_bytes)
        return false;
    youngest->runner.gauges->stop = true;
    return true;
}

static void look_at_runs(Pool *pool, const Watcher *watcher)
{
    Progress total = {0};
    for (Seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (!seat->busy)
            continue;
        seat->loaded_bytes = memory_held_bytes(seat->runner.process.id);
        total.tasks_done += seat->runner.gauges->progress.tasks_done;
        total.now_s += seat->runner.gauges->progress.now_s;
    }
    while (stop_youngest(pool))
        ;
    if (!pool->error && watcher && !watcher->keep_going(watcher->self, &total))
        fail_as_interrupted(&pool->error);
}

static void attend(Pool *pool, const Watcher *watcher)
{
    g_autofree struct pollfd *channels = g_new(struct pollfd, pool->seat_count);
    gint64 next_look_us = 0;
    for (fill_seats(pool); pool->busy > 0; fill_seats(pool)) {
        for (int i = 0; i < pool->seat_count; i++) {
            const Seat *seat = &pool->seats[i];
            channels[i] = (struct pollfd){seat->busy ? seat->runner.process.channel : -1, POLLIN};
            if (pool->error)
                seat->runner.gauges->stop = true;
        }
        const int ready = poll(channels, (nfds_t)pool->seat_count, WATCH_INTERVAL_MS);
        for (int i = 0; i < pool->seat_count; i++)
            if (channels[i].revents)
                end_run(pool, &pool->seats[i]);
        if (ready <= 0 || g_get_monotonic_time() >= next_look_us) {
            look_at_runs(pool, watcher);
            next_look_us = g_get_monotonic_time() + WATCH_INTERVAL_MS * G_TIME_SPAN_MILLISECOND;
        }
    }
}

static void queue_runs(Pool *pool)
{
    const PoolWork *work = pool->work;
    for (int run = 0; run < work->count; run++) {
        if (run == 0 || (work->groups && work->groups[run] != work->groups[run - 1]))
            pool->groups[pool->group_count++] = (Group){.next = run};
        pool->groups[pool->group_count - 1].end = run + 1;
        pool->queue[run] = run;
    }
    pool->waiting = work->count;
}

int pool_size(PoolBounds bounds, int runs)
{
    const int processes = bounds.processes > 0 ? bounds.processes : usable_cores();
    return MIN(processes, runs);
}

bool pool_run(const PoolWork *work, PoolBounds bounds, const Watcher *watcher, PoolUse *use,
              GError **error)
{
    if (work->count == 0)
        return true;
    const int seat_count = pool_size(bounds, work->count);
    const size_t shared_size = (size_t)seat_count * sizeof(Gauges);
    Gauges *gauges = child_share_memory(shared_size, error);
    if (!gauges)
        return false;
    g_autofree Seat *seats = g_new0(Seat, seat_count);
    for (int i = 0; i < seat_count; i++)
        seats[i].runner.gauges = &gauges[i];
    g_autofree int *queue = g_new(int, work->count);
    g_autofree Group *groups = g_new(Group, work->groups ? work->count : 1);
    Pool pool = {.work = work,
                 .memory_bytes = bounds.memory_bytes > 0 ? bounds.memory_bytes
                                                         : MEMORY_SHARE * memory_available_bytes(),
                 .queue = queue,
                 .groups = groups,
                 .seats = seats,
                 .seat_count = seat_count};
    queue_runs(&pool);
    attend(&pool, watcher);
    munmap(gauges, shared_size);
    if (use)
        *use = pool.use;
    if (pool.error)
        g_propagate_error(error, pool.error);
    return !pool.error;
}
