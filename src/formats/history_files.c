#include "formats/history_files.h"

#include <math.h>

#include "formats/trace_jobs.h"

static bool read_source(const Source *source, History *history, GPtrArray *notices, GError **error)
{
    if (jhist_recognise(source))
        return jhist_read(source, history, notices, error);
    if (rumen_recognise(source))
        return rumen_read(source, history, notices, error);
    return fail_at(error, (Origin){source->file, 0},
                   "not a record of past jobs; name a Rumen trace, a job history (.jhist), or a "
                   "folder of job histories");
}

bool history_read(History *history, const char *path, GPtrArray *notices, GError **error)
{
    g_autoptr(Source) source = source_read_any(path, error);
    return source && read_source(source, history, notices, error);
}

/* Over maps and reduces. The sizes are those of attempts that succeeded. */
typedef struct {
    double outcomes[RECORDED_KILLED + 1];
    double tasks[SLOTSIM_PHASES], declared[SLOTSIM_PHASES];
    double attempts, unsuccessful_attempts, located_maps, local_maps;
    double read_bytes, shuffle_bytes, written_bytes;
    double first_submit_s, last_finish_s;
    GHashTable *hosts;
} Totals;

static void add_task(Totals *totals, const History *history, const RecordedTask *task)
{
    const bool is_map = task->kind == RECORDED_MAP;
    totals->located_maps += is_map && task->split_host_count > 0;
    totals->attempts += task->attempt_count;
    for (int i = task->first_attempt; i < task->first_attempt + task->attempt_count; i++) {
        const RecordedAttempt *attempt = history_attempt(history, i);
        if (attempt->host >= 0)
            g_hash_table_add(totals->hosts, GINT_TO_POINTER(attempt->host));
        totals->unsuccessful_attempts += attempt->outcome != RECORDED_SUCCEEDED;
        if (attempt->outcome != RECORDED_SUCCEEDED)
            continue;
        totals->local_maps += attempt->locality == RECORDED_NODE_LOCAL;
        totals->read_bytes += is_map ? fmax(attempt->read_bytes, 0) : 0;
        totals->shuffle_bytes += fmax(attempt->shuffle_bytes, 0);
        totals->written_bytes += fmax(attempt->written_bytes, 0);
    }
}

static void add_job(Totals *totals, const History *history, const RecordedJob *job)
{
    totals->outcomes[job->outcome]++;
    totals->first_submit_s = fmin(totals->first_submit_s, job->submit_s);
    totals->last_finish_s = fmax(totals->last_finish_s, job->finish_s);
    for (RecordedKind kind = RECORDED_MAP; kind <= RECORDED_REDUCE; kind++) {
        totals->tasks[kind] += job->task_count[kind];
        totals->declared[kind] += MAX(job->declared_tasks[kind], 0);
        for (int i = 0; i < job->task_count[kind]; i++)
            add_task(totals, history, history_task(history, job, kind, i));
    }
}

static void add_facts(const History *history, const Import *into)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    Totals all = {.first_submit_s = NAN, .last_finish_s = NAN, .hosts = hosts};
    for (int job = 0; job < (int)history->jobs->len; job++)
        add_job(&all, history, history_job(history, job));
    const Fact facts[] = {
        {"jobs", "Jobs", history->jobs->len, SLOTSIM_COUNT},
        {"succeeded_jobs", "  succeeded", all.outcomes[RECORDED_SUCCEEDED], SLOTSIM_COUNT},
        {"failed_jobs", "  failed", all.outcomes[RECORDED_FAILED], SLOTSIM_COUNT},
        {"killed_jobs", "  killed", all.outcomes[RECORDED_KILLED], SLOTSIM_COUNT},
        {"maps", "Maps", all.tasks[RECORDED_MAP], SLOTSIM_COUNT},
        {"declared_maps", "  declared", all.declared[RECORDED_MAP], SLOTSIM_COUNT},
        {"maps_with_locations", "  with hosts", all.located_maps, SLOTSIM_COUNT},
        {"node_local_maps", "  node-local", all.local_maps, SLOTSIM_COUNT},
        {"reduces", "Reduces", all.tasks[RECORDED_REDUCE], SLOTSIM_COUNT},
        {"declared_reduces", "  declared", all.declared[RECORDED_REDUCE], SLOTSIM_COUNT},
        {"attempts", "Attempts", all.attempts, SLOTSIM_COUNT},
        {"unsuccessful_attempts", "  unsuccessful", all.unsuccessful_attempts, SLOTSIM_COUNT},
        {"hosts", "Hosts", g_hash_table_size(hosts), SLOTSIM_COUNT},
        {"input_bytes", "Input", all.read_bytes, SLOTSIM_BYTES},
        {"shuffle_bytes", "Shuffle", all.shuffle_bytes, SLOTSIM_BYTES},
        {"output_bytes", "Output", all.written_bytes, SLOTSIM_BYTES},
    };
    g_array_append_vals(into->facts, facts, G_N_ELEMENTS(facts));
    if (!isnan(all.last_finish_s))
        import_fact(into, "makespan_s", "Makespan",
                    whole_milliseconds(all.last_finish_s - all.first_submit_s), SLOTSIM_SECONDS);
}

bool history_import(const Source *source, const Import *into, GError **error)
{
    g_autoptr(History) history = history_new();
    if (!read_source(source, history, into->notices, error))
        return false;
    if (into->facts)
        add_facts(history, into);
    return (into->add_history ? into->add_history : history_replay)(history, source->file, into,
                                                                    error);
}
