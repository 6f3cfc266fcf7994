#include "sim/simulation.h"

#include <simgrid/engine.h> /* version.h needs its macros */
#include <simgrid/version.h>

#include "sim/controller.h"
#include "sim/heartbeat.h"
#include "sim/inflows.h"
#include "sim/jobs.h"
#include "sim/master.h"
#include "sim/namenode.h"
#include "sim/plans.h"
#include "sim/slots.h"
#include "sim/speculation.h"
#include "sim/stall.h"
#include "sim/usage.h"
#include "sim/worker.h"

static void init_actors(Sim *sim)
{
    sim->workers = g_new0(WorkerRun, sim->cluster->worker_count);
    for (int worker = 0; worker < sim->cluster->worker_count; worker++)
        worker_init(sim, worker);
    slots_init(sim);
    namenode_init(sim);
    controller_init(sim);
    heartbeats_init(sim);
    master_init(sim);
    speculation_init(sim);
}

static void clear(Sim *sim)
{
    static const Observers nobody = {0};
    if (sim->policy->stop)
        sim->policy->stop(sim->policy_state);
    sim->observers = sim->kernel.links.observers = &nobody;
    speculation_free(sim);
    master_clear(sim);
    controller_clear(sim);
    slots_clear(sim);
    namenode_clear(sim);
    plans_free(sim);
    usage_free(sim);
    kernel_close(&sim->kernel);
    g_free(sim->workers);
    g_free(sim->jobs);
    g_free(sim->workflows);
    g_free(sim->policy_state);
}

static bool open_simulation(Sim *sim, const Scenario *scenario, const Observers *observers,
                            Progress *progress, GError **error)
{
    *sim = (Sim){.scenario = scenario,
                 .cluster = scenario->cluster,
                 .workload = scenario->workload,
                 .observers = observers,
                 .progress = progress,
                 .policy = scenario->scheduler->policy,
                 .policy_random = random_stream(scenario->seed, RANDOM_SCHEDULER, 0, 0, 0)};
    if (!kernel_open(&sim->kernel, scenario, progress, error))
        return false;
    sim->kernel.observers = observers;
    for (int i = 0; i < observers->count; i++)
        sim->counts_link_bytes |= observers->each[i].hooks->link_used != NULL;
    jobs_init(sim);
    init_actors(sim);
    return true;
}

static void run_policy(Sim *sim)
{
    sim->policy_state = g_malloc0(sim->policy->state_size);
    if (sim->policy->start)
        sim->policy->start(sim, sim->policy_state, sim->scenario->scheduler->parameters);
    kernel_run(&sim->kernel);
}

bool simulate(const Scenario *scenario, const Observers *observers, Progress *progress,
              GError **error)
{
    Sim sim;
    if (!open_simulation(&sim, scenario, observers, progress, error))
        return false;
    run_policy(&sim);
    const bool finished = sim.kernel.finished && !sim.kernel.error;
    if (sim.kernel.error)
        g_propagate_error(error, g_steal_pointer(&sim.kernel.error));
    else if (!finished)
        stall_explain(&sim, error);
    else
        controller_report_links(&sim);
    if (finished)
        inflows_report(&sim);
    clear(&sim);
    return finished;
}

bool simulation_may_follow_plan(const Scenario *scenario)
{
    return plan_audit_applies(scenario);
}

bool simulate_planning(const Scenario *scenario, const Observers *observers, Progress *progress)
{
    Sim sim;
    if (!open_simulation(&sim, scenario, observers, progress, NULL))
        return false;
    const PlanAudit *audit = plans_only_audit(&sim);
    run_policy(&sim); /* with no task to run, it stalls once the policy is done */
    const bool passed = !sim.kernel.error && plan_audit_passed(audit, &sim);
    for (int id = 0; passed && id < (int)sim.workload->workflows->len; id++) {
        const double end_s = sim.workflows[id].planned_end_s;
        NOTIFY(observers, workflow_ended, &(WorkflowEnd){id, end_s, .planned_end_s = end_s});
    }
    g_clear_error(&sim.kernel.error);
    clear(&sim);
    return passed;
}

bool simulation_check_platform(const Scenario *scenario, Progress *progress, bool *loaded,
                               GError **error)
{
    Kernel kernel;
    if (!kernel_open(&kernel, scenario, progress, error))
        return false;
    *loaded = true;
    bool connected = true;
    Route route;
    for (int worker = 1; connected && worker < scenario->cluster->worker_count; worker++)
        connected = routes_find(kernel.routes, 0, worker, &route, error) &&
                    routes_find(kernel.routes, worker, 0, &route, error);
    kernel_close(&kernel);
    return connected;
}

char *simulation_simgrid_version(void)
{
    int major = 0, minor = 0, patch = 0;
    sg_version_get(&major, &minor, &patch);
    return g_strdup_printf("%d.%d.%d", major, minor, patch);
}

bool simulation_fail_after_abort(const Scenario *scenario, const Progress *progress,
                                 const char *output, GError **error)
{
    return engine_fail(scenario, progress, output, error);
}
