/* Shuffles so large that the fast model pools their fetches. */
#include "support/trial.h"
#include "support/unruly.h"

enum { HOSTS = 400, REDUCES = 250 };

/* Every route takes 2 ms, and a fetch of 4 bytes next to nothing more. */
static const char SLOW_STAR[] =
    PLATFORM("<cluster id='c' prefix='h' suffix='' radical='0-399' speed='1Gf' core='1' "
             "bw='100MBps' lat='1ms'/>");
static const char ONE_WAVE[] = ONE_JOB("<map tasks='400' work='1Gf' output='1kB'/>"
                                       "<reduce tasks='250' work='100Gf' output-ratio='0'/>");

TEST(a_pooled_fetch_waits_for_the_latency_of_each_that_it_stands_for)
{
    const Outcome *outcome =
        trial_run((Trial){SLOW_STAR, ONE_WAVE, "heartbeat=0 slowstart=1", MODEL_FAST});
    /* 399 fetches on 5 lanes. One by one they would take 80 turns; a pool has 13 members. */
    const double least_s = (HOSTS - 1) * 0.002 / 5, one_by_one_s = 80 * 0.002;
    double longest_s = 0;
    for (int task = 0; task < REDUCES; task++) {
        const slotsim_attempt *reduce = done_stay(outcome, 0, SLOTSIM_REDUCE, task);
        const double shuffle_s = reduce->input_end_s - reduce->start_s;
        assert_true(shuffle_s >= least_s && shuffle_s <= least_s + 13 * 0.002);
        longest_s = MAX(longest_s, shuffle_s);
    }
    assert_true(longest_s > one_by_one_s + 0.001);
}

TEST(a_reduce_reads_its_own_workers_part_of_a_pool_there)
{
    const Outcome *outcome = trial_run((Trial){SLOW_STAR, ONE_WAVE, "slowstart=0", MODEL_FAST});
    assert_close(figure(outcome, FIGURE_NETWORK_BYTES), (HOSTS - 1) * 1000.0);
}

TEST(kills_suspensions_and_replicas_lose_no_pooled_byte)
{
    static const char waves[] = ONE_JOB("<map tasks='900' work='2Gf' output='1MB'>"
                                        "<task output='0'/><task output='80MB'/></map>"
                                        "<reduce tasks='250' work='30Gf' output-ratio='0'/>");
    static const char *const settings[] = {"noise=0.3", "map-output=replicated slowstart=0"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        const Outcome *outcome = trial_run(
            (Trial){SLOW_STAR, waves, settings[i], MODEL_FAST, .policy = &UNRULY_SCHEDULER});
        assert_true(count_stays(outcome, SLOTSIM_KILLED) > 0);
        assert_true(count_stays(outcome, SLOTSIM_SUSPENDED) > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pooled_fetch_waits_for_the_latency_of_each_that_it_stands_for),
        cmocka_unit_test(a_reduce_reads_its_own_workers_part_of_a_pool_there),
        cmocka_unit_test(kills_suspensions_and_replicas_lose_no_pooled_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
