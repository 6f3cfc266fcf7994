/* What the command line cannot reach: suspensions, and a trace too large to sort in memory. */
#include <glib/gstdio.h>
#include <math.h>

#include "experiment/choice.h"
#include "output/sorted_file.h"
#include "support/trial.h"
#include "support/unruly.h"

enum { PHASE = 2, TASK, ATTEMPT, START = 7, END = 10, OUTCOME };
enum { SEEDS = 40 };

static int make_folder(void **state)
{
    *state = g_dir_make_tmp("slotsim-XXXXXX", NULL);
    return *state == NULL;
}

static int remove_folder(void **state)
{
    g_autofree char *folder = *state;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    return g_rmdir(folder);
}

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* Lists of cells, without the header. */
static GPtrArray *read_rows(const char *folder, const char *name)
{
    g_autofree char *text = read_text(folder, name);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **line = lines + 1; **line; line++)
        g_ptr_array_add(rows, g_strsplit(*line, ",", -1));
    return rows;
}

static double number(const char *cell)
{
    return g_ascii_strtod(cell, NULL);
}

static void run_unruly(const char *folder, SharingModel model, uint32_t seed)
{
    g_autoptr(Inputs) inputs = trial_inputs(
        &(Trial){STAR("0-3", "2"),
                 ONE_JOB("<map tasks='150' input='200MB' work='3Gf' output-ratio='1'/><reduce "
                         "tasks='20' work='5Gf' output-ratio='0.5'/>"),
                 "replication=2"});
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    scenario_adapt_cluster(inputs->cluster, model, notices);
    g_autoptr(SchedulerChoice) scheduler = scheduler_configure(&UNRULY_SCHEDULER, NULL, NULL);
    const Scenario scenario = {inputs->cluster, inputs->workload, scheduler, model, .seed = seed};
    const RunOptions options = {folder, true, inputs, true, .trace.formats = {true, true}};
    Summary summary;
    g_autoptr(GError) error = NULL;
    if (!run_scenario(&scenario, &options, &summary, &error))
        fail_msg("%s", error->message);
}

static char **next_stay(const GPtrArray *stays, guint after)
{
    char **stay = stays->pdata[after];
    for (guint i = after + 1; i < stays->len; i++) {
        char **next = stays->pdata[i];
        if (g_str_equal(next[PHASE], stay[PHASE]) && g_str_equal(next[TASK], stay[TASK]) &&
            g_str_equal(next[ATTEMPT], stay[ATTEMPT]))
            return next;
    }
    return NULL;
}

static int count_matches(const char *text, const char *pattern)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);
    return (int)g_strv_length(parts) - 1;
}

/* The length of the suspension that follows the stay, or 0 if the trace has none. */
static double suspended_s(const json_t *events, char **stay, const char *outcome)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *name = "", *phase = "", *found_outcome = "";
        double start_us = 0, length_us = 0, task = 0, attempt = 0;
        if (json_unpack(json_array_get(events, i), "{ss sF sF s{ss sF sF ss}}", "name", &name, "ts",
                        &start_us, "dur", &length_us, "args", "phase", &phase, "task", &task,
                        "attempt", &attempt, "outcome", &found_outcome) == 0 &&
            g_str_equal(name, "suspended") && g_str_equal(phase, stay[PHASE]) &&
            task == number(stay[TASK]) && attempt == number(stay[ATTEMPT]) &&
            fabs(start_us / 1e6 - number(stay[END])) < 1e-8 && g_str_equal(found_outcome, outcome))
            return length_us / 1e6;
    }
    return 0;
}

static void check_suspensions(const char *folder, int *all_resumed, int *all_killed)
{
    g_autoptr(GPtrArray) stays = read_rows(folder, "tasks.csv");
    g_autofree char *json = read_text(folder, "trace.json"),
                    *paje = read_text(folder, "trace.paje");
    g_autoptr(json_t) trace = json_loads(json, 0, NULL);
    const json_t *events = json_object_get(trace, "traceEvents");
    int resumed = 0, killed = 0;
    for (guint i = 0; i < stays->len; i++) {
        char **stay = stays->pdata[i], **next = next_stay(stays, i);
        if (!g_str_equal(stay[OUTCOME], "suspended"))
            continue;
        const double length_s = suspended_s(events, stay, next ? "resumed" : "killed");
        if (next && number(next[START]) > number(stay[END])) {
            assert_near(length_s, number(next[START]) - number(stay[END]), 1e-8);
            resumed++;
        }
        killed += !next && length_s > 0;
    }
    assert_int_equal(count_matches(json, "\"name\":\"suspended\""), resumed + killed);
    assert_int_equal(count_matches(paje, " _\\d+ suspended "), resumed + killed);
    *all_resumed += resumed;
    *all_killed += killed;
}

TEST(a_suspension_fills_the_gap_between_two_stays)
{
    for (SharingModel model = MODEL_FAST; model <= MODEL_PAPER; model++) {
        int resumed = 0, killed = 0;
        for (uint32_t seed = 0; seed < SEEDS && !(resumed && killed); seed++) {
            run_unruly(*state, model, seed);
            check_suspensions(*state, &resumed, &killed);
        }
        assert_true(resumed > 0 && killed > 0);
    }
}

TEST(link_use_adds_up_despite_kills_and_suspensions)
{
    for (uint32_t seed = 0; seed < 9; seed++) {
        run_unruly(*state, (SharingModel)(seed % MODEL_PAPER), seed);
        g_autoptr(GPtrArray) links = read_rows(*state, "links.csv");
        g_autoptr(GPtrArray) bins = read_rows(*state, "link_use.csv");
        assert_int_equal(links->len, 8);
        for (guint i = 0; i < links->len; i++) {
            char **link = links->pdata[i];
            double bytes = 0;
            for (guint j = 0; j < bins->len; j++) {
                char **bin = bins->pdata[j];
                if (g_str_equal(bin[0], link[0]))
                    bytes += 100e6 * (number(bin[2]) - number(bin[1])) * number(bin[3]);
            }
            assert_near(bytes, number(link[1]), 1e-6);
        }
    }
}

TEST(many_batches_merge_in_order_and_keep_ties)
{
    enum { KEYS = 101, ROUNDS = 1000, STEP = 37, WIDTH = 150 };
    SortedFile *file = sorted_file_open(*state, "lines", NULL);
    for (int i = 0; i < KEYS * ROUNDS; i++) {
        const int key = i * STEP % KEYS;
        g_string_append_printf(sorted_file_line(file, key), "%-*d\n", WIDTH - 1,
                               key * ROUNDS + i / KEYS);
    }
    assert_true(sorted_file_close(file, NULL));
    g_autofree char *text = read_text(*state, "lines");
    assert_int_equal(strlen(text), KEYS * ROUNDS * WIDTH);
    for (size_t i = 0; i < (size_t)KEYS * ROUNDS; i++)
        assert_int_equal(g_ascii_strtoll(text + i * WIDTH, NULL, 10), i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suspension_fills_the_gap_between_two_stays),
        cmocka_unit_test(link_use_adds_up_despite_kills_and_suspensions),
        cmocka_unit_test(many_batches_merge_in_order_and_keep_ties),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
