/* A workflow ends no sooner than its critical path on the best workers allows. And by their prices
 * the slots of a phase are one machine, on which any set of workflows obeys Queyranne's inequality:
 *
 *     sum of price * (end - first arrival)  >=  ((sum of prices)^2 + sum of price^2) / 2
 *
 * The penalty beyond the critical paths' is an integral, over levels of penalty rate per price, of
 * price * tardiness summed over the workflows at that level or above. At each level we take the set
 * for which the inequality forces the most. */
#include "schedulers/profit/bound.h"

#include <math.h>

#include "schedulers/planning/planner.h"
#include "schedulers/profit/prices.h"

/* Rounding rates down to so many levels keeps the time linear in the workflows. */
enum { MOST_LEVELS = 1000 };

struct Bound {
    Market markets[SLOTSIM_PHASES];
    GArray *workflows; /* with a penalty, since the last sum */
    bool any_late;
    double sum;
};

typedef struct {
    double penalty_per_s;
    double free_until_s; /* its deadline, or its earliest end if that is later */
    double price_s[SLOTSIM_PHASES];
} Debtor;

static void add_to_mix(const slotsim_context *sim, Market *markets,
                       const slotsim_workflow *workflow)
{
    for (int i = 0; i < workflow->job_count; i++) {
        const slotsim_job *job = slotsim_get_job(sim, workflow->first_job + i);
        for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
            const slotsim_phase_shape shape = slotsim_declared_shape(sim, job, phase);
            market_add(&markets[phase], shape.tasks, shape.size.work_flop, shape.size.output_bytes);
        }
    }
}

/* Adds the job's prices, and returns its least duration. Every read counts as local. */
static double price_job(const slotsim_context *sim, const Market *markets, const slotsim_job *job,
                        double *price_s)
{
    double job_s = 0;
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
        const int alike = job->uniform ? job->tasks[phase] : 1;
        double longest_s = 0, phase_s = 0;
        for (int task = 0; task < job->tasks[phase]; task += alike) {
            const slotsim_task_cost cost = slotsim_estimate(sim, job, phase, task);
            phase_s += alike * market_price_s(&markets[phase], cost.work_flop, cost.send_bytes);
            longest_s =
                fmax(longest_s, market_least_s(&markets[phase], cost.work_flop, cost.send_bytes));
        }
        price_s[phase] += phase_s;
        job_s += fmax(longest_s, phase_s);
    }
    return job_s;
}

static Debtor debtor_of(const slotsim_context *sim, const Market *markets, int id)
{
    const slotsim_workflow *workflow = slotsim_get_workflow(sim, id);
    Debtor debtor = {workflow->penalty_per_s, workflow->deadline_s};
    g_auto(Outline) outline = outline_of(sim, id);
    g_autofree double *least_s = g_new(double, outline.graph->count);
    for (int node = 0; node < outline.graph->count; node++)
        least_s[node] =
            price_job(sim, markets, slotsim_get_job(sim, outline.jobs[node]), debtor.price_s);
    g_autofree double *paths_s = graph_paths_to(outline.graph, least_s);
    for (int node = 0; node < outline.graph->count; node++)
        debtor.free_until_s = fmax(debtor.free_until_s, workflow->submit_s + paths_s[node]);
    return debtor;
}

/* What the slots of one phase add to the penalty of the critical paths. */
static double crowding(const Debtor *debtors, int count, slotsim_phase phase, double start_s)
{
    g_autofree double *rates = g_new(double, (guint)count), *keys = g_new(double, (guint)count);
    for (int i = 0; i < count; i++) {
        const double price_s = debtors[i].price_s[phase];
        rates[i] = price_s > 0 ? debtors[i].penalty_per_s / price_s : 0;
        keys[i] = debtors[i].free_until_s - price_s / 2; /* the best set is a run of the least */
    }
    g_autofree int *by_rate = sorted_positions(rates, count);
    g_autofree int *by_key = sorted_positions(keys, count);
    double penalty = 0, level = 0;
    for (int at = 0; at < count; at += (count + MOST_LEVELS - 1) / MOST_LEVELS) {
        const double next_level = rates[by_rate[at]];
        double end_s = start_s, forced = 0, most_forced = 0;
        for (int i = 0; i < count; i++) {
            const Debtor *debtor = &debtors[by_key[i]];
            if (rates[by_key[i]] < next_level)
                continue;
            end_s += debtor->price_s[phase];
            forced += debtor->price_s[phase] * (end_s - debtor->free_until_s);
            most_forced = MAX(most_forced, forced);
        }
        penalty += (next_level - level) * most_forced;
        level = next_level;
    }
    return penalty;
}

static double bound_of(const slotsim_context *sim, Market *markets, const int *workflows, int count)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        market_empty(&markets[phase]);
    for (int i = 0; i < count; i++)
        add_to_mix(sim, markets, slotsim_get_workflow(sim, workflows[i]));
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        market_settle_if_grown(&markets[phase]);

    g_autofree Debtor *debtors = g_new(Debtor, (guint)count);
    double of_paths = 0, start_s = INFINITY;
    for (int i = 0; i < count; i++) {
        const slotsim_workflow *workflow = slotsim_get_workflow(sim, workflows[i]);
        debtors[i] = debtor_of(sim, markets, workflows[i]);
        of_paths += workflow->penalty_per_s * (debtors[i].free_until_s - workflow->deadline_s);
        start_s = fmin(start_s, workflow->submit_s);
    }
    return of_paths + fmax(crowding(debtors, count, SLOTSIM_MAP, start_s),
                           crowding(debtors, count, SLOTSIM_REDUCE, start_s));
}

Bound *bound_new(slotsim_context *sim)
{
    Bound *bound = g_new(Bound, 1);
    *bound = (Bound){.workflows = g_array_new(false, false, sizeof(int)), .sum = NAN};
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++)
        market_init(&bound->markets[phase], sim, phase);
    return bound;
}

void bound_free(Bound *bound)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        market_clear(&bound->markets[phase]);
    g_array_unref(bound->workflows);
    g_free(bound);
}

void bound_note_end(Bound *bound, const slotsim_context *sim, int workflow)
{
    const slotsim_workflow *view = slotsim_get_workflow(sim, workflow);
    if (view->penalty_per_s == 0 || isinf(view->deadline_s))
        return;
    g_array_append_val(bound->workflows, workflow);
    bound->any_late |= slotsim_now(sim) > view->deadline_s;
    if (isnan(bound->sum))
        bound->sum = 0;
}

double bound_so_far(Bound *bound, const slotsim_context *sim)
{
    if (bound->any_late) /* else the run itself shows that the least penalty is 0 */
        bound->sum += bound_of(sim, bound->markets, (const int *)bound->workflows->data,
                               (int)bound->workflows->len);
    g_array_set_size(bound->workflows, 0);
    bound->any_late = false;
    return bound->sum;
}
