#include "schedulers/batch/dispatcher.h"

#include <math.h>

#include "schedulers/batch/dealing.h"

struct Dispatcher {
    slotsim_context *sim;
    BatchPlanner planner;
    int pool_count;
    Pool *pools[SLOTSIM_PHASES];
    int *host_of[SLOTSIM_PHASES]; /* each worker's number in its pool, or SLOTSIM_NONE */
};

static int pool_of_worker(const Dispatcher *dispatcher, int worker)
{
    return dispatcher->planner.by_rack ? slotsim_get_worker(dispatcher->sim, worker)->rack : 0;
}

static void open_pools(Dispatcher *dispatcher, slotsim_phase phase)
{
    slotsim_context *sim = dispatcher->sim;
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int pool = 0; pool < dispatcher->pool_count; pool++)
        g_ptr_array_add(hosts, g_array_new(false, false, sizeof(PoolHost)));
    int *host_of = dispatcher->host_of[phase] = g_new(int, slotsim_worker_count(sim));
    for (int worker = 0; worker < slotsim_worker_count(sim); worker++) {
        const slotsim_worker *described = slotsim_get_worker(sim, worker);
        GArray *own = hosts->pdata[pool_of_worker(dispatcher, worker)];
        host_of[worker] = described->slots[phase] > 0 ? (int)own->len : SLOTSIM_NONE;
        if (host_of[worker] == SLOTSIM_NONE)
            continue;
        const PoolHost host = {worker, described->slots[phase], described->speed[phase],
                               slotsim_bandwidth(sim, worker), described->price_per_s};
        g_array_append_val(own, host);
    }
    dispatcher->pools[phase] = g_new(Pool, dispatcher->pool_count);
    for (int pool = 0; pool < dispatcher->pool_count; pool++) {
        const GArray *own = hosts->pdata[pool];
        dispatcher->pools[phase][pool] = pool_new((const PoolHost *)own->data, (int)own->len);
    }
}

Dispatcher *dispatcher_new(slotsim_context *sim, BatchPlanner planner)
{
    Dispatcher *dispatcher = g_new(Dispatcher, 1);
    *dispatcher = (Dispatcher){sim, planner};
    for (int worker = 0; worker < slotsim_worker_count(sim); worker++)
        dispatcher->pool_count =
            MAX(dispatcher->pool_count, pool_of_worker(dispatcher, worker) + 1);
    open_pools(dispatcher, SLOTSIM_MAP);
    open_pools(dispatcher, SLOTSIM_REDUCE);
    return dispatcher;
}

void dispatcher_free(Dispatcher *dispatcher)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        for (int pool = 0; pool < dispatcher->pool_count; pool++)
            pool_clear(&dispatcher->pools[phase][pool]);
        g_free(dispatcher->pools[phase]);
        g_free(dispatcher->host_of[phase]);
    }
    g_free(dispatcher);
}

int dispatcher_reporters(const Dispatcher *dispatcher)
{
    int count = 0;
    for (int pool = 0; dispatcher->planner.by_rack && pool < dispatcher->pool_count; pool++)
        count += dispatcher->pools[SLOTSIM_MAP][pool].host_count > 0 ||
                 dispatcher->pools[SLOTSIM_REDUCE][pool].host_count > 0;
    for (int worker = 0;
         !dispatcher->planner.by_rack && worker < slotsim_worker_count(dispatcher->sim); worker++)
        count += worker_runs_tasks(slotsim_get_worker(dispatcher->sim, worker));
    return count;
}

/* ---- One phase of one job ---- */

typedef struct {
    const Dispatcher *dispatcher;
    slotsim_context *sim;
    const slotsim_job *job;
    slotsim_phase phase;
    const BatchTask *tasks; /* without holders, which depend on the pool */
} Request;

static slotsim_placement place_of(const Request *request, const Pool *pool, int machine)
{
    const int worker = pool_host_of(pool, machine)->worker;
    const slotsim_worker *described = slotsim_get_worker(request->sim, worker);
    const bool after_maps = request->phase == SLOTSIM_REDUCE && !described->shared_slots;
    return (slotsim_placement){worker, pool->machines[machine].slot +
                                           (after_maps ? described->slots[SLOTSIM_MAP] : 0)};
}

/* A slot whose task is overdue must not pass for an idle one, so that task is given as long again
 * as it has run. */
static double wait_s(const slotsim_context *sim, slotsim_placement place)
{
    const double now = slotsim_now(sim);
    const slotsim_attempt *running = slotsim_attempt_in(sim, place.worker, place.slot);
    const bool overdue = running && slotsim_slot_busy_until(sim, place.worker, place.slot) <= now;
    return slotsim_slot_planned_until(sim, place.worker, place.slot) - now +
           (overdue ? now - running->start_s : 0);
}

static void survey(const Request *request, Pool *pool)
{
    const BatchPlanner *planner = &request->dispatcher->planner;
    for (int i = 0; planner->spare_part && i < pool->host_count; i++) {
        PoolHost *host = &pool->hosts[i];
        host->speed = slotsim_get_worker(request->sim, host->worker)->speed[request->phase] *
                      planner->spare_part(planner->self, host->worker);
    }
    for (int machine = 0; machine < pool->machine_count; machine++)
        pool->machines[machine].ready_s = wait_s(request->sim, place_of(request, pool, machine));
}

/* Appends the task's holders in the pool, and returns their number. */
static int list_holders(const Request *request, int pool, int task, GArray *all)
{
    const int *workers = NULL;
    const int count =
        slotsim_expected_holders(request->sim, request->job, request->phase, task, false, &workers);
    const guint first = all->len;
    for (int i = 0; i < count; i++) {
        const int host = request->dispatcher->host_of[request->phase][workers[i]];
        if (host == SLOTSIM_NONE || pool_of_worker(request->dispatcher, workers[i]) != pool)
            continue;
        guint at = all->len;
        while (at > first && g_array_index(all, int, at - 1) > host)
            at--;
        g_array_insert_val(all, at, host);
    }
    return (int)(all->len - first);
}

/* Returns the array that the tasks' holders point into. */
static GArray *add_holders(const Request *request, int pool, const GArray *share, BatchTask *tasks)
{
    GArray *all = g_array_sized_new(false, false, sizeof(int), share->len);
    const bool alike = request->phase == SLOTSIM_REDUCE; /* all need the output of every map */
    for (guint i = 0; i < share->len; i++)
        tasks[i].holder_count =
            alike && i > 0 ? tasks[0].holder_count
                           : list_holders(request, pool, g_array_index(share, int, i), all);
    const int *holders = &g_array_index(all, int, 0);
    for (guint i = 0; i < share->len; i++) {
        tasks[i].holders = holders;
        holders += alike ? 0 : tasks[i].holder_count;
    }
    return all;
}

static void submit(const Request *request, const Batch *batch, const GArray *share,
                   const Step *plan, double not_before_s)
{
    for (int i = 0; i < batch->task_count; i++) {
        slotsim_placement place = place_of(request, batch->pool, plan[i].machine);
        place.start_s =
            fmax(not_before_s, slotsim_slot_planned_until(request->sim, place.worker, place.slot));
        place.end_s = place.start_s + batch_run_s(batch, plan[i]);
        slotsim_plan(request->sim, request->job, request->phase,
                     g_array_index(share, int, plan[i].task), place);
    }
}

/* `share` has the numbers of the tasks that fell to the pool. */
static void plan_share(const Request *request, int pool, const GArray *share, double not_before_s)
{
    const Dispatcher *dispatcher = request->dispatcher;
    g_autofree BatchTask *tasks = g_new(BatchTask, share->len);
    for (guint i = 0; i < share->len; i++)
        tasks[i] = request->tasks[g_array_index(share, int, i)];
    g_autoptr(GArray) holders G_GNUC_UNUSED = add_holders(request, pool, share, tasks);
    const Batch batch = {&dispatcher->pools[request->phase][pool], tasks, (int)share->len};
    g_autofree Step *plan = g_new(Step, share->len);
    dispatcher->planner.plan(dispatcher->planner.self, &batch, request->phase, plan);
    submit(request, &batch, share, plan, not_before_s);
}

void dispatcher_plan(Dispatcher *dispatcher, const slotsim_job *job, slotsim_phase phase)
{
    const int count = job->tasks[phase];
    g_autofree BatchTask *tasks = g_new0(BatchTask, count);
    for (int task = 0; task < count; task++)
        tasks[task].cost = slotsim_estimate(dispatcher->sim, job, phase, task);
    const Request request = {dispatcher, dispatcher->sim, job, phase, tasks};
    for (int pool = 0; pool < dispatcher->pool_count; pool++)
        survey(&request, &dispatcher->pools[phase][pool]);

    g_autofree int *pool_of = g_new0(int, count);
    if (dispatcher->pool_count > 1)
        deal(tasks, count, dispatcher->pools[phase], dispatcher->pool_count, pool_of);
    g_autofree GArray **shares = g_new0(GArray *, dispatcher->pool_count);
    for (int task = 0; task < count; task++) {
        if (!shares[pool_of[task]])
            shares[pool_of[task]] = g_array_new(false, false, sizeof(int));
        g_array_append_val(shares[pool_of[task]], task);
    }

    /* A reduce that starts early ends no sooner for it, and later batches should know that. */
    const bool awaits_maps =
        phase == SLOTSIM_REDUCE && job->done[SLOTSIM_MAP] < job->tasks[SLOTSIM_MAP];
    const double not_before_s = awaits_maps ? job->planned_end_s : 0;
    for (int pool = 0; pool < dispatcher->pool_count; pool++) {
        g_autoptr(GArray) share = shares[pool];
        if (share)
            plan_share(&request, pool, share, not_before_s);
    }
}
