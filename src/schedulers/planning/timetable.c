#include "schedulers/planning/timetable.h"

#include <glib.h>
#include <math.h>

typedef struct {
    double from_s, until_s;
} Gap;

typedef struct {
    int first, end; /* positions among all slots */
} Pool;

/* Keys are times, so never negative, and their bits sort as they do. Matches compare the bits:
 * that needs no branch, which would be mispredicted half of the time. */
typedef struct {
    union {
        double key;
        uint64_t key_bits;
    };
    int worker;
} Entrant;

/* What the tree was built for. */
typedef struct {
    slotsim_phase phase;
    slotsim_task_cost cost;
    double ready_s;
} Request;

struct Timetable {
    int count;
    Goal goal;
    /* By worker: */
    Pool *pools[SLOTSIM_PHASES];
    double *speeds[SLOTSIM_PHASES], *bandwidths;
    double *soonest_s[SLOTSIM_PHASES]; /* the least free_s of the pool; INFINITY if it is empty */
    double *remote_s;                  /* the request's duration, unless keys are starts */
    /* By slot: */
    double *free_s;
    GArray **gaps; /* in order of time; NULL unless gaps are filled */
    int slot_count;

    Request request;
    bool has_tree;
    GArray *tried; /* workers that a search has set aside */
    int leaves;
    Entrant *tree; /* the root at 1, and the children of i at 2i and 2i + 1 */
};

Timetable *timetable_new(const slotsim_worker *workers, const double *bandwidths, int count,
                         Goal goal, bool fills_gaps)
{
    Timetable *table = g_new(Timetable, 1);
    *table = (Timetable){.count = count,
                         .goal = goal,
                         .bandwidths = g_memdup2(bandwidths, (size_t)count * sizeof *bandwidths),
                         .tried = g_array_new(false, false, sizeof(int)),
                         .remote_s = g_new0(double, count),
                         .leaves = 1 << g_bit_storage((gulong)count - 1)};
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        table->pools[phase] = g_new(Pool, count);
        table->speeds[phase] = g_new(double, count);
        table->soonest_s[phase] = g_new(double, count);
    }
    for (int index = 0; index < count; index++) {
        const slotsim_worker *worker = &workers[index];
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
            if (phase == SLOTSIM_MAP || !worker->shared_slots)
                table->slot_count += worker->slots[phase];
            table->pools[phase][index] =
                (Pool){table->slot_count - worker->slots[phase], table->slot_count};
            table->speeds[phase][index] = worker->speed[phase];
            table->soonest_s[phase][index] = worker->slots[phase] > 0 ? 0 : INFINITY;
        }
    }
    table->free_s = g_new0(double, table->slot_count);
    table->gaps = fills_gaps ? g_new(GArray *, table->slot_count) : NULL;
    for (int slot = 0; table->gaps && slot < table->slot_count; slot++)
        table->gaps[slot] = g_array_new(false, false, sizeof(Gap));
    table->tree = g_new(Entrant, 2 * table->leaves);
    for (int leaf = 0; leaf < table->leaves; leaf++)
        table->tree[table->leaves + leaf] = (Entrant){{INFINITY}, leaf};
    return table;
}

void timetable_free(Timetable *table)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        g_free(table->pools[phase]);
        g_free(table->speeds[phase]);
        g_free(table->soonest_s[phase]);
    }
    for (int slot = 0; table->gaps && slot < table->slot_count; slot++)
        g_array_unref(table->gaps[slot]);
    g_free(table->gaps);
    g_free(table->bandwidths);
    g_free(table->remote_s);
    g_free(table->free_s);
    g_free(table->tree);
    g_array_unref(table->tried);
    g_free(table);
}

static void set_free(Timetable *table, int worker, int slot, double free_s)
{
    table->free_s[slot] = free_s;
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        const Pool pool = table->pools[phase][worker];
        if (slot < pool.first || slot >= pool.end)
            continue;
        double soonest_s = INFINITY;
        for (int other = pool.first; other < pool.end; other++)
            soonest_s = MIN(soonest_s, table->free_s[other]);
        table->soonest_s[phase][worker] = soonest_s;
    }
}

void timetable_set_slot(Timetable *table, int worker, int slot, double busy_s, double free_s)
{
    slot += table->pools[SLOTSIM_MAP][worker].first;
    set_free(table, worker, slot, free_s);
    table->has_tree = false;
    if (!table->gaps)
        return;
    GArray *gaps = table->gaps[slot];
    guint kept = 0;
    for (guint i = 0; i < gaps->len; i++) {
        const Gap old = g_array_index(gaps, Gap, i);
        const Gap gap = {MAX(old.from_s, busy_s), old.until_s};
        if (gap.from_s < gap.until_s && gap.until_s <= free_s)
            g_array_index(gaps, Gap, kept++) = gap;
    }
    g_array_set_size(gaps, kept);
}

/* The position of the first gap that the task fits in, or the number of gaps. */
static guint first_fit(const GArray *gaps, double ready_s, double duration_s)
{
    const Gap *all = (const Gap *)gaps->data;
    guint low = 0;
    for (guint high = gaps->len; low < high;) {
        const guint middle = (low + high) / 2;
        if (all[middle].until_s < ready_s + duration_s)
            low = middle + 1;
        else
            high = middle;
    }
    while (low < gaps->len && MAX(all[low].from_s, ready_s) + duration_s > all[low].until_s)
        low++;
    return low;
}

static inline double start_on_slot(const Timetable *table, int slot, double duration_s)
{
    const double ready_s = table->request.ready_s;
    double free_s = table->free_s[slot];
    if (table->gaps && free_s > ready_s) {
        const GArray *gaps = table->gaps[slot];
        const guint fit = first_fit(gaps, ready_s, duration_s);
        free_s = fit < gaps->len ? g_array_index(gaps, Gap, fit).from_s : free_s;
    }
    return MAX(free_s, ready_s);
}

static inline double key_of(const Timetable *table, double start_s, double duration_s)
{
    return table->goal == EARLIEST_FINISH ? start_s + duration_s : start_s;
}

static inline double key_on_worker(const Timetable *table, int worker, double duration_s)
{
    const Request *request = &table->request;
    double start_s = MAX(table->soonest_s[request->phase][worker], request->ready_s);
    if (table->gaps) {
        const Pool pool = table->pools[request->phase][worker];
        for (int slot = pool.first; slot < pool.end && start_s > request->ready_s; slot++)
            start_s = fmin(start_s, start_on_slot(table, slot, duration_s));
    }
    return key_of(table, start_s, duration_s);
}

/* Then the tree needs no durations, which are most of the cost of building it. */
static inline bool keys_are_starts(const Timetable *table)
{
    return table->goal == EARLIEST_START && !table->gaps;
}

static inline double duration_on(const Timetable *table, int worker, bool local)
{
    return slotsim_duration(table->request.cost, table->speeds[table->request.phase][worker],
                            table->bandwidths[worker], local);
}

/* A plain loop, which the compiler can vectorise. */
static void time_remote_tasks(double *restrict remote_s, slotsim_task_cost cost,
                              const double *speeds, const double *bandwidths, int count)
{
    for (int worker = 0; worker < count; worker++)
        remote_s[worker] = slotsim_duration(cost, speeds[worker], bandwidths[worker], false);
}

static void build_tree(Timetable *table, Request request)
{
    table->request = request;
    table->has_tree = true;
    if (!keys_are_starts(table))
        time_remote_tasks(table->remote_s, request.cost, table->speeds[request.phase],
                          table->bandwidths, table->count);
    const Timetable fixed = *table; /* no store can change a copy, so the loop need not reread it */
    Entrant *tree = table->tree;
    for (int worker = 0; worker < fixed.count; worker++)
        tree[fixed.leaves + worker].key = key_on_worker(&fixed, worker, fixed.remote_s[worker]);
    for (size_t match = (size_t)fixed.leaves - 1; match >= 1; match--)
        tree[match] = tree[2 * match + (tree[2 * match + 1].key_bits < tree[2 * match].key_bits)];
}

/* The winner so far stays in registers, so that no match waits for the last one's store. */
static void set_key(Timetable *table, int worker, double key)
{
    Entrant *tree = table->tree;
    size_t at = (size_t)table->leaves + (size_t)worker;
    tree[at].key = key;
    for (uint64_t bits = tree[at].key_bits; at > 1; at /= 2) {
        const Entrant rival = tree[at ^ 1];
        const bool loses = rival.key_bits < bits + at % 2; /* the left one wins a tie */
        worker ^= (worker ^ rival.worker) & -(int)loses;
        bits = MIN(bits, rival.key_bits);
        tree[at / 2] = (Entrant){.key_bits = bits, worker};
    }
}

static void refresh_key(Timetable *table, int worker)
{
    set_key(table, worker, key_on_worker(table, worker, table->remote_s[worker]));
}

void timetable_take(Timetable *table, slotsim_placement placement)
{
    const int slot = table->pools[SLOTSIM_MAP][placement.worker].first + placement.slot;
    const double free_s = table->free_s[slot];
    GArray *gaps = table->gaps ? table->gaps[slot] : NULL;
    if (gaps && placement.start_s < free_s) {
        const guint at = first_fit(gaps, placement.end_s, 0);
        const Gap gap = g_array_index(gaps, Gap, at);
        const Gap before = {gap.from_s, placement.start_s}, after = {placement.end_s, gap.until_s};
        g_array_remove_index(gaps, at);
        g_array_insert_vals(gaps, at, &after, after.from_s < after.until_s);
        g_array_insert_vals(gaps, at, &before, before.from_s < before.until_s);
    } else {
        if (gaps && free_s < placement.start_s)
            g_array_append_vals(gaps, &(Gap){free_s, placement.start_s}, 1);
        set_free(table, placement.worker, slot, placement.end_s);
    }
    refresh_key(table, placement.worker);
}

void timetable_ask(Timetable *table, slotsim_phase phase, slotsim_task_cost cost, double ready_s)
{
    const Request *last = &table->request;
    if (!table->has_tree || phase != last->phase || ready_s != last->ready_s ||
        cost.fetch_bytes != last->cost.fetch_bytes || cost.work_flop != last->cost.work_flop ||
        cost.send_bytes != last->cost.send_bytes)
        build_tree(table, (Request){phase, cost, ready_s});
}

/* Not the least loaded slot, but the first that does as well: that is what a full search finds. */
static inline slotsim_placement placement_for(const Timetable *table, Entrant entrant,
                                              double duration_s)
{
    if (entrant.key == INFINITY)
        return (slotsim_placement){entrant.worker, SLOTSIM_NONE, INFINITY, INFINITY};
    int slot = table->pools[table->request.phase][entrant.worker].first;
    while (key_of(table, start_on_slot(table, slot, duration_s), duration_s) != entrant.key)
        slot++;
    const double start_s = start_on_slot(table, slot, duration_s);
    return (slotsim_placement){entrant.worker,
                               slot - table->pools[SLOTSIM_MAP][entrant.worker].first, start_s,
                               start_s + duration_s};
}

slotsim_placement timetable_on(const Timetable *table, int worker, bool local)
{
    const double duration_s = duration_on(table, worker, local);
    return placement_for(table, (Entrant){{key_on_worker(table, worker, duration_s)}, worker},
                         duration_s);
}

slotsim_placement timetable_best(const Timetable *table, const int *holders, int holder_count)
{
    Entrant best = table->tree[1];
    bool local = false;
    for (int i = 0; i < holder_count; i++) {
        const double local_s = keys_are_starts(table) ? 0 : duration_on(table, holders[i], true);
        const double key = key_on_worker(table, holders[i], local_s);
        const bool wins_tie =
            holders[i] <= best.worker || (table->goal == EARLIEST_START && !local);
        if (key < best.key || (key == best.key && wins_tie)) {
            best = (Entrant){{key}, holders[i]};
            local = true;
        }
    }
    return placement_for(table, best, duration_on(table, best.worker, local));
}

slotsim_placement timetable_best_quoted(Timetable *table, const int *holders, int holder_count,
                                        const Quoter *quoter)
{
    slotsim_placement best = {.worker = G_MAXINT, .end_s = INFINITY};
    for (int i = 0; i < holder_count; i++) {
        const slotsim_placement local = timetable_on(table, holders[i], true);
        if (placement_ends_sooner(local, best))
            best = local;
    }
    g_array_set_size(table->tried, 0);
    while ((int)table->tried->len < quoter->most_workers && table->tree[1].key < INFINITY &&
           placement_ends_sooner(
               (slotsim_placement){table->tree[1].worker, .end_s = table->tree[1].key}, best)) {
        const int worker = table->tree[1].worker;
        slotsim_placement remote = timetable_on(table, worker, false);
        remote.end_s = quoter->input_ends(quoter->self, worker, remote.start_s) +
                       duration_on(table, worker, true);
        if (placement_ends_sooner(remote, best))
            best = remote;
        g_array_append_val(table->tried, worker);
        set_key(table, worker, INFINITY);
    }
    for (guint i = 0; i < table->tried->len; i++)
        refresh_key(table, g_array_index(table->tried, int, i));
    return best.end_s < INFINITY ? best : timetable_best(table, holders, holder_count);
}

slotsim_placement timetable_place(Timetable *table, slotsim_phase phase, slotsim_task_cost cost,
                                  double ready_s, const int *holders, int holder_count)
{
    timetable_ask(table, phase, cost, ready_s);
    const slotsim_placement placement = timetable_best(table, holders, holder_count);
    timetable_take(table, placement);
    return placement;
}
