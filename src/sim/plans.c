#include "sim/plans.h"

#include "model/bitset.h"
#include "sim/master.h"
#include "sim/namenode.h"
#include "sim/rules.h"
#include "sim/slots.h"
#include "sim/worker.h"

typedef struct {
    double start_s, end_s;
    slotsim_booking *booking;
    int job;
    unsigned task : 28, phase : 1, first_replica_only : 1, after_maps : 1, punctual : 1;
} Entry;

typedef struct Alarm Alarm;

typedef struct {
    Entry *entries;
    int next, count, room;
    int worker, slot;
    double queued_s; /* the planned durations from `next` on */
    double running_until_s;
    GList wait;
    GQueue *waits_in;
    Alarm *alarm; /* NULL until a punctual task has to wait */
    struct {
        bool is_due;
        int next; /* position + 1 of the worker's next due slot */
    } due;
} SlotPlan;

struct Alarm {
    Timer timer;
    Sim *sim;
    SlotPlan *plan;
};

struct Plans {
    SlotPlan *slots;
    int *first_slot;  /* by worker, and one more */
    int *first_due;   /* by worker: position + 1 of a slot whose task can start */
    guint64 *has_due; /* a bit for each worker */
    PlanAudit *audit; /* unless NULL, takes the tasks in place of the queues */
};

static Plans *plans_new(const Cluster *cluster)
{
    const int workers = cluster->worker_count;
    Plans *plans = g_new(Plans, 1);
    *plans = (Plans){.first_slot = g_new0(int, workers + 1),
                     .first_due = g_new0(int, workers),
                     .has_due = g_new0(guint64, bitset_words(workers))};
    for (int worker = 0; worker < workers; worker++)
        plans->first_slot[worker + 1] =
            plans->first_slot[worker] + worker_slot_count(&cluster->workers[worker]);
    plans->slots = g_new(SlotPlan, plans->first_slot[workers]);
    for (int worker = 0, at = 0; worker < workers; worker++)
        for (int slot = 0; at < plans->first_slot[worker + 1]; slot++, at++)
            plans->slots[at] =
                (SlotPlan){.worker = worker, .slot = slot, .wait.data = &plans->slots[at]};
    return plans;
}

void plans_free(Sim *sim)
{
    Plans *plans = sim->plans;
    if (!plans)
        return;
    for (int at = 0; at < plans->first_slot[sim->cluster->worker_count]; at++) {
        if (plans->slots[at].alarm)
            timer_cancel(&sim->kernel, &plans->slots[at].alarm->timer);
        g_free(plans->slots[at].alarm);
        g_free(plans->slots[at].entries);
    }
    g_clear_pointer(&plans->audit, plan_audit_free);
    g_free(plans->slots);
    g_free(plans->first_slot);
    g_free(plans->first_due);
    g_free(plans->has_due);
    g_free(plans);
}

static SlotPlan *plan_of(const Sim *sim, int worker, int slot)
{
    return &sim->plans->slots[sim->plans->first_slot[worker] + slot];
}

static Entry take_next(SlotPlan *plan)
{
    const Entry entry = plan->entries[plan->next++];
    plan->queued_s -= entry.end_s - entry.start_s;
    if (plan->next == plan->count) {
        plan->next = plan->count = 0;
        plan->queued_s = 0;
    }
    __builtin_prefetch(&plan->entries[plan->next]);
    return entry;
}

static void review(Sim *sim, SlotPlan *plan);

static void ring(void *owner)
{
    const Alarm *alarm = owner;
    review(alarm->sim, alarm->plan);
    master_wake(alarm->sim);
}

static void review_at(Sim *sim, SlotPlan *plan, double when_s)
{
    if (!plan->alarm) {
        plan->alarm = g_new(Alarm, 1);
        *plan->alarm = (Alarm){{.fire = ring, .owner = plan->alarm}, sim, plan};
    }
    timer_set(&sim->kernel, &plan->alarm->timer, when_s);
}

/* If the next task cannot start for a reason of its job's, the slot is left waiting on that job. */
static bool can_start(Sim *sim, SlotPlan *plan)
{
    if (plan->waits_in)
        g_queue_unlink(g_steal_pointer(&plan->waits_in), &plan->wait);
    while (plan->next < plan->count && !sim->workers[plan->worker].slots[plan->slot]) {
        const Entry *entry = &plan->entries[plan->next];
        JobRun *job = &sim->jobs[entry->job];
        const TaskState *tasks = job->tasks[entry->phase];
        if (tasks ? tasks[entry->task].status != TASK_PENDING : !isnan(job->view.end_s)) {
            slotsim_release(sim, take_next(plan).booking); /* it was launched some other way */
            continue;
        }
        if (entry->punctual && entry->start_s > sim->kernel.now + instant_width(sim->kernel.now)) {
            review_at(sim, plan, entry->start_s);
            break;
        }
        if (tasks && !slots_hold_back(sim, job, entry->phase, plan->worker) &&
            (!entry->after_maps || job_maps_done(job)))
            return true;
        plan->waits_in = &job->waiting_slots[entry->phase];
        g_queue_push_tail_link(plan->waits_in, &plan->wait);
        break;
    }
    return false;
}

static void review(Sim *sim, SlotPlan *plan)
{
    if (plan->due.is_due || !can_start(sim, plan))
        return;
    Plans *plans = sim->plans;
    plan->due.is_due = true;
    plan->due.next = plans->first_due[plan->worker];
    plans->first_due[plan->worker] = (int)(plan - plans->slots) + 1;
    bitset_put(plans->has_due, plan->worker, true);
    sim->heartbeats.changed = true;
}

static bool goes_before(const Entry *a, const Entry *b)
{
    return a->start_s < b->start_s || (a->start_s == b->start_s && a->end_s < b->end_s);
}

static void enqueue(Sim *sim, SlotPlan *plan, Entry entry)
{
    if (plan->count == plan->room) {
        plan->room += plan->room / 2 + 4;
        plan->entries = g_renew(Entry, plan->entries, plan->room);
    }
    int at = plan->count++;
    for (; at > plan->next && goes_before(&entry, &plan->entries[at - 1]); at--)
        plan->entries[at] = plan->entries[at - 1];
    plan->entries[at] = entry;
    plan->queued_s += entry.end_s - entry.start_s;
    if (at == plan->next)
        review(sim, plan);
}

void plans_add(Sim *sim, JobRun *job, slotsim_phase phase, int task, slotsim_placement placement)
{
    if (!sim->plans)
        sim->plans = plans_new(sim->cluster);
    Plans *plans = sim->plans;
    const int position = plans->first_slot[placement.worker] + placement.slot;
    if (plans->audit) {
        plan_audit_task(plans->audit, sim, job, phase, task, &placement, position);
    } else {
        enqueue(sim, &plans->slots[position],
                (Entry){placement.start_s, placement.end_s, placement.booking, job->view.id,
                        (unsigned)task, phase, placement.first_replica_only,
                        placement.after_maps && phase == SLOTSIM_REDUCE, placement.punctual});
        namenode_set_writer(sim, job, phase, task, placement.worker);
    }
    double *workflow_end_s = &sim->workflows[job->view.workflow].planned_end_s;
    if (!(job->view.planned_end_s >= placement.end_s)) {
        job->view.planned_end_s = placement.end_s;
        *workflow_end_s = fmax(*workflow_end_s, placement.end_s);
    }
}

const PlanAudit *plans_only_audit(Sim *sim)
{
    sim->plans = plans_new(sim->cluster);
    return sim->plans->audit = plan_audit_new(sim->plans->first_slot[sim->cluster->worker_count]);
}

void plans_slot_freed(Sim *sim, int worker, int slot)
{
    if (!sim->plans)
        return;
    plan_of(sim, worker, slot)->running_until_s = 0;
    review(sim, plan_of(sim, worker, slot));
}

void plans_phase_opened(Sim *sim, JobRun *job, slotsim_phase phase)
{
    GQueue *waiting = &job->waiting_slots[phase];
    for (guint left = waiting->length; left > 0;
         left--) /* one that must wait on goes to the back */
        review(sim, waiting->head->data);
}

int plans_next_worker(const Sim *sim, int from)
{
    if (!sim->plans)
        return SLOTSIM_NONE;
    return bitset_next(sim->plans->has_due, sim->plans->has_due, sim->cluster->worker_count, from);
}

static void launch_next(Sim *sim, SlotPlan *plan)
{
    const Entry entry = take_next(plan);
    JobRun *job = &sim->jobs[entry.job];
    plan->running_until_s = MAX(entry.end_s, sim->kernel.now + (entry.end_s - entry.start_s));
    master_take_task(sim, job, entry.phase, entry.task);
    Attempt *attempt =
        attempt_new(sim, job, entry.phase, entry.task, plan->worker, entry.first_replica_only);
    if (entry.booking)
        attempt_take_booking(attempt, entry.booking);
    slots_enter(sim, attempt, plan->slot);
    worker_continue(attempt);
}

void plans_launch(Sim *sim, int worker)
{
    Plans *plans = sim->plans;
    if (!plans)
        return;
    bitset_put(plans->has_due, worker, false);
    while (plans->first_due[worker] > 0) {
        SlotPlan *plan = &plans->slots[plans->first_due[worker] - 1];
        plans->first_due[worker] = plan->due.next;
        plan->due.is_due = false;
        if (can_start(sim, plan))
            launch_next(sim, plan);
    }
}

int plans_spare_slot(const Sim *sim, int worker, slotsim_phase phase)
{
    const WorkerRun *run = &sim->workers[worker];
    const slotsim_worker *described = &sim->cluster->workers[worker];
    const int end = worker_first_slot(described, phase) + described->slots[phase];
    for (int slot = run->lowest_free[phase]; run->free[phase] > 0 && slot < end; slot++)
        if (!run->slots[slot] && (!sim->plans || plan_of(sim, worker, slot)->count == 0))
            return slot;
    return SLOTSIM_NONE;
}

double slotsim_slot_busy_until(const slotsim_context *sim, int worker, int slot)
{
    const bool planned = may_ask_of_slot(sim, worker, slot) && sim->plans;
    return fmax(sim->kernel.now, planned ? plan_of(sim, worker, slot)->running_until_s : 0);
}

double slotsim_slot_planned_until(const slotsim_context *sim, int worker, int slot)
{
    const double busy_s = slotsim_slot_busy_until(sim, worker, slot);
    const SlotPlan *plan =
        sim->plans && may_ask_of_slot(sim, worker, slot) ? plan_of(sim, worker, slot) : NULL;
    if (plan && sim->plans->audit)
        plan_audit_note_question(sim->plans->audit);
    if (!plan || plan->count == 0)
        return busy_s;
    return fmax(plan->entries[plan->count - 1].end_s, busy_s + plan->queued_s);
}
