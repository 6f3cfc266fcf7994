/* Preemptions, backups and wasted slot time, under a policy that follows a script. */
#include <math.h>

#include "support/scripted.h"

#define TEN_SECONDS "<map tasks='1' work='10Gf' output='0'/>"

static const Outcome *play(const char *workload, const Move *moves)
{
    return scripted_run((Trial){STAR("0-1", "1"), workload}, moves);
}

TEST(each_fate_of_an_attempt_is_counted)
{
    static const struct {
        Move moves[7];
        double preemptions, backups, wasted_s;
    } cases[] = {
        {{{1, LAUNCH}}, 0, 0, 0},
        /* A suspension loses nothing. */
        {{{1, LAUNCH}, {3, SUSPEND}, {5, RESUME}}, 1, 0, 0},
        /* Starting again is no backup. */
        {{{1, LAUNCH}, {4, KILL}, {5, LAUNCH}}, 1, 0, 3},
        {{{1, LAUNCH}, {3, SUSPEND}, {5, RESUME}, {9, KILL}, {10, LAUNCH}}, 2, 0, 2 + 4},
        /* Killed out of its slot, which it had lost already. */
        {{{1, LAUNCH}, {3, SUSPEND}, {5, KILL}, {6, LAUNCH}}, 1, 0, 2},
        /* The original ends at 11 s, and its backup with it. */
        {{{1, LAUNCH}, {4, BACK_UP, 0, 1}}, 0, 1, 7},
        /* The backup finishes while the original is suspended. */
        {{{1, LAUNCH}, {3, SUSPEND}, {4, BACK_UP, 0, 1}}, 1, 1, 2},
        /* The first backup is killed after 1 s, and the second loses after 5. */
        {{{1, LAUNCH}, {2, BACK_UP, 0, 1}, {3, KILL, 1}, {6, BACK_UP, 0, 1}}, 1, 2, 1 + 5},
        /* A resumed backup is still one: it runs from 2 s to 3 and from 7 to 11. */
        {{{1, LAUNCH}, {2, BACK_UP, 0, 1}, {3, SUSPEND, 1}, {7, RESUME, 1}}, 1, 1, 1 + 4},
        /* A backup of the second attempt, which ends at 13 s. */
        {{{1, LAUNCH}, {2, KILL}, {3, LAUNCH}, {5, BACK_UP, 2, 1}}, 1, 1, 1 + 8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Outcome *outcome = play(ONE_JOB(TEN_SECONDS), cases[i].moves);
        assert_close(figure(outcome, FIGURE_PREEMPTIONS), cases[i].preemptions);
        assert_close(figure(outcome, FIGURE_BACKUPS), cases[i].backups);
        assert_close(figure(outcome, FIGURE_WASTED_SLOT_TIME), cases[i].wasted_s);
        assert_close(figure(outcome, FIGURE_MEAN_TASK_TIME), 10);
    }
}

/* Ann's job ends at 30 s and Bob's at 15, so their paces are 1/3 and 2/3. */
TEST(a_killed_attempt_slows_its_user_down)
{
    const Outcome *outcome =
        play(WORKLOAD("<workflow id='a' user='ann'><job id='j'>" TEN_SECONDS "</job></workflow>"
                      "<workflow id='b' user='bob'><job id='j'>" TEN_SECONDS "</job></workflow>"),
             (const Move[]){{1, LAUNCH}, {4, KILL}, {5, LAUNCH, 1}, {20, LAUNCH}, {0}});
    assert_close(figure(outcome, FIGURE_USER_FAIRNESS), 1 / (2 * (1.0 / 9 + 4.0 / 9)));
    assert_true(isnan(figure(outcome, FIGURE_QUEUE_FAIRNESS)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fate_of_an_attempt_is_counted),
        cmocka_unit_test(a_killed_attempt_slows_its_user_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
