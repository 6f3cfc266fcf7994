/* The search for the order of the workflows, against trying every order. */
#include <math.h>

#include "schedulers/profit/sequence.h"
#include "support/checks.h"

TEST(a_claim_waits_only_for_the_resources_that_it_needs)
{
    double busy_s[RESOURCES] = {[MAP_SLOTS] = 10, [REDUCE_SLOTS] = 50, [LINKS] = 20};
    assert_close(claim_serve(&(Claim){{[MAP_SLOTS] = 5}, .lag_s = 2}, busy_s), 10 + 5 + 2);
    assert_close(claim_serve(&(Claim){{[MAP_SLOTS] = 1, [LINKS] = 3}}, busy_s), 20 + 3);
    assert_close(claim_serve(&(Claim){{[MAP_SLOTS] = 1}, .path_s = 40}, busy_s), 40);
}

static void draw_claims(GRand *random, Claim *claims, int count)
{
    for (int i = 0; i < count; i++)
        claims[i] = (Claim){{g_rand_double_range(random, 1, 10), g_rand_double_range(random, 0, 5)},
                            .lag_s = g_rand_double_range(random, 0, 3),
                            .due_s = g_rand_double_range(random, 0, 4.0 * count),
                            .weight = g_rand_double_range(random, 1, 10),
                            .owner = GINT_TO_POINTER(i)};
}

static void exchange(Claim *a, Claim *b)
{
    const Claim kept = *a;
    *a = *b;
    *b = kept;
}

static double least_cost(Claim *claims, int count, int fixed)
{
    double least = fixed == count ? sequence_cost(claims, count) : INFINITY;
    for (int i = fixed; i < count; i++) {
        exchange(&claims[fixed], &claims[i]);
        least = fmin(least, least_cost(claims, count, fixed + 1));
        exchange(&claims[fixed], &claims[i]);
    }
    return least;
}

TEST(it_nearly_always_finds_the_best_order_of_a_few)
{
    enum { CLAIMS = 6, INSTANCES = 100 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int optimal = 0;
    for (int i = 0; i < INSTANCES; i++) {
        Claim claims[CLAIMS];
        draw_claims(random, claims, CLAIMS);
        const double least = least_cost(claims, CLAIMS, 0);
        sequence_improve(claims, CLAIMS, CLAIMS, 0);
        optimal += sequence_cost(claims, CLAIMS) <= least * (1 + 1e-9);
    }
    assert_in_range(optimal, 95, INSTANCES);
}

TEST(it_keeps_every_claim_and_never_makes_an_order_worse)
{
    enum { MOST_CLAIMS = 60 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int count = 0; count <= MOST_CLAIMS; count++) {
        Claim claims[MOST_CLAIMS];
        draw_claims(random, claims, count);
        const double before = sequence_cost(claims, count);
        sequence_improve(claims, count, g_rand_int_range(random, 0, count + 1), count % 3 * 1e4);
        assert_true(sequence_cost(claims, count) <= before);
        guint64 seen = 0;
        for (int i = 0; i < count; i++)
            seen |= (guint64)1 << GPOINTER_TO_INT(claims[i].owner);
        assert_int_equal(seen, ((guint64)1 << count) - 1);
    }
}

/* All are late, so the order is by need over weight. */
TEST(a_newcomer_finds_its_place_in_a_long_order_without_a_search)
{
    for (int count = 1000; count <= 5000; count += 4000) {
        g_autofree Claim *claims = g_new(Claim, count);
        for (int i = 0; i < count; i++)
            claims[i] = (Claim){{i + 1}, .weight = 1};
        claims[count - 1].needs_s[MAP_SLOTS] = 10.5;
        sequence_improve(claims, count, 1, 0);
        assert_close(claims[10].needs_s[MAP_SLOTS], 10.5);
        assert_close(claims[count - 1].needs_s[MAP_SLOTS], count - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_claim_waits_only_for_the_resources_that_it_needs),
        cmocka_unit_test(it_nearly_always_finds_the_best_order_of_a_few),
        cmocka_unit_test(it_keeps_every_claim_and_never_makes_an_order_worse),
        cmocka_unit_test(a_newcomer_finds_its_place_in_a_long_order_without_a_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
