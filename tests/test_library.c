/* The public library, as a program that links it would use it. */
#include <glib/gstdio.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <slotsim/slotsim.h>

#include "support/checks.h"

static const char *const SORT[] = {"workloads/sort.xml", NULL};
#define RACK "platforms/one-rack.xml"

static slotsim_inputs *load(const char *const *settings)
{
    slotsim_inputs *inputs = slotsim_load(&(slotsim_files){RACK, SORT, .settings = settings}, NULL);
    assert_non_null(inputs);
    return inputs;
}

static double figure_of_run(slotsim_inputs *inputs, const char *scheduler, uint32_t seed,
                            const char *model, const char *key)
{
    slotsim_results *results =
        slotsim_run(inputs, scheduler, seed, &(slotsim_options){model, .check = true}, NULL);
    assert_non_null(results);
    const double value = slotsim_get_figure(results, 0, key);
    slotsim_free_results(results);
    return value;
}

TEST(a_run_leaves_its_inputs_as_they_were)
{
    static const char chain[] =
        "<workload><workflow id='w'><job id='a'><map tasks='2' input='1MB' work='1Gf'/></job>"
        "<job id='b' after='a'><map tasks='2' input='1MB' work='1Gf'/></job></workflow></workload>";
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("slotsim-XXXXXX", &path, NULL), NULL);
    assert_true(g_file_set_contents(path, chain, -1, NULL));
    slotsim_inputs *inputs =
        slotsim_load(&(slotsim_files){RACK, (const char *[]){path, NULL}}, NULL);
    g_unlink(path);
    const double before_s = figure_of_run(inputs, NULL, 7, NULL, "makespan_s");
    /* This merges jobs, and its model imposes settings. */
    assert_close(figure_of_run(inputs, "ws:conversion=cwc", 7, "paper", "jobs"), 1);
    assert_close(figure_of_run(inputs, "fifo", 7, "fast", "jobs"), 2);
    assert_true(figure_of_run(inputs, "fifo", 7, "fast", "makespan_s") == before_s);
    slotsim_free_inputs(inputs);
}

TEST(a_comparison_has_each_runs_own_figures_and_outlives_its_inputs)
{
    slotsim_inputs *inputs = load(NULL);
    const double alone_s = figure_of_run(inputs, "heft", 5, NULL, "makespan_s");
    slotsim_results *results =
        slotsim_compare(inputs, (const char *[]){"fifo", "heft", NULL}, 4, 2, NULL, NULL);
    slotsim_free_inputs(inputs);
    assert_int_equal(slotsim_run_count(results), 4);
    const slotsim_run_info last = slotsim_get_run(results, 3);
    assert_string_equal(last.scheduler, "heft");
    assert_true(last.seed == 5 && !last.error && !slotsim_has_folder(results));
    assert_true(slotsim_get_figure(results, 3, "makespan_s") == alone_s);
    assert_close(slotsim_get_figure(results, 0, "maps"), 160);
    assert_string_equal(slotsim_figure_key(results, 0, 0), "workflows");
    assert_true(isnan(slotsim_get_figure(results, 0, "profit")) &&
                isnan(slotsim_get_figure(results, 4, "maps")));
    assert_null(slotsim_get_run(results, -1).scheduler);

    g_autofree char *text = NULL;
    FILE *stream = open_memstream(&text, &(size_t){0});
    slotsim_print(results, stream);
    slotsim_print_json(results, stream);
    fclose(stream);
    assert_says(text, "Seeds             4 to 5");
    assert_says(text, "\"maps\": 160");
    slotsim_free_results(results);
}

TEST(faults_come_back_as_errors)
{
    slotsim_error error;
    assert_null(slotsim_load(&(slotsim_files){RACK}, &error));
    assert_says(error.message, "no workload");
    assert_null(slotsim_load(&(slotsim_files){SORT[0], SORT}, &error));
    assert_says(error.message, "workloads/sort.xml: this is a workload");

    slotsim_inputs *inputs = load(NULL);
    static const char *const aborts[] = {"no-such-option:1", NULL};
    const struct {
        const char *scheduler;
        slotsim_options options;
        const char *phrase;
    } cases[] = {
        {"fifi", {0}, "did you mean 'fifo'"},
        {"fifo", {"exakt"}, "did you mean 'exact'"},
        {"fifo", {"simgrid", aborts}, "SimGrid refuses"},
        {"fifo", {.trace.paje = true}, "needs a folder"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(slotsim_run(inputs, cases[i].scheduler, 1, &cases[i].options, &error));
        assert_int_equal(error.status, SLOTSIM_BAD_INPUT);
        assert_says(error.message, cases[i].phrase);
    }
    assert_null(slotsim_compare(inputs, (const char *[]){"fifo", NULL}, 1, 0, NULL, &error));
    assert_false(slotsim_write_report("no/such/folder", &error));
    slotsim_free_results(slotsim_run(inputs, NULL, 1, NULL, &error));
    assert_int_equal(error.status, SLOTSIM_OK);
    slotsim_free_inputs(inputs);
}

static void keep_notice(void *heard, const char *text)
{
    g_string_append(heard, text);
}

static bool stop_at_once(void *heard, const slotsim_progress *progress)
{
    g_string_append_printf(heard, " %d tasks", (int)progress->tasks);
    return false;
}

TEST(a_listener_hears_notices_and_can_stop_the_work)
{
    slotsim_inputs *inputs = load((const char *[]){"slowstart=0.5", NULL});
    g_autoptr(GString) heard = g_string_new(NULL);
    g_autofree char *folder = g_dir_make_tmp("slotsim-XXXXXX", NULL);
    const slotsim_options options = {"paper", .folder = folder,
                                     .listener = {keep_notice, stop_at_once, heard}};
    slotsim_error error;
    assert_null(slotsim_run(inputs, NULL, 1, &options, &error));
    assert_int_equal(error.status, SLOTSIM_FAILED);
    assert_says(heard->str, "always runs with slowstart=1");
    assert_says(heard->str, " 180 tasks");
    assert_int_equal(g_rmdir(folder), 0);
    slotsim_free_inputs(inputs);
}

TEST(a_program_may_ignore_its_children)
{
    slotsim_inputs *inputs = load(NULL);
    signal(SIGCHLD, SIG_IGN);
    slotsim_results *results =
        slotsim_compare(inputs, (const char *[]){"fifo", NULL}, 1, 3, NULL, NULL);
    signal(SIGCHLD, SIG_DFL);
    assert_close(slotsim_get_figure(results, 2, "maps"), 160);
    slotsim_free_results(results);
    slotsim_free_inputs(inputs);
}

static bool shell(const char *script, const char *folder)
{
    int status = -1;
    const char *command[] = {"sh", "-c", script, "sh", folder, NULL};
    return g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                        &status, NULL) &&
           status == 0;
}

/* Has fractions in a platform, its profiles, a setting, a parameter and every kind of output. */
static void write_everything(const char *scratch, const char *name)
{
    g_autofree char *folder = g_build_filename(scratch, name, NULL);
    g_autofree char *printed = g_build_filename(folder, "printed", NULL);
    const slotsim_files files = {"platforms/busy-lab.xml",
                                 (const char *[]){"workloads/six-jobs.tsv", NULL},
                                 .settings = (const char *[]){"heartbeat=1.5s", NULL}};
    slotsim_inputs *inputs = slotsim_load(&files, NULL);
    assert_non_null(inputs);
    slotsim_results *results =
        slotsim_compare(inputs, (const char *[]){"fifo", "ws:rho=0.5", NULL}, 1, 2,
                        &(slotsim_options){.folder = folder, .trace = {true, true}}, NULL);
    assert_true(results && slotsim_write_report(folder, NULL));
    FILE *stream = fopen(printed, "w");
    slotsim_print(results, stream);
    slotsim_print_json(results, stream);
    fclose(stream);
    slotsim_free_results(results);
    slotsim_free_inputs(inputs);
}

TEST(a_decimal_comma_in_the_callers_locale_changes_nothing)
{
    g_autofree char *scratch = g_dir_make_tmp("slotsim-XXXXXX", NULL);
    write_everything(scratch, "point");
    /* localedef complains of the categories that are left out, and writes this one. */
    shell("printf 'LC_NUMERIC\\ndecimal_point \",\"\\nthousands_sep \".\"\\ngrouping 3\\n"
          "END LC_NUMERIC\\n' | localedef -c \"$1/xx\" 2>/dev/null",
          scratch);
    g_setenv("LOCPATH", scratch, true);
    const bool has_locale = setlocale(LC_NUMERIC, "xx");
    g_unsetenv("LOCPATH");
    if (has_locale)
        write_everything(scratch, "comma");
    const char afterwards = *localeconv()->decimal_point;
    setlocale(LC_NUMERIC, "C");
    const bool same =
        has_locale && shell("diff -r -x manifest.json \"$1/point\" \"$1/comma\"", scratch);
    shell("rm -r \"$1\"", scratch);
    if (!has_locale) {
        g_clear_pointer(&scratch, g_free);
        skip();
    }
    assert_true(same && afterwards == ',');
}

#define BUILD_PLUGIN(name)                                                  \
    "echo 'const slotsim_scheduler slotsim_plugin = {1, \"" name "\"};' | " \
    "cc -shared -fPIC -I include -include slotsim/scheduler.h -x c - -o \"$1/mine.so\""

TEST(a_rebuilt_plugin_is_never_mistaken_for_its_earlier_build)
{
    g_autofree char *scratch = g_dir_make_tmp("slotsim-XXXXXX", NULL);
    g_autofree char *plugin = g_build_filename(scratch, "mine.so", NULL);
    const char *schedulers[] = {plugin, NULL};
    slotsim_inputs *inputs = load(NULL);
    assert_true(shell(BUILD_PLUGIN("old"), scratch));
    slotsim_results *results = slotsim_compare(inputs, schedulers, 1, 1, NULL, NULL);
    assert_true(shell(BUILD_PLUGIN("new"), scratch));
    slotsim_error error;
    assert_null(slotsim_compare(inputs, schedulers, 1, 1, NULL, &error));
    assert_says(error.message, "an earlier build of it is still loaded");
    slotsim_free_results(results);
    results = slotsim_compare(inputs, schedulers, 1, 1, NULL, NULL);
    assert_string_equal(slotsim_get_run(results, 0).scheduler, "new");
    slotsim_free_results(results);
    slotsim_free_inputs(inputs);
    shell("rm -r \"$1\"", scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_leaves_its_inputs_as_they_were),
        cmocka_unit_test(a_comparison_has_each_runs_own_figures_and_outlives_its_inputs),
        cmocka_unit_test(faults_come_back_as_errors),
        cmocka_unit_test(a_listener_hears_notices_and_can_stop_the_work),
        cmocka_unit_test(a_program_may_ignore_its_children),
        cmocka_unit_test(a_decimal_comma_in_the_callers_locale_changes_nothing),
        cmocka_unit_test(a_rebuilt_plugin_is_never_mistaken_for_its_earlier_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
