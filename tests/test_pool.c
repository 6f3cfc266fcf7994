/* The pool, with runs that wait for each other through shared memory. */
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "experiment/pool.h"
#include "support/checks.h"

enum { MOST_RUNS = 40, PATIENCE_MS = 60000 };

typedef struct {
    atomic_int starts[MOST_RUNS], stops, going, most_going;
    /* Written by the parent alone: */
    int takes[MOST_RUNS];
    pid_t runners[MOST_RUNS];
    char failures[MOST_RUNS][100];
} Log;

static int open_log(void **state)
{
    *state = child_share_memory(sizeof(Log), NULL);
    return 0;
}

static int close_log(void **state)
{
    return munmap(*state, sizeof(Log));
}

static void await(const atomic_int *count)
{
    for (int waited = 0; *count == 0 && waited < PATIENCE_MS; waited++)
        g_usleep(G_TIME_SPAN_MILLISECOND);
}

static bool await_stop(Log *log, const Watcher *watcher, GError **error)
{
    for (int waited = 0; watcher->keep_going(watcher->self, &(Progress){0}); waited++) {
        if (waited == PATIENCE_MS)
            return true;
        g_usleep(G_TIME_SPAN_MILLISECOND);
    }
    log->stops++;
    return fail_as_interrupted(error);
}

static bool name_runner(void *self, int run, const Watcher *watcher G_GNUC_UNUSED, GString *answer,
                        GError **error G_GNUC_UNUSED)
{
    ((Log *)self)->starts[run]++;
    g_string_printf(answer, "%d", getpid());
    return true;
}

static bool take(void *self, int run, const GString *answer, const GError *failure,
                 GError **error G_GNUC_UNUSED)
{
    Log *log = self;
    log->takes[run]++;
    if (failure)
        g_strlcpy(log->failures[run], failure->message, sizeof log->failures[run]);
    else
        log->runners[run] = (pid_t)g_ascii_strtoll(answer->str, NULL, 10);
    return true;
}

static void each_run_is_made_once(void **state)
{
    Log *log = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20; trial++) {
        *log = (Log){0};
        int groups[MOST_RUNS] = {0};
        const int count = g_rand_int_range(random, 1, MOST_RUNS);
        for (int run = 1; run < count; run++)
            groups[run] = groups[run - 1] + (g_rand_int_range(random, 0, 4) == 0);
        const PoolBounds bounds = {g_rand_int_range(random, 1, 6), 1e12};
        PoolUse use;
        assert_true(
            pool_run(&(PoolWork){count, groups, name_runner, take, log}, bounds, NULL, &use, NULL));
        assert_int_equal(use.most_at_once, MIN(bounds.processes, count));
        for (int run = 0; run < MOST_RUNS; run++) {
            assert_int_equal(log->starts[run], run < count);
            assert_int_equal(log->takes[run], run < count);
        }
    }
}

/* Neither group gets a run ahead of the other. */
static bool keep_in_step(void *self, int run, const Watcher *watcher, GString *answer,
                         GError **error)
{
    name_runner(self, run, watcher, answer, error);
    await(&((Log *)self)->starts[(run + 3) % 6]);
    return true;
}

static void a_runner_keeps_to_its_group(void **state)
{
    Log *log = *state;
    const PoolWork work = {6, (const int[]){7, 7, 7, 9, 9, 9}, keep_in_step, take, log};
    assert_true(pool_run(&work, (PoolBounds){2, 1e12}, NULL, NULL, NULL));
    assert_int_not_equal(log->runners[0], log->runners[3]);
    for (int run = 0; run < 6; run++)
        assert_int_equal(log->runners[run], log->runners[run < 3 ? 0 : 3]);
}

static bool die_on_odd_runs(void *self, int run, const Watcher *watcher, GString *answer,
                            GError **error)
{
    if (run % 2 == 1)
        raise(run == 1 ? SIGKILL : SIGUSR1);
    return name_runner(self, run, watcher, answer, error);
}

static void a_runner_that_dies_loses_one_run(void **state)
{
    Log *log = *state;
    assert_true(pool_run(&(PoolWork){5, NULL, die_on_odd_runs, take, log}, (PoolBounds){1}, NULL,
                         NULL, NULL));
    assert_says(log->failures[1], "was killed");
    assert_says(log->failures[3], "crashed");
    for (int run = 0; run < 5; run += 2)
        assert_true(log->runners[run] > 0);
}

/* Each says that it takes 40 GB. The first three go on until one of them has been stopped. */
static bool be_large(void *self, int run, const Watcher *watcher, GString *answer, GError **error)
{
    Log *log = self;
    watcher->weigh(watcher->self, 40e9);
    name_runner(self, run, watcher, answer, error);
    if (run == 2 && log->starts[2] == 1)
        return await_stop(log, watcher, error);
    const int going = ++log->going;
    if (going > log->most_going)
        log->most_going = going;
    await(&log->stops);
    g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    log->going--;
    return true;
}

static void runs_that_outgrow_the_memory_take_turns(void **state)
{
    Log *log = *state;
    PoolUse use;
    assert_true(pool_run(&(PoolWork){8, NULL, be_large, take, log}, (PoolBounds){3, 100e9}, NULL,
                         &use, NULL));
    assert_int_equal(log->stops, 1);
    assert_int_equal(log->most_going, 2);
    assert_close(use.peak_bytes, 40e9);
    for (int run = 0; run < 8; run++) {
        assert_int_equal(log->starts[run], run == 2 ? 2 : 1);
        assert_int_equal(log->takes[run], 1);
        assert_string_equal(log->failures[run], "");
    }
}

static void a_run_larger_than_the_memory_still_goes_ahead(void **state)
{
    Log *log = *state;
    log->stops = 1;
    assert_true(pool_run(&(PoolWork){2, NULL, be_large, take, log}, (PoolBounds){1, 1e9}, NULL,
                         NULL, NULL));
    assert_true(log->runners[0] > 0 && log->runners[1] > 0);
}

static bool be_endless(void *self, int run, const Watcher *watcher, GString *answer, GError **error)
{
    return name_runner(self, run, watcher, answer, error) && await_stop(self, watcher, error);
}

static bool refuse(void *self G_GNUC_UNUSED, const Progress *progress G_GNUC_UNUSED)
{
    return false;
}

static void a_stopped_run_is_no_failure(void **state)
{
    Log *log = *state;
    g_autoptr(GError) error = NULL;
    assert_false(pool_run(&(PoolWork){4, NULL, be_endless, take, log}, (PoolBounds){2, 1e12},
                          &(Watcher){refuse}, NULL, &error));
    assert_says(error->message, "interrupted");
    assert_int_equal(log->stops, 2);
    for (int run = 0; run < 4; run++)
        assert_int_equal(log->takes[run], 0);
}

#define LOGGED(test) cmocka_unit_test_setup_teardown(test, open_log, close_log)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOGGED(each_run_is_made_once),
        LOGGED(a_runner_keeps_to_its_group),
        LOGGED(a_runner_that_dies_loses_one_run),
        LOGGED(runs_that_outgrow_the_memory_take_turns),
        LOGGED(a_run_larger_than_the_memory_still_goes_ahead),
        LOGGED(a_stopped_run_is_no_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
