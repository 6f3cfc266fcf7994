#include "schedulers/batch/loads.h"

#include <math.h>

static const Weights BY_FINISH = {.time = 1};

/* A machine as good in each respect as the best of those below the node. */
typedef struct {
    double ready_s, speed, bandwidth, price_per_s;
    int machine; /* the lowest */
} Node;

struct Loads {
    const Pool *pool;
    int first_leaf; /* the root is node 1, and node n has the children 2n and 2n + 1 */
    Node *nodes;
    int *leaf_of;
    double *host_ready_s;
    struct { /* the last answer for a task that is local nowhere, since like tasks ask in a row */
        slotsim_task_cost cost;
        double finish_s;
    } remote;
};

static double host_ready_s(const Loads *loads, int host)
{
    double ready_s = INFINITY;
    for (int at = host; at != SLOTSIM_NONE; at = loads->pool->machines[at].sibling)
        ready_s = MIN(ready_s, loads->nodes[loads->leaf_of[at]].ready_s);
    return ready_s;
}

Loads *loads_new(const Pool *pool)
{
    const int count = pool->machine_count;
    const int first_leaf = leaves_for(count);
    Node *nodes = g_new(Node, 2 * first_leaf);
    Loads *loads = g_new(Loads, 1);
    *loads = (Loads){pool,
                     first_leaf,
                     nodes,
                     g_new0(int, count),
                     g_new(double, pool->host_count),
                     .remote.finish_s = NAN};
    for (int i = 0; i < count; i++) {
        const int machine = pool->by_speed[i];
        const PoolHost *host = pool_host_of(pool, machine);
        nodes[loads->leaf_of[machine] = first_leaf + i] =
            (Node){pool->machines[machine].ready_s, host->speed, host->bandwidth, host->price_per_s,
                   machine};
    }
    /* The leaves that fill the row come after the last machine in every respect. */
    for (int at = first_leaf + count; at < 2 * first_leaf; at++) {
        nodes[at] = nodes[at - 1];
        nodes[at].ready_s = G_MAXDOUBLE;
        nodes[at].machine = G_MAXINT;
    }
    for (int at = first_leaf - 1; at > 0; at--) {
        const Node *a = &nodes[2 * at], *b = a + 1;
        nodes[at] = (Node){MIN(a->ready_s, b->ready_s), MAX(a->speed, b->speed),
                           MAX(a->bandwidth, b->bandwidth), MIN(a->price_per_s, b->price_per_s),
                           MIN(a->machine, b->machine)};
    }
    for (int host = 0; host < pool->host_count; host++)
        loads->host_ready_s[host] = host_ready_s(loads, host);
    return loads;
}

void loads_free(Loads *loads)
{
    g_free(loads->nodes);
    g_free(loads->leaf_of);
    g_free(loads->host_ready_s);
    g_free(loads);
}

void loads_add(Loads *loads, const BatchTask *task, int machine)
{
    const int host = loads->pool->machines[machine].host;
    Node *nodes = loads->nodes;
    int at = loads->leaf_of[machine];
    nodes[at].ready_s +=
        host_run_s(&loads->pool->hosts[host], task->cost, task_is_held_by(task, host));
    for (at /= 2; at > 0; at /= 2)
        nodes[at].ready_s = MIN(nodes[2 * at].ready_s, nodes[2 * at + 1].ready_s);
    loads->host_ready_s[host] = host_ready_s(loads, host);
    loads->remote.finish_s = NAN;
}

typedef struct {
    const Loads *loads;
    const BatchTask *task;
    Weights weights;
    Neighbour *nearest;
    int count;
} Search;

static inline Neighbour best_below(const Search *search, int at, bool local)
{
    const Node *node = &search->loads->nodes[at];
    const double run_s = slotsim_duration(search->task->cost, node->speed, node->bandwidth, local);
    return (Neighbour){search->weights.time * node->ready_s +
                           weighted_run(search->weights, node->price_per_s, run_s),
                       node->machine};
}

static inline bool is_nearer(Neighbour a, Neighbour b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.machine < b.machine);
}

static inline bool would_enter(const Search *search, Neighbour neighbour)
{
    return neighbour.machine != G_MAXINT &&
           is_nearer(neighbour, search->nearest[search->count - 1]);
}

static void enter(const Search *search, Neighbour neighbour)
{
    int at = search->count - 1;
    for (; at > 0 && is_nearer(neighbour, search->nearest[at - 1]); at--)
        search->nearest[at] = search->nearest[at - 1];
    search->nearest[at] = neighbour;
}

static void visit(const Search *search, int at, Neighbour best)
{
    if (!would_enter(search, best))
        return;
    if (at >= search->loads->first_leaf) {
        if (!task_is_held_by(search->task, search->loads->pool->machines[best.machine].host))
            enter(search, best);
        return;
    }
    const Neighbour children[] = {best_below(search, 2 * at, false),
                                  best_below(search, 2 * at + 1, false)};
    const int first = is_nearer(children[1], children[0]);
    visit(search, 2 * at + first, children[first]);
    visit(search, 2 * at + !first, children[!first]);
}

void loads_nearest(const Loads *loads, const BatchTask *task, Weights weights, Neighbour *nearest,
                   int count)
{
    const Search search = {loads, task, weights, nearest, count};
    for (int i = 0; i < count; i++)
        nearest[i] = (Neighbour){INFINITY, G_MAXINT};
    for (int i = 0; i < task->holder_count; i++) {
        for (int at = task->holders[i]; at != SLOTSIM_NONE;
             at = loads->pool->machines[at].sibling) {
            const Neighbour local = best_below(&search, loads->leaf_of[at], true);
            if (would_enter(&search, local))
                enter(&search, local);
        }
    }
    visit(&search, 1, best_below(&search, 1, false));
}

int loads_add_earliest(Loads *loads, const BatchTask *task)
{
    Neighbour earliest;
    loads_nearest(loads, task, BY_FINISH, &earliest, 1);
    loads_add(loads, task, earliest.machine);
    return earliest.machine;
}

double loads_local_s(const Loads *loads, slotsim_task_cost cost, int host)
{
    return loads->host_ready_s[host] + host_run_s(&loads->pool->hosts[host], cost, true);
}

double loads_earliest_local_s(const Loads *loads, const BatchTask *task)
{
    double finish_s = INFINITY;
    for (int i = 0; i < task->holder_count; i++) {
        const double local_s = loads_local_s(loads, task->cost, task->holders[i]);
        finish_s = MIN(finish_s, local_s);
    }
    return finish_s;
}

double loads_earliest_s(Loads *loads, const BatchTask *task)
{
    const slotsim_task_cost cost = task->cost, last = loads->remote.cost;
    if (isnan(loads->remote.finish_s) || cost.work_flop != last.work_flop ||
        cost.fetch_bytes != last.fetch_bytes || cost.send_bytes != last.send_bytes) {
        Neighbour earliest;
        loads_nearest(loads, &(BatchTask){cost}, BY_FINISH, &earliest, 1);
        loads->remote.cost = cost;
        loads->remote.finish_s = earliest.distance;
    }
    const double local_s = loads_earliest_local_s(loads, task);
    return MIN(loads->remote.finish_s, local_s);
}
