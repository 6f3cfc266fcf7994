#include "support/trial.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "experiment/choice.h"
#include "output/invariants.h"
#include "sim/simulation.h"

/* Names repeat because each is interned, and GLib leaks its table of them whenever it grows. */
static char *temporary_file(const char *role, const char *text)
{
    char *path = g_strdup_printf("%s/slotsim-%d-%s.xml", g_get_tmp_dir(), (int)getpid(), role);
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
    return path;
}

Inputs *trial_inputs(const Trial *trial)
{
    g_autofree char *platform = temporary_file("platform", trial->platform);
    g_autofree char *workload =
        temporary_file("workload", trial->workload ? trial->workload : ONE_JOB("<map tasks='1'/>"));
    g_auto(GStrv) settings = g_strsplit(trial->settings ? trial->settings : "", " ", -1);
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    const InputNames names = {.platform = platform,
                              .workloads = (const char *const[]){workload, NULL},
                              .settings = (const char *const *)settings};
    Inputs *inputs = inputs_load(&names, notices, &error);
    g_unlink(platform);
    g_unlink(workload);
    if (error)
        fail_msg("%s", error->message);
    return inputs;
}

static void keep_stay(void *self, const slotsim_job *job G_GNUC_UNUSED,
                      const slotsim_attempt *attempt)
{
    Outcome *outcome = self;
    if (outcome->stay_count < MOST_STAYS)
        outcome->stays[outcome->stay_count++] = *attempt;
}

static bool observe(const Scenario *scenario, Progress *progress, void *result, GError **error)
{
    static const ObserverHooks hooks = {.stay_ended = keep_stay};
    Outcome *outcome = result;
    Observers observers = {0};
    observers_add(&observers, &hooks, outcome);
    Metrics *metrics = metrics_new(scenario, &observers);
    Invariants *invariants = invariants_new(scenario, &observers);
    EnergyMeter *energy = energy_meter_new(scenario, NULL, &observers);
    const bool finished = simulate(scenario, &observers, progress, error);
    for (int i = 0; i < MIN((int)scenario->workload->workflows->len, MOST_BILLS); i++)
        outcome->workflows[i] = energy_of_workflow(energy, i);
    for (int i = 0; i < MIN(scenario->cluster->worker_count, MOST_BILLS); i++)
        outcome->workers[i] = energy_of_worker(energy, i);
    energy_meter_free(energy);
    outcome->summary = metrics_finish(metrics);
    return invariants_finish(invariants, finished ? error : NULL) && finished;
}

const Outcome *trial_attempt(Trial trial)
{
    static Outcome outcome;
    memset(&outcome, 0, sizeof outcome);
    g_autoptr(GError) error = NULL;
    g_autoptr(Inputs) inputs = trial_inputs(&trial);
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    scenario_adapt_cluster(inputs->cluster, trial.model, notices);
    g_autofree char *config = trial.config ? temporary_file("config", trial.config) : NULL;
    g_autofree char *configured =
        config ? g_strconcat(trial.scheduler, strchr(trial.scheduler, ':') ? "," : ":",
                             "config=", config, NULL)
               : NULL;
    trial.scheduler = config ? configured : trial.scheduler;
    g_autoptr(SchedulerChoice) scheduler =
        trial.policy ? scheduler_configure(trial.policy, trial.parameters, &error)
                     : scheduler_choose(trial.scheduler ? trial.scheduler : "fifo", &error);
    if (config)
        g_unlink(config);
    const Scenario scenario = {.cluster = inputs->cluster,
                               .workload = inputs->workload,
                               .scheduler = scheduler,
                               .model = trial.model,
                               .seed = trial.seed};
    if (scheduler && scenario_check(&scenario, &error))
        isolate(&scenario, &(Isolated){observe, &outcome, sizeof outcome}, NULL, &error);
    if (error) {
        outcome.fault = error->code;
        g_strlcpy(outcome.message, error->message, sizeof outcome.message);
    }
    return &outcome;
}

const Outcome *trial_run(Trial trial)
{
    const Outcome *outcome = trial_attempt(trial);
    if (outcome->fault)
        fail_msg("%s\nmodel %d, seed %u, scheduler %s, settings %s\n%s\n%s", outcome->message,
                 trial.model, trial.seed, trial.policy ? trial.policy->name : trial.scheduler,
                 trial.settings, trial.platform, trial.workload);
    return outcome;
}

const slotsim_attempt *done_stay(const Outcome *outcome, int job, slotsim_phase phase, int task)
{
    for (int i = 0; i < outcome->stay_count; i++) {
        const slotsim_attempt *stay = &outcome->stays[i];
        if (stay->job == job && stay->phase == phase && stay->task == task &&
            stay->outcome == SLOTSIM_DONE)
            return stay;
    }
    fail_msg("%s %d of job %d was never done", PHASE_NAMES[phase], task, job);
    return outcome->stays;
}

int count_stays(const Outcome *outcome, slotsim_outcome of_outcome)
{
    int count = 0;
    for (int i = 0; i < outcome->stay_count; i++)
        count += outcome->stays[i].outcome == of_outcome;
    return count;
}
