#include "sim/score.h"

#include "sim/move.h"
#include "sim/shuffle.h"

/* Stages are weighed by the time that they take unhindered. An attempt that nothing hinders thus
 * advances evenly, like one of Hadoop's, which streams its records through all of them. */
typedef struct {
    double input_s, compute_s, write_s;
} Weights;

static double seconds_to_move(const Attempt *attempt, double bytes, bool remote, int holder,
                              bool writing)
{
    Sim *sim = attempt->sim;
    const double network_s = remote ? bytes / slotsim_bandwidth(sim, attempt->view.worker) : 0;
    if (bytes == 0 || cluster_host(sim->cluster, holder)->disk_count == 0)
        return network_s;
    const Disk *disk = cluster_disk(sim->cluster, holder, 0);
    return fmax(network_s, bytes / (writing ? disk->write_rate : disk->read_rate));
}

static Weights weights_of(const Attempt *attempt)
{
    const Sim *sim = attempt->sim;
    const slotsim_attempt *view = &attempt->view;
    const slotsim_task_size size = attempt->size;
    const bool sends = sim->placement.replication > 1 &&
                       scenario_replicates(sim->scenario, attempt->job->spec, view->phase);
    return (Weights){view->phase == SLOTSIM_REDUCE
                         ? 0
                         : seconds_to_move(attempt, size.input_bytes,
                                           attempt->source != view->worker, attempt->source, false),
                     size.work_flop / sim->cluster->workers[view->worker].speed[view->phase],
                     seconds_to_move(attempt, size.output_bytes, sends, view->worker, true)};
}

static double part_done(double left, double whole)
{
    return whole > 0 ? CLAMP(1 - left / whole, 0, 1) : 0;
}

static double part_copied(const Attempt *attempt)
{
    const JobRun *job = attempt->job;
    const double due = job_bytes_to_get(job->spec, SLOTSIM_REDUCE, attempt->view.task);
    if (due == 0)
        return (double)job->view.done[SLOTSIM_MAP] / job->view.tasks[SLOTSIM_MAP];
    double left = due - copier_bytes_asked(attempt->copier);
    for (int i = 0; i < attempt->move_count; i++)
        left += move_remaining(&attempt->moves[i]);
    return part_done(left, due);
}

static double part_written(const Attempt *attempt)
{
    const double output = attempt->size.output_bytes;
    const double block_bytes = sim_setting(attempt->sim, SET_BLOCK_SIZE);
    const double later_blocks =
        attempt->next_block > 0 ? fmax(output - attempt->next_block * block_bytes, 0) : 0;
    double slowest_hop = 0;
    for (int i = 0; i < attempt->move_count; i++)
        slowest_hop = fmax(slowest_hop, move_remaining(&attempt->moves[i]));
    return part_done(later_blocks + slowest_hop, output);
}

/* Of the stages that have a weight. */
static double part_worked(const Attempt *attempt)
{
    const Weights weights = weights_of(attempt);
    const double whole_s = weights.input_s + weights.compute_s + weights.write_s;
    if (attempt->stage == STAGE_WRITE)
        return part_done(weights.write_s * (1 - part_written(attempt)), whole_s);
    if (attempt->stage == STAGE_COMPUTE) {
        const double speed =
            cluster_host(attempt->sim->cluster, attempt->view.worker)->speed * attempt->stretch;
        return part_done(activity_remaining(&attempt->compute) / speed + weights.write_s, whole_s);
    }
    const double read = part_done(move_remaining(&attempt->moves[0]), attempt->size.input_bytes);
    return part_done(whole_s - weights.input_s * read, whole_s);
}

/* Copying, sorting and reducing count a third each, and sorting takes no time. */
static double reduce_score(bool copying, double part)
{
    return copying ? part / 3 : (2 + part) / 3;
}

static double formula_score(const Attempt *attempt)
{
    const double age_s = attempt_age(attempt);
    const double fetch_s = attempt->formula.fetch_s, whole_s = attempt->formula.whole_s;
    if (attempt->view.phase == SLOTSIM_MAP)
        return part_done(whole_s - age_s, whole_s);
    return age_s < fetch_s ? reduce_score(true, age_s / fetch_s)
                           : reduce_score(false, part_done(whole_s - age_s, whole_s - fetch_s));
}

double attempt_score(const Attempt *attempt)
{
    if (attempt->stage == STAGE_FINISHED)
        return 1;
    if (attempt->sim->scenario->model == MODEL_PAPER)
        return formula_score(attempt);
    if (attempt->stage == STAGE_LAUNCHED)
        return 0;
    if (attempt->view.phase == SLOTSIM_MAP)
        return part_worked(attempt);
    const bool copying = attempt->stage == STAGE_INPUT;
    return reduce_score(copying, copying ? part_copied(attempt) : part_worked(attempt));
}
