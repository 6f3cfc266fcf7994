#include "schedulers/profit/backlog.h"

#include <string.h>

/* Longer than any run, and short enough to leave keys their microseconds. */
static const double TIER_S = 1e9;

/* The running mean is of about so many tasks. */
enum { RECENT_TASKS = 500 };

void backlog_init(Backlog *backlog, const slotsim_context *sim)
{
    const int workers = slotsim_worker_count(sim);
    *backlog =
        (Backlog){sim, .holds = g_new0(guint64, workers), .refusals = g_new0(Refusal, workers)};
}

void backlog_clear(Backlog *backlog)
{
    heap_clear(&backlog->rest);
    g_free(backlog->holds);
    g_free(backlog->refusals);
}

/* The latest start of the stage's last task that meets the workflow's target. */
static double key_of(const Stage *stage)
{
    const Account *account = stage->account;
    return account->tier * TIER_S + (account->target_s - stage->after_s - stage->overhang_s);
}

static void put_seat(guint64 *seats, const Stage *stage, bool taken)
{
    *seats = taken ? *seats | stage->seat : *seats & ~stage->seat;
}

/* A stage with more maps than there are workers is taken to have a split on each. */
static void mark_seat(Backlog *backlog, const Stage *stage, bool taken)
{
    put_seat(&backlog->seats, stage, taken);
    if (stage->phase == SLOTSIM_REDUCE)
        return;
    const int workers = slotsim_worker_count(backlog->sim), maps = stage->job->tasks[SLOTSIM_MAP];
    if (maps > workers) {
        for (int worker = 0; worker < workers; worker++)
            put_seat(&backlog->holds[worker], stage, taken);
        return;
    }
    for (int map = 0; map < maps; map++) {
        const int *holders = NULL;
        const int count = slotsim_replicas(backlog->sim, stage->job, map, &holders);
        for (int i = 0; i < count; i++)
            put_seat(&backlog->holds[holders[i]], stage, taken);
    }
}

static void insert(Backlog *backlog, Stage *stage)
{
    stage->key_s = key_of(stage);
    int at = backlog->count++;
    for (; at > 0 && stage->key_s < backlog->shortlist[at - 1]->key_s; at--)
        backlog->shortlist[at] = backlog->shortlist[at - 1];
    backlog->shortlist[at] = stage;
    stage->version = ++backlog->version;
}

static void unseat(Backlog *backlog, int position)
{
    mark_seat(backlog, backlog->shortlist[position], false);
    backlog->count--;
    memmove(&backlog->shortlist[position], &backlog->shortlist[position + 1],
            (size_t)(backlog->count - position) * sizeof *backlog->shortlist);
}

static void refill(Backlog *backlog)
{
    while (backlog->rest.count > 0) {
        Stage *stage = (Stage *)heap_least(&backlog->rest);
        Stage *last = backlog->count == SHORTLIST ? backlog->shortlist[SHORTLIST - 1] : NULL;
        if (last && !(key_of(stage) < last->key_s))
            return;
        heap_remove(&backlog->rest, &stage->queued);
        if (last) {
            unseat(backlog, SHORTLIST - 1);
            heap_set(&backlog->rest, &last->queued, last->key_s);
        }
        stage->seat = ~backlog->seats & (backlog->seats + 1); /* the lowest that is free */
        mark_seat(backlog, stage, true);
        insert(backlog, stage);
    }
}

void backlog_add(Backlog *backlog, Stage *stage)
{
    stage->is_open = true;
    backlog->pending += stage->job->pending[stage->phase];
    heap_set(&backlog->rest, &stage->queued, key_of(stage));
    refill(backlog);
}

void backlog_note_start(Backlog *backlog, int position, double task_s)
{
    const Stage *stage = backlog->shortlist[position];
    backlog->pending--;
    backlog->started++;
    backlog->task_s += (task_s - backlog->task_s) / (double)MIN(backlog->started, RECENT_TASKS);
    if (stage->job->pending[stage->phase] > 0)
        return;
    unseat(backlog, position);
    refill(backlog);
}

void backlog_rekey(Backlog *backlog)
{
    Heap *rest = &backlog->rest;
    for (int i = 0; i < rest->count; i++) {
        HeapNode *node = rest->entries[i].node;
        heap_set_unordered(rest, node, key_of((Stage *)node));
    }
    heap_restore(rest);
    const int count = backlog->count;
    for (backlog->count = 0; backlog->count < count;)
        insert(backlog, backlog->shortlist[backlog->count]);
    refill(backlog);
}
