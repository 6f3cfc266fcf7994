#include "experiment/calibrate.h"

#include "calibrate/doubts.h"
#include "calibrate/fitted_workload.h"
#include "calibrate/recorded_run.h"
#include "experiment/choice.h"
#include "experiment/run.h"
#include "formats/history_files.h"
#include "model/interruption.h"
#include "output/comparison.h"
#include "output/result_folder.h"
#include "output/whole_file.h"
#include "output/workload_writer.h"
#include "schedulers/registry.h"
#include "sim/simulation.h"

enum { CHANGED_PLATFORM = INPUT_WORKLOAD + 1, FILES }; /* after one of each kind */
enum { RECORDED, SIMULATED, RUNS };

static const char *const FILE_NAMES[FILES] = {"platform.xml", "deployment.xml", "workload.xml",
                                              "what-if.xml"};

static void free_history(void *history)
{
    history_free(history);
}

static bool read_cases(Calibration *calibration, const char *const *paths, Cases *cases,
                       GPtrArray *notices, GError **error)
{
    for (const char *const *path = paths; path && *path; path++) {
        History *history = history_new();
        g_ptr_array_add(calibration->histories, history);
        if (!history_read(history, *path, notices, error))
            return false;
        evidence_add(cases->evidence, *path, history, notices);
    }
    if (paths && cases->evidence->jobs->len == 0)
        return fail_at(error, (Origin){paths[0], 0}, NO_JOB_OF_USE);
    cases->simulated_s = g_new(double, cases->evidence->jobs->len);
    cases->slowstart = g_new(double, cases->evidence->jobs->len);
    return true;
}

/* The input files, which reach the disk only once all else has succeeded. */
typedef struct {
    char *paths[FILES];
    GString *texts[FILES];
    const WhatIf *what_if;
} Files;

static void files_clear(Files *files)
{
    for (int file = 0; file < FILES; file++) {
        g_free(files->paths[file]);
        if (files->texts[file])
            g_string_free(files->texts[file], true);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Files, files_clear)

static Source *open_file(const void *files, const char *name, InputKind kind,
                         GError **error G_GNUC_UNUSED)
{
    return inputs_from_text(g_string_new(((const Files *)files)->texts[kind]->str), name);
}

/* What is then simulated is read back from the texts, as any later run will read it. */
static Inputs *draft_inputs(const Fit *fit, Files *files, GPtrArray *notices, GError **error)
{
    g_autoptr(Workload) workload =
        fitted_workload(fit, fit->evidence, evidence_recording(fit->evidence, 0), NULL, error);
    if (!workload)
        return NULL;
    files->texts[INPUT_PLATFORM] = fitted_platform_xml(fit, NULL);
    files->texts[CHANGED_PLATFORM] =
        files->what_if ? fitted_platform_xml(fit, files->what_if) : NULL;
    files->texts[INPUT_DEPLOYMENT] = fitted_deployment_xml(fit);
    files->texts[INPUT_WORKLOAD] = workload_to_xml(workload, FITTED_HEADING);
    const InputNames names = {files->paths[INPUT_PLATFORM],
                              files->paths[INPUT_DEPLOYMENT],
                              (const char *const[]){files->paths[INPUT_WORKLOAD], NULL},
                              .hashed = true,
                              .open = open_file,
                              .self = files};
    return inputs_load(&names, notices, error);
}

static bool write_inputs(const Files *files, GError **error)
{
    for (int file = 0; file < FILES && files->texts[file]; file++)
        if (!write_whole_file(files->paths[file], files->texts[file]->str, true, error))
            return false;
    return true;
}

static void note_job_time(void *times_s, const slotsim_job *job)
{
    ((double *)times_s)[job->id] = job->end_s - job->ready_s;
}

static bool time_jobs(const Scenario *scenario, Progress *progress, void *times_s, GError **error)
{
    static const ObserverHooks hooks = {.job_ended = note_job_time};
    Observers observers = {0};
    observers_add(&observers, &hooks, times_s);
    return simulate(scenario, &observers, progress, error);
}

/* Each history runs alone, and each part of it under the settings that it ran under. */
static bool simulate_cases(const Fit *fit, const Cases *cases, Scenario scenario, GError **error)
{
    const Cluster *calibrated = scenario.cluster;
    for (int job = 0; job < (int)cases->evidence->jobs->len;) {
        Settings own = settings_silent();
        const Recording part = fit_configured_part(fit, cases->evidence, job, &own);
        Cluster cluster = *calibrated;
        settings_overlay(&cluster.settings, &own);
        while (job < part.first_job + part.job_count)
            cases->slowstart[job++] = own.value[SET_SLOWSTART];
        g_autoptr(Workload) workload =
            fitted_workload(fit, cases->evidence, &part, &cluster, error);
        scenario.cluster = &cluster;
        scenario.workload = workload;
        const Isolated run = {time_jobs, cases->simulated_s + part.first_job,
                              (size_t)part.job_count * sizeof(double)};
        if (!workload || !scenario_check(&scenario, error) ||
            !isolate(&scenario, &run, &UNTIL_INTERRUPTED, error))
            return false;
    }
    return true;
}

static bool write_comparison(const Evidence *evidence, const Inputs *inputs,
                             const Scenario *scenario, ResultFolder *folder, GError **error)
{
    SchedulerChoice recorded = *scenario->scheduler, simulated = recorded;
    recorded.label = "recorded";
    simulated.label = "simulated";
    g_autoptr(Comparison) comparison =
        comparison_new(scenario, (const SchedulerChoice *[]){&recorded, &simulated}, RUNS, 1);
    RunRecord *runs = comparison->records;
    g_autofree char *recorded_path = result_folder_run_path(folder->staging, RECORDED + 1);
    g_autofree char *simulated_path = result_folder_run_path(folder->staging, SIMULATED + 1);
    if (!recorded_run_write(evidence, &runs[RECORDED].scenario, recorded_path,
                            &runs[RECORDED].summary, error) ||
        !run_scenario(
            scenario,
            &(RunOptions){simulated_path, .inputs = inputs, .watcher = &UNTIL_INTERRUPTED},
            &runs[SIMULATED].summary, error))
        return false;
    g_autoptr(json_t) summaries = comparison_to_json(comparison);
    return comparison_write_csv(comparison, folder->staging, error) &&
           result_folder_add_json(folder, "summary.json", summaries, error);
}

static bool write_and_run(const Calibration *calibration, Files *files, ResultFolder *folder,
                          GPtrArray *notices, GError **error)
{
    const Fit *fit = calibration->fit;
    g_autoptr(Inputs) inputs = draft_inputs(fit, files, notices, error);
    g_autoptr(SchedulerChoice) scheduler =
        inputs ? scheduler_configure(SCHEDULERS[0], NULL, error) : NULL;
    if (!scheduler)
        return false;
    const Scenario scenario = {inputs->cluster, inputs->workload, scheduler, MODEL_FAST,
                               .seed = (uint32_t)parameter_default(&SEED_PARAMETER)};
    return simulate_cases(fit, &calibration->cases[CASES_FITTED], scenario, error) &&
           simulate_cases(fit, &calibration->cases[CASES_PREDICTED], scenario, error) &&
           write_comparison(fit->evidence, inputs, &scenario, folder, error) &&
           write_inputs(files, error) && result_folder_commit(folder, error);
}

Calibration *calibrate(const CalibrationRequest *request, GPtrArray *notices, GError **error)
{
    g_auto(Files) files = {.what_if = request->what_if};
    for (int file = 0; file < (request->what_if ? FILES : CHANGED_PLATFORM); file++) {
        files.paths[file] = g_build_filename(request->folder, FILE_NAMES[file], NULL);
        if (!check_replaceable(files.paths[file], request->force, error))
            return NULL;
    }
    g_autoptr(Calibration) calibration = g_new(Calibration, 1);
    *calibration = (Calibration){g_ptr_array_new_with_free_func(free_history),
                                 {{evidence_new()}, {evidence_new()}}};
    for (CaseKind kind = 0; kind < CASE_KINDS; kind++)
        if (!read_cases(calibration, request->histories[kind], &calibration->cases[kind], notices,
                        error))
            return NULL;
    calibration->fit = fit_new(calibration->cases[CASES_FITTED].evidence);
    calibration_note_doubts(calibration, notices);
    HOLD_INTERRUPTIONS;
    g_autoptr(ResultFolder) folder = result_folder_open(request->folder, request->force, error);
    const bool done = folder && result_folder_expect_runs(folder, RUNS, error) &&
                      write_and_run(calibration, &files, folder, notices, error);
    return done ? g_steal_pointer(&calibration) : NULL;
}

void calibration_free(Calibration *calibration)
{
    if (!calibration)
        return;
    fit_free(calibration->fit);
    for (CaseKind kind = 0; kind < CASE_KINDS; kind++) {
        evidence_free(calibration->cases[kind].evidence);
        g_free(calibration->cases[kind].simulated_s);
        g_free(calibration->cases[kind].slowstart);
    }
    g_ptr_array_unref(calibration->histories);
    g_free(calibration);
}
