#include "schedulers/batch/task_tree.h"

#include <math.h>

typedef struct {
    BatchTask extreme; /* it has only holders that all the tasks have */
    int task;          /* the lowest; G_MAXINT once all are removed */
} Node;

struct TaskTree {
    Batch batch;
    Extreme extreme;
    int first_leaf; /* the root is node 1, and node n has the children 2n and 2n + 1 */
    Node *nodes;
    int *leaf_of;
    /* LAST must allow for local input. On few hosts, tasks with like holders lie together. On many,
     * each host has few tasks, and these two follow their local finishes instead: */
    GArray **held;   /* the tasks of each host, or NULL */
    double *local_s; /* the last below each node */
};

static int common_holders(const BatchTask *a, const BatchTask *b)
{
    int count = 0;
    while (count < MIN(a->holder_count, b->holder_count) && a->holders[count] == b->holders[count])
        count++;
    return count;
}

static slotsim_task_cost extreme_cost(slotsim_task_cost a, slotsim_task_cost b, Extreme extreme)
{
    if (extreme == LAST)
        return (slotsim_task_cost){MAX(a.fetch_bytes, b.fetch_bytes), MAX(a.work_flop, b.work_flop),
                                   MAX(a.send_bytes, b.send_bytes)};
    return (slotsim_task_cost){MIN(a.fetch_bytes, b.fetch_bytes), MIN(a.work_flop, b.work_flop),
                               MIN(a.send_bytes, b.send_bytes)};
}

static void join_children(TaskTree *tree, int at)
{
    const Node *a = &tree->nodes[2 * at], *b = a + 1;
    if (a->task == G_MAXINT || b->task == G_MAXINT)
        tree->nodes[at] = a->task == G_MAXINT ? *b : *a;
    else
        tree->nodes[at] = (Node){{extreme_cost(a->extreme.cost, b->extreme.cost, tree->extreme),
                                  a->extreme.holders, common_holders(&a->extreme, &b->extreme)},
                                 MIN(a->task, b->task)};
}

static void set_local_finish(TaskTree *tree, int task, double finish_s)
{
    double *local_s = tree->local_s;
    for (int at = tree->leaf_of[task]; at > 0 && local_s[at] != finish_s; at /= 2) {
        local_s[at] = finish_s;
        finish_s = MAX(finish_s, local_s[at ^ 1]);
    }
}

/* ---- Building ---- */

typedef enum { BY_NUMBER, BY_WORK, BY_FETCH, BY_SEND, BY_HOLDERS, AXES } Axis;

typedef struct {
    TaskTree *tree;
    bool by_holders;
    double s_per_flop, s_per_byte; /* means over the hosts */
    Axis axis;                     /* of the sort under way */
} Builder;

static int compare_holders(const BatchTask *a, const BatchTask *b)
{
    const int common = common_holders(a, b);
    return common < MIN(a->holder_count, b->holder_count) ? a->holders[common] - b->holders[common]
                                                          : a->holder_count - b->holder_count;
}

static double coordinate(slotsim_task_cost cost, Axis axis)
{
    return axis == BY_WORK ? cost.work_flop : axis == BY_FETCH ? cost.fetch_bytes : cost.send_bytes;
}

static int compare_on_axis(const void *left, const void *right, void *data)
{
    const Builder *builder = data;
    const BatchTask *a = &builder->tree->batch.tasks[*(const int *)left];
    const BatchTask *b = &builder->tree->batch.tasks[*(const int *)right];
    if (builder->axis == BY_HOLDERS)
        return compare_holders(a, b);
    const double difference =
        coordinate(a->cost, builder->axis) - coordinate(b->cost, builder->axis);
    return (difference > 0) - (difference < 0);
}

/* The respect in which the tasks differ by the most seconds. */
static Axis widest_axis(const Builder *builder, const int *numbers, int count)
{
    const BatchTask *tasks = builder->tree->batch.tasks;
    const BatchTask *first = &tasks[numbers[0]];
    slotsim_task_cost least = first->cost, most = first->cost;
    bool holders_differ = false;
    for (int i = 1; i < count; i++) {
        const BatchTask *task = &tasks[numbers[i]];
        least = extreme_cost(least, task->cost, FIRST_IF_REMOTE);
        most = extreme_cost(most, task->cost, LAST);
        holders_differ =
            holders_differ || (builder->by_holders && compare_holders(first, task) != 0);
    }
    const double spread_s[AXES] = {
        [BY_WORK] = (most.work_flop - least.work_flop) * builder->s_per_flop,
        [BY_FETCH] = (most.fetch_bytes - least.fetch_bytes) * builder->s_per_byte,
        [BY_SEND] = (most.send_bytes - least.send_bytes) * builder->s_per_byte,
        [BY_HOLDERS] = holders_differ ? most.fetch_bytes * builder->s_per_byte : 0};
    Axis widest = BY_NUMBER;
    for (Axis axis = BY_WORK; axis < AXES; axis++)
        widest = spread_s[axis] > spread_s[widest] ? axis : widest;
    return widest;
}

/* The tasks fill the `room` leaves below the node from the left. */
static void build(Builder *builder, int at, int room, int *numbers, int count, Axis sorted)
{
    TaskTree *tree = builder->tree;
    if (count == 0) {
        tree->nodes[at] = (Node){.task = G_MAXINT};
    } else if (room == 1) {
        const BatchTask *task = &tree->batch.tasks[*numbers];
        tree->nodes[at] = (Node){builder->by_holders ? *task : (BatchTask){task->cost}, *numbers};
        tree->leaf_of[*numbers] = at;
    } else {
        const Axis axis = builder->axis = widest_axis(builder, numbers, count);
        if (axis != sorted && axis != BY_NUMBER)
            g_qsort_with_data(numbers, count, sizeof *numbers, compare_on_axis, builder);
        const int left = MIN(count, room / 2);
        build(builder, 2 * at, room / 2, numbers, left, axis);
        build(builder, 2 * at + 1, room / 2, numbers + left, count - left, axis);
        join_children(tree, at);
    }
}

static void follow_local_finishes(TaskTree *tree, const Loads *loads)
{
    tree->held = batch_tasks_by_holder(&tree->batch);
    tree->local_s = g_new0(double, 2 * tree->first_leaf);
    for (int task = 0; task < tree->batch.task_count; task++)
        set_local_finish(tree, task, loads_earliest_local_s(loads, &tree->batch.tasks[task]));
}

/* Either way gives the same picks. At these sizes they were measured to cost about the same. */
static bool has_few_hosts(const Batch *batch)
{
    const BatchTask *tasks = batch->tasks;
    int alike = 0;
    for (int i = 1; i < batch->task_count; i++)
        alike += tasks[i].cost.work_flop == tasks[i - 1].cost.work_flop;
    const double hosts = batch->pool->host_count;
    return hosts * hosts * (alike > batch->task_count / 2 ? 5 : 100) < batch->task_count;
}

TaskTree *task_tree_new(const Batch *batch, const Loads *loads, Extreme extreme)
{
    const int count = batch->task_count, hosts = batch->pool->host_count;
    const int leaves = leaves_for(count);
    TaskTree *tree = g_new(TaskTree, 1);
    *tree = (TaskTree){*batch, extreme, leaves, g_new(Node, 2 * leaves), g_new(int, count)};
    const bool few_hosts = has_few_hosts(batch);
    Builder builder = {tree, extreme == LAST && few_hosts};
    for (int host = 0; host < hosts; host++) {
        builder.s_per_flop += 1 / batch->pool->hosts[host].speed / hosts;
        builder.s_per_byte += 1 / batch->pool->hosts[host].bandwidth / hosts;
    }
    g_autofree int *numbers = g_new0(int, count);
    for (int task = 0; task < count; task++)
        numbers[task] = task;
    build(&builder, 1, leaves, numbers, count, BY_NUMBER);
    if (extreme == LAST && !few_hosts)
        follow_local_finishes(tree, loads);
    return tree;
}

void task_tree_free(TaskTree *tree)
{
    if (tree->held)
        tasks_by_holder_free(tree->held, tree->batch.pool);
    g_free(tree->local_s);
    g_free(tree->nodes);
    g_free(tree->leaf_of);
    g_free(tree);
}

/* ---- Using ---- */

static Pick best_below(const TaskTree *tree, Loads *loads, int at)
{
    const Node *node = &tree->nodes[at];
    if (node->task == G_MAXINT)
        return NO_PICK;
    double finish_s = loads_earliest_s(loads, &node->extreme);
    if (tree->local_s)
        finish_s = MIN(finish_s, tree->local_s[at]);
    return (Pick){tree->extreme == LAST ? -finish_s : finish_s, node->task};
}

static Pick visit(const TaskTree *tree, Loads *loads, int at, Pick bound, Pick best)
{
    if (!pick_goes_before(bound, best))
        return best;
    if (at >= tree->first_leaf)
        return bound;
    const Pick bounds[] = {best_below(tree, loads, 2 * at), best_below(tree, loads, 2 * at + 1)};
    const int first = pick_goes_before(bounds[1], bounds[0]);
    best = visit(tree, loads, 2 * at + first, bounds[first], best);
    return visit(tree, loads, 2 * at + !first, bounds[!first], best);
}

Pick task_tree_pick(const TaskTree *tree, Loads *loads, Pick rival)
{
    return visit(tree, loads, 1, best_below(tree, loads, 1), rival);
}

bool task_tree_holds(const TaskTree *tree, int task)
{
    return tree->nodes[tree->leaf_of[task]].task != G_MAXINT;
}

static void renew_local_finishes(TaskTree *tree, const Loads *loads, GArray *held)
{
    for (guint i = held ? held->len : 0; i-- > 0;) {
        const int task = g_array_index(held, int, i);
        if (task_tree_holds(tree, task))
            set_local_finish(tree, task, loads_earliest_local_s(loads, &tree->batch.tasks[task]));
        else
            g_array_remove_index_fast(held, i);
    }
}

Step task_tree_plan(TaskTree *tree, Loads *loads, int task)
{
    const Step step = {task, loads_add_earliest(loads, &tree->batch.tasks[task])};
    tree->nodes[tree->leaf_of[task]].task = G_MAXINT;
    for (int at = tree->leaf_of[task] / 2; at > 0; at /= 2)
        join_children(tree, at);
    if (tree->held) {
        set_local_finish(tree, task, 0);
        renew_local_finishes(tree, loads,
                             tree->held[tree->batch.pool->machines[step.machine].host]);
    }
    return step;
}
