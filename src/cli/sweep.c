/* slotsim sweep */
#include "cli/cli.h"
#include "cli/sweep_output.h"
#include "experiment/sweep/folder.h"
#include "experiment/sweep/slurm.h"
#include "output/text.h"
#include "report/report.h"

#define THIS_PROGRAM "/proc/self/exe"

enum { NO_TASK = -1 };

static const slotsim_parameter TASK_PARAMETER = {"--slurm-task", SLOTSIM_COUNT, .max = G_MAXINT};

static void sweep_clear(Sweep *sweep)
{
    journal_free(sweep->journal);
    sweep_plan_free(sweep->plan);
    g_free(sweep->experiment);
    g_free(sweep->folder);
    g_free(sweep->folder_as_given);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)

static char *absolute(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

/* Returns the experiment file. NULL after an error, or after printing the help. */
static Source *parse_options(char **arguments, Sweep *sweep, GError **error)
{
    g_auto(GStrv) folders = NULL;
    g_auto(GStrv) jobs = NULL;
    g_auto(GStrv) memory = NULL;
    g_auto(GStrv) tasks = NULL;
    const GOptionEntry entries[] = {
        OPTION("output", 'o', &folders, "DIR", "Write results.csv here, resuming an earlier sweep"),
        OPTION("jobs", 0, &jobs, "N",
               "Runs or Slurm tasks at a time; default: one run for each core"),
        OPTION("memory", 0, &memory, "SIZE", "For all runs together; default: 80% of what is free"),
        FLAG("dry-run", &sweep->dry_run, "Count the runs, and make none"),
        FLAG("slurm", &sweep->slurm, "Make the runs in a Slurm job array"),
        FLAG("force", &sweep->force, "Make every run again"),
        FLAG("json", &sweep->json, "Print the counts as JSON"),
        {"slurm-task", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME_ARRAY, &tasks},
        {0},
    };
    const Usage usage = {"EXPERIMENT -o DIR [OPTION...]",
                         "Runs every combination that an experiment file names, into one table.",
                         entries, .least_operands = 1, .most_operands = 1};
    g_auto(GStrv) operands = cli_parse(arguments, &usage, error);
    double processes = 0, task = NO_TASK;
    const char *folder = cli_single(folders, "-o", NULL, error);
    if (!operands || !cli_number(jobs, &JOBS_PARAMETER, &processes, error) ||
        !cli_number(memory, &MEMORY_PARAMETER, &sweep->bounds.memory_bytes, error) ||
        !cli_number(tasks, &TASK_PARAMETER, &task, error))
        return NULL;
    if (folder ? !*folder : !sweep->dry_run)
        fail(error, FAULT_INPUT, "there is no folder for the results; name one with -o DIR");
    else if (memory && sweep->slurm)
        fail(error, FAULT_INPUT,
             "--memory is for runs made here; put 'options = --mem=SIZE' in [slurm]");
    sweep->bounds.processes = (int)processes;
    sweep->task = (int)task;
    sweep->experiment = absolute(operands[0]);
    sweep->folder = absolute(folder ? folder : "");
    sweep->folder_as_given = g_strdup(folder);
    return *error ? NULL : source_read(operands[0], error);
}

static bool take_up_journal(Sweep *sweep, GPtrArray *notices, GError **error)
{
    if (sweep->force && !sweep->dry_run && !journal_erase(sweep->journal, error))
        return false;
    if (!sweep->force && sweep->folder_as_given && !journal_resume(sweep->journal, error))
        return false;
    sweep->before = journal_tally(sweep->journal);
    if (sweep->before.outdated > 0)
        notice(notices, "another build of slotsim made %s in this folder; they do not count",
               counted(sweep->before.outdated, "run").text);
    cli_flush_notices(notices);
    return true;
}

typedef struct {
    const Sweep *sweep;
    Terminal terminal;
} Attendance;

static bool show_progress(void *self, const Progress *progress G_GNUC_UNUSED)
{
    Attendance *attendance = self;
    return sweep_show_progress(attendance->sweep, &attendance->terminal);
}

static void announce(void *attendance, const char *news)
{
    if (attendance)
        terminal_erase(&((Attendance *)attendance)->terminal);
    cli_print_notice(news);
}

static bool make_runs(const Sweep *sweep, PoolUse *use, GError **error)
{
    Attendance attendance = {sweep};
    terminal_begin(&attendance.terminal);
    const Watcher watcher = {show_progress, &attendance};
    const Execution execution = {sweep->plan, sweep->journal, sweep->bounds, &watcher};
    if (sweep->slurm) {
        g_autofree char *program = g_file_read_link(THIS_PROGRAM, NULL);
        slurm_run(&(Submission){execution, program, sweep->experiment, sweep->folder, announce},
                  error);
    } else {
        g_autoptr(GArray) runs = journal_missing(sweep->journal);
        if (!execute_runs(&execution, runs, use, error) && attendance.terminal.stopped) {
            g_clear_error(error);
            fail(error, FAULT_RUN, "interrupted with %s to go; run the same command to resume",
                 counted(journal_tally(sweep->journal).missing, "run").text);
        }
    }
    terminal_end(&attendance.terminal);
    return !*error;
}

static void conduct(Sweep *sweep, GPtrArray *notices, GError **error)
{
    g_autoptr(SweepFolder) folder = sweep_folder_open(sweep->folder, sweep->force, error);
    if (!folder)
        return;
    if (!sweep_folder_try_lock(folder))
        announce(NULL, "waiting for another sweep to finish with this folder");
    PoolUse use = {0};
    Outcome outcome;
    if (!sweep_folder_lock(folder, error) || !take_up_journal(sweep, notices, error) ||
        !make_runs(sweep, &use, error) ||
        !results_write(sweep->plan, sweep->journal, sweep->folder, &outcome, notices, error))
        return;
    cli_flush_notices(notices);
    sweep_print_outcome(sweep, &outcome, &use);
    fflush(stdout);
    if (!report_write(sweep->folder, error))
        return;
    if (!sweep->json)
        print_row(stdout, "Report", "%s/report.html", sweep->folder_as_given);
    fflush(stdout);
    if (outcome.failed > 0)
        fail(error, outcome.input_faults == sweep->plan->runs ? FAULT_INPUT : FAULT_RUN,
             "%s of %s failed; results.csv says why, and the same command tries them again",
             units_format(outcome.failed, SLOTSIM_COUNT).text,
             counted(sweep->plan->runs, "run").text);
}

void command_sweep(char **arguments, GPtrArray *notices, GError **error)
{
    g_auto(Sweep) sweep = {0};
    g_autoptr(Source) source = parse_options(arguments, &sweep, error);
    sweep.plan = source ? plan_read(source, error) : NULL;
    sweep.journal = sweep.plan ? journal_new(sweep.plan, sweep.folder, THIS_PROGRAM, error) : NULL;
    if (!sweep.journal)
        return;
    if (sweep.task != NO_TASK)
        slurm_run_task(&(Execution){sweep.plan, sweep.journal, sweep.bounds}, sweep.folder,
                       sweep.task, error);
    else if (!sweep.dry_run)
        conduct(&sweep, notices, error);
    else if (take_up_journal(&sweep, notices, error))
        sweep_print_plan(&sweep);
}
