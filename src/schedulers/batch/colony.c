#include "schedulers/batch/colony.h"

#include <math.h>

/* Pairs of task and machine from which ten walks take twenty times as long as starting threads.
 * Results depend on this number. */
enum { PAIRS_FOR_THREADS = 32768 };

typedef struct {
    Tour tour;
    double *ready_s;
} Ant;

typedef struct {
    const Colony *colony;
    Trails trails;
    uint32_t seed;
    bool is_large;
    Ant *ants;
    int abreast;
    int iteration, first_ant; /* of those that are walking */
    Tour best;
} Search;

static void walk(void *data, int ant)
{
    const Search *search = data;
    trails_walk(&search->trails,
                random_stream(search->seed, RANDOM_SCHEDULER, search->iteration,
                              search->first_ant + ant, 0),
                search->ants[ant].ready_s, &search->ants[ant].tour);
}

static void walk_abreast(Search *search)
{
    const Colony *colony = search->colony;
    if (search->is_large && search->abreast > 1) {
        colony->parallel(colony->sim, search->abreast, walk, search);
        return;
    }
    for (int ant = 0; ant < search->abreast; ant++)
        walk(search, ant);
}

static void learn_from(Search *search, Tour *tour)
{
    const Colony *colony = search->colony;
    if (colony->is_plain)
        trails_update(&search->trails, tour, 1, 1.0 / colony->ants);
    else
        trails_update(&search->trails, tour, 1 - colony->r, colony->r);
    if (isnan(search->best.length) || tour->length < search->best.length) {
        const Tour spare = search->best;
        search->best = *tour;
        *tour = spare;
    }
}

static void iterate(Search *search)
{
    const Colony *colony = search->colony;
    for (search->first_ant = 0; search->first_ant < colony->ants;
         search->first_ant += search->abreast) {
        walk_abreast(search);
        if (colony->is_plain)
            trails_evaporate(&search->trails, 1 - colony->r);
        for (int ant = 0; ant < search->abreast; ant++)
            learn_from(search, &search->ants[ant].tour);
    }
    if (!colony->is_plain)
        trails_update(&search->trails, &search->best, 1 - colony->r1, colony->r1);
}

static Ant ant_new(const Batch *batch)
{
    const Pool *pool = batch->pool;
    const Ant ant = {{g_new(int, batch->task_count)}, g_new(double, pool->machine_count)};
    for (int machine = 0; machine < pool->machine_count; machine++)
        ant.ready_s[machine] = pool->machines[machine].ready_s;
    return ant;
}

double plan_by_colony(const Batch *batch, const Colony *colony, uint32_t seed, Step *plan)
{
    Search search = {colony, trails_new(batch, colony->rules), seed,
                     .best = {g_new(int, batch->task_count), NAN}};
    const double pairs = (double)batch->task_count * search.trails.width;
    search.is_large = pairs >= PAIRS_FOR_THREADS;
    const bool abreast = colony->is_plain || colony->walk == WALK_ABREAST ||
                         (colony->walk == WALK_AUTO && search.is_large);
    search.abreast = abreast ? colony->ants : 1;
    search.ants = g_new(Ant, search.abreast);
    for (int ant = 0; ant < search.abreast; ant++)
        search.ants[ant] = ant_new(batch);

    for (; search.iteration < colony->iterations; search.iteration++)
        iterate(&search);
    trails_to_plan(&search.trails, &search.best, plan);

    for (int ant = 0; ant < search.abreast; ant++) {
        g_free(search.ants[ant].tour.columns);
        g_free(search.ants[ant].ready_s);
    }
    g_free(search.ants);
    g_free(search.best.columns);
    trails_clear(&search.trails);
    return pairs * colony->ants * colony->iterations;
}
