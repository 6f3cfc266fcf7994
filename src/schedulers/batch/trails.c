#include "schedulers/batch/trails.h"

#include <math.h>

#include "schedulers/batch/baselines.h"
#include "schedulers/batch/loads.h"

/* For distances and lengths, since a task may take no time or a machine cost nothing. */
static const double NEARLY_NOTHING = 1e-12;

/* Means over the machines. */
typedef struct {
    double per_flop, per_byte;
} Prices;

static Prices mean_prices(const Pool *pool)
{
    Prices mean = {0};
    for (const PoolHost *host = pool->hosts; host < pool->hosts + pool->host_count; host++) {
        const double price_per_s = host->price_per_s * host->slots / pool->machine_count;
        mean.per_flop += price_per_s / host->speed;
        mean.per_byte += price_per_s / host->bandwidth;
    }
    return mean;
}

static double mean_cost(const Pool *pool, Prices mean, const BatchTask *task)
{
    double per_fetched_byte = mean.per_byte;
    for (int i = 0; i < task->holder_count; i++) {
        const PoolHost *host = &pool->hosts[task->holders[i]];
        per_fetched_byte -= host->price_per_s * host->slots / pool->machine_count / host->bandwidth;
    }
    return task->cost.work_flop * mean.per_flop + task->cost.send_bytes * mean.per_byte +
           task->cost.fetch_bytes * fmax(per_fetched_byte, 0);
}

static double weight_of_time(const Trails *trails)
{
    return trails->rules.weight / trails->unit.makespan_s;
}

/* Where a row cannot have every machine, it has the nearest ones of an ant that never draws. */
static void lay_rows(Trails *trails, Prices mean)
{
    const Batch *batch = trails->batch;
    const Pool *pool = batch->pool;
    g_autoptr(Loads) loads = trails->width < pool->machine_count ? loads_new(pool) : NULL;
    g_autofree Neighbour *nearest = g_new0(Neighbour, trails->width);
    for (int row = 0; row < batch->task_count; row++) {
        const BatchTask *task = &batch->tasks[trails->order[row]];
        const double usual_cost = mean_cost(pool, mean, task);
        const Weights weights = {weight_of_time(trails),
                                 usual_cost > 0 ? (1 - trails->rules.weight) / usual_cost : 0};
        if (loads) {
            loads_nearest(loads, task, weights, nearest, trails->width);
            loads_add(loads, task, nearest[0].machine);
        }
        for (int column = 0; column < trails->width; column++) {
            const size_t pair = trails_pair(trails, row, column);
            const int machine = trails->machines[pair] = loads ? nearest[column].machine : column;
            const double distance =
                weighted_run(weights, pool_host_of(pool, machine)->price_per_s,
                             batch_run_s(batch, (Step){trails->order[row], machine}));
            trails->distances[pair] = MAX(distance, NEARLY_NOTHING);
            trails->pheromone[pair] = 1;
        }
    }
}

static void find_units(Trails *trails, Prices mean)
{
    const Batch *batch = trails->batch;
    g_autofree Step *greedy = g_new(Step, batch->task_count);
    plan_greedy(batch, greedy);
    Appraisal *unit = &trails->unit;
    *unit = batch_appraise(batch, greedy);
    unit->makespan_s = MAX(unit->makespan_s, NEARLY_NOTHING);
    const bool greedy_is_free = unit->cost == 0;
    for (int row = 0; row < batch->task_count; row++) {
        trails->order[row] = greedy[row].task;
        if (greedy_is_free)
            unit->cost += mean_cost(batch->pool, mean, &batch->tasks[row]);
    }
    if (unit->cost == 0) { /* so is every plan */
        trails->rules.weight = 1;
        unit->cost = 1;
    }
}

Trails trails_new(const Batch *batch, AntRules rules)
{
    const int width = MIN(rules.candidates, batch->pool->machine_count);
    const size_t pairs = (size_t)batch->task_count * (size_t)width;
    Trails trails = {.batch = batch,
                     .rules = rules,
                     .order = g_new(int, batch->task_count),
                     .width = width,
                     .machines = g_new(int, pairs),
                     .distances = g_new(double, pairs),
                     .pheromone = g_new(double, pairs)};
    const Prices mean = mean_prices(batch->pool);
    find_units(&trails, mean);
    lay_rows(&trails, mean);
    return trails;
}

void trails_clear(Trails *trails)
{
    g_free(trails->order);
    g_free(trails->machines);
    g_free(trails->distances);
    g_free(trails->pheromone);
}

/* The default exponents are spelt out, because pow would take nine tenths of the time. */
static inline double score_of(const AntRules *rules, double pheromone, double distance)
{
    if (rules->alpha != 1 || rules->beta != 5)
        return pow(pheromone, rules->alpha) / pow(distance, rules->beta);
    const double square = distance * distance;
    return pheromone / (square * square * distance);
}

/* `scores` has room for a row. */
static int choose(const Trails *trails, int row, const double *ready_s, Random *random,
                  double *scores)
{
    const AntRules rules = trails->rules;
    const size_t first = trails_pair(trails, row, 0);
    const double time_weight = weight_of_time(trails);
    double total = 0, top = -1;
    int best = 0;
    for (int column = 0; column < trails->width; column++) {
        const size_t pair = first + (size_t)column;
        const double distance =
            time_weight * ready_s[trails->machines[pair]] + trails->distances[pair];
        const double score = scores[column] = score_of(&rules, trails->pheromone[pair], distance);
        total += score;
        best = score > top ? column : best;
        top = MAX(top, score);
    }
    if (random_bits(random) * 0x1p-32 < rules.q0)
        return best;
    double left = random_bits(random) * 0x1p-32 * total;
    for (int column = 0; column < trails->width; column++) {
        left -= scores[column];
        if (left < 0)
            return column;
    }
    return best; /* by rounding, or because every score is 0 */
}

static Step step_of(const Trails *trails, const Tour *tour, int row)
{
    return (Step){trails->order[row],
                  trails->machines[trails_pair(trails, row, tour->columns[row])]};
}

void trails_walk(const Trails *trails, Random random, double *ready_s, Tour *tour)
{
    const Batch *batch = trails->batch;
    g_autofree double *scores = g_new(double, trails->width);
    Appraisal own = {0};
    for (int row = 0; row < batch->task_count; row++) {
        tour->columns[row] = choose(trails, row, ready_s, &random, scores);
        const Step step = step_of(trails, tour, row);
        const double run_s = batch_run_s(batch, step);
        ready_s[step.machine] += run_s;
        own.makespan_s = MAX(own.makespan_s, ready_s[step.machine]);
        own.cost += run_s * pool_host_of(batch->pool, step.machine)->price_per_s;
    }
    for (int row = 0; row < batch->task_count; row++) {
        const int machine = step_of(trails, tour, row).machine;
        ready_s[machine] = batch->pool->machines[machine].ready_s;
    }
    const double length = weight_of_time(trails) * own.makespan_s +
                          (1 - trails->rules.weight) * own.cost / trails->unit.cost;
    tour->length = MAX(length, NEARLY_NOTHING);
}

void trails_update(Trails *trails, const Tour *tour, double kept, double deposit)
{
    const double added = deposit / tour->length;
    for (int row = 0; row < trails->batch->task_count; row++) {
        double *pheromone = &trails->pheromone[trails_pair(trails, row, tour->columns[row])];
        *pheromone = kept * *pheromone + added;
    }
}

void trails_evaporate(Trails *trails, double kept)
{
    const size_t pairs = trails_pair(trails, trails->batch->task_count, 0);
    for (size_t pair = 0; pair < pairs; pair++)
        trails->pheromone[pair] *= kept;
}

void trails_to_plan(const Trails *trails, const Tour *tour, Step *plan)
{
    for (int row = 0; row < trails->batch->task_count; row++)
        plan[row] = step_of(trails, tour, row);
}
