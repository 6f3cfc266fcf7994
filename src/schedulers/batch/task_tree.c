#include "schedulers/batch/task_tree.h"

#include <math.h>

typedef struct {
    BatchTask extreme; /* it has only holders that all the tasks have */
    int task;          /* the lowest; G_MAXINT once all are removed */
} Node;

/* A node and its tasks, as positions in the order of the leaves. Each node is followed by its left
 * subtree, and then its right one. */
typedef struct {
    int node, first, count;
} Branch;

struct TaskTree {
    Batch batch;
    Extreme extreme;
    Node *nodes;
    int *position_of;
};

static Branch left_of(Branch branch)
{
    return (Branch){branch.node + 1, branch.first, branch.count / 2};
}

static Branch right_of(Branch branch)
{
    const int half = branch.count / 2;
    return (Branch){branch.node + 2 * half, branch.first + half, branch.count - half};
}

static Branch root_of(const TaskTree *tree)
{
    return (Branch){0, 0, tree->batch.task_count};
}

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

static void join_children(TaskTree *tree, Branch branch)
{
    const Node *a = &tree->nodes[left_of(branch).node], *b = &tree->nodes[right_of(branch).node];
    if (a->task == G_MAXINT || b->task == G_MAXINT)
        tree->nodes[branch.node] = a->task == G_MAXINT ? *b : *a;
    else
        tree->nodes[branch.node] =
            (Node){{extreme_cost(a->extreme.cost, b->extreme.cost, tree->extreme),
                    a->extreme.holders, common_holders(&a->extreme, &b->extreme)},
                   MIN(a->task, b->task)};
}

/* ---- Building ---- */

typedef enum { BY_NUMBER, BY_WORK, BY_FETCH, BY_SEND, BY_HOLDERS, AXES } Axis;

typedef struct {
    TaskTree *tree;
    int *order;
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

/* The respect in which the branch's tasks differ by the most seconds. */
static Axis widest_axis(const Builder *builder, Branch branch)
{
    const BatchTask *tasks = builder->tree->batch.tasks;
    const BatchTask *first = &tasks[builder->order[branch.first]];
    slotsim_task_cost least = first->cost, most = first->cost;
    bool holders_differ = false;
    for (int i = 1; i < branch.count; i++) {
        const BatchTask *task = &tasks[builder->order[branch.first + i]];
        least = extreme_cost(least, task->cost, FIRST_IF_REMOTE);
        most = extreme_cost(most, task->cost, LAST);
        holders_differ =
            holders_differ || (builder->tree->extreme == LAST && compare_holders(first, task) != 0);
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

static void build(Builder *builder, Branch branch, Axis sorted)
{
    TaskTree *tree = builder->tree;
    int *tasks = &builder->order[branch.first];
    if (branch.count == 1) {
        Node *leaf = &tree->nodes[branch.node];
        *leaf = (Node){tree->batch.tasks[*tasks], *tasks};
        if (tree->extreme == FIRST_IF_REMOTE)
            leaf->extreme.holder_count = 0;
        tree->position_of[*tasks] = branch.first;
        return;
    }
    const Axis axis = builder->axis = widest_axis(builder, branch);
    if (axis != sorted && axis != BY_NUMBER)
        g_qsort_with_data(tasks, branch.count, sizeof *tasks, compare_on_axis, builder);
    build(builder, left_of(branch), axis);
    build(builder, right_of(branch), axis);
    join_children(tree, branch);
}

TaskTree *task_tree_new(const Batch *batch, Extreme extreme)
{
    const int count = batch->task_count;
    TaskTree *tree = g_new(TaskTree, 1);
    *tree = (TaskTree){*batch, extreme, g_new(Node, 2 * count - 1), g_new(int, count)};
    g_autofree int *order = g_new0(int, count);
    for (int task = 0; task < count; task++)
        order[task] = task;
    Builder builder = {tree, order};
    for (int host = 0; host < batch->pool->host_count; host++) {
        builder.s_per_flop += 1 / batch->pool->hosts[host].speed / batch->pool->host_count;
        builder.s_per_byte += 1 / batch->pool->hosts[host].bandwidth / batch->pool->host_count;
    }
    build(&builder, root_of(tree), BY_NUMBER);
    return tree;
}

void task_tree_free(TaskTree *tree)
{
    g_free(tree->nodes);
    g_free(tree->position_of);
    g_free(tree);
}

/* ---- Using ---- */

static Pick best_below(const TaskTree *tree, Loads *loads, Branch branch)
{
    const Node *node = &tree->nodes[branch.node];
    if (node->task == G_MAXINT)
        return NO_PICK;
    const double finish_s = loads_earliest_s(loads, &node->extreme);
    return (Pick){tree->extreme == LAST ? -finish_s : finish_s, node->task};
}

static Pick visit(const TaskTree *tree, Loads *loads, Branch branch, Pick bound, Pick best)
{
    if (!pick_goes_before(bound, best))
        return best;
    if (branch.count == 1)
        return bound;
    const Branch children[] = {left_of(branch), right_of(branch)};
    const Pick bounds[] = {best_below(tree, loads, children[0]),
                           best_below(tree, loads, children[1])};
    const int first = pick_goes_before(bounds[1], bounds[0]);
    best = visit(tree, loads, children[first], bounds[first], best);
    return visit(tree, loads, children[!first], bounds[!first], best);
}

Pick task_tree_pick(const TaskTree *tree, Loads *loads, Pick rival)
{
    return visit(tree, loads, root_of(tree), best_below(tree, loads, root_of(tree)), rival);
}

static void remove_below(TaskTree *tree, Branch branch, int position)
{
    if (branch.count == 1) {
        tree->nodes[branch.node].task = G_MAXINT;
        return;
    }
    const Branch right = right_of(branch);
    remove_below(tree, position < right.first ? left_of(branch) : right, position);
    join_children(tree, branch);
}

void task_tree_remove(TaskTree *tree, int task)
{
    remove_below(tree, root_of(tree), tree->position_of[task]);
}
