/* The pool's runners inherit the loaded inputs, and answer with each run's summary and groups. */
#include "experiment/batch.h"

#include <string.h>

typedef struct {
    RunRecord *records;
    const RunOptions *options;
    const Watcher *watcher;
    int64_t tasks_done; /* in the runs that have ended */
} Batch;

static bool run_record(void *self, int run, const Watcher *watcher, GString *answer, GError **error)
{
    const Batch *batch = self;
    RunOptions options = batch->options[run];
    options.watcher = watcher;
    g_autofree Groups *groups = NULL;
    options.groups = &groups;
    Summary summary;
    if (!run_scenario(&batch->records[run].scenario, &options, &summary, error))
        return false;
    g_string_append_len(answer, (const char *)&summary, sizeof summary);
    g_string_append_len(answer, (const char *)groups, (gssize)groups_size(groups));
    return true;
}

static bool take_summary(void *self, int run, const GString *answer, const GError *failure,
                         GError **error G_GNUC_UNUSED)
{
    Batch *batch = self;
    RunRecord *record = &batch->records[run];
    if (failure) {
        record->error = g_error_copy(failure);
    } else {
        memcpy(&record->summary, answer->str, sizeof(Summary));
        record->groups = g_memdup2(answer->str + sizeof(Summary), answer->len - sizeof(Summary));
    }
    const Workload *workload = record->scenario.workload;
    batch->tasks_done += workload->tasks[SLOTSIM_MAP] + workload->tasks[SLOTSIM_REDUCE];
    return true;
}

static bool show_total(void *self, const Progress *in_flight)
{
    const Batch *batch = self;
    Progress total = *in_flight;
    total.tasks_done += batch->tasks_done;
    return !batch->watcher || batch->watcher->keep_going(batch->watcher->self, &total);
}

bool batch_run(RunRecord *records, const RunOptions *options, int count, int processes,
               const Watcher *watcher, GError **error)
{
    Batch batch = {records, options, watcher};
    const PoolWork work = {count, NULL, run_record, take_summary, &batch};
    return pool_run(&work, (PoolBounds){processes}, &(Watcher){show_total, &batch}, NULL, error);
}
