/* Profit, our own scheduler for the least penalty. It merges jobs as WS does, but plans no task.
 * Tasks get prices (prices.h), and from those each workflow a claim on the cluster (account.h). A
 * search orders the claims (sequence.h), which gives each workflow a target (agenda.h) and each
 * stage a latest start (backlog.h). A free slot then takes the urgent task that suits it
 * (dispatch.h), unless the stage would rather wait (patience.h) or the links are full (fabric.h).
 */
#include "schedulers/planning/planner.h"
#include "schedulers/profit/bound.h"
#include "schedulers/profit/dispatch.h"
#include "schedulers/profit/homes.h"

enum { CONVERSION, ACCOUNTING, JOB_SLOTS };

static const slotsim_parameter PARAMETERS[] = {
    [CONVERSION] = {"conversion", SLOTSIM_CHOICE, "cwdp", 0, 0,
                    "Merge chains optimally, greedily, or not at all, as ws does", "cwdp cwc none"},
    [ACCOUNTING] = {"accounting", SLOTSIM_CHOICE, "conserving", 0, 0,
                    "Whether merged jobs keep all their work; the paper's do not",
                    "conserving paper"},
    [JOB_SLOTS] = {"job-slots", SLOTSIM_COUNT, "5", 1, 1e7,
                   "L: the slots that conversion assumes a job has"},
    {0},
};

enum { PENALTY_BOUND };

static const slotsim_figure FIGURES[] = {
    [PENALTY_BOUND] = {"penalty_bound", "Penalty bound", SLOTSIM_NUMBER},
    {0},
};

/* The order of the workflows is reviewed after so many mean maps' time. */
static const double REVIEW_TASKS = 6;
/* A timer is late by this part of a mean task, so that it serves the waits that end soon after. */
static const double LATE_TASKS = 0.01;

typedef struct {
    Conversion conversion;
    Dispatch dispatch;
    double wake_s; /* of the next timer */
    int64_t timers_fired;
    Refusal *rests; /* by worker, of both phases at once, and by news_count */
    Bound *bound;   /* NULL where it would not be valid */
} Profit;

static int64_t news_count(const Profit *profit)
{
    const Backlog *backlogs = profit->dispatch.backlogs;
    return backlogs[SLOTSIM_MAP].version + backlogs[SLOTSIM_REDUCE].version + profit->timers_fired;
}

static void start(slotsim_context *sim, void *state, const double *values)
{
    Profit *profit = state;
    *profit = (Profit){.conversion = {(ConversionRule)values[CONVERSION],
                                      (Accounting)values[ACCOUNTING], nominal_of(sim)},
                       .wake_s = INFINITY,
                       .rests = g_new0(Refusal, slotsim_worker_count(sim)),
                       .bound = slotsim_estimates_are_floors(sim) ? bound_new(sim) : NULL};
    profit->conversion.nominal.slots = (int)values[JOB_SLOTS];
    supply_init(&profit->dispatch.supply, sim);
    agenda_init(&profit->dispatch.agenda);
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        backlog_init(&profit->dispatch.backlogs[phase], sim);
}

static void stop(void *state)
{
    Profit *profit = state;
    g_clear_pointer(&profit->bound, bound_free);
    g_free(profit->rests);
    supply_clear(&profit->dispatch.supply);
    agenda_clear(&profit->dispatch.agenda);
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        backlog_clear(&profit->dispatch.backlogs[phase]);
}

static void workflow_arrived(slotsim_context *sim, void *state, int workflow)
{
    convert_workflow(sim, workflow, &((Profit *)state)->conversion);
}

static void review(Dispatch *dispatch, const slotsim_context *sim)
{
    const double stale_s = REVIEW_TASKS * dispatch->backlogs[SLOTSIM_MAP].task_s;
    if (agenda_review(&dispatch->agenda, slotsim_now(sim), stale_s))
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            backlog_rekey(&dispatch->backlogs[phase]);
}

static void arrivals_ended(slotsim_context *sim, void *state, const int *workflows, int count)
{
    Dispatch *dispatch = &((Profit *)state)->dispatch;
    agenda_admit(&dispatch->agenda, sim, &dispatch->supply, workflows, count);
    review(dispatch, sim);
}

static void job_ready(slotsim_context *sim, void *state, const slotsim_job *job)
{
    Dispatch *dispatch = &((Profit *)state)->dispatch;
    Stage *maps = agenda_stage(&dispatch->agenda, job, SLOTSIM_MAP);
    if (maps->needs_home)
        home_choose(dispatch->supply.fabric, sim, maps);
    backlog_add(&dispatch->backlogs[SLOTSIM_MAP], maps);
}

/* Reduces that started while maps were pending would hold their slots for an unknown time. */
static void open_reduces_if_due(slotsim_context *sim G_GNUC_UNUSED, void *state,
                                const slotsim_job *job)
{
    Dispatch *dispatch = &((Profit *)state)->dispatch;
    if (job->pending[SLOTSIM_MAP] > 0 || job->pending[SLOTSIM_REDUCE] == 0)
        return;
    Stage *reduces = agenda_stage(&dispatch->agenda, job, SLOTSIM_REDUCE);
    if (!reduces->is_open)
        backlog_add(&dispatch->backlogs[SLOTSIM_REDUCE], reduces);
}

static void attempt_ended(slotsim_context *sim, void *state, const slotsim_attempt *attempt)
{
    Profit *profit = state;
    profit->rests[attempt->worker].until_s = 0;
    Fabric *fabric = profit->dispatch.supply.fabric;
    if (fabric)
        fabric_note_end(fabric, attempt);
    open_reduces_if_due(sim, state, slotsim_get_job(sim, attempt->job));
}

static void job_ended(slotsim_context *sim, void *state, const slotsim_job *job)
{
    Profit *profit = state;
    Agenda *agenda = &profit->dispatch.agenda;
    const Stage *maps = agenda_stage(agenda, job, SLOTSIM_MAP);
    if (maps->home != SLOTSIM_NONE)
        home_leave(profit->dispatch.supply.fabric, maps);
    if (--maps->account->unended_jobs > 0)
        return;
    agenda_close(agenda, maps->account);
    if (!profit->bound)
        return;
    bound_note_end(profit->bound, sim, job->workflow);
    if (agenda->active == 0)
        slotsim_report(sim, PENALTY_BOUND, bound_so_far(profit->bound, sim));
}

/* Kept out of line, so that passing over a worker saves no registers. */
static __attribute__((noinline)) void fill(Profit *profit, slotsim_context *sim, int worker)
{
    review(&profit->dispatch, sim);
    const double retry_s = dispatch_fill(&profit->dispatch, sim, worker);
    if (!profit->dispatch.supply.fabric)
        profit->rests[worker] = (Refusal){news_count(profit), retry_s};
    /* The last term gets the clock out of the instant, however short tasks are. */
    const double wake_s = retry_s + LATE_TASKS * profit->dispatch.backlogs[SLOTSIM_MAP].task_s +
                          (1e-6 + retry_s * 1e-12);
    if (wake_s < profit->wake_s) {
        profit->wake_s = wake_s;
        slotsim_set_timer(sim, wake_s, 0);
    }
}

/* Without heartbeats, every idle worker is offered at every event. Most have no news. */
static void slots_offered(slotsim_context *sim, void *state, int worker)
{
    Profit *profit = state;
    const Refusal *rest = &profit->rests[worker];
    if (rest->version != news_count(profit) || slotsim_now(sim) >= rest->until_s)
        fill(profit, sim, worker);
}

static void timer_fired(slotsim_context *sim G_GNUC_UNUSED, void *state, int tag G_GNUC_UNUSED)
{
    Profit *profit = state;
    profit->wake_s = INFINITY;
    profit->timers_fired++;
}

const slotsim_scheduler PROFIT_SCHEDULER = {
    .interface_version = SLOTSIM_INTERFACE_VERSION,
    .name = "profit",
    .summary = "Orders workflows for the least penalty, and matches tasks to workers and links",
    .parameters = PARAMETERS,
    .state_size = sizeof(Profit),
    .start = start,
    .stop = stop,
    .workflow_arrived = workflow_arrived,
    .arrivals_ended = arrivals_ended,
    .job_ready = job_ready,
    .reduces_released = open_reduces_if_due,
    .slots_offered = slots_offered,
    .attempt_ended = attempt_ended,
    .job_ended = job_ended,
    .timer_fired = timer_fired,
    .figures = FIGURES,
};
