#include "sim/worker.h"

#include "model/noise.h"
#include "sim/bookings.h"
#include "sim/crowding.h"
#include "sim/formula.h"
#include "sim/move.h"
#include "sim/namenode.h"
#include "sim/shuffle.h"
#include "sim/slots.h"

static void post(Attempt *attempt, Actor *addressee)
{
    attempt->addressee = addressee;
    actor_post(&attempt->sim->kernel, addressee, &attempt->letter);
}

static bool by_formula(const Sim *sim)
{
    return sim->scenario->model == MODEL_PAPER;
}

void worker_report(Attempt *attempt)
{
    post(attempt, &attempt->sim->master.actor);
}

static void go_on_after_wait(Attempt *attempt)
{
    if (attempt->booking) /* its time may have passed */
        attempt_take_booking(attempt, g_steal_pointer(&attempt->booking));
    worker_continue(attempt);
}

static void resume_cost_paid(void *attempt)
{
    ((Attempt *)attempt)->resume_cost_s = 0;
    go_on_after_wait(attempt);
}

static void launched(void *attempt)
{
    ((Attempt *)attempt)->launch_left_s = 0;
    go_on_after_wait(attempt);
}

static void wait_in_slot(Attempt *attempt, double length_s, void (*then)(void *attempt))
{
    Kernel *kernel = &attempt->sim->kernel;
    attempt->wait_over = (Timer){.fire = then, .owner = attempt};
    timer_set(kernel, &attempt->wait_over, kernel->now + length_s);
}

/* Data on edges shares no link: it takes a fixed time from the end of the job that sends it. */
static double edge_wait_s(const Attempt *attempt)
{
    Sim *sim = attempt->sim;
    const slotsim_job *job = &attempt->job->view;
    double wait_s = 0;
    for (int i = 0; i < job->predecessor_count; i++) {
        const JobRun *sender = &sim->jobs[job->predecessors[i]];
        const double bandwidth =
            slotsim_declared_route_bandwidth(sim, sender->last_worker, attempt->view.worker);
        wait_s = MAX(wait_s, sender->view.end_s + job->edge_bytes[i] / bandwidth - sim->kernel.now);
    }
    return wait_s > instant_width(sim->kernel.now) ? wait_s : 0;
}

void worker_continue(Attempt *attempt)
{
    Sim *sim = attempt->sim;
    if (attempt->stage == STAGE_LAUNCHED && attempt->job->view.edge_bytes &&
        attempt->view.phase == SLOTSIM_MAP)
        attempt->resume_cost_s = fmax(attempt->resume_cost_s, edge_wait_s(attempt));
    if (attempt->resume_cost_s > 0) {
        wait_in_slot(attempt, attempt->resume_cost_s, resume_cost_paid);
    } else if (by_formula(sim)) {
        formula_run(attempt);
    } else if (attempt->launch_left_s > 0) {
        attempt->launch_ends_s = sim->kernel.now + attempt->launch_left_s;
        wait_in_slot(attempt, attempt->launch_left_s, launched);
    } else {
        post(attempt, &sim->workers[attempt->view.worker].actor);
    }
}

static void start_computing(Attempt *attempt)
{
    activity_start(&attempt->sim->kernel, &attempt->compute);
    slots_note_computing(attempt, true);
    crowding_changed(attempt);
}

static void compute_ended(void *attempt)
{
    slots_note_computing(attempt, false);
    crowding_changed(attempt);
    worker_continue(attempt);
}

static bool writes_to_hdfs(const Attempt *attempt)
{
    return scenario_replicates(attempt->sim->scenario, attempt->job->spec, attempt->view.phase);
}

static bool write_next_block(Attempt *attempt);

static void move_advanced(void *owner)
{
    Attempt *attempt = ((Move *)owner)->attempt;
    if (move_advance(owner) && --attempt->moves_running == 0 &&
        !(attempt->stage == STAGE_WRITE && write_next_block(attempt)))
        worker_continue(attempt);
}

static void add_move(Attempt *attempt, MovePurpose purpose, int from, int to, double bytes)
{
    attempt->moves_running +=
        move_start(&attempt->moves[attempt->moves_running], attempt, purpose, from, to, bytes,
                   attempt->view.task + attempt->next_block, move_advanced);
}

/* Like the others that begin a stage, returns whether there is something to wait for. */
static bool write_next_block(Attempt *attempt)
{
    Sim *sim = attempt->sim;
    const slotsim_attempt *view = &attempt->view;
    const double block_bytes = sim_setting(sim, SET_BLOCK_SIZE);
    const double output = attempt->size.output_bytes;
    while (attempt->moves_running == 0 && writes_to_hdfs(attempt)) {
        const double unwritten = output - attempt->next_block * block_bytes;
        if (unwritten <= output * 1e-12) /* rounding must not add a block */
            break;
        int replicas[MOST_REPLICAS];
        namenode_pipeline(sim, attempt->job, view->phase, view->task, attempt->next_block,
                          view->worker, replicas);
        NOTIFY(sim->observers, block_placed, replicas, sim->placement.replication);
        for (int hop = 0; hop < sim->placement.replication; hop++)
            add_move(attempt, MOVE_WRITE, replicas[MAX(hop - 1, 0)], replicas[hop],
                     MIN(unwritten, block_bytes));
        attempt->next_block++;
    }
    return attempt->moves_running > 0;
}

static bool begin_write(Attempt *attempt)
{
    const int worker = attempt->view.worker;
    if (!writes_to_hdfs(attempt))
        add_move(attempt, MOVE_WRITE, worker, worker, attempt->size.output_bytes);
    return write_next_block(attempt);
}

static bool begin_input(Attempt *attempt)
{
    if (attempt->view.phase == SLOTSIM_REDUCE) {
        attempt->copier = copier_new(attempt);
        copier_resume(attempt->copier);
        return true;
    }
    add_move(attempt, MOVE_READ, attempt->source, attempt->view.worker, attempt->size.input_bytes);
    return attempt->moves_running > 0;
}

static bool begin_compute(Attempt *attempt)
{
    if (attempt->size.work_flop == 0)
        return false;
    const Cluster *cluster = attempt->sim->cluster;
    const int worker = attempt->view.worker;
    /* A core has one speed, so a phase that runs slower is given more to do. */
    const double slowdown =
        cluster_host(cluster, worker)->speed / cluster->workers[worker].speed[attempt->view.phase];
    attempt->compute = (Activity){.use = USE_CORE,
                                  .worker = worker,
                                  .remaining = attempt->size.work_flop * slowdown,
                                  .done = compute_ended,
                                  .owner = attempt};
    start_computing(attempt);
    return true;
}

static bool begin_next_stage(Attempt *attempt)
{
    const double now = attempt->sim->kernel.now;
    switch (++attempt->stage) {
    case STAGE_INPUT:
        return begin_input(attempt);
    case STAGE_COMPUTE:
        g_clear_pointer(&attempt->copier, copier_free);
        attempt->view.input_end_s = now;
        return begin_compute(attempt);
    case STAGE_WRITE:
        attempt->view.compute_end_s = now;
        return begin_write(attempt);
    default:
        worker_report(attempt);
        return true;
    }
}

static void resume(Attempt *attempt)
{
    attempt->paused = false;
    for (int i = 0; i < attempt->move_count; i++)
        move_resume(&attempt->moves[i]);
    if (attempt->compute.remaining > 0)
        start_computing(attempt);
    if (attempt->copier)
        copier_resume(attempt->copier);
}

static void serve(void *owner)
{
    WorkerRun *worker = owner;
    for (Attempt *attempt; (attempt = actor_receive(&worker->actor));) {
        attempt->addressee = NULL;
        if (attempt->paused)
            resume(attempt);
        else
            while (!begin_next_stage(attempt))
                ;
    }
}

void worker_init(Sim *sim, int worker)
{
    sim->workers[worker].actor = (Actor){.name = "worker",
                                         .host = sim->cluster->host_of_worker[worker],
                                         .rank = RANK_WORKER,
                                         .serve = serve,
                                         .owner = &sim->workers[worker]};
    crowding_init(sim, worker);
}

void worker_pause(Attempt *attempt)
{
    g_clear_pointer(&attempt->booking, booking_release);
    if (attempt->resume_cost_s > 0) { /* nothing has run since the last pause */
        attempt->resume_cost_s = 0;
        timer_cancel(&attempt->sim->kernel, &attempt->wait_over);
        return;
    }
    if (by_formula(attempt->sim) && attempt->view.outcome == SLOTSIM_RUNNING)
        formula_pause(attempt);
    if (heap_holds(&attempt->wait_over.node)) { /* still launching */
        attempt->launch_left_s = attempt->launch_ends_s - attempt->sim->kernel.now;
        timer_cancel(&attempt->sim->kernel, &attempt->wait_over);
    }
    if (attempt->stage == STAGE_LAUNCHED && !attempt->addressee)
        return;
    /* With a letter under way nothing is running, and resuming is simply the next stage. */
    attempt->paused |= !attempt->addressee;
    if (attempt->addressee)
        g_queue_unlink(&g_steal_pointer(&attempt->addressee)->inbox, &attempt->letter);
    for (int i = 0; i < attempt->move_count; i++)
        move_pause(&attempt->moves[i]);
    activity_stop(&attempt->sim->kernel, &attempt->compute);
    crowding_changed(attempt);
    if (attempt->copier)
        copier_pause(attempt->copier);
}

void worker_abandon(Attempt *attempt)
{
    const Sim *sim = attempt->sim;
    if (attempt->view.outcome == SLOTSIM_SUSPENDED)
        NOTIFY(sim->observers, suspension_ended, &attempt->job->view,
               &(Suspension){&attempt->view, sim->kernel.now, false});
    worker_pause(attempt);
    if (by_formula(sim))
        formula_abandon(attempt);
    for (int i = 0; i < attempt->move_count; i++)
        move_abandon(&attempt->moves[i]);
    g_clear_pointer(&attempt->copier, copier_free);
}

Attempt *attempt_new(Sim *sim, JobRun *job, slotsim_phase phase, int task, int worker,
                     bool first_replica_only)
{
    const slotsim_task_size size = job_task_size(job->spec, phase, task);
    const int inputs = phase == SLOTSIM_REDUCE ? copier_width(sim, job) : 1;
    const int hops = size.output_bytes > 0 && scenario_replicates(sim->scenario, job->spec, phase)
                         ? sim->placement.replication
                         : 1;
    const int moves = by_formula(sim) ? 0 : MAX(inputs, hops);
    Attempt *attempt = g_malloc0(sizeof *attempt + (size_t)moves * sizeof(Move));
    attempt->view = (slotsim_attempt){.job = job->view.id,
                                      .phase = phase,
                                      .task = task,
                                      .number = (int)job->tasks[phase][task].attempts++,
                                      .worker = worker};
    attempt->sim = sim;
    attempt->job = job;
    attempt->letter.data = attempt->alive.data = attempt;
    attempt->size = size;
    attempt->size.work_flop *= scenario_noise(sim->scenario, &attempt->view);
    attempt->stretch = 1;
    attempt->launch_left_s = scenario_launch_time(sim->scenario, phase);
    attempt->first_replica_only = first_replica_only;
    attempt->move_count = moves;
    g_queue_push_tail_link(&sim->attempts, &attempt->alive);

    const int *replicas = NULL;
    const int count = phase == SLOTSIM_MAP ? namenode_locate(job, task, &replicas) : 0;
    if (count > 0) {
        attempt->source =
            placement_source(sim->cluster, replicas, first_replica_only ? 1 : count, worker,
                             sim_random(sim, RANDOM_REPLICA_CHOICE, job->view.id, task, worker));
        attempt->view.locality = placement_locality(sim->cluster, attempt->source, worker);
    }
    return attempt;
}

void attempt_take_booking(Attempt *attempt, slotsim_booking *planned)
{
    const int worker = attempt->view.worker, *replicas = NULL;
    const int count = attempt->view.phase == SLOTSIM_MAP
                          ? namenode_locate(attempt->job, attempt->view.task, &replicas)
                          : 0;
    attempt->booking =
        booking_renew(planned, replicas, attempt->first_replica_only ? MIN(count, 1) : count,
                      worker, attempt->size.input_bytes);
    if (attempt->booking) {
        attempt->source = booking_source(attempt->booking);
        attempt->view.locality = placement_locality(attempt->sim->cluster, attempt->source, worker);
    }
}

void attempt_free(Attempt *attempt)
{
    g_queue_unlink(&attempt->sim->attempts, &attempt->alive);
    g_free(attempt);
}
