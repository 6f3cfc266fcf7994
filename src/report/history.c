#include "report/history.h"

#include <math.h>
#include <string.h>

#include "report/values.h"

/* What a whole page holds, to stay small whatever the workload. */
enum { MOST_WORKFLOWS = 12000, MOST_CHAIN_JOBS = 12000, MOST_JOB_TIMES = 1001 };

enum { WAITING, READING, SHUFFLING, COMPUTING, WRITING, CAUSES };

typedef struct {
    char *name;
    double submit_s, deadline_s, end_s, tardiness_s;
    GHashTable *jobs; /* name to row + 1 */
    int last_job;
} PastWorkflow;

typedef struct {
    char *name;
    const PastWorkflow *workflow;
    double ready_s, end_s;
    int previous;              /* the job of its workflow that ended before it, or -1 */
    Stay last[SLOTSIM_PHASES]; /* the stay that finished each phase; all zeros if none did */
} PastJob;

struct RunHistory {
    GPtrArray *workflows;
    GHashTable *by_name;
    GArray *jobs;
    GStringChunk *names;
    size_t name_bytes;
};

static PastJob *job_at(const RunHistory *history, int row)
{
    return &g_array_index(history->jobs, PastJob, row);
}

static bool add_workflow(void *self, const Row *row, GError **error G_GNUC_UNUSED)
{
    RunHistory *history = self;
    PastWorkflow *workflow = g_new(PastWorkflow, 1);
    *workflow = (PastWorkflow){.name = g_string_chunk_insert(history->names, row->text[0]),
                               .submit_s = row->number[1],
                               .deadline_s = row->number[2],
                               .end_s = row->number[3],
                               .tardiness_s = row->number[4],
                               .jobs = g_hash_table_new(g_str_hash, g_str_equal),
                               .last_job = -1};
    g_ptr_array_add(history->workflows, workflow);
    g_hash_table_insert(history->by_name, workflow->name, workflow);
    return true;
}

static bool add_job(void *self, const Row *row, GError **error)
{
    RunHistory *history = self;
    PastWorkflow *workflow = g_hash_table_lookup(history->by_name, row->text[0]);
    if (!workflow)
        return fail_at(error, row->origin, "workflow '%s' is not in workflows.csv" REMEDY,
                       row->text[0]);
    const PastJob job = {g_string_chunk_insert(history->names, row->text[1]), workflow,
                         row->number[2], row->number[3], workflow->last_job};
    workflow->last_job = (int)history->jobs->len;
    g_array_append_val(history->jobs, job);
    g_hash_table_insert(workflow->jobs, job.name, GINT_TO_POINTER(workflow->last_job + 1));
    history->name_bytes += strlen(workflow->name) + strlen(job.name) + sizeof "['',''],";
    return true;
}

static void free_workflow(void *workflow)
{
    g_hash_table_unref(((PastWorkflow *)workflow)->jobs);
    g_free(workflow);
}

/* Rejected workflows rank with those that were just in time. */
static int latest_first(const void *left, const void *right)
{
    const double a = fmax((*(PastWorkflow *const *)left)->tardiness_s, 0);
    const double b = fmax((*(PastWorkflow *const *)right)->tardiness_s, 0);
    return (a < b) - (a > b);
}

RunHistory *run_history_read(const char *folder, GError **error)
{
    static const Column workflow_columns[] = {{"workflow"},
                                              {"submit_s", COLUMN_AMOUNT},
                                              {"deadline_s", COLUMN_OPTIONAL},
                                              {"end_s", COLUMN_OPTIONAL},
                                              {"tardiness_s", COLUMN_OPTIONAL},
                                              {0}};
    static const Column job_columns[] = {
        {"workflow"}, {"job"}, {"ready_s", COLUMN_AMOUNT}, {"end_s", COLUMN_AMOUNT}, {0}};
    g_autoptr(RunHistory) history = g_new(RunHistory, 1);
    *history = (RunHistory){g_ptr_array_new_with_free_func(free_workflow),
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_array_new(false, false, sizeof(PastJob)), g_string_chunk_new(4096)};
    if (!rows_read(folder, "workflows.csv", workflow_columns, add_workflow, history, error) ||
        !rows_read(folder, "jobs.csv", job_columns, add_job, history, error))
        return NULL;
    g_ptr_array_sort(history->workflows, latest_first);
    return g_steal_pointer(&history);
}

void run_history_free(RunHistory *history)
{
    g_ptr_array_unref(history->workflows);
    g_hash_table_unref(history->by_name);
    g_array_unref(history->jobs);
    g_string_chunk_free(history->names);
    g_free(history);
}

int run_history_find_job(const RunHistory *history, const char *workflow, const char *job)
{
    const PastWorkflow *found = g_hash_table_lookup(history->by_name, workflow);
    return found ? GPOINTER_TO_INT(g_hash_table_lookup(found->jobs, job)) - 1 : -1;
}

void run_history_note_stay(RunHistory *history, const Stay *stay)
{
    Stay *last = &job_at(history, stay->job)->last[stay->phase];
    if (stay->outcome == STAY_DONE && stay->end_s >= last->end_s)
        *last = *stay;
}

size_t run_history_name_bytes(const RunHistory *history)
{
    return history->name_bytes;
}

json_t *run_history_job_names(const RunHistory *history)
{
    json_t *names = json_array();
    for (int row = 0; row < (int)history->jobs->len; row++) {
        const PastJob *job = job_at(history, row);
        json_array_append_new(
            names, json_pack("[oo]", json_text(job->workflow->name), json_text(job->name)));
    }
    return names;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

json_t *run_history_job_times(const RunHistory *history)
{
    const gint64 count = history->jobs->len, kept = MIN(count, MOST_JOB_TIMES);
    g_autofree double *times = g_new(double, count + 1);
    for (int row = 0; row < count; row++)
        times[row] = job_at(history, row)->end_s - job_at(history, row)->ready_s;
    qsort(times, (size_t)count, sizeof *times, ascending);
    for (gint64 rank = 1; rank < kept; rank++)
        times[rank] = times[rank * (count - 1) / (kept - 1)];
    return numbers(times, (int)kept);
}

/* Follows the job's last map and then its last reduce. What the reduce did before the map ended
 * held nothing up, so the clock only moves forward and the parts add up to the job's time. */
static void split_job_time(const PastJob *job, double from_s, double parts_s[CAUSES])
{
    double clock_s = from_s;
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
        const Stay *stay = &job->last[phase];
        const double ends_s[] = {stay->start_s, stay->input_end_s, stay->compute_end_s,
                                 stay->end_s};
        const int causes[] = {WAITING, phase == SLOTSIM_MAP ? READING : SHUFFLING, COMPUTING,
                              WRITING};
        for (size_t step = 0; step < G_N_ELEMENTS(causes); step++) {
            parts_s[causes[step]] += fmax(ends_s[step] - clock_s, 0);
            clock_s = fmax(clock_s, ends_s[step]);
        }
    }
    parts_s[WAITING] += fmax(job->end_s - clock_s, 0);
}

/* The job whose end made this one ready, or -1. */
static int critical_predecessor(const RunHistory *history, const PastJob *job)
{
    if (job->ready_s <= job->workflow->submit_s)
        return -1;
    int row = job->previous;
    while (row >= 0 && job_at(history, row)->end_s != job->ready_s)
        row = job_at(history, row)->previous;
    return row;
}

/* The totals are always given; the chain's jobs, last first, while there is room. */
static void explain_delay(const RunHistory *history, const PastWorkflow *workflow, json_t *object,
                          double *room)
{
    double totals_s[CAUSES] = {0};
    g_autoptr(json_t) chain = json_array();
    for (int row = workflow->last_job; row >= 0;) {
        const PastJob *job = job_at(history, row);
        double parts_s[CAUSES] = {0};
        row = critical_predecessor(history, job);
        split_job_time(job, row < 0 ? workflow->submit_s : job->ready_s, parts_s);
        for (int cause = 0; cause < CAUSES; cause++)
            totals_s[cause] += parts_s[cause];
        if (--*room >= 0)
            json_array_append_new(
                chain, json_pack("[oo]", json_text(job->name), numbers(parts_s, CAUSES)));
    }
    json_object_set_new(object, "delay", numbers(totals_s, CAUSES));
    if (*room >= 0)
        json_object_set(object, "chain", chain);
}

json_t *run_history_workflows(const RunHistory *history, double share)
{
    json_t *list = json_array();
    double room = MOST_CHAIN_JOBS * share;
    for (guint i = 0; i < history->workflows->len && i < MOST_WORKFLOWS * share; i++) {
        const PastWorkflow *workflow = history->workflows->pdata[i];
        json_t *object = json_pack("{so so so so}", "name", json_text(workflow->name), "submit",
                                   number(workflow->submit_s), "deadline",
                                   number(workflow->deadline_s), "end", number(workflow->end_s));
        if (workflow->tardiness_s > 0)
            explain_delay(history, workflow, object, &room);
        json_array_append_new(list, object);
    }
    return list;
}
