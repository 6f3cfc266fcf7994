#include "output/invariants.h"

#include <math.h>

#include "model/noise.h"

static const double TOLERANCE = 1e-9;

typedef struct {
    bool ready, ended;
    int done[SLOTSIM_PHASES];
    bool *task_done[SLOTSIM_PHASES];
    double ready_s, last_map_end_s, last_task_end_s;
} JobBooks;

typedef struct {
    double bytes[MOVE_PURPOSES];
    double input_s, compute_s;
} AttemptBooks;

struct Invariants {
    const Scenario *scenario;
    GError *violation;
    double now;
    JobBooks *jobs;
    bool *workflow_ended;
    const slotsim_attempt ***slots; /* by worker and slot */
    GHashTable *attempts;           /* to AttemptBooks */
};

static bool require(Invariants *suite, bool holds, const char *format, ...) G_GNUC_PRINTF(3, 4);

static bool require(Invariants *suite, bool holds, const char *format, ...)
{
    if (holds || suite->violation)
        return holds;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(&suite->violation, FAULT_RUN, "invariant broken at %.9g s: %s", suite->now, what);
}

static bool require_of(Invariants *suite, const slotsim_attempt *attempt, bool holds,
                       const char *fault)
{
    return holds ||
           require(suite, false, "%s %d of job '%s' %s", PHASE_NAMES[attempt->phase], attempt->task,
                   workload_job(suite->scenario->workload, attempt->job)->name, fault);
}

static void pass_time(Invariants *suite, double now)
{
    require(suite, now >= suite->now, "time ran back to %.9g s", now);
    suite->now = now;
}

static bool has_passed(const Invariants *suite, SettingId length, double since_s)
{
    return suite->now + instant_width(suite->now) >=
           since_s + scenario_setting(suite->scenario, length);
}

static void job_ready(void *self, const slotsim_job *view)
{
    Invariants *suite = self;
    const Workload *workload = suite->scenario->workload;
    const Job *job = workload_job(workload, view->id);
    JobBooks *books = &suite->jobs[view->id];
    pass_time(suite, view->ready_s);
    if (!require(suite, !books->ready, "job '%s' became ready twice", job->name))
        return;
    require(suite,
            view->ready_s + instant_width(view->ready_s) >=
                workload_workflow(workload, job->workflow)->view.submit_s,
            "job '%s' was ready before its workflow was submitted", job->name);
    const int *predecessors = workload_neighbours(workload, job->first_predecessor);
    for (int i = 0; i < job->predecessor_count; i++)
        require(suite, suite->jobs[predecessors[i]].ended,
                "job '%s' was ready before its predecessor ended", job->name);
    books->ready = true;
    books->ready_s = view->ready_s;
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        books->task_done[phase] = g_new0(bool, job->phases[phase].tasks);
}

static void block_placed(void *self, const int *workers, int count)
{
    for (int i = 0; i < count; i++)
        for (int earlier = 0; earlier < i; earlier++)
            require(self, workers[i] != workers[earlier], "a block has two replicas on worker %d",
                    workers[i]);
}

/* NULL if the attempt's slot is not one that its phase may use. */
static const slotsim_attempt **slot_of(Invariants *suite, const slotsim_attempt *attempt)
{
    const slotsim_worker *worker = &suite->scenario->cluster->workers[attempt->worker];
    const int position = attempt->slot - worker_first_slot(worker, attempt->phase);
    if (!require_of(suite, attempt, position >= 0 && position < worker->slots[attempt->phase],
                    "is in a slot that its phase may not use"))
        return NULL;
    return &suite->slots[attempt->worker][attempt->slot];
}

static void stay_started(void *self, const slotsim_job *job, const slotsim_attempt *attempt)
{
    Invariants *suite = self;
    const JobBooks *books = &suite->jobs[attempt->job];
    pass_time(suite, attempt->start_s);
    const slotsim_attempt **slot = slot_of(suite, attempt);
    if (!slot || !require_of(suite, attempt, books->ready && !books->ended,
                             "started while its job was not ready"))
        return;
    require_of(suite, attempt, has_passed(suite, SET_JOB_STARTUP, books->ready_s),
               "started before its job had started up");
    require_of(suite, attempt, !*slot, "started in an occupied slot");
    require_of(suite, attempt, !books->task_done[attempt->phase][attempt->task],
               "started after it was done");
    const double needed =
        scenario_setting(suite->scenario, SET_SLOWSTART) * job->tasks[SLOTSIM_MAP];
    require_of(suite, attempt,
               attempt->phase == SLOTSIM_MAP ||
                   books->done[SLOTSIM_MAP] >= needed * (1 - TOLERANCE),
               "started before slow start");
    *slot = attempt;
    if (attempt->stay == 0)
        g_hash_table_insert(suite->attempts, (void *)attempt, g_new0(AttemptBooks, 1));
}

static double bytes_due(const Invariants *suite, const slotsim_attempt *attempt,
                        MovePurpose purpose)
{
    const Cluster *cluster = suite->scenario->cluster;
    const Job *job = workload_job(suite->scenario->workload, attempt->job);
    const slotsim_task_size size = job_task_size(job, attempt->phase, attempt->task);
    if (purpose == MOVE_WRITE) {
        const bool copied = suite->scenario->model != MODEL_PAPER &&
                            scenario_replicates(suite->scenario, job, attempt->phase);
        const double copies = fmin(cluster->settings.value[SET_REPLICATION], cluster->worker_count);
        return size.output_bytes * (copied ? copies : 1);
    }
    if ((purpose == MOVE_READ) != (attempt->phase == SLOTSIM_MAP))
        return 0;
    return scenario_task_cost(suite->scenario, job, attempt->phase, attempt->task).fetch_bytes;
}

static void data_moved(void *self, const DataMove *move)
{
    Invariants *suite = self;
    const slotsim_attempt *attempt = move->attempt;
    AttemptBooks *books = g_hash_table_lookup(suite->attempts, attempt);
    if (!require_of(suite, attempt, books, "moved data without having started"))
        return;
    books->bytes[move->purpose] += move->bytes;
    require_of(suite, attempt, move->purpose == MOVE_WRITE || move->to == attempt->worker,
               "had its input sent to another worker");
    require_of(suite, attempt,
               move->bytes >= 0 && books->bytes[move->purpose] <=
                                       bytes_due(suite, attempt, move->purpose) * (1 + TOLERANCE),
               "moved more bytes than it has");
}

static void check_work(Invariants *suite, const slotsim_attempt *attempt, const AttemptBooks *books)
{
    for (MovePurpose purpose = 0; purpose < MOVE_PURPOSES; purpose++)
        require_of(suite, attempt,
                   books->bytes[purpose] >= bytes_due(suite, attempt, purpose) * (1 - TOLERANCE),
                   "was done with bytes missing");
    const double rounding_s = 2 * (attempt->stay + 1) * instant_width(suite->now);
    require_of(suite, attempt,
               books->input_s + rounding_s >= scenario_launch_time(suite->scenario, attempt->phase),
               "had its input before it was launched");
    const Cluster *cluster = suite->scenario->cluster;
    if (cluster->platform->profiles->len > 0) /* one may raise a speed above the nominal */
        return;
    const Job *job = workload_job(suite->scenario->workload, attempt->job);
    const double least_s = job_task_size(job, attempt->phase, attempt->task).work_flop *
                           scenario_noise(suite->scenario, attempt) /
                           cluster->workers[attempt->worker].speed[attempt->phase];
    require_of(suite, attempt, books->compute_s + rounding_s >= least_s * (1 - TOLERANCE),
               "computed faster than its core");
}

static void finish_task(Invariants *suite, const slotsim_job *job, const slotsim_attempt *attempt)
{
    JobBooks *books = &suite->jobs[attempt->job];
    if (!require_of(suite, attempt,
                    !books->ended && !books->task_done[attempt->phase][attempt->task],
                    "was done twice"))
        return;
    books->task_done[attempt->phase][attempt->task] = true;
    books->done[attempt->phase]++;
    books->last_task_end_s = attempt->end_s;
    if (attempt->phase == SLOTSIM_MAP)
        books->last_map_end_s = attempt->end_s;
    else
        require_of(suite, attempt,
                   books->done[SLOTSIM_MAP] == job->tasks[SLOTSIM_MAP] &&
                       attempt->input_end_s >= books->last_map_end_s,
                   "computed before the last map had ended");
}

static void stay_ended(void *self, const slotsim_job *job, const slotsim_attempt *attempt)
{
    Invariants *suite = self;
    pass_time(suite, attempt->end_s);
    const slotsim_attempt **slot = slot_of(suite, attempt);
    AttemptBooks *books = g_hash_table_lookup(suite->attempts, attempt);
    if (!slot || *slot != attempt || !books) {
        require_of(suite, attempt, false, "left a slot that it did not hold");
        return;
    }
    *slot = NULL;
    require_of(suite, attempt,
               attempt->start_s <= attempt->input_end_s &&
                   attempt->input_end_s <= attempt->compute_end_s &&
                   attempt->compute_end_s <= attempt->end_s,
               "has its stages out of order");
    books->input_s += attempt->input_end_s - attempt->start_s;
    books->compute_s += attempt->compute_end_s - attempt->input_end_s;
    if (attempt->outcome == SLOTSIM_DONE) {
        finish_task(suite, job, attempt);
        check_work(suite, attempt, books);
    }
    if (attempt->outcome != SLOTSIM_SUSPENDED)
        g_hash_table_remove(suite->attempts, attempt);
}

static void reservation_ended(void *self, const slotsim_job *job G_GNUC_UNUSED,
                              const Reservation *reservation)
{
    Invariants *suite = self;
    const double quoted_s = reservation->quote.end_s;
    require_of(suite, reservation->attempt,
               !reservation->arrived ||
                   reservation->end_s >= quoted_s - 4 * instant_width(quoted_s),
               "had a booked transfer end before its quote");
    require_of(suite, reservation->attempt,
               reservation->overrun_s == 0 || suite->scenario->cluster->platform->profiles->len > 0,
               "had a booked transfer overrun on links that never shrink");
}

static void link_used(void *self, const LinkUse *use)
{
    const Scenario *scenario = ((Invariants *)self)->scenario;
    /* Batching may overdraw a link a little, and SimGrid's other models have rules of their own. */
    const double slack = scenario->model == MODEL_FAST ? 0.02 : 1e-6;
    require(self,
            scenario->simgrid_options ||
                !(use->bytes + use->background_bytes > use->capacity_bytes * (1 + slack)),
            "link '%s' carried more than it can", use->name);
}

static void job_ended(void *self, const slotsim_job *view)
{
    Invariants *suite = self;
    const Job *job = workload_job(suite->scenario->workload, view->id);
    JobBooks *books = &suite->jobs[view->id];
    pass_time(suite, view->end_s);
    require(suite, !books->ended, "job '%s' ended twice", job->name);
    require(suite, has_passed(suite, SET_JOB_COMMIT, books->last_task_end_s),
            "job '%s' ended before its commit", job->name);
    books->ended = true;
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        require(suite, books->done[phase] == job->phases[phase].tasks,
                "job '%s' ended with %ss left", job->name, PHASE_NAMES[phase]);
        g_clear_pointer(&books->task_done[phase], g_free);
    }
}

static void workflow_ended(void *self, const WorkflowEnd *end)
{
    Invariants *suite = self;
    const slotsim_workflow *workflow =
        &workload_workflow(suite->scenario->workload, end->workflow)->view;
    pass_time(suite, end->end_s);
    require(suite, !suite->workflow_ended[end->workflow], "workflow '%s' ended twice",
            workflow->name);
    suite->workflow_ended[end->workflow] = true;
    for (int i = 0; i < workflow->job_count; i++) {
        const JobBooks *books = &suite->jobs[workflow->first_job + i];
        const bool runs =
            !end->rejected &&
            !job_is_merged_away(workload_job(suite->scenario->workload, workflow->first_job + i));
        require(suite, runs ? books->ended : !books->ready,
                "workflow '%s' ended while a job had not", workflow->name);
    }
}

Invariants *invariants_new(const Scenario *scenario, Observers *observers)
{
    static const ObserverHooks hooks = {.job_ready = job_ready,
                                        .block_placed = block_placed,
                                        .stay_started = stay_started,
                                        .data_moved = data_moved,
                                        .stay_ended = stay_ended,
                                        .job_ended = job_ended,
                                        .workflow_ended = workflow_ended,
                                        .reservation_ended = reservation_ended,
                                        .link_used = link_used};
    const Cluster *cluster = scenario->cluster;
    Invariants *suite = g_new(Invariants, 1);
    *suite = (Invariants){.scenario = scenario,
                          .jobs = g_new0(JobBooks, scenario->workload->jobs->len),
                          .workflow_ended = g_new0(bool, scenario->workload->workflows->len),
                          .slots = g_new(const slotsim_attempt **, cluster->worker_count),
                          .attempts = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (int worker = 0; worker < cluster->worker_count; worker++)
        suite->slots[worker] =
            g_new0(const slotsim_attempt *, worker_slot_count(&cluster->workers[worker]));
    observers_add(observers, &hooks, suite);
    return suite;
}

bool invariants_finish(Invariants *suite, GError **error)
{
    const Cluster *cluster = suite->scenario->cluster;
    const Workload *workload = suite->scenario->workload;
    for (int id = 0; id < (int)workload->workflows->len; id++)
        require(suite, suite->workflow_ended[id], "workflow '%s' never ended",
                workload_workflow(workload, id)->view.name);
    for (int worker = 0; worker < cluster->worker_count; worker++) {
        for (int slot = 0; slot < worker_slot_count(&cluster->workers[worker]); slot++)
            require(suite, !suite->slots[worker][slot], "slot %d of '%s' was never given up", slot,
                    cluster->workers[worker].name);
        g_free(suite->slots[worker]);
    }
    for (guint id = 0; id < workload->jobs->len; id++)
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            g_free(suite->jobs[id].task_done[phase]);

    GError *violation = suite->violation;
    g_free(suite->slots);
    g_free(suite->jobs);
    g_free(suite->workflow_ended);
    g_hash_table_unref(suite->attempts);
    g_free(suite);
    if (violation)
        g_propagate_error(error, violation);
    return !violation;
}
