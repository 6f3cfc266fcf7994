/* Each worker keeps a running sum of what one attempt on it would have used, like a taximeter. A
 * workflow pays the difference between the readings at the two ends of each stay, so an event costs
 * the same however many attempts share the worker. */
#include "output/energy.h"

#include <math.h>

typedef struct {
    int running, computing;
    double speed_part;
    double watts, since_s;
    double holding_j, computing_j; /* the readings; a computing attempt pays both */
    double energy_j, busy_s, slot_s;
} WorkerMeter;

typedef struct {
    double energy_j, cost;
} Bill;

struct EnergyMeter {
    const Scenario *scenario;
    PowerHistory *history;
    bool priced;
    double first_submit_s, last_end_s;
    Bill *bills; /* by workflow */
    WorkerMeter workers[];
};

static const slotsim_worker *described(const EnergyMeter *meter, int worker)
{
    return &meter->scenario->cluster->workers[worker];
}

static double watts_of(const WorkerMeter *own, const slotsim_worker *worker)
{
    if (own->running == 0)
        return 0;
    if (!worker->power.by_cores)
        return slotsim_watts(&worker->power, (double)own->running / worker_slot_count(worker));
    const double load = MIN(own->computing, worker->cores) * own->speed_part / worker->cores;
    return load > 0 ? slotsim_watts(&worker->power, MIN(load, 1)) : worker->power.idle_w;
}

/* Brings the worker's sums up to now. */
static WorkerMeter *read_meter(EnergyMeter *meter, int worker, double now_s)
{
    WorkerMeter *own = &meter->workers[worker];
    const double seconds = now_s - own->since_s;
    own->since_s = now_s;
    if (own->running == 0) {
        own->holding_j = own->computing_j = 0; /* small readings keep their differences precise */
        return own;
    }
    const double common_w =
        own->computing > 0 ? MIN(described(meter, worker)->power.idle_w, own->watts) : own->watts;
    own->holding_j += common_w * seconds / own->running;
    own->computing_j += (own->watts - common_w) * seconds / MAX(own->computing, 1);
    own->energy_j += own->watts * seconds;
    own->busy_s += seconds;
    own->slot_s += own->running * seconds;
    return own;
}

/* After a change of load. `woken` is 1 if the worker was unused, and -1 if it is now. */
static void update_watts(EnergyMeter *meter, int worker, int woken)
{
    WorkerMeter *own = &meter->workers[worker];
    const double before_w = own->watts;
    own->watts = watts_of(own, described(meter, worker));
    const double change_w = own->watts - before_w;
    if (meter->history)
        power_history_change(
            meter->history, own->since_s,
            (Watts){change_w, change_w - woken * described(meter, worker)->power.idle_w});
}

static void stay_started(void *self, const slotsim_job *job, const slotsim_attempt *attempt)
{
    EnergyMeter *meter = self;
    WorkerMeter *own = read_meter(meter, attempt->worker, attempt->start_s);
    meter->bills[job->workflow].energy_j -= own->holding_j;
    update_watts(meter, attempt->worker, own->running++ == 0);
}

static void stay_ended(void *self, const slotsim_job *job, const slotsim_attempt *attempt)
{
    EnergyMeter *meter = self;
    WorkerMeter *own = read_meter(meter, attempt->worker, attempt->end_s);
    Bill *bill = &meter->bills[job->workflow];
    bill->energy_j += own->holding_j;
    bill->cost +=
        (attempt->end_s - attempt->start_s) * described(meter, attempt->worker)->price_per_s;
    update_watts(meter, attempt->worker, -(--own->running == 0));
}

static void computing_changed(void *self, const slotsim_attempt *attempt, bool computing,
                              double now_s)
{
    EnergyMeter *meter = self;
    WorkerMeter *own = read_meter(meter, attempt->worker, now_s);
    const int workflow = workload_job(meter->scenario->workload, attempt->job)->workflow;
    const int change = computing ? 1 : -1;
    meter->bills[workflow].energy_j -= change * own->computing_j;
    own->computing += change;
    update_watts(meter, attempt->worker, 0);
}

static void speed_changed(void *self, int worker, double part, double now_s)
{
    EnergyMeter *meter = self;
    if (!described(meter, worker)->power.by_cores || meter->scenario->model == MODEL_PAPER)
        return;
    WorkerMeter *own = read_meter(meter, worker, now_s);
    own->speed_part = part;
    if (own->running > 0)
        update_watts(meter, worker, 0);
}

static void workflow_ended(void *self, const WorkflowEnd *end)
{
    EnergyMeter *meter = self;
    if (end->rejected)
        return;
    meter->last_end_s = end->end_s;
    if (meter->history)
        power_history_change(meter->history, end->end_s, (Watts){0});
}

EnergyMeter *energy_meter_new(const Scenario *scenario, PowerHistory *history, Observers *observers)
{
    static const ObserverHooks hooks = {.stay_started = stay_started,
                                        .stay_ended = stay_ended,
                                        .computing_changed = computing_changed,
                                        .speed_changed = speed_changed,
                                        .workflow_ended = workflow_ended};
    const Cluster *cluster = scenario->cluster;
    const int workflows = (int)scenario->workload->workflows->len;
    EnergyMeter *meter =
        g_malloc0(sizeof *meter + (size_t)cluster->worker_count * sizeof(WorkerMeter));
    meter->scenario = scenario;
    meter->history = history;
    meter->priced = cluster->most.value[SET_PRICE] > 0;
    meter->bills = g_new0(Bill, workflows);
    meter->first_submit_s = INFINITY;
    for (int workflow = 0; workflow < workflows; workflow++)
        meter->first_submit_s = fmin(
            meter->first_submit_s, workload_workflow(scenario->workload, workflow)->view.submit_s);
    meter->last_end_s = meter->first_submit_s;
    double idle_w = 0;
    for (int worker = 0; worker < cluster->worker_count; worker++) {
        meter->workers[worker].speed_part = 1;
        idle_w += cluster->workers[worker].power.idle_w;
    }
    if (history)
        power_history_start(history, meter->first_submit_s, idle_w);
    observers_add(observers, &hooks, meter);
    return meter;
}

void energy_meter_free(EnergyMeter *meter)
{
    g_free(meter->bills);
    g_free(meter);
}

Consumption energy_of_workflow(const EnergyMeter *meter, int workflow)
{
    const Bill *bill = &meter->bills[workflow];
    return (Consumption){fmax(bill->energy_j, 0), NAN, meter->priced ? bill->cost : NAN, NAN};
}

Consumption energy_of_worker(const EnergyMeter *meter, int worker)
{
    const WorkerMeter *own = &meter->workers[worker];
    const double idle_s = fmax(meter->last_end_s - meter->first_submit_s - own->busy_s, 0);
    return (Consumption){
        own->energy_j, own->energy_j + idle_s * described(meter, worker)->power.idle_w,
        meter->priced ? own->slot_s * described(meter, worker)->price_per_s : NAN, own->busy_s};
}

Consumption energy_of_cluster(const EnergyMeter *meter)
{
    Consumption sum = {.busy_s = NAN};
    for (int worker = 0; worker < meter->scenario->cluster->worker_count; worker++) {
        const Consumption used = energy_of_worker(meter, worker);
        sum.energy_j += used.energy_j;
        sum.always_on_energy_j += used.always_on_energy_j;
        sum.cost += used.cost;
    }
    return sum;
}
