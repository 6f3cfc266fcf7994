#include "sim/jobs.h"

static void describe_job(Sim *sim, int id)
{
    const Job *job = workload_job(sim->workload, id);
    const Phase *maps = &job->phases[SLOTSIM_MAP], *reduces = &job->phases[SLOTSIM_REDUCE];
    sim->jobs[id] = (JobRun){
        .view = {.name = job->name,
                 .id = id,
                 .workflow = job->workflow,
                 .predecessors = workload_neighbours(sim->workload, job->first_predecessor),
                 .successors = workload_neighbours(sim->workload, job->first_successor),
                 .predecessor_count = job->predecessor_count,
                 .successor_count = job->successor_count,
                 .tasks = {maps->tasks, reduces->tasks},
                 .uniform = phase_is_uniform(maps) && phase_is_uniform(reduces),
                 .ready_s = NAN,
                 .start_s = NAN,
                 .end_s = NAN,
                 .planned_end_s = NAN,
                 .predicted_end_s = NAN,
                 .vm = {(const slotsim_vm_type *)maps->vm, (const slotsim_vm_type *)reduces->vm},
                 .edge_bytes = job->edge_bytes},
        .spec = job,
        .letter.data = &sim->jobs[id],
        .unended_predecessors = job->predecessor_count,
        .unplaced_successors = job->successor_count,
    };
}

void jobs_init(Sim *sim)
{
    const Workload *workload = sim->workload;
    sim->workflows = g_new(WorkflowRun, workload->workflows->len);
    for (int id = 0; id < (int)workload->workflows->len; id++)
        sim->workflows[id] = (WorkflowRun){
            .unended_jobs = workload_workflow(workload, id)->view.job_count, .planned_end_s = NAN};
    sim->jobs = g_new(JobRun, workload->jobs->len);
    for (int id = 0; id < (int)workload->jobs->len; id++)
        describe_job(sim, id);
}

void jobs_merge(Sim *sim, const int *chain, int count,
                const slotsim_phase_shape phases[SLOTSIM_PHASES])
{
    const gint64 *tasks = sim->workload->tasks,
                 tasks_before = tasks[SLOTSIM_MAP] + tasks[SLOTSIM_REDUCE];
    double flop_before = 0;
    for (int i = 0; i < count; i++)
        flop_before += job_work(sim->jobs[chain[i]].spec);
    if (!workload_merge_jobs(sim->workload, chain, count, phases, &sim->kernel.error))
        return;
    for (int i = 0; i < count; i++)
        describe_job(sim, chain[i]);
    const JobRun *merged = &sim->jobs[chain[0]];
    sim->workflows[merged->view.workflow].unended_jobs -= count - 1;
    sim->progress->tasks_done += tasks_before - tasks[SLOTSIM_MAP] - tasks[SLOTSIM_REDUCE];
    sim->forecast.job = NULL;

    const double vanished_flop = flop_before - job_work(merged->spec);
    NOTIFY(sim->observers, jobs_merged,
           fabs(vanished_flop) > 1e-9 * flop_before ? vanished_flop : 0);
}
