/* Feeds the fuzzer's readers our examples, whole and cut short. */
#include "support/checks.h"

#include "fuzz/readers.h"

enum { CUTS = 5 };

/* Returns how many of the files under the path it accepts whole. */
static int feed_files(const FuzzReader *reader, const char *path)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    int accepted = 0;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *member = g_build_filename(path, name, NULL);
        accepted += feed_files(reader, member);
    }
    if (entries)
        return accepted;
    g_autofree char *bytes = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (size_t cut = 0; cut < CUTS; cut++)
        fuzz_feed(reader, bytes, size * cut / CUTS);
    return fuzz_feed(reader, bytes, size);
}

TEST(each_reader_takes_its_examples_and_survives_the_rest)
{
    static const char *const folders[] = {"platforms", "deployments", "workloads",
                                          "analysis/experiments", "tests/fuzz/seeds"};
    for (const FuzzReader *reader = FUZZ_READERS; reader->name; reader++) {
        int accepted = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
            accepted += feed_files(reader, folders[i]);
        assert_int_equal(accepted > 0, !g_str_equal(reader->name, "results")); /* none is kept */
    }
}

int main(void)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reader_takes_its_examples_and_survives_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
