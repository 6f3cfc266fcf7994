#include "output/makespan_bound.h"

#include <math.h>

/* A worker at its best. */
typedef struct {
    double speed, bandwidth;
} Peak;

struct MakespanBound {
    const Scenario *scenario;
    Peak *peaks;   /* by worker, with the speed as a multiple of the nominal one */
    GArray *ended; /* the numbers of jobs, so each comes after its predecessors */
};

static void speed_changed(void *self, int worker, double part, double now_s G_GNUC_UNUSED)
{
    MakespanBound *bound = self;
    if (bound->scenario->model != MODEL_PAPER)
        bound->peaks[worker].speed = fmax(bound->peaks[worker].speed, part);
}

static void inflow_known(void *self, int worker, double rate)
{
    ((MakespanBound *)self)->peaks[worker].bandwidth = rate;
}

static void job_ended(void *self, const slotsim_job *job)
{
    g_array_append_val(((MakespanBound *)self)->ended, job->id);
}

MakespanBound *makespan_bound_new(const Scenario *scenario, Observers *observers)
{
    static const ObserverHooks hooks = {
        .speed_changed = speed_changed, .inflow_known = inflow_known, .job_ended = job_ended};
    MakespanBound *bound = g_new(MakespanBound, 1);
    *bound = (MakespanBound){scenario, g_new(Peak, scenario->cluster->worker_count),
                             g_array_new(false, false, sizeof(int))};
    for (int worker = 0; worker < scenario->cluster->worker_count; worker++)
        bound->peaks[worker] = (Peak){1, INFINITY};
    observers_add(observers, &hooks, bound);
    return bound;
}

/* ---- What the cluster can do ---- */

/* Of the slots for one phase. */
typedef struct {
    GArray *best;         /* Peak, of the workers that no other beats in both respects */
    double slot_speed;    /* of all slots together */
    double core_speed;    /* the same, where slots that outnumber cores share them */
    double flop_per_byte; /* the least that a slot leaves undone while it moves a byte */
} Means;

typedef struct {
    Means phases[SLOTSIM_PHASES];
    double core_speed; /* on both phases together */
} Capacity;

static int compare_peaks(const void *left, const void *right)
{
    const Peak *a = left, *b = right;
    return (a->speed < b->speed) - (a->speed > b->speed);
}

static void keep_unbeaten(GArray *peaks)
{
    g_array_sort(peaks, compare_peaks);
    Peak *each = (Peak *)peaks->data;
    guint kept = 0;
    for (guint i = 0; i < peaks->len; i++)
        if (kept == 0 || each[i].bandwidth > each[kept - 1].bandwidth)
            each[kept++] = each[i];
    g_array_set_size(peaks, kept);
}

static Capacity capacity_of(const MakespanBound *bound)
{
    const Cluster *cluster = bound->scenario->cluster;
    Capacity capacity = {0};
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        capacity.phases[phase] =
            (Means){g_array_new(false, false, sizeof(Peak)), .flop_per_byte = INFINITY};
    for (int number = 0; number < cluster->worker_count; number++) {
        const slotsim_worker *worker = &cluster->workers[number];
        const int cores = bound->scenario->model == MODEL_PAPER ? G_MAXINT : worker->cores;
        double fastest = 0;
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
            if (worker->slots[phase] == 0)
                continue;
            Means *means = &capacity.phases[phase];
            const Peak peak = {worker->speed[phase] * bound->peaks[number].speed,
                               bound->peaks[number].bandwidth};
            g_array_append_val(means->best, peak);
            means->slot_speed += peak.speed * worker->slots[phase];
            means->core_speed += peak.speed * MIN(worker->slots[phase], cores);
            means->flop_per_byte = fmin(means->flop_per_byte, peak.speed / peak.bandwidth);
            fastest = fmax(fastest, peak.speed);
        }
        capacity.core_speed += fastest * MIN(worker_slot_count(worker), cores);
    }
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        keep_unbeaten(capacity.phases[phase].best);
    return capacity;
}

/* ---- What the work needs ---- */

/* The time that some tasks take if they can be spread perfectly, by each thing that limits them. */
typedef struct {
    double slots_s[SLOTSIM_PHASES], cores_s[SLOTSIM_PHASES], all_cores_s;
} Spread;

static void spread_add(Spread *sum, const Spread *more)
{
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        sum->slots_s[phase] += more->slots_s[phase];
        sum->cores_s[phase] += more->cores_s[phase];
    }
    sum->all_cores_s += more->all_cores_s;
}

static double spread_s(const Spread *spread)
{
    double seconds = spread->all_cores_s;
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        seconds = fmax(seconds, fmax(spread->slots_s[phase], spread->cores_s[phase]));
    return seconds;
}

static bool is_remote_everywhere(const Scenario *scenario, const Job *job, int map)
{
    const Cluster *cluster = scenario->cluster;
    const TaskDetail *detail = phase_detail(&job->phases[SLOTSIM_MAP], map);
    for (int i = 0; detail && i < detail->replica_count; i++) {
        const char *name = scenario->workload->replica_hosts->pdata[detail->first_replica + i];
        const int worker = cluster->worker_of_host[platform_find_host(cluster->platform, name)];
        if (cluster->workers[worker].slots[SLOTSIM_MAP] > 0)
            return false;
    }
    return detail && detail->replica_count > 0;
}

/* The part of a task's cost that no placement avoids, and whose rate is known. */
static slotsim_task_cost least_cost(const Scenario *scenario, const Job *job, slotsim_phase phase,
                                    int task)
{
    slotsim_task_cost cost = scenario_task_cost(scenario, job, phase, task);
    if (phase == SLOTSIM_REDUCE || !is_remote_everywhere(scenario, job, task))
        cost.fetch_bytes = 0;
    if (scenario->model != MODEL_PAPER)
        cost.send_bytes = 0;
    return cost;
}

/* Returns the time of the phase's longest task, each on the worker that suits it best. */
static double weigh_phase(const Scenario *scenario, const Capacity *capacity, const Job *job,
                          slotsim_phase phase, Spread *spread)
{
    const Phase *tasks = &job->phases[phase];
    const Means *means = &capacity->phases[phase];
    const int copies = phase_is_uniform(tasks) ? tasks->tasks : 1;
    double longest_s = 0, bytes = 0;
    for (int task = 0; task < tasks->tasks; task += copies) {
        const slotsim_task_cost cost = least_cost(scenario, job, phase, task);
        bytes += copies * (cost.fetch_bytes + cost.send_bytes);
        double best_s = INFINITY;
        for (guint i = 0; i < means->best->len && best_s > longest_s; i++) {
            const Peak *peak = &g_array_index(means->best, Peak, i);
            best_s = fmin(best_s, slotsim_duration(cost, peak->speed, peak->bandwidth, false));
        }
        longest_s = fmax(longest_s, best_s);
    }
    const double work_flop = tasks->total.work_flop;
    spread->slots_s[phase] = (work_flop + bytes * means->flop_per_byte) / means->slot_speed;
    spread->cores_s[phase] = work_flop / means->core_speed;
    spread->all_cores_s = work_flop / capacity->core_speed;
    return longest_s;
}

/* ---- The bound ---- */

typedef struct {
    double submit_s;
    Spread spread;
} Arrival;

static int compare_latest_first(const void *left, const void *right)
{
    const double a = ((const Arrival *)left)->submit_s, b = ((const Arrival *)right)->submit_s;
    return (a < b) - (a > b);
}

/* No work starts before it is submitted. */
static double bound_by_arrivals(Arrival *arrivals, size_t count)
{
    qsort(arrivals, count, sizeof *arrivals, compare_latest_first);
    Spread later = {0};
    double bound_s = 0;
    for (size_t i = 0; i < count; i++) {
        spread_add(&later, &arrivals[i].spread);
        bound_s = fmax(bound_s, arrivals[i].submit_s + spread_s(&later));
    }
    return bound_s;
}

/* A job follows its predecessors, and its reduces compute after its maps. */
static double work_out(const MakespanBound *bound, const Capacity *capacity)
{
    const Workload *workload = bound->scenario->workload;
    g_autofree Arrival *arrivals = g_new0(Arrival, workload->workflows->len);
    g_autofree double *ends_s = g_new0(double, workload->jobs->len);
    double last_end_s = 0;
    for (guint i = 0; i < bound->ended->len; i++) {
        const int id = g_array_index(bound->ended, int, i);
        const Job *job = workload_job(workload, id);
        Arrival *arrival = &arrivals[job->workflow];
        double end_s = arrival->submit_s =
            workload_workflow(workload, job->workflow)->view.submit_s;
        const int *predecessors = workload_neighbours(workload, job->first_predecessor);
        for (int k = 0; k < job->predecessor_count; k++)
            end_s = fmax(end_s, ends_s[predecessors[k]]);
        for (slotsim_phase phase = SLOTSIM_MAP; phase <= job_last_phase(job); phase++) {
            Spread spread = {0};
            const double longest_s = weigh_phase(bound->scenario, capacity, job, phase, &spread);
            end_s += fmax(longest_s, spread_s(&spread));
            spread_add(&arrival->spread, &spread);
        }
        ends_s[id] = end_s;
        last_end_s = fmax(last_end_s, end_s);
    }
    return fmax(last_end_s, bound_by_arrivals(arrivals, workload->workflows->len));
}

double makespan_bound_finish(MakespanBound *bound)
{
    double bound_s = NAN;
    if (bound->ended->len > 0 && scenario_setting(bound->scenario, SET_NOISE) == 0) {
        const Capacity capacity = capacity_of(bound);
        bound_s = work_out(bound, &capacity);
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            g_array_unref(capacity.phases[phase].best);
    }
    g_free(bound->peaks);
    g_array_unref(bound->ended);
    g_free(bound);
    return bound_s;
}
