/* The readers of recorded jobs, against what the examples say. */
#include <math.h>

#include "formats/history_files.h"
#include "support/checks.h"

static History *read_example(const char *path)
{
    History *history = history_new();
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    assert_true(history_read(history, path, notices, NULL));
    assert_int_equal(notices->len, 0);
    return history;
}

/* The seconds from the job's submission. */
#define assert_after(job, time_s, expected) \
    assert_true(fabs((time_s) - (job)->submit_s - (expected)) < 1e-9)

static void assert_host(const History *history, int host, const char *name, const char *rack)
{
    assert_string_equal(history_host(history, host)->name, name);
    assert_string_equal(history_host(history, host)->rack, rack);
}

static void rumen_jobs(void **state G_GNUC_UNUSED)
{
    g_autoptr(History) history = read_example("workloads/hadoop/rumen.json");
    assert_int_equal(history->jobs->len, 2);
    const RecordedJob *job = history_job(history, 0);
    assert_string_equal(job->name, "index");
    assert_int_equal(job->priority, 1);
    assert_false(job->yarn);
    assert_int_equal(job->master_host, -1);
    assert_true(history->epoch_ms + 1000 * job->submit_s == 1705309200000);
    assert_after(job, job->launch_s, 1);
    assert_after(job, job->finish_s, 36);
    assert_true(job->conf[CONF_SLOWSTART] == 0.5 && job->conf[CONF_BLOCK_BYTES] == 128 << 20);
    assert_memory_equal(job->task_count, ((int[]){2, 2, 1, 0}), sizeof job->task_count);

    const RecordedJob *next = history_job(history, 1);
    assert_int_equal(next->origin.line, 42);
    assert_after(job, next->submit_s, 30.5);
    assert_true(isnan(next->conf[CONF_SLOWSTART]));
    assert_true(history_task(history, next, RECORDED_MAP, 0)->output_bytes == 9e6);
}

static void rumen_tasks(void **state G_GNUC_UNUSED)
{
    g_autoptr(History) history = read_example("workloads/hadoop/rumen.json");
    const RecordedJob *job = history_job(history, 0);
    const RecordedTask *map = history_task(history, job, RECORDED_MAP, 0);
    assert_int_equal(map->split_host_count, 2);
    assert_host(history, history_split_host(history, map, 1), "cedar.lan", "west");
    const RecordedAttempt *attempt = history_attempt(history, map->successful_attempt);
    assert_int_equal(attempt->locality, RECORDED_NODE_LOCAL);
    assert_true(attempt->cpu_s == 7.5 && isnan(attempt->written_bytes));

    /* The maps stored 20 and 60 MB, and the reduces fetched 40. */
    const RecordedTask *retried = history_task(history, job, RECORDED_MAP, 1);
    assert_true(map->output_bytes == 10e6 && retried->output_bytes == 30e6);
    assert_true(retried->input_bytes == 60e6);
    assert_int_equal(retried->successful_attempt, retried->first_attempt + 1);
    attempt = history_attempt(history, retried->first_attempt);
    assert_int_equal(attempt->outcome, RECORDED_FAILED);
    assert_int_equal(attempt->locality, RECORDED_OFF_RACK);
    assert_after(job, attempt->assigned_s, 3.5);
    assert_int_equal(attempt[1].locality, RECORDED_RACK_LOCAL);
    assert_true(isnan(attempt[1].assigned_s));

    const RecordedTask *reduce = history_task(history, job, RECORDED_REDUCE, 0);
    assert_true(reduce->input_bytes == 30e6 && reduce->output_bytes == 6e6);
    attempt = history_attempt(history, reduce->successful_attempt);
    assert_host(history, attempt->host, "birch.lan", "east");
    assert_after(job, attempt->shuffle_end_s, 24);
    assert_after(job, attempt->sort_end_s, 25);
    assert_true(isnan(attempt[1].shuffle_end_s));
}

static void job_history(void **state G_GNUC_UNUSED)
{
    g_autoptr(History) history = read_example("workloads/hadoop/history");
    assert_int_equal(history->jobs->len, 1);
    const RecordedJob *job = history_job(history, 0);
    assert_true(job->yarn);
    assert_string_equal(job->queue, "root.reports");
    assert_string_equal(job->workflow, "query-12");
    assert_string_equal(history_host(history, job->master_host)->name, "elm.lan");
    assert_after(job, job->master_start_s, 2);
    assert_after(job, job->finish_s, 27.5);
    assert_true(job->conf[CONF_SLOWSTART] == 1 && job->conf[CONF_REDUCE_SPECULATION] == 1);
    assert_true(isnan(job->conf[CONF_HOST_MEMORY_MB]));

    /* The second map started and ended first. */
    const RecordedTask *map = history_task(history, job, RECORDED_MAP, 0);
    assert_true(map->input_bytes == 80e6 && map->output_bytes == 15e6);
    const RecordedAttempt *attempt = history_attempt(history, map->successful_attempt);
    assert_host(history, attempt->host, "ash.lan", "east");
    assert_after(job, attempt->start_s, 6);
    assert_after(job, attempt->finish_s, 15);
    assert_true(attempt->cpu_s == 8.25 && isnan(attempt->assigned_s));
    assert_int_equal(attempt[1].locality, RECORDED_RACK_LOCAL);

    const RecordedTask *reduce = history_task(history, job, RECORDED_REDUCE, 0);
    assert_int_equal(reduce->attempt_count, 2);
    assert_int_equal(reduce->outcome, RECORDED_SUCCEEDED);
    attempt = history_attempt(history, reduce->successful_attempt);
    assert_int_equal(attempt->locality, RECORDED_NO_SPLIT);
    assert_after(job, attempt->sort_end_s, 20.5);
    assert_int_equal(attempt[1].outcome, RECORDED_KILLED);
    assert_host(history, attempt[1].host, "birch.lan", "east");
}

static void files_share_their_clock_and_hosts(void **state G_GNUC_UNUSED)
{
    g_autoptr(History) history = read_example("workloads/hadoop/rumen.json");
    assert_true(history_read(history, "workloads/hadoop/history", NULL, NULL));
    assert_int_equal(history->hosts->len, 4);
    assert_after(history_job(history, 0), history_job(history, 2)->finish_s, 27.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rumen_jobs),
        cmocka_unit_test(rumen_tasks),
        cmocka_unit_test(job_history),
        cmocka_unit_test(files_share_their_clock_and_hosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
