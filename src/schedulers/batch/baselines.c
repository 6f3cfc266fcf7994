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
    g_autoptr(TaskTree) tree = task_tree_new(batch, LAST);
    for (int i = 0; i < batch->task_count; i++) {
        const int task = task_tree_pick(tree, loads, NO_PICK).task;
        task_tree_remove(tree, task);
        plan[i] = (Step){task, loads_add_earliest(loads, &batch->tasks[task])};
    }
}

/* ---- Min-Min: the tree has the first remote finish, and each host offers its first local one ----
 */

typedef struct {
    GArray *held; /* Pick, by falling run time on this host; NULL if it never held any */
    Pick offer;
    GSequenceIter *place;
} Holder;

typedef struct {
    const Batch *batch;
    Loads *loads;
    Holder *holders;
    GSequence *offers; /* Holder, the best first */
    bool *planned;
} Locals;

static int compare_picks(Pick a, Pick b)
{
    return pick_goes_before(b, a) - pick_goes_before(a, b);
}

static int compare_falling(const void *left, const void *right)
{
    return compare_picks(*(const Pick *)right, *(const Pick *)left);
}

static int compare_offers(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    return compare_picks(((const Holder *)left)->offer, ((const Holder *)right)->offer);
}

static void renew_offer(Locals *locals, int host)
{
    Holder *holder = &locals->holders[host];
    Pick offer = NO_PICK;
    for (GArray *held = holder->held; held && held->len > 0; held->len--) {
        const int task = g_array_index(held, Pick, held->len - 1).task;
        if (!locals->planned[task]) {
            offer =
                (Pick){loads_local_s(locals->loads, locals->batch->tasks[task].cost, host), task};
            break;
        }
    }
    if (!holder->held || (holder->place && compare_picks(offer, holder->offer) == 0))
        return;
    holder->offer = offer;
    if (holder->place)
        g_sequence_sort_changed(holder->place, compare_offers, NULL);
    else
        holder->place = g_sequence_insert_sorted(locals->offers, holder, compare_offers, NULL);
}

static Locals locals_new(const Batch *batch, Loads *loads)
{
    const Pool *pool = batch->pool;
    Locals locals = {batch, loads, g_new0(Holder, pool->host_count), g_sequence_new(NULL),
                     g_new0(bool, batch->task_count)};
    for (int number = 0; number < batch->task_count; number++) {
        const BatchTask *task = &batch->tasks[number];
        for (const int *host = task->holders; host < task->holders + task->holder_count; host++) {
            Holder *holder = &locals.holders[*host];
            const Pick run = {host_run_s(&pool->hosts[*host], task->cost, true), number};
            if (!holder->held)
                holder->held = g_array_new(false, false, sizeof(Pick));
            g_array_append_val(holder->held, run);
        }
    }
    for (int host = 0; host < pool->host_count; host++) {
        if (locals.holders[host].held)
            g_array_sort(locals.holders[host].held, compare_falling);
        renew_offer(&locals, host);
    }
    return locals;
}

static void locals_clear(Locals *locals)
{
    for (int host = 0; host < locals->batch->pool->host_count; host++)
        g_clear_pointer(&locals->holders[host].held, g_array_unref);
    g_free(locals->holders);
    g_sequence_free(locals->offers);
    g_free(locals->planned);
}

static Pick best_offer(const Locals *locals)
{
    GSequenceIter *first = g_sequence_get_begin_iter(locals->offers);
    return g_sequence_iter_is_end(first) ? NO_PICK : ((Holder *)g_sequence_get(first))->offer;
}

void plan_min_min(const Batch *batch, Step *plan)
{
    g_autoptr(Loads) loads = loads_new(batch->pool);
    g_autoptr(TaskTree) tree = task_tree_new(batch, FIRST_IF_REMOTE);
    Locals locals = locals_new(batch, loads);
    for (int i = 0; i < batch->task_count; i++) {
        const int number = task_tree_pick(tree, loads, best_offer(&locals)).task;
        const BatchTask *task = &batch->tasks[number];
        plan[i] = (Step){number, loads_add_earliest(loads, task)};
        task_tree_remove(tree, number);
        locals.planned[number] = true;
        renew_offer(&locals, batch->pool->machines[plan[i].machine].host);
        for (int k = 0; k < task->holder_count; k++)
            renew_offer(&locals, task->holders[k]);
    }
    locals_clear(&locals);
}
