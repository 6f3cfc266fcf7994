#include "experiment/sweep/slurm.h"

#include <errno.h>
#include <math.h>

#include "experiment/sweep/slurm_tools.h"
#include "output/text.h"
#include "output/whole_file.h"

#define SLURM_FOLDER "slurm"
#define PACKS "packs.txt" /* a line for each run: its task, its digest and its seed */

enum { TASK_S = 60, SAMPLE_RUNS = 3, SAMPLE_S = 5, MOST_FAILED_QUERIES = 3 };

/* Paths reach it as arguments, so no shell ever reads them. */
static const char SCRIPT[] =
    "#!/bin/sh\n"
    "exec \"$@\" --slurm-task \"$SLURM_ARRAY_TASK_ID\" --jobs \"${SLURM_CPUS_PER_TASK:-1}\"\n";

typedef struct {
    const Watcher *watcher;
    gint64 started_us;
    bool interrupted;
} Sampling;

static double seconds_since(gint64 started_us)
{
    return (double)(g_get_monotonic_time() - started_us) / G_USEC_PER_SEC;
}

static bool keep_sampling(void *self, const Progress *progress)
{
    Sampling *sampling = self;
    sampling->interrupted = !sampling->watcher->keep_going(sampling->watcher->self, progress);
    return !sampling->interrupted && seconds_since(sampling->started_us) < SAMPLE_S;
}

/* Times the last, the middle and the first run here, briefly. 0 if that was interrupted. */
static int measure_runs_per_task(const Execution *execution, const GArray *runs)
{
    g_autoptr(GArray) sample = g_array_new(false, false, sizeof(int));
    for (int i = SAMPLE_RUNS - 1; i >= 0; i--)
        g_array_append_val(sample,
                           g_array_index(runs, int, (runs->len - 1) * i / (SAMPLE_RUNS - 1)));
    Sampling sampling = {execution->watcher, g_get_monotonic_time()};
    const Execution trial = {execution->plan, NULL, {1}, &(Watcher){keep_sampling, &sampling}};
    PoolUse use = {0};
    execute_runs(&trial, sample, &use, NULL);
    const double fitting = use.runs_ended * TASK_S / seconds_since(sampling.started_us);
    return sampling.interrupted ? 0 : (int)fmax(1, fmin(fitting, runs->len));
}

static bool write_text(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return write_whole_file(path, text, true, error);
}

/* Neighbours go together, since they share their instances. */
static bool write_task_files(const Plan *plan, const GArray *runs, int tasks, const char *folder,
                             GError **error)
{
    g_autoptr(GString) packs = g_string_new(NULL);
    for (guint i = 0; i < runs->len; i++) {
        const int run = g_array_index(runs, int, i);
        g_string_append_printf(packs, "%d %s %u\n", (int)((gint64)i * tasks / runs->len),
                               plan_treatment(plan, run)->digest, plan_seed(plan, run));
    }
    g_mkdir_with_parents(folder, 0777); /* if it fails, so do the writes */
    return write_text(folder, PACKS, packs->str, error) &&
           write_text(folder, "task.sh", SCRIPT, error);
}

static char *submit(const Submission *submission, const char *name, GError **error)
{
    const Execution *execution = &submission->execution;
    const Design *design = execution->plan->design;
    g_autoptr(GArray) runs = journal_missing(execution->journal);
    const int most_tasks = slurm_most_tasks(error);
    if (most_tasks == 0)
        return NULL;
    int runs_per_task = design->slurm.runs_per_task;
    if (runs_per_task == 0)
        runs_per_task = measure_runs_per_task(execution, runs);
    if (runs_per_task == 0) {
        fail_as_interrupted(error);
        return NULL;
    }
    const int tasks = MIN(most_tasks, ((int)runs->len + runs_per_task - 1) / runs_per_task);
    g_autofree char *folder = g_build_filename(submission->folder, SLURM_FOLDER, NULL);
    if (!write_task_files(execution->plan, runs, tasks, folder, error))
        return NULL;

    g_autofree char *script = g_build_filename(folder, "task.sh", NULL);
    const char *const command[] = {script, submission->program, "sweep", submission->experiment,
                                   "-o",   submission->folder,  NULL};
    const JobArray array = {
        name, tasks, execution->bounds.processes, folder, design->slurm.options, command};
    char *job = slurm_submit(&array, error);
    if (job) {
        g_autofree char *news =
            g_strdup_printf("Slurm job %s has %s in %s", job, counted(runs->len, "run").text,
                            counted(tasks, "task").text);
        submission->announce(submission->execution.watcher->self, news);
    }
    return job;
}

/* Until no run is missing, or the job has left the queue. Looks less often as time goes by. */
static bool await_job(const Execution *execution, const char *name, GError **error)
{
    const gint64 started_us = g_get_monotonic_time();
    double next_look_s = 0;
    for (int failures = 0;; g_usleep(WATCH_INTERVAL_MS * G_TIME_SPAN_MILLISECOND)) {
        if (!execution->watcher->keep_going(execution->watcher->self, &(Progress){0}))
            return fail_as_interrupted(error);
        const double waited_s = seconds_since(started_us);
        if (waited_s < next_look_s)
            continue;
        next_look_s = waited_s + CLAMP(waited_s / 10, 0.5, 30);
        g_autofree char *job = NULL;
        /* A busy controller now and then fails to answer. */
        const bool answered =
            slurm_find_job(name, &job, failures == MOST_FAILED_QUERIES ? error : NULL);
        failures = answered ? 0 : failures + 1;
        if (*error || !journal_refresh(execution->journal, error))
            return false;
        if ((answered && !job) || journal_tally(execution->journal).missing == 0)
            return true;
    }
}

static bool follow(const Submission *submission, const char *name, const char *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return await_job(&submission->execution, name, &cause) ||
           fail(
               error, FAULT_RUN,
               "%s\nSlurm job %s carries on: run the same command to gather its results, or end it "
               "with 'scancel %s'",
               cause->message, job, job);
}

/* The folder's job is found by its name, so there is no record of it that a kill could lose. */
static char *job_name(const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, real, -1);
    return g_strdup_printf("slotsim-%.12s", hash);
}

bool slurm_run(const Submission *submission, GError **error)
{
    Journal *journal = submission->execution.journal;
    if (journal_tally(journal).missing == 0)
        return true;
    g_autofree char *name = job_name(submission->folder);
    g_autofree char *earlier = NULL;
    if (!slurm_find_job(name, &earlier, error))
        return false;
    if (earlier) {
        g_autofree char *news = g_strdup_printf(
            "waiting for Slurm job %s, which already works on this folder", earlier);
        submission->announce(submission->execution.watcher->self, news);
        if (!follow(submission, name, earlier, error))
            return false;
    }
    if (!journal_refresh(journal, error) || journal_tally(journal).missing == 0)
        return !*error;
    g_autofree char *job = submit(submission, name, error);
    return job && follow(submission, name, job, error);
}

bool slurm_run_task(const Execution *execution, const char *folder, int task, GError **error)
{
    g_autofree char *path = g_build_filename(folder, SLURM_FOLDER, PACKS, NULL);
    g_autoptr(Source) packs = source_read(path, error);
    if (!packs)
        return false;
    g_autofree char *prefix = g_strdup_printf("%d ", task);
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(int));
    g_autoptr(GString) line = g_string_new(NULL);
    int lost = 0;
    for (Lines lines = {packs->text}; lines_next(&lines, line);) {
        if (!g_str_has_prefix(line->str, prefix))
            continue;
        g_auto(GStrv) words = g_strsplit(line->str, " ", 3);
        const int run =
            words[2] ? plan_find(execution->plan, words[1], g_ascii_strtoll(words[2], NULL, 10))
                     : -1;
        if (run >= 0)
            g_array_append_val(runs, run);
        lost += run < 0;
    }
    g_clear_pointer(&packs, source_free);
    return execute_runs(execution, runs, NULL, error) &&
           (lost == 0 ||
            fail(error, FAULT_RUN,
                 "the inputs of %s changed after the job was submitted; run the sweep again",
                 counted(lost, "run").text));
}
