/* Finds the unplanned task whose earliest finish is the first or the last, without trying them all.
 *
 * Like tasks lie together in a tree. Each node stands for a task at least as extreme as any below
 * it, so most branches need no look. */
#ifndef BATCH_TASK_TREE_H
#define BATCH_TASK_TREE_H

#include "schedulers/batch/loads.h"

typedef enum {
    FIRST_IF_REMOTE, /* as if no machine had any input */
    LAST,
} Extreme;

typedef struct {
    double key; /* the finish, negated for LAST */
    int task;
} Pick;

static inline bool pick_goes_before(Pick a, Pick b)
{
    return a.key < b.key || (a.key == b.key && a.task < b.task);
}

/* Every task goes before this. */
#define NO_PICK ((Pick){INFINITY, G_MAXINT})

typedef struct TaskTree TaskTree;

/* The batch must have a task. */
TaskTree *task_tree_new(const Batch *batch, const Loads *loads, Extreme extreme);
void task_tree_free(TaskTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TaskTree, task_tree_free)

/* The most extreme task, or the rival if none goes before it. */
Pick task_tree_pick(const TaskTree *tree, Loads *loads, Pick rival);
/* Takes the task out, and queues it where it finishes first. */
Step task_tree_plan(TaskTree *tree, Loads *loads, int task);
bool task_tree_holds(const TaskTree *tree, int task);

#endif
