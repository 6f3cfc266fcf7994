#include "sim/speculation.h"

#include "sim/master.h"
#include "sim/plans.h"
#include "sim/score.h"
#include "sim/slots.h"
#include "sim/stragglers.h"
#include "sim/worker.h"

static const double SHORTEST_PERIOD_S = 1;
/* While no stay starts or ends, surveys are at least this part of that time apart, so that a task
 * of years does not cost one for each second. */
static const double QUIET_SPACING = 1e-3;

/* How the tasks of one phase of one job are doing. */
struct Pace {
    GArray *finished_rates; /* ascending up to `sorted` */
    guint sorted;
    /* As of the survey with this number: */
    uint64_t survey;
    GArray *live_rates;
    double live_progress;
    double threshold; /* NaN until needed */
};

typedef struct {
    Attempt *attempt; /* NULL once it has left its slot */
    double left_s;
} Straggler;

struct Speculation {
    slotsim_speculation rule;
    double period_s, lag_s;
    int slots, backups;

    Timer timer;
    double next_survey_s; /* INFINITY if the timer is not set */
    double last_change_s;
    bool is_due, has_suspects;
    uint64_t surveys;
    double seen_progress;

    GArray *stragglers[SLOTSIM_PHASES]; /* the most urgent first */
    guint first[SLOTSIM_PHASES];        /* none before it still needs a backup */
    /* By worker: tasks finished, and that plus the progress of its attempts at the last survey. */
    double *finished, *achieved;
    double slow_worker_threshold;
};

static void survey_is_due(void *owner)
{
    Sim *sim = owner;
    sim->speculation->is_due = true;
    master_wake(sim);
}

void slotsim_use_speculation(slotsim_context *sim, slotsim_speculation rule)
{
    if (sim->master.arrived > 0 || sim->attempts.head || (unsigned)rule > SLOTSIM_SPECULATE_LATE) {
        if (!sim->kernel.error)
            fail(&sim->kernel.error, FAULT_RUN,
                 "scheduler '%s' broke a rule: it chose an unknown kind of speculation, or chose "
                 "one after the start",
                 sim->policy->name);
        return;
    }
    NOTIFY(sim->observers, speculation_chosen, rule);
    speculation_free(sim);
    if (rule == SLOTSIM_SPECULATE_OFF)
        return;
    const int workers = sim->cluster->worker_count;
    Speculation *self = sim->speculation = g_new(Speculation, 1);
    *self = (Speculation){.rule = rule,
                          .period_s = fmax(sim_setting(sim, SET_HEARTBEAT), SHORTEST_PERIOD_S),
                          .lag_s = sim_setting(sim, SET_SPECULATION_LAG),
                          .timer = {.fire = survey_is_due, .owner = sim},
                          .next_survey_s = INFINITY,
                          .finished = g_new0(double, workers),
                          .achieved = g_new0(double, workers)};
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        self->stragglers[phase] = g_array_new(false, false, sizeof(Straggler));
    for (int worker = 0; worker < workers; worker++)
        self->slots += worker_slot_count(&sim->cluster->workers[worker]);
}

void speculation_init(Sim *sim)
{
    slotsim_use_speculation(sim, (slotsim_speculation)sim_setting(sim, SET_SPECULATION));
}

void speculation_free(Sim *sim)
{
    g_autofree Speculation *self = g_steal_pointer(&sim->speculation);
    if (!self)
        return;
    timer_cancel(&sim->kernel, &self->timer);
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        g_array_unref(self->stragglers[phase]);
    g_free(self->finished);
    g_free(self->achieved);
}

static Pace *pace_of(const Attempt *attempt)
{
    Pace **pace = &attempt->job->pace[attempt->view.phase];
    if (!*pace) {
        *pace = g_new(Pace, 1);
        **pace = (Pace){.finished_rates = g_array_new(false, false, sizeof(double)),
                        .live_rates = g_array_new(false, false, sizeof(double))};
    }
    return *pace;
}

void pace_free(Pace *pace)
{
    g_array_unref(pace->finished_rates);
    g_array_unref(pace->live_rates);
    g_free(pace);
}

/* ---- When to survey ---- */

/* Surveys fall on multiples of the period, so leaving out useless ones moves no other. */
static void survey_from(Sim *sim, double from_s)
{
    Speculation *self = sim->speculation;
    const double now = sim->kernel.now;
    from_s = fmax(from_s - instant_width(from_s), now + 2 * instant_width(now));
    const double when_s = fmax(ceil(from_s / self->period_s) * self->period_s, from_s);
    if (when_s < self->next_survey_s) {
        self->next_survey_s = when_s;
        timer_set(&sim->kernel, &self->timer, when_s);
    }
}

static bool may_get_backup(const Attempt *attempt)
{
    return attempt->view.outcome == SLOTSIM_RUNNING && !attempt->twin && !attempt->was_speculated;
}

static double old_enough_at(const Attempt *attempt)
{
    return attempt->view.start_s - attempt->past_stays_s + attempt->sim->speculation->lag_s;
}

static bool is_suspect(const Attempt *attempt)
{
    const double now = attempt->sim->kernel.now;
    return may_get_backup(attempt) && old_enough_at(attempt) <= now + instant_width(now);
}

static void note_change(Sim *sim)
{
    sim->speculation->last_change_s = sim->kernel.now;
    sim->kernel.idle_timer = NULL;
    if (sim->speculation->has_suspects)
        survey_from(sim, sim->kernel.now);
}

void speculation_stay_started(Sim *sim, const Attempt *attempt)
{
    sim->speculation->backups += attempt->is_speculative;
    note_change(sim);
    if (may_get_backup(attempt))
        survey_from(sim, old_enough_at(attempt));
}

void speculation_stay_ended(Sim *sim, Attempt *attempt)
{
    Speculation *self = sim->speculation;
    const slotsim_attempt *view = &attempt->view;
    self->backups -= attempt->is_speculative;
    note_change(sim);
    GArray *stragglers = self->stragglers[view->phase];
    if (attempt->straggler_place < stragglers->len) {
        Straggler *entry = &g_array_index(stragglers, Straggler, attempt->straggler_place);
        if (entry->attempt == attempt)
            entry->attempt = NULL;
    }
    if (view->outcome == SLOTSIM_KILLED && attempt->twin && !attempt->twin->was_speculated)
        survey_from(sim, old_enough_at(attempt->twin)); /* a policy's own pair is parting */
    if (view->outcome == SLOTSIM_DONE && self->rule == SLOTSIM_SPECULATE_LATE) {
        const double rate = late_rate(1, attempt_age(attempt));
        g_array_append_val(pace_of(attempt)->finished_rates, rate);
        self->finished[view->worker]++;
    }
}

/* ---- The survey ---- */

static int compare_numbers(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts only the new rates, and merges them in from the back. */
static void sort_finished(Pace *pace)
{
    double *rates = (double *)pace->finished_rates->data;
    guint old = pace->sorted, fresh = pace->finished_rates->len - old;
    if (fresh == 0)
        return;
    g_autofree double *added = g_memdup2(rates + old, fresh * sizeof *rates);
    qsort(added, fresh, sizeof *added, compare_numbers);
    for (guint at = old + fresh; fresh > 0;)
        rates[--at] = old > 0 && rates[old - 1] > added[fresh - 1] ? rates[--old] : added[--fresh];
    pace->sorted = pace->finished_rates->len;
}

static double slow_task_threshold(Pace *pace)
{
    if (isnan(pace->threshold)) {
        sort_finished(pace);
        g_array_sort(pace->live_rates, compare_numbers);
        pace->threshold =
            late_threshold((double *)pace->finished_rates->data, (int)pace->finished_rates->len,
                           (double *)pace->live_rates->data, (int)pace->live_rates->len);
    }
    return pace->threshold;
}

/* Opens the books of each phase that has a suspect. Returns when the next attempt becomes one. */
static double find_suspects(Sim *sim)
{
    Speculation *self = sim->speculation;
    double next_s = INFINITY;
    self->has_suspects = false;
    for (const GList *link = sim->attempts.head; link; link = link->next) {
        const Attempt *attempt = link->data;
        if (is_suspect(attempt)) {
            Pace *pace = pace_of(attempt);
            pace->survey = self->surveys;
            pace->live_rates->len = 0;
            pace->live_progress = 0;
            pace->threshold = NAN;
            self->has_suspects = true;
        } else if (may_get_backup(attempt)) {
            next_s = fmin(next_s, old_enough_at(attempt));
        }
    }
    return next_s;
}

/* A task with two attempts is as far as the one ahead. */
static bool speaks_for_task(const Attempt *attempt)
{
    const Attempt *twin = attempt->twin;
    return !twin || attempt->score > twin->score ||
           (attempt->score == twin->score && attempt->view.number < twin->view.number);
}

/* Returns the progress of all attempts together. */
static double take_scores(Sim *sim)
{
    Speculation *self = sim->speculation;
    double sum = 0;
    memcpy(self->achieved, self->finished, (size_t)sim->cluster->worker_count * sizeof(double));
    for (const GList *link = sim->attempts.head; link; link = link->next) {
        Attempt *attempt = link->data;
        attempt->score = attempt_score(attempt);
        self->achieved[attempt->view.worker] += attempt->score;
        sum += attempt->score;
    }
    for (const GList *link = sim->attempts.head; link; link = link->next) {
        const Attempt *attempt = link->data;
        Pace *pace = attempt->job->pace[attempt->view.phase];
        if (!pace || pace->survey != self->surveys || !speaks_for_task(attempt))
            continue;
        pace->live_progress += attempt->score;
        const double age_s = attempt_age(attempt), rate = late_rate(attempt->score, age_s);
        if (age_s > instant_width(sim->kernel.now)) /* one that starts now has no rate yet */
            g_array_append_val(pace->live_rates, rate);
    }
    return sum;
}

static bool is_straggler(const Speculation *self, const Attempt *attempt)
{
    Pace *pace = pace_of(attempt);
    if (self->rule == SLOTSIM_SPECULATE_LATE)
        return late_is_slow(late_rate(attempt->score, attempt_age(attempt)),
                            slow_task_threshold(pace));
    const slotsim_job *job = &attempt->job->view;
    const slotsim_phase phase = attempt->view.phase;
    return hadoop_is_behind(attempt->score,
                            (job->done[phase] + pace->live_progress) / job->tasks[phase]);
}

/* By time left, which only LATE sets, and then in FIFO's order. */
static int compare_stragglers(const void *left, const void *right)
{
    const Straggler *a = left, *b = right;
    if (a->left_s != b->left_s)
        return a->left_s > b->left_s ? -1 : 1;
    const slotsim_job *a_job = &a->attempt->job->view, *b_job = &b->attempt->job->view;
    if (a_job == b_job)
        return a->attempt->view.task - b->attempt->view.task;
    const int a_priority = slotsim_get_workflow(a->attempt->sim, a_job->workflow)->priority;
    const int b_priority = slotsim_get_workflow(a->attempt->sim, b_job->workflow)->priority;
    if (a_priority != b_priority)
        return a_priority > b_priority ? -1 : 1;
    if (a_job->ready_s != b_job->ready_s)
        return a_job->ready_s < b_job->ready_s ? -1 : 1;
    return a_job->id - b_job->id;
}

/* Times left are compared as floats, so that rounding does not order like tasks. */
static bool list_stragglers(Sim *sim)
{
    Speculation *self = sim->speculation;
    for (const GList *link = sim->attempts.head; link; link = link->next) {
        Attempt *attempt = link->data;
        if (!is_suspect(attempt) || !is_straggler(self, attempt))
            continue;
        const double left_s = fmin(late_time_left(attempt->score, attempt_age(attempt)), FLT_MAX);
        const Straggler entry = {attempt, self->rule == SLOTSIM_SPECULATE_LATE ? (float)left_s : 0};
        g_array_append_val(self->stragglers[attempt->view.phase], entry);
    }
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        GArray *stragglers = self->stragglers[phase];
        g_array_sort(stragglers, compare_stragglers);
        for (guint i = 0; i < stragglers->len; i++)
            g_array_index(stragglers, Straggler, i).attempt->straggler_place = i;
    }
    return self->stragglers[SLOTSIM_MAP]->len > 0 || self->stragglers[SLOTSIM_REDUCE]->len > 0;
}

static double slow_worker_threshold(const Sim *sim)
{
    g_autofree double *sums = g_new(double, sim->cluster->worker_count);
    int count = 0;
    for (int worker = 0; worker < sim->cluster->worker_count; worker++)
        if (worker_slot_count(&sim->cluster->workers[worker]) > 0)
            sums[count++] = sim->speculation->achieved[worker];
    qsort(sums, (size_t)count, sizeof *sums, compare_numbers);
    return late_threshold(sums, count, sums, 0);
}

void speculation_survey_if_due(Sim *sim)
{
    Speculation *self = sim->speculation;
    if (!self->is_due)
        return;
    const double now = sim->kernel.now;
    self->is_due = false;
    self->surveys++;
    self->next_survey_s = INFINITY;
    sim->kernel.idle_timer = NULL;
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        self->stragglers[phase]->len = self->first[phase] = 0;

    const double next_suspect_s = find_suspects(sim);
    if (next_suspect_s < INFINITY)
        survey_from(sim, next_suspect_s);
    if (!self->has_suspects)
        return;
    survey_from(sim, now + QUIET_SPACING * (now - self->last_change_s));

    const double progress = take_scores(sim);
    /* Watching attempts that have stopped for good must not keep a stalled run alive. */
    if (progress == self->seen_progress && next_suspect_s == INFINITY)
        sim->kernel.idle_timer = &self->timer;
    self->seen_progress = progress;
    if (!list_stragglers(sim))
        return;
    if (self->rule == SLOTSIM_SPECULATE_LATE)
        self->slow_worker_threshold = slow_worker_threshold(sim);
    if (speculation_next_worker(sim, 0) != SLOTSIM_NONE)
        sim->heartbeats.changed = true;
}

/* ---- Backups ---- */

static bool needs_backup(const Straggler *straggler)
{
    return straggler->attempt && may_get_backup(straggler->attempt);
}

static bool is_wanted(Speculation *self, slotsim_phase phase)
{
    const GArray *stragglers = self->stragglers[phase];
    guint *first = &self->first[phase];
    while (*first < stragglers->len && !needs_backup(&g_array_index(stragglers, Straggler, *first)))
        (*first)++;
    return *first < stragglers->len &&
           (self->rule != SLOTSIM_SPECULATE_LATE || late_has_room(self->backups, self->slots));
}

/* A reduce that waits for maps holds its slot for as long as they take. In a container, or in a
 * slot that a later plan counts on, it could be what they are waiting for. */
static bool could_block(const Sim *sim, const Attempt *attempt, int worker)
{
    return attempt->view.phase == SLOTSIM_REDUCE && !job_maps_done(attempt->job) &&
           (sim->plans || sim->cluster->workers[worker].shared_slots);
}

/* The attempt that this worker should back up, or NULL. */
static Attempt *choose(const Sim *sim, int worker, slotsim_phase phase)
{
    Speculation *self = sim->speculation;
    if (late_is_slow(self->achieved[worker], self->slow_worker_threshold) ||
        !is_wanted(self, phase) || plans_spare_slot(sim, worker, phase) == SLOTSIM_NONE)
        return NULL;
    for (guint i = self->first[phase]; i < self->stragglers[phase]->len; i++) {
        const Straggler *straggler = &g_array_index(self->stragglers[phase], Straggler, i);
        if (needs_backup(straggler) && straggler->attempt->view.worker != worker &&
            !could_block(sim, straggler->attempt, worker))
            return straggler->attempt;
    }
    return NULL;
}

int speculation_next_worker(const Sim *sim, int from)
{
    const bool wanted[SLOTSIM_PHASES] = {is_wanted(sim->speculation, SLOTSIM_MAP),
                                         is_wanted(sim->speculation, SLOTSIM_REDUCE)};
    int worker = slots_next_worker(sim, from, wanted);
    while (worker != SLOTSIM_NONE && !choose(sim, worker, SLOTSIM_MAP) &&
           !choose(sim, worker, SLOTSIM_REDUCE))
        worker = slots_next_worker(sim, worker + 1, wanted);
    return worker;
}

void speculation_offer(Sim *sim, int worker)
{
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
        Attempt *original = choose(sim, worker, phase);
        if (!original)
            continue;
        Attempt *backup = attempt_new(sim, original->job, phase, original->view.task, worker,
                                      original->first_replica_only);
        backup->twin = original;
        original->twin = backup;
        backup->is_speculative = backup->was_speculated = original->was_speculated = true;
        slots_enter(sim, backup, plans_spare_slot(sim, worker, phase));
        worker_continue(backup);
        if (sim->policy->backup_started)
            sim->policy->backup_started(sim, sim->policy_state, &backup->view);
    }
}
