/* Measures a run's summary from its events. */
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "output/energy.h"
#include "output/job_usage.h"
#include "output/makespan_bound.h"
#include "output/summary.h"

/* Sums over workflows, by their simulated ends or their planned ones. */
typedef struct {
    double workflows, last_end_s;
    double deadlines, on_time;
    double priced, penalty, profit;
} Tally;

/* Sums over the whole run, or over one group's part of it. */
typedef struct {
    Tally tally;
    JobUsage usage;
    double job_time_s;
    GArray *job_times_s;
} Account;

struct Metrics {
    const Scenario *scenario;
    UsageMeter *meter;
    EnergyMeter *energy;
    MakespanBound *bound;
    double own_figures[SLOTSIM_MOST_FIGURES];
    Account *whole;
    Groups *groups;
    bool settled; /* the figures of the groups, and these: */
    Group everyone;
    /* Each group's name to its account. Empty for a kind with one group, whose account is `whole`.
     */
    GHashTable *accounts[GROUP_KINDS];
    Tally planned;
    double tasks[SLOTSIM_PHASES];
    double declared_flop, vanished_flop;
    bool tells_sites;
    double reservations, reserved_bytes, overrun_s; /* NaN unless the policy reserves */
    double maps_with_input, local_maps;
    double network_bytes, cross_site_bytes;
};

Verdict workflow_verdict(const Workload *workload, const WorkflowEnd *end)
{
    const Workflow *workflow = workload_workflow(workload, end->workflow);
    const slotsim_workflow *terms = &workflow->view;
    const double over_s = end->end_s - terms->deadline_s;
    const double tardiness_s = over_s > instant_width(end->end_s) && !end->rejected ? over_s : 0;
    const double penalty = terms->penalty_per_s * tardiness_s;
    const double profit = end->rejected ? 0 : terms->profit - penalty;
    const bool has_deadline = isfinite(terms->deadline_s);
    return (Verdict){.tardiness_s = has_deadline && !end->rejected ? tardiness_s : NAN,
                     .penalty = workflow->priced ? penalty : NAN,
                     .profit = workflow->priced ? profit : NAN,
                     .has_deadline = has_deadline,
                     .on_time = !end->rejected && tardiness_s == 0};
}

static void data_moved(void *self, const DataMove *move)
{
    Metrics *metrics = self;
    const slotsim_worker *workers = metrics->scenario->cluster->workers;
    if (move->from != move->to)
        metrics->network_bytes += move->bytes;
    if (metrics->tells_sites && workers[move->from].site != workers[move->to].site)
        metrics->cross_site_bytes += move->bytes;
}

static void stay_ended(void *self, const slotsim_job *job G_GNUC_UNUSED,
                       const slotsim_attempt *attempt)
{
    Metrics *metrics = self;
    if (attempt->outcome != SLOTSIM_DONE)
        return;
    metrics->tasks[attempt->phase]++;
    metrics->maps_with_input += attempt->locality != SLOTSIM_NO_SPLIT;
    metrics->local_maps += attempt->locality == SLOTSIM_NODE_LOCAL;
}

enum { MOST_ACCOUNTS = 1 + GROUP_KINDS };

/* Those that a workflow counts in. Returns their number. */
static int accounts_of(Metrics *metrics, int workflow, Account *accounts[MOST_ACCOUNTS])
{
    const slotsim_workflow *view = &workload_workflow(metrics->scenario->workload, workflow)->view;
    int count = 0;
    accounts[count++] = metrics->whole;
    for (GroupKind kind = 0; kind < GROUP_KINDS; kind++)
        if (metrics->groups->counts[kind] > 1)
            accounts[count++] =
                g_hash_table_lookup(metrics->accounts[kind], group_name(view, kind));
    return count;
}

static void job_ended(void *self, const slotsim_job *job)
{
    Metrics *metrics = self;
    const double seconds = job->end_s - job->ready_s;
    Account *accounts[MOST_ACCOUNTS];
    for (int i = accounts_of(metrics, job->workflow, accounts) - 1; i >= 0; i--) {
        accounts[i]->job_time_s += seconds;
        g_array_append_val(accounts[i]->job_times_s, seconds);
        usage_meter_add(metrics->meter, job, &accounts[i]->usage);
    }
}

static void reservations_opened(void *self, const slotsim_reservation_rules *rules G_GNUC_UNUSED)
{
    Metrics *metrics = self;
    metrics->reservations = metrics->reserved_bytes = metrics->overrun_s = 0;
}

static void reservation_ended(void *self, const slotsim_job *job G_GNUC_UNUSED,
                              const Reservation *reservation)
{
    Metrics *metrics = self;
    metrics->reservations++;
    metrics->reserved_bytes += reservation->bytes;
    metrics->overrun_s += reservation->overrun_s;
}

static void figure_reported(void *self, int figure, double value)
{
    ((Metrics *)self)->own_figures[figure] = value;
}

static void jobs_merged(void *self, double vanished_flop)
{
    ((Metrics *)self)->vanished_flop += vanished_flop;
}

static void tally(Tally *sums, const Workload *workload, const WorkflowEnd *end)
{
    const Verdict verdict = workflow_verdict(workload, end);
    sums->workflows++;
    sums->last_end_s = fmax(sums->last_end_s, end->rejected ? 0 : end->end_s);
    sums->deadlines += verdict.has_deadline;
    sums->on_time += verdict.has_deadline && verdict.on_time;
    if (!isnan(verdict.profit)) {
        sums->priced++;
        sums->penalty += verdict.penalty;
        sums->profit += verdict.profit;
    }
}

static void workflow_ended(void *self, const WorkflowEnd *end)
{
    Metrics *metrics = self;
    Account *accounts[MOST_ACCOUNTS];
    for (int i = accounts_of(metrics, end->workflow, accounts) - 1; i >= 0; i--)
        tally(&accounts[i]->tally, metrics->scenario->workload, end);
    if (!isnan(end->planned_end_s))
        tally(&metrics->planned, metrics->scenario->workload,
              &(WorkflowEnd){end->workflow, end->planned_end_s});
}

static Account *account_new(void)
{
    Account *account = g_new0(Account, 1);
    account->job_times_s = g_array_new(false, false, sizeof(double));
    return account;
}

static void account_free(void *account)
{
    g_array_unref(((Account *)account)->job_times_s);
    g_free(account);
}

static GHashTable *open_accounts(const Groups *groups, GroupKind kind)
{
    GHashTable *accounts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, account_free);
    const Group *each = &groups->each[groups_first(groups, kind)];
    for (int i = 0; groups->counts[kind] > 1 && i < groups->counts[kind]; i++)
        g_hash_table_insert(accounts, (void *)each[i].name, account_new());
    return accounts;
}

Metrics *metrics_new(const Scenario *scenario, Observers *observers)
{
    static const ObserverHooks hooks = {.jobs_merged = jobs_merged,
                                        .data_moved = data_moved,
                                        .stay_ended = stay_ended,
                                        .job_ended = job_ended,
                                        .workflow_ended = workflow_ended,
                                        .figure_reported = figure_reported,
                                        .reservations_opened = reservations_opened,
                                        .reservation_ended = reservation_ended};
    Metrics *metrics = g_new0(Metrics, 1);
    metrics->scenario = scenario;
    metrics->reservations = metrics->reserved_bytes = metrics->overrun_s = NAN;
    metrics->tells_sites = scenario->cluster->site_count > 1 && scenario->model != MODEL_PAPER;
    for (int id = 0; id < (int)scenario->workload->jobs->len; id++)
        metrics->declared_flop += job_work(workload_job(scenario->workload, id));
    metrics->meter = usage_meter_new(scenario, observers);
    metrics->energy = energy_meter_new(scenario, NULL, observers);
    metrics->bound = makespan_bound_new(scenario, observers);
    for (int figure = 0; figure < SLOTSIM_MOST_FIGURES; figure++)
        metrics->own_figures[figure] = NAN;
    metrics->whole = account_new();
    metrics->groups = groups_new(scenario->workload);
    for (GroupKind kind = 0; kind < GROUP_KINDS; kind++)
        metrics->accounts[kind] = open_accounts(metrics->groups, kind);
    observers_add(observers, &hooks, metrics);
    return metrics;
}

static double per(double sum, double count)
{
    return count > 0 ? sum / count : NAN;
}

/* Sorts the values. */
static double quantile(GArray *values, double fraction)
{
    if (values->len == 0)
        return NAN;
    double *sorted = &g_array_index(values, double, 0);
    gsl_sort(sorted, 1, values->len);
    return gsl_stats_quantile_from_sorted_data(sorted, 1, values->len, fraction);
}

static Group settle(const char *name, const Account *account)
{
    const double jobs = account->job_times_s->len;
    return (Group){
        name,
        {
            [GROUP_WORKFLOWS] = account->tally.workflows,
            [GROUP_JOBS] = jobs,
            [GROUP_MEAN_JOB_TIME] = per(account->job_time_s, jobs),
            [GROUP_P95_JOB_TIME] = quantile(account->job_times_s, 0.95),
            [GROUP_SLOWDOWN] = per(account->job_time_s, account->usage.shortest_s),
            [GROUP_ON_TIME_RATIO] = per(account->tally.on_time, account->tally.deadlines),
            [GROUP_SLOT_TIME] = account->usage.slot_s,
            [GROUP_PREEMPTIONS] = account->usage.preemptions,
            [GROUP_WASTED_SLOT_TIME] = account->usage.wasted_s,
        }};
}

const Groups *metrics_groups(Metrics *metrics)
{
    if (metrics->settled)
        return metrics->groups;
    metrics->settled = true;
    metrics->everyone = settle(NULL, metrics->whole);
    Group *group = metrics->groups->each;
    for (GroupKind kind = 0; kind < GROUP_KINDS; kind++) {
        for (int i = 0; i < metrics->groups->counts[kind]; i++, group++) {
            const Account *own = g_hash_table_lookup(metrics->accounts[kind], group->name);
            if (own)
                *group = settle(group->name, own);
            else
                memcpy(group->figures, metrics->everyone.figures, sizeof group->figures);
        }
    }
    return metrics->groups;
}

Summary metrics_finish(Metrics *metrics)
{
    const Groups *groups = metrics_groups(metrics);
    const double *everyone = metrics->everyone.figures;
    const JobUsage *usage = &metrics->whole->usage;
    const Cluster *cluster = metrics->scenario->cluster;
    const double slots =
        (double)cluster->slots[SLOTSIM_MAP] + cluster->slots[SLOTSIM_REDUCE] - cluster->containers;
    const double tasks = metrics->tasks[SLOTSIM_MAP] + metrics->tasks[SLOTSIM_REDUCE];
    const Tally *simulated = &metrics->whole->tally, *planned = &metrics->planned;
    const Consumption used = energy_of_cluster(metrics->energy);
    Summary summary = {{
        [FIGURE_WORKFLOWS] = simulated->workflows,
        [FIGURE_JOBS] = everyone[GROUP_JOBS],
        [FIGURE_MAPS] = metrics->tasks[SLOTSIM_MAP],
        [FIGURE_REDUCES] = metrics->tasks[SLOTSIM_REDUCE],
        [FIGURE_MAKESPAN] = simulated->last_end_s,
        [FIGURE_MAKESPAN_BOUND] = makespan_bound_finish(metrics->bound),
        [FIGURE_MEAN_JOB_TIME] = everyone[GROUP_MEAN_JOB_TIME],
        [FIGURE_P95_JOB_TIME] = everyone[GROUP_P95_JOB_TIME],
        [FIGURE_MEAN_TASK_TIME] = per(usage->task_s, tasks),
        [FIGURE_ON_TIME_RATIO] = everyone[GROUP_ON_TIME_RATIO],
        [FIGURE_PENALTY] = simulated->priced > 0 ? simulated->penalty : NAN,
        [FIGURE_PROFIT] = simulated->priced > 0 ? simulated->profit : NAN,
        [FIGURE_PLANNED_MAKESPAN] = planned->workflows > 0 ? planned->last_end_s : NAN,
        [FIGURE_PLANNED_ON_TIME_RATIO] = per(planned->on_time, planned->deadlines),
        [FIGURE_PLANNED_PROFIT] = planned->priced > 0 ? planned->profit : NAN,
        [FIGURE_VANISHED_WORK_RATIO] =
            metrics->vanished_flop != 0 ? per(metrics->vanished_flop, metrics->declared_flop) : NAN,
        [FIGURE_LOCAL_MAP_RATIO] = per(metrics->local_maps, metrics->maps_with_input),
        [FIGURE_NETWORK_BYTES] = round(metrics->network_bytes),
        [FIGURE_CROSS_SITE_BYTES] = metrics->tells_sites ? round(metrics->cross_site_bytes) : NAN,
        [FIGURE_SLOT_UTILISATION] = per(usage->slot_s, slots * simulated->last_end_s),
        [FIGURE_PREEMPTIONS] = usage->preemptions,
        [FIGURE_BACKUPS] = usage->backups,
        [FIGURE_WASTED_SLOT_TIME] = usage->wasted_s,
        [FIGURE_USER_FAIRNESS] = groups_fairness(groups, GROUP_USER),
        [FIGURE_QUEUE_FAIRNESS] = groups_fairness(groups, GROUP_QUEUE),
        [FIGURE_ENERGY] = used.energy_j,
        [FIGURE_ALWAYS_ON_ENERGY] = used.always_on_energy_j,
        [FIGURE_COST] = used.cost,
        [FIGURE_RESERVATIONS] = metrics->reservations,
        [FIGURE_RESERVED_BYTES] = round(metrics->reserved_bytes),
        [FIGURE_RESERVATION_OVERRUN] = metrics->overrun_s,
    }};
    memcpy(&summary.figures[FIGURE_COUNT], metrics->own_figures, sizeof metrics->own_figures);
    energy_meter_free(metrics->energy);
    for (GroupKind kind = 0; kind < GROUP_KINDS; kind++)
        g_hash_table_unref(metrics->accounts[kind]);
    g_free(metrics->groups);
    account_free(metrics->whole);
    usage_meter_free(metrics->meter);
    g_free(metrics);
    return summary;
}
