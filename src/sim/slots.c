#include "sim/slots.h"

#include "model/bitset.h"
#include "sim/plans.h"
#include "sim/speculation.h"

static void set_free_count(Sim *sim, int worker, slotsim_phase phase, int count)
{
    bitset_put(sim->has_free_slot[phase], worker, count > 0);
    sim->workers[worker].free[phase] = count;
}

void slots_init(Sim *sim)
{
    const int workers = sim->cluster->worker_count;
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
        sim->has_free_slot[phase] = g_new0(guint64, bitset_words(workers));
        for (int worker = 0; worker < workers; worker++) {
            const slotsim_worker *described = &sim->cluster->workers[worker];
            set_free_count(sim, worker, phase, described->slots[phase]);
            sim->workers[worker].lowest_free[phase] = worker_first_slot(described, phase);
        }
    }
    for (int worker = 0; worker < workers; worker++)
        sim->workers[worker].slots =
            g_new0(Attempt *, worker_slot_count(&sim->cluster->workers[worker]));
}

void slots_clear(Sim *sim)
{
    for (int worker = 0; worker < sim->cluster->worker_count; worker++)
        g_free(sim->workers[worker].slots);
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        g_free(sim->has_free_slot[phase]);
}

static bool is_early_reduce(const Sim *sim, const JobRun *job, slotsim_phase phase, int worker)
{
    return phase == SLOTSIM_REDUCE && sim->cluster->workers[worker].shared_slots &&
           !job_maps_done(job);
}

/* `change` is 1 as the attempt takes its slot and -1 as it gives it up. */
static void count_stay(Sim *sim, Attempt *attempt, int change)
{
    const slotsim_attempt *view = &attempt->view;
    WorkerRun *worker = &sim->workers[view->worker];
    worker->slots[view->slot] = change > 0 ? attempt : NULL;
    worker->running[view->phase] += change;
    attempt->job->view.running[view->phase] += change;
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
        if (phase == view->phase || sim->cluster->workers[view->worker].shared_slots) {
            set_free_count(sim, view->worker, phase, worker->free[phase] - change);
            worker->lowest_free[phase] = MIN(worker->lowest_free[phase], view->slot);
        }
    }
    if (is_early_reduce(sim, attempt->job, view->phase, view->worker)) {
        attempt->job->early_reduces += change;
        sim->early_reduces += change;
    }
    sim->heartbeats.changed = true;
}

int slots_first_free(Sim *sim, int worker, slotsim_phase phase)
{
    int *slot = &sim->workers[worker].lowest_free[phase];
    while (sim->workers[worker].slots[*slot])
        (*slot)++;
    return *slot;
}

void slots_enter(Sim *sim, Attempt *attempt, int slot)
{
    slotsim_attempt *view = &attempt->view;
    const double now = sim->kernel.now;
    if (view->outcome == SLOTSIM_SUSPENDED)
        NOTIFY(sim->observers, suspension_ended, &attempt->job->view,
               &(Suspension){view, now, true});
    view->slot = slot;
    view->stay += view->outcome == SLOTSIM_SUSPENDED;
    view->outcome = SLOTSIM_RUNNING;
    view->start_s = now;
    view->input_end_s = attempt->stage > STAGE_INPUT ? now : NAN;
    view->compute_end_s = attempt->stage > STAGE_COMPUTE ? now : NAN;
    view->end_s = NAN;
    if (isnan(attempt->job->view.start_s))
        attempt->job->view.start_s = now;
    count_stay(sim, attempt, 1);
    if (sim->speculation)
        speculation_stay_started(sim, attempt);
    NOTIFY(sim->observers, stay_started, &attempt->job->view, view);
}

void slots_note_computing(Attempt *attempt, bool computing)
{
    const Sim *sim = attempt->sim;
    if (attempt->computing == computing ||
        !sim->cluster->workers[attempt->view.worker].power.by_cores)
        return;
    attempt->computing = computing;
    NOTIFY(sim->observers, computing_changed, &attempt->view, computing, sim->kernel.now);
}

void slots_leave(Sim *sim, Attempt *attempt, slotsim_outcome outcome)
{
    slots_note_computing(attempt, false);
    slotsim_attempt *view = &attempt->view;
    view->outcome = outcome;
    view->end_s = sim->kernel.now;
    if (isnan(view->input_end_s))
        view->input_end_s = view->end_s;
    if (isnan(view->compute_end_s))
        view->compute_end_s = view->end_s;
    count_stay(sim, attempt, -1);
    attempt->past_stays_s += view->end_s - view->start_s;
    if (sim->speculation)
        speculation_stay_ended(sim, attempt);
    plans_slot_freed(sim, view->worker, view->slot);
    NOTIFY(sim->observers, stay_ended, &attempt->job->view, view);
}

/* YARN's limit grows with the maps done, and goes once no map waits for a container. */
static double rampup_share(const Sim *sim, const slotsim_job *job)
{
    const double rampup = sim_setting(sim, SET_RAMPUP);
    if (sim_setting(sim, SET_REDUCES_FIRST) == 0)
        return rampup;
    const double done = (double)job->done[SLOTSIM_MAP] / job->tasks[SLOTSIM_MAP];
    return job->pending[SLOTSIM_MAP] > 0 ? MIN(done, rampup) : 1;
}

bool slots_hold_back(const Sim *sim, const JobRun *job, slotsim_phase phase, int worker)
{
    if (!is_early_reduce(sim, job, phase, worker))
        return false;
    const int containers = sim->cluster->containers;
    const int allowed = (int)(rampup_share(sim, &job->view) * containers + 1e-9);
    return sim->early_reduces >= MIN(allowed, containers - 1);
}

void slots_note_maps_done(Sim *sim, JobRun *job)
{
    sim->early_reduces -= job->early_reduces;
    job->early_reduces = 0;
}

int slots_next_worker(const Sim *sim, int from, const bool wanted[SLOTSIM_PHASES])
{
    if (!wanted[SLOTSIM_MAP] && !wanted[SLOTSIM_REDUCE])
        return SLOTSIM_NONE;
    return bitset_next(sim->has_free_slot[wanted[SLOTSIM_MAP] ? SLOTSIM_MAP : SLOTSIM_REDUCE],
                       sim->has_free_slot[wanted[SLOTSIM_REDUCE] ? SLOTSIM_REDUCE : SLOTSIM_MAP],
                       sim->cluster->worker_count, from);
}
