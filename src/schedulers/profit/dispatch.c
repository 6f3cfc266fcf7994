/* A stage's score on a slot is the rent that its task would pay there over the task's price, plus
 * its delay: how much less urgent it is than the first stage. The least score wins. */
#include "schedulers/profit/dispatch.h"

#include "schedulers/profit/patience.h"

/* A key later by so many mean tasks counts as much as paying the price twice. */
static const double DELAY_TASKS = 8;
/* Rent over price goes a little below 1, as prices allow for some remote reads. */
static const double LEAST_MARKUP = 0.9;
static const double MOST_MARKUP = 1e3;

/* No task starts behind a link with a greater load: it would only slow more urgent ones. A trunk
 * gets more, since tasks use it in bursts. */
static const double MOST_LINK_LOAD = 0.9;
static const double MOST_TRUNK_LOAD = 2;
/* The part of those loads that is open to workflows without a deadline. */
static const double UNDATED_LOAD = 0.4;
/* Above this load on the trunk, a map waits a round of heartbeats for a slot near its split. */
static const double IDLE_TRUNK_LOAD = 0.5;

typedef struct {
    Dispatch *dispatch;
    slotsim_context *sim;
    int worker;
    double now;
    double until_s; /* when the first stage that has refused in this phase would accept */
    double retry_s; /* the least such time of the phases that leave a slot idle */
} Offer;

typedef struct {
    int position; /* on the shortlist, or SLOTSIM_NONE */
    int task;     /* SLOTSIM_NONE until it has been looked up */
    bool local;
    double score, task_s;
    Crossing bytes;
} Choice;

static double off_zone_part(const Offer *offer, const Stage *stage, int task)
{
    const Fabric *fabric = offer->dispatch->supply.fabric;
    const int zone = fabric->zone_of[offer->worker];
    if (stage->phase == SLOTSIM_REDUCE)
        return stage->home == zone ? 0 : 1 - fabric->zones[zone].trunk.share;
    if (slotsim_map_locality(offer->sim, stage->job, task, offer->worker) != SLOTSIM_OFF_RACK)
        return 0;
    const int *holders = NULL;
    const int count = slotsim_replicas(offer->sim, stage->job, task, &holders);
    int far = 0;
    for (int i = 0; i < count; i++)
        far += fabric->zone_of[holders[i]] != zone;
    return (double)far / count;
}

static bool waits_until(Offer *offer, double until_s)
{
    if (until_s <= offer->now)
        return false;
    offer->until_s = MIN(offer->until_s, until_s);
    return true;
}

/* Whether the links have room for the task. If so, the choice gets its bytes and its time. */
static bool fits_links(Offer *offer, Stage *stage, const Kind *kind, Choice *choice)
{
    const Fabric *fabric = offer->dispatch->supply.fabric;
    const int worker = offer->worker;
    if (choice->task == SLOTSIM_NONE)
        choice->task = slotsim_next_task(offer->sim, stage->job, stage->phase, worker);
    if (choice->task == SLOTSIM_NONE) /* the ramp-up limit holds its reduces back */
        return false;
    const slotsim_task_cost cost =
        stage->job->uniform ? stage->cost
                            : slotsim_estimate(offer->sim, stage->job, stage->phase, choice->task);
    const double off_zone = off_zone_part(offer, stage, choice->task);
    choice->bytes = fabric_crossing(fabric, worker, cost, !choice->local, off_zone);
    const double open = stage->account->tier > 0 ? UNDATED_LOAD : 1;
    const double trunk_load = fabric_load(fabric, worker, TRUNK, &choice->bytes);
    if (trunk_load > open * MOST_TRUNK_LOAD ||
        fabric_load(fabric, worker, WORKER_LINK, &choice->bytes) > open * MOST_LINK_LOAD)
        return false;
    if (stage->phase == SLOTSIM_MAP && off_zone > 0 && trunk_load > IDLE_TRUNK_LOAD) {
        if (isnan(stage->far_from_s))
            stage->far_from_s = offer->now + slotsim_heartbeat_interval(offer->sim);
        if (waits_until(offer, stage->far_from_s))
            return false;
    }
    choice->task_s = cost.work_flop / kind->speed + fabric_idle_s(fabric, worker, &choice->bytes);
    return true;
}

static void score(Choice *choice, const Stage *stage, const Kind *kind, double delay)
{
    choice->task_s = slotsim_duration(stage->cost, kind->speed, kind->bandwidth, choice->local);
    const double markup = stage->price_s > 0 ? kind->rent * choice->task_s / stage->price_s : 1;
    choice->score = MIN(markup, MOST_MARKUP) + delay;
}

/* Looks up the stage's nearest map. If that is not local, none will be again. */
static bool finds_local_map(const Offer *offer, const Stage *stage, Choice *choice)
{
    choice->task = slotsim_next_task(offer->sim, stage->job, SLOTSIM_MAP, offer->worker);
    if (slotsim_map_locality(offer->sim, stage->job, choice->task, offer->worker) <=
        SLOTSIM_NODE_LOCAL)
        return true;
    offer->dispatch->backlogs[SLOTSIM_MAP].holds[offer->worker] &= ~stage->seat;
    return false;
}

static bool is_fast_enough(Offer *offer, Stage *stage, const Choice *choice)
{
    if (stage->job->pending[stage->phase] <= stage->patience.set_anew_at)
        patience_set(stage, offer->sim, &offer->dispatch->supply,
                     &offer->dispatch->backlogs[stage->phase]);
    return !waits_until(offer, offer->now + patience_wait_s(stage, choice->task_s, offer->now));
}

/* Looking up a map is dear, so it is taken to be local until all else is in its favour. */
static bool beats(Offer *offer, Stage *stage, const Kind *kind, double delay, double best_score,
                  Choice *choice)
{
    const Fabric *fabric = offer->dispatch->supply.fabric;
    if (fabric && stage->home != SLOTSIM_NONE && stage->home != fabric->zone_of[offer->worker])
        return false;
    for (;; choice->local = false) {
        score(choice, stage, kind, delay);
        if (choice->score >= best_score || !is_fast_enough(offer, stage, choice))
            return false;
        if (!choice->local || finds_local_map(offer, stage, choice))
            return !fabric || fits_links(offer, stage, kind, choice);
    }
}

/* Among the stages that are newer than a version. */
static Choice choose(Offer *offer, slotsim_phase phase, int64_t version)
{
    const Backlog *backlog = &offer->dispatch->backlogs[phase];
    const Market *market = &offer->dispatch->supply.markets[phase];
    const Kind *kind = &market->kinds[market->kind_of[offer->worker]];
    const Stage *first = backlog->shortlist[0];
    const double task_s = backlog->task_s > 0 ? backlog->task_s : first->span_s;
    const double delay_per_s = 1 / MAX(DELAY_TASKS * task_s, 1e-9);
    Choice best = {SLOTSIM_NONE, .score = INFINITY}, choice = {0};
    for (int position = 0; position < backlog->count; position++) {
        Stage *stage = backlog->shortlist[position];
        if (stage->version <= version)
            continue;
        const double delay = (stage->key_s - first->key_s) * delay_per_s;
        if (delay + LEAST_MARKUP >= best.score)
            break;
        choice.position = position;
        choice.task = SLOTSIM_NONE;
        choice.local = backlog->holds[offer->worker] & stage->seat;
        if (beats(offer, stage, kind, delay, best.score, &choice))
            best = choice;
    }
    return best;
}

/* An idle worker is offered again at every event, so refusals are remembered. Not where links are
 * shared, since the end of any task may then make room. */
static Choice choose_unless_refused(Offer *offer, slotsim_phase phase)
{
    Backlog *backlog = &offer->dispatch->backlogs[phase];
    Choice choice = {SLOTSIM_NONE};
    if (backlog->count == 0 || slotsim_free_slots(offer->sim, offer->worker, phase) == 0)
        return choice;
    Refusal *refusal = &backlog->refusals[offer->worker];
    if (offer->now >= refusal->until_s || offer->dispatch->supply.fabric)
        *refusal = (Refusal){0, INFINITY};
    offer->until_s = refusal->until_s;
    if (refusal->version < backlog->version)
        choice = choose(offer, phase, refusal->version);
    if (choice.position == SLOTSIM_NONE) {
        *refusal = (Refusal){backlog->version, offer->until_s};
        offer->retry_s = MIN(offer->retry_s, offer->until_s);
    }
    return choice;
}

static bool launch(const Offer *offer, slotsim_phase phase, const Choice *choice)
{
    Dispatch *dispatch = offer->dispatch;
    Stage *stage = dispatch->backlogs[phase].shortlist[choice->position];
    const int task = choice->task != SLOTSIM_NONE
                         ? choice->task
                         : slotsim_next_task(offer->sim, stage->job, phase, offer->worker);
    const slotsim_attempt *attempt =
        slotsim_launch(offer->sim, stage->job, phase, task, offer->worker);
    if (!attempt)
        return false;
    if (dispatch->supply.fabric) {
        fabric_note_start(dispatch->supply.fabric, attempt, &choice->bytes, choice->task_s);
        if (choice->bytes.across[TRUNK][INWARD] == 0)
            stage->far_from_s = NAN;
    }
    agenda_note_start(&dispatch->agenda);
    backlog_note_start(&dispatch->backlogs[phase], choice->position, choice->task_s);
    return true;
}

static double key_of(const Offer *offer, slotsim_phase phase, const Choice *choice)
{
    return choice->position == SLOTSIM_NONE
               ? INFINITY
               : offer->dispatch->backlogs[phase].shortlist[choice->position]->key_s;
}

/* The phases may compete for a container or a link, so the more urgent choice goes first. */
double dispatch_fill(Dispatch *dispatch, slotsim_context *sim, int worker)
{
    Offer offer = {dispatch, sim, worker, slotsim_now(sim), .retry_s = INFINITY};
    for (;;) {
        const Choice map = choose_unless_refused(&offer, SLOTSIM_MAP);
        const Choice reduce = choose_unless_refused(&offer, SLOTSIM_REDUCE);
        const slotsim_phase phase =
            key_of(&offer, SLOTSIM_MAP, &map) < key_of(&offer, SLOTSIM_REDUCE, &reduce)
                ? SLOTSIM_MAP
                : SLOTSIM_REDUCE;
        const Choice *choice = phase == SLOTSIM_MAP ? &map : &reduce;
        if (choice->position == SLOTSIM_NONE || !launch(&offer, phase, choice))
            return offer.retry_s;
    }
}
