#include "schedulers/gmap/solve.h"

#include <math.h>

#include "schedulers/gmap/root.h"
#include "schedulers/gmap/search.h"

typedef enum { STREAM_ROOT, STREAM_SEARCH } Stream;

/* Roots are built anew when they are needed, so memory follows the threads and not the roots. */
typedef struct {
    const Batch *batch;
    const Options *options;
    double *root_energies_j;
    bool *goes_deeper;

    GMutex lock; /* over the rest */
    Plan *best;
    int best_root;
} Forest;

static Random stream_of(const Forest *forest, int root, Stream stream)
{
    return random_stream(forest->options->seed, RANDOM_SCHEDULER, root, stream, 0);
}

static Plan *build_root(const Forest *forest, int root)
{
    Random random = stream_of(forest, root, STREAM_ROOT);
    return root_new(forest->batch, root, forest->options->p1, &random);
}

static void measure_root(void *data, int root)
{
    const Forest *forest = data;
    g_autoptr(Plan) plan = build_root(forest, root);
    forest->root_energies_j[root] = plan->rank.energy_j;
}

/* Marks each root that has less energy than all before it, and returns the last of those. */
static int find_bdops(Forest *forest)
{
    const double *energies_j = forest->root_energies_j;
    int least = 0;
    for (int root = 0; root < forest->options->roots; root++) {
        forest->goes_deeper[root] =
            root == 0 || rank_compare((Rank){.energy_j = energies_j[root]},
                                      (Rank){.energy_j = energies_j[least]}, true) < 0;
        if (forest->goes_deeper[root])
            least = root;
    }
    return least;
}

static Plan *search_root(const Forest *forest, int root, Search search)
{
    g_autoptr(Plan) plan = build_root(forest, root);
    Random random = stream_of(forest, root, STREAM_SEARCH);
    return search_from(plan, &search, &random);
}

/* A strict order, so that the winner does not depend on which thread comes first. Sums count to
 * single precision, so that it does not depend on their rounding either. */
static bool beats_best(const Forest *forest, Rank rank, int root)
{
    const Rank best = forest->best->rank;
    if (rank.missed != best.missed)
        return rank.missed < best.missed;
    if ((float)rank.lateness_s != (float)best.lateness_s)
        return rank.lateness_s < best.lateness_s;
    if ((float)rank.energy_j != (float)best.energy_j)
        return rank.energy_j < best.energy_j;
    return root < forest->best_root;
}

static void grow_tree(void *data, int root)
{
    Forest *forest = data;
    const Options *options = forest->options;
    const double steps = options->depth * (forest->goes_deeper[root] ? options->depth_scale : 1);
    g_autoptr(Plan) plan =
        search_root(forest, root, (Search){llround(steps), options->p2, options->p3, true});
    g_mutex_lock(&forest->lock);
    if (!forest->best || beats_best(forest, plan->rank, root)) {
        g_clear_pointer(&forest->best, plan_free);
        forest->best = g_steal_pointer(&plan);
        forest->best_root = root;
    }
    g_mutex_unlock(&forest->lock);
}

static Plan *final_plan(Forest *forest, int bdops)
{
    const Options *options = forest->options;
    if (options->method == METHOD_BDOPS)
        return build_root(forest, bdops);
    if (options->method == METHOD_BASELINE)
        return search_root(forest, bdops,
                           (Search){(int64_t)options->roots * options->depth, .p3 = options->p3});
    g_mutex_init(&forest->lock);
    options->spread(options->spreader, options->roots, grow_tree, forest);
    g_mutex_clear(&forest->lock);
    return forest->best;
}

Solution gmap_solve(const Batch *batch, const Options *options)
{
    g_autofree double *root_energies_j = g_new(double, options->roots);
    g_autofree bool *goes_deeper = g_new(bool, options->roots);
    Forest forest = {batch, options, root_energies_j, goes_deeper};
    options->spread(options->spreader, options->roots, measure_root, &forest);
    const int bdops = find_bdops(&forest);
    const Solution solution = {final_plan(&forest, bdops), build_root(&forest, bdops)};
    if (options->drops_late)
        drop_late_applications(solution.plan);
    for (int i = 0; i < batch->count; i++)
        if (solution.plan->schedules[i].lease_count == 0)
            plan_remove(solution.bdops, i);
    plan_recount(solution.plan);
    plan_recount(solution.bdops);
    return solution;
}

void solution_clear(Solution *solution)
{
    plan_free(solution->plan);
    plan_free(solution->bdops);
}
