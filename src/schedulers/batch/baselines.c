#include "schedulers/batch/baselines.h"

#include <math.h>

#include "schedulers/batch/task_tree.h"

void plan_round_robin(const Batch *batch, int first_machine, Step *plan)
{
    for (int task = 0; task < batch->task_count; task++)
        plan[task] = (Step){task, (first_machine + task) % batch->pool->machine_count};
}

void plan_greedy(const Batch *batch, Step *plan)
{
    g_autoptr(Loads) loads = loads_new(batch->pool);
    g_autofree int *order = tasks_longest_first(batch->tasks, batch->task_count);
    for (int i = 0; i < batch->task_count; i++)
        plan[i] = (Step){order[i], loads_add_earliest(loads, &batch->tasks[order[i]])};
}

void plan_max_min(const Batch *batch, Step *plan)
{
    g_autoptr(Loads) loads = loads_new(batch->pool);
    g_autoptr(TaskTree) tree = task_tree_new(batch, loads, LAST);
    for (int i = 0; i < batch->task_count; i++)
        plan[i] = task_tree_plan(tree, loads, task_tree_pick(tree, loads, NO_PICK).task);
}

/* ---- Min-Min: the tree has the first remote finish, and each host offers a local one ---- */

typedef struct {
    Pick pick;
    GSequenceIter *place;
} Offer;

typedef struct {
    const Batch *batch;
    const Loads *loads;
    const TaskTree *unplanned;
    GArray **held; /* for each host, by falling run time there */
    Offer *offers; /* by host */
    GSequence *ranking;
    int host; /* whose tasks are being sorted */
} Locals;

static int compare_picks(Pick a, Pick b)
{
    return pick_goes_before(b, a) - pick_goes_before(a, b);
}

static int compare_offers(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    return compare_picks(((const Offer *)left)->pick, ((const Offer *)right)->pick);
}

static Pick local_run(const Locals *locals, int task)
{
    const Batch *batch = locals->batch;
    return (Pick){host_run_s(&batch->pool->hosts[locals->host], batch->tasks[task].cost, true),
                  task};
}

static int compare_falling(const void *left, const void *right, void *locals)
{
    return compare_picks(local_run(locals, *(const int *)right),
                         local_run(locals, *(const int *)left));
}

static Pick first_local_finish(const Locals *locals, int host)
{
    for (GArray *held = locals->held[host]; held->len > 0; held->len--) {
        const int task = g_array_index(held, int, held->len - 1);
        if (task_tree_holds(locals->unplanned, task))
            return (Pick){loads_local_s(locals->loads, locals->batch->tasks[task].cost, host),
                          task};
    }
    return NO_PICK;
}

static void renew_offer(const Locals *locals, int host)
{
    Offer *offer = &locals->offers[host];
    const Pick pick = offer->place ? first_local_finish(locals, host) : offer->pick;
    if (compare_picks(pick, offer->pick) == 0)
        return;
    offer->pick = pick;
    g_sequence_sort_changed(offer->place, compare_offers, NULL);
}

static Locals locals_new(const Batch *batch, const Loads *loads, const TaskTree *unplanned)
{
    const int hosts = batch->pool->host_count;
    Locals locals = {batch,
                     loads,
                     unplanned,
                     batch_tasks_by_holder(batch),
                     g_new0(Offer, hosts),
                     g_sequence_new(NULL)};
    for (; locals.host < hosts; locals.host++) {
        Offer *offer = &locals.offers[locals.host];
        if (!locals.held[locals.host])
            continue;
        g_array_sort_with_data(locals.held[locals.host], compare_falling, &locals);
        offer->pick = first_local_finish(&locals, locals.host);
        offer->place = g_sequence_insert_sorted(locals.ranking, offer, compare_offers, NULL);
    }
    return locals;
}

static Pick best_offer(const Locals *locals)
{
    GSequenceIter *first = g_sequence_get_begin_iter(locals->ranking);
    return g_sequence_iter_is_end(first) ? NO_PICK : ((Offer *)g_sequence_get(first))->pick;
}

void plan_min_min(const Batch *batch, Step *plan)
{
    g_autoptr(Loads) loads = loads_new(batch->pool);
    g_autoptr(TaskTree) tree = task_tree_new(batch, loads, FIRST_IF_REMOTE);
    const Locals locals = locals_new(batch, loads, tree);
    for (int i = 0; i < batch->task_count; i++) {
        plan[i] =
            task_tree_plan(tree, loads, task_tree_pick(tree, loads, best_offer(&locals)).task);
        renew_offer(&locals, batch->pool->machines[plan[i].machine].host);
        const BatchTask *task = &batch->tasks[plan[i].task];
        for (int k = 0; k < task->holder_count; k++)
            renew_offer(&locals, task->holders[k]);
    }
    tasks_by_holder_free(locals.held, batch->pool);
    g_free(locals.offers);
    g_sequence_free(locals.ranking);
}
