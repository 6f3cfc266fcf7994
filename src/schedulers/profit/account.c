#include "schedulers/profit/account.h"

#include "schedulers/planning/planner.h"

/* The part of the maps that are expected to read from another worker. */
static const double REMOTE_MAPS = 0.3;
/* A stage's slowest task, over its time on the worker that suits it best. */
static const double SLOWEST_TASK = 1.3;
/* Time taken over price: no resource is used perfectly. */
static const double WASTE = 1.1;

void supply_init(Supply *supply, slotsim_context *sim)
{
    *supply =
        (Supply){.one_pool = true, .fabric = slotsim_shares_links(sim) ? fabric_new(sim) : NULL};
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++)
        market_init(&supply->markets[phase], sim, phase);
    for (int worker = 0; worker < slotsim_worker_count(sim); worker++)
        supply->one_pool &= slotsim_get_worker(sim, worker)->shared_slots;
}

void supply_clear(Supply *supply)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        market_clear(&supply->markets[phase]);
    g_clear_pointer(&supply->fabric, fabric_free);
}

static slotsim_task_cost mean_cost(const slotsim_context *sim, const slotsim_job *job,
                                   slotsim_phase phase)
{
    const int distinct = job->uniform ? MIN(job->tasks[phase], 1) : job->tasks[phase];
    slotsim_task_cost mean = {0};
    for (int task = 0; task < distinct; task++) {
        const slotsim_task_cost cost = slotsim_estimate(sim, job, phase, task);
        mean.fetch_bytes += cost.fetch_bytes / distinct;
        mean.work_flop += cost.work_flop / distinct;
        mean.send_bytes += cost.send_bytes / distinct;
    }
    return mean;
}

static double expected_bytes(const Stage *stage)
{
    return stage->cost.send_bytes +
           stage->cost.fetch_bytes * (stage->phase == SLOTSIM_MAP ? REMOTE_MAPS : 1);
}

Account *account_new(const slotsim_context *sim, int workflow, Supply *supply)
{
    const slotsim_workflow *view = slotsim_get_workflow(sim, workflow);
    Account *account = g_new(Account, 1);
    *account = (Account){view, workflow, .stages = g_new(Stage, view->job_count * SLOTSIM_PHASES)};
    for (int id = view->first_job; id < view->first_job + view->job_count; id++) {
        const slotsim_job *job = slotsim_get_job(sim, id);
        account->unended_jobs += job->tasks[SLOTSIM_MAP] > 0;
        for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
            Stage *stage = account_stage(account, id, phase);
            *stage = (Stage){.job = job,
                             .phase = phase,
                             .account = account,
                             .slots = supply->one_pool || phase == SLOTSIM_MAP ? MAP_SLOTS
                                                                               : REDUCE_SLOTS,
                             .cost = mean_cost(sim, job, phase),
                             .home = SLOTSIM_NONE,
                             .patience.set_anew_at = G_MAXINT,
                             .far_from_s = NAN};
            market_add(&supply->markets[phase], job->tasks[phase], stage->cost.work_flop,
                       expected_bytes(stage));
        }
    }
    return account;
}

void account_free(void *account)
{
    if (account)
        g_free(((Account *)account)->stages);
    g_free(account);
}

/* At home a job's input crosses the trunks instead of its shuffle, but it has only one zone's
 * slots. */
static void price_links(const Fabric *fabric, Stage *maps)
{
    Stage *reduces = maps + 1;
    const int *tasks = maps->job->tasks;
    const double zones = fabric->zone_count, elsewhere = 1 - 1 / zones;
    const double saved_bytes = elsewhere * (tasks[SLOTSIM_REDUCE] * reduces->cost.fetch_bytes -
                                            tasks[SLOTSIM_MAP] * maps->cost.fetch_bytes);
    const double slots_s =
        tasks[SLOTSIM_MAP] * maps->price_s + tasks[SLOTSIM_REDUCE] * reduces->price_s;
    maps->needs_home = saved_bytes / fabric->bandwidth[TRUNK] > slots_s * (zones - 1);
    maps->link_price_s =
        fabric_price_s(fabric, maps->cost, REMOTE_MAPS, maps->needs_home ? elsewhere / 2 : 0);
    reduces->link_price_s =
        fabric_price_s(fabric, reduces->cost, 1, maps->needs_home ? 0 : elsewhere);
}

/* Returns the job's span. */
static double price_job(const slotsim_context *sim, const Supply *supply, Stage *maps)
{
    for (Stage *stage = maps; stage < maps + SLOTSIM_PHASES; stage++)
        stage->price_s = market_price_s(&supply->markets[stage->phase], stage->cost.work_flop,
                                        expected_bytes(stage));
    if (supply->fabric)
        price_links(supply->fabric, maps);
    for (Stage *stage = maps; stage < maps + SLOTSIM_PHASES; stage++) {
        const int tasks = stage->job->tasks[stage->phase];
        const double least_s = market_least_s(&supply->markets[stage->phase], stage->cost.work_flop,
                                              stage->cost.fetch_bytes + stage->cost.send_bytes);
        const double price_s = stage_task_price_s(stage);
        if (tasks > 0)
            stage->overhang_s =
                slotsim_heartbeat_interval(sim) + MAX(SLOWEST_TASK * least_s - price_s, 0);
        stage->span_s = tasks * price_s + stage->overhang_s;
    }
    return maps[SLOTSIM_MAP].span_s + maps[SLOTSIM_REDUCE].span_s;
}

void account_price(Account *account, const slotsim_context *sim, const Supply *supply)
{
    g_auto(Outline) outline = outline_of(sim, account->id);
    const int count = outline.graph->count;
    g_autofree double *spans_s = g_new(double, count);
    for (int node = 0; node < count; node++)
        spans_s[node] =
            price_job(sim, supply, account_stage(account, outline.jobs[node], SLOTSIM_MAP));
    g_autofree double *ranks = graph_rank_keys(outline.graph, spans_s);
    for (int node = 0; node < count; node++) {
        double path_s = -ranks[node];
        for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
            Stage *stage = account_stage(account, outline.jobs[node], phase);
            path_s -= stage->span_s;
            stage->after_s = path_s;
        }
    }
}

/* The mean task starts halfway through the workflow's turn, and has the mean path still to go. A
 * stage whose tasks have all started counts as half over. */
Claim account_claim(Account *account, double now)
{
    Claim claim = {.due_s = account->workflow->deadline_s - now,
                   .weight = account->workflow->penalty_per_s,
                   .owner = account};
    double whole_price_s = 0, price_times_path = 0;
    for (int i = 0; i < account->workflow->job_count * SLOTSIM_PHASES; i++) {
        const Stage *stage = &account->stages[i];
        const slotsim_job *job = stage->job;
        if (job->done[stage->phase] == job->tasks[stage->phase])
            continue;
        const int to_start = stage->is_open ? job->pending[stage->phase] : job->tasks[stage->phase];
        const double price_s = to_start * stage_task_price_s(stage);
        const double tail_s = stage->after_s + stage->overhang_s * (to_start > 0 ? 1 : 0.5);
        claim.needs_s[stage->slots] += WASTE * to_start * stage->price_s;
        claim.needs_s[LINKS] += WASTE * to_start * stage->link_price_s;
        claim.path_s = MAX(claim.path_s, price_s + tail_s);
        whole_price_s += price_s;
        price_times_path += price_s * (price_s / 2 + tail_s);
    }
    double turn_s = 0;
    for (int resource = 0; resource < RESOURCES; resource++)
        turn_s = MAX(turn_s, claim.needs_s[resource]);
    if (whole_price_s > 0)
        claim.lag_s = MAX(price_times_path / whole_price_s - turn_s / 2, 0);
    return claim;
}
