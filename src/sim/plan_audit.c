/* A plan passes if it is made in one instant, phase by phase in an order that the jobs could run
 * in, and each task starts as soon as its phase and the slot's previous task allow. */
#include "sim/plan_audit.h"

#include "sim/namenode.h"

/* The phase whose tasks are being planned. */
typedef struct {
    const JobRun *job;
    slotsim_phase phase;
    int tasks_left;
    double ready_s;
    slotsim_task_cost cost;                   /* of the last task */
    int holders[MOST_REPLICAS], holder_count; /* of all the map output */
    bool first_replica_only;
} OpenPhase;

struct PlanAudit {
    bool failed;
    double made_s; /* NaN until the first task */
    double *free_s;
    OpenPhase open;
    GArray *is_planned; /* by task of the open phase */
    int64_t tasks;
};

bool plan_audit_applies(const Scenario *scenario)
{
    const slotsim_scheduler *policy = scenario->scheduler->policy;
    const bool reacts = policy->job_ready || policy->reduces_released || policy->slots_offered ||
                        policy->attempt_ended || policy->job_ended;
    const Workload *workload = scenario->workload;
    for (int id = 1; id < (int)workload->workflows->len; id++)
        if (workload_workflow(workload, id)->view.submit_s !=
            workload_workflow(workload, 0)->view.submit_s)
            return false;
    for (SettingId overhead = SET_JOB_STARTUP; overhead <= SET_SHUFFLE_STARTUP; overhead++)
        if (scenario_setting(scenario, overhead) > 0)
            return false;
    return scenario->model == MODEL_PAPER && !reacts && workload->edge_bytes->len == 0 &&
           scenario_setting(scenario, SET_NOISE) == 0;
}

PlanAudit *plan_audit_new(int slots)
{
    PlanAudit *audit = g_new(PlanAudit, 1);
    *audit = (PlanAudit){.made_s = NAN,
                         .free_s = g_new0(double, slots),
                         .is_planned = g_array_new(false, true, sizeof(bool))};
    return audit;
}

void plan_audit_free(PlanAudit *audit)
{
    g_free(audit->free_s);
    g_array_unref(audit->is_planned);
    g_free(audit);
}

/* NaN if the phase is out of turn. A job's reduces must follow its maps at once, so a job that has
 * a planned end is planned in full by the time that another begins. */
static double ready_time(const OpenPhase *last, const Sim *sim, const JobRun *job,
                         slotsim_phase phase)
{
    const bool reduces_due = last->job && last->phase != job_last_phase(last->job->spec);
    if (phase == SLOTSIM_REDUCE)
        return reduces_due && last->job == job ? job->view.planned_end_s : NAN;
    if (reduces_due || !isnan(job->view.planned_end_s))
        return NAN;
    double ready_s = sim->kernel.now;
    for (int i = 0; i < job->view.predecessor_count; i++) {
        const double end_s = sim->jobs[job->view.predecessors[i]].view.planned_end_s;
        if (isnan(end_s))
            return NAN;
        ready_s = MAX(ready_s, end_s);
    }
    return ready_s;
}

static bool begin_phase(PlanAudit *audit, const Sim *sim, const JobRun *job, slotsim_phase phase,
                        bool first_replica_only)
{
    OpenPhase *open = &audit->open;
    const double ready_s = ready_time(open, sim, job, phase);
    *open = (OpenPhase){job,
                        phase,
                        job->view.tasks[phase],
                        ready_s,
                        scenario_task_cost(sim->scenario, job->spec, phase, 0),
                        .first_replica_only = first_replica_only};
    if (phase == SLOTSIM_REDUCE)
        open->holder_count = namenode_all_map_output(sim, job, first_replica_only, open->holders);
    g_array_set_size(audit->is_planned, 0);
    g_array_set_size(audit->is_planned, (guint)open->tasks_left);
    if (isnan(audit->made_s))
        audit->made_s = sim->kernel.now;
    return !isnan(ready_s);
}

static double duration_of(OpenPhase *open, Sim *sim, int task, int worker)
{
    const int *holders = open->holders;
    int count = open->holder_count;
    if (open->phase == SLOTSIM_MAP) {
        count = namenode_forecast(sim, open->job, task, &holders);
        count = open->first_replica_only ? MIN(count, 1) : count;
    }
    if (!open->job->view.uniform)
        open->cost = scenario_task_cost(sim->scenario, open->job->spec, open->phase, task);
    return slotsim_duration(open->cost, sim->cluster->workers[worker].speed[open->phase],
                            slotsim_bandwidth(sim, worker),
                            placement_holds(holders, count, worker));
}

static bool runs_as_planned(PlanAudit *audit, Sim *sim, const JobRun *job, slotsim_phase phase,
                            int task, const slotsim_placement *placement, double free_s)
{
    OpenPhase *open = &audit->open;
    if (open->tasks_left == 0 &&
        !begin_phase(audit, sim, job, phase, placement->first_replica_only))
        return false;
    if (job != open->job || phase != open->phase ||
        placement->first_replica_only != open->first_replica_only ||
        g_array_index(audit->is_planned, bool, task))
        return false;
    g_array_index(audit->is_planned, bool, task) = true;
    open->tasks_left--;
    return placement->start_s == MAX(free_s, open->ready_s) &&
           placement->end_s == placement->start_s + duration_of(open, sim, task, placement->worker);
}

void plan_audit_task(PlanAudit *audit, Sim *sim, const JobRun *job, slotsim_phase phase, int task,
                     const slotsim_placement *placement, int position)
{
    audit->failed = audit->failed || !runs_as_planned(audit, sim, job, phase, task, placement,
                                                      audit->free_s[position]);
    audit->free_s[position] = placement->end_s;
    audit->tasks++;
}

void plan_audit_note_question(PlanAudit *audit)
{
    audit->failed |= audit->tasks > 0;
}

bool plan_audit_passed(const PlanAudit *audit, const Sim *sim)
{
    for (guint id = 0; id < sim->workload->jobs->len; id++)
        if (!isnan(sim->jobs[id].view.start_s))
            return false;
    const gint64 *tasks = sim->workload->tasks;
    return !audit->failed && !sim->speculation && sim->master.workflows_ended == 0 &&
           audit->made_s == sim->kernel.now &&
           audit->tasks == tasks[SLOTSIM_MAP] + tasks[SLOTSIM_REDUCE];
}
