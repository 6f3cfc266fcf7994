#include "schedulers/profit/patience.h"

enum { MOST_SAMPLED = 1024, GRADES = 64, GRADES_PER_DOUBLING = 12, FEW_TASKS = 4 };

/* With slots to spare, a stage starts all its tasks at once if that takes at most so much longer.
 */
static const double AT_ONCE = 1.5;

/* Slots in which the task takes about as long. */
typedef struct {
    double task_s;     /* at most */
    double free, busy; /* slots */
} Grade;

typedef struct {
    Grade grades[GRADES]; /* the fastest first */
    int count;
    double free;       /* slots, usable or not */
    double turnover_s; /* in which the busy slots come free, at an even rate */
} Census;

static void take_census(Census *census, const Stage *stage, slotsim_context *sim,
                        const Supply *supply, double least_s)
{
    const Market *market = &supply->markets[stage->phase];
    const double bytes = stage->cost.fetch_bytes + stage->cost.send_bytes;
    const int workers = slotsim_worker_count(sim), stride = (workers - 1) / MOST_SAMPLED + 1;
    for (int worker = stage->job->id % stride; worker < workers; worker += stride) {
        if (market->kind_of[worker] == SLOTSIM_NONE ||
            (stage->home != SLOTSIM_NONE && supply->fabric->zone_of[worker] != stage->home))
            continue;
        const Kind *kind = &market->kinds[market->kind_of[worker]];
        const double link_s = bytes / kind->bandwidth;
        const double task_s = stage->cost.work_flop / kind->speed + link_s;
        const int slots = slotsim_get_worker(sim, worker)->slots[stage->phase];
        const int free = slotsim_free_slots(sim, worker, stage->phase);
        /* A shared link feeds only so many of them. */
        const double usable = supply->fabric && link_s > 0 ? MIN(1, task_s / link_s / slots) : 1;
        const float grade_number = GRADES_PER_DOUBLING * log2f((float)(task_s / least_s));
        Grade *grade = &census->grades[(int)CLAMP(grade_number, 0, GRADES - 1)];
        grade->task_s = MAX(grade->task_s, task_s);
        grade->free += stride * usable * free;
        grade->busy += stride * usable * (slots - free);
        census->free += stride * free;
    }
    for (int i = 0; i < GRADES; i++)
        if (census->grades[i].task_s > 0)
            census->grades[census->count++] = census->grades[i];
}

static double tasks_done_by(const Census *census, double by_s)
{
    double tasks = 0;
    for (int i = 0; i < census->count && census->grades[i].task_s <= by_s; i++) {
        const Grade *grade = &census->grades[i];
        const double spare_s = by_s - grade->task_s;
        const double each_s = spare_s < census->turnover_s ? census->turnover_s
                                                           : MIN(census->turnover_s, grade->task_s);
        tasks += grade->free * floor(by_s / grade->task_s) + grade->busy * spare_s / each_s;
    }
    return tasks;
}

/* To within 1%, and never less. */
static double time_for(const Census *census, int tasks)
{
    double short_s = census->grades[0].task_s, enough_s = short_s;
    while (tasks_done_by(census, enough_s) < tasks) {
        short_s = enough_s;
        enough_s *= 2;
    }
    while (enough_s > 1.01 * short_s) {
        const double by_s = (short_s + enough_s) / 2;
        if (tasks_done_by(census, by_s) < tasks)
            short_s = by_s;
        else
            enough_s = by_s;
    }
    return enough_s;
}

/* The same in the free slots alone, with one task in each. */
static double time_at_once(const Census *census, int tasks)
{
    double free = 0, task_s = 0;
    for (int i = 0; i < census->count && free < tasks; i++) {
        free += census->grades[i].free;
        task_s = census->grades[i].task_s;
    }
    return task_s;
}

void patience_set(Stage *stage, slotsim_context *sim, const Supply *supply, const Backlog *backlog)
{
    const Market *market = &supply->markets[stage->phase];
    const double least_s = market_least_s(market, stage->cost.work_flop,
                                          stage->cost.fetch_bytes + stage->cost.send_bytes);
    Patience *patience = &stage->patience;
    *patience = (Patience){.limit_s = INFINITY, .since_s = slotsim_now(sim), .ample_s = INFINITY};
    if (!(least_s > 0) || market->kind_count == 1)
        return;
    Census census = {.turnover_s = backlog->task_s > 0 ? backlog->task_s : least_s};
    take_census(&census, stage, sim, supply, least_s);
    if (census.count == 0)
        return;

    const int pending = stage->job->pending[stage->phase];
    double limit_s = time_for(&census, pending);
    if (limit_s > 2 * least_s && pending > FEW_TASKS) /* its last wave must be choosier */
        patience->set_anew_at = pending / 2;
    const bool slots_to_spare = (double)backlog->pending < census.free;
    const double at_once_s = time_at_once(&census, pending);
    if (slots_to_spare && at_once_s < AT_ONCE * limit_s)
        limit_s = MAX(limit_s, at_once_s);
    patience->limit_s = limit_s * (1 + 1e-9); /* against rounding */
    if (slots_to_spare)                       /* so a slow slot would do nobody any good */
        patience->ample_s = patience->limit_s;
}
