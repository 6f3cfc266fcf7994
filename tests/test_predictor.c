/* The neural network, and the predictor of background load that it serves. */
#include "schedulers/batch/network.h"
#include "schedulers/batch/predictor.h"
#include "support/checks.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Predictor, predictor_clear)

/* One neuron has weight in the output. The others fire 0 whatever their input. */
TEST(a_step_of_training_is_as_worked_by_hand)
{
    Network network = {{{{0.5, 0.5}, 0.5}}, {2}, 1};
    for (int neuron = 1; neuron < NETWORK_HIDDEN; neuron++)
        network.hidden[neuron].bias = 100;
    const double inputs[NETWORK_INPUTS] = {0.2, 0.8};
    assert_close(network_output(&network, inputs), 0.5);
    network_train(&network, inputs, 0.9, 0.5);
    assert_close(network.hidden[0].weights[0], 0.505);
    assert_close(network.hidden[0].weights[1], 0.52);
    assert_close(network.hidden[0].bias, 0.475);
    assert_close(network.weights[0], 2.025);
    assert_close(network.bias, 0.95);
    assert_near(network_output(&network, inputs), 0.520928, 1e-6);
}

static Predictor with_network(uint32_t seed)
{
    return (Predictor){true, random_stream(seed, RANDOM_SCHEDULER, 0, 0, 0)};
}

/* Leaves in the predictor the mean errors over the last 100 of 300 samples. */
static void feed(Predictor *predictor, GRand *noise)
{
    for (int i = 0; i < 300; i++) {
        if (i == 200)
            predictor->squared_error = predictor->last_squared_error = 0;
        const double pattern = i % 4 < 2 ? 0.2 : 0.8;
        predictor_observe(predictor, noise ? g_rand_double(noise) : pattern, 1);
    }
    predictor->squared_error /= 100;
    predictor->last_squared_error /= 100;
}

TEST(the_network_learns_a_pattern_and_follows_it_ahead)
{
    for (uint32_t seed = 0; seed < 20; seed++) {
        g_auto(Predictor) predictor = with_network(seed);
        feed(&predictor, NULL);
        assert_close(predictor.last_squared_error, 0.18);
        assert_true(predictor.squared_error < 0.01);
        assert_near(predictor_forecast(&predictor, 2), 0.2, 0.05);
        assert_near(predictor_forecast(&predictor, 8), 0.5, 0.05);
    }
}

TEST(noise_cannot_be_predicted)
{
    for (uint32_t seed = 0; seed < 20; seed++) {
        g_autoptr(GRand) noise = g_rand_new_with_seed(seed);
        g_auto(Predictor) predictor = with_network(seed);
        feed(&predictor, noise);
        assert_true(predictor.squared_error > 0.05);
    }
}

TEST(the_last_value_serves_until_there_are_32_samples)
{
    g_auto(Predictor) predictor = with_network(1);
    assert_close(predictor_forecast(&predictor, 8), 0);
    for (int i = 1; i <= 32; i++) {
        predictor_observe(&predictor, i % 2 * 0.5, 1);
        assert_int_equal(predictor_forecast(&predictor, 8) == predictor.last, i < 32);
    }
    assert_close(predictor.squared_error, 32 * 0.25);
}

TEST(equal_samples_may_come_together_and_end_in_an_exact_forecast)
{
    static const struct {
        double usage;
        int count;
    } runs[] = {{0.3, 40}, {0.6, 3}, {0, 700}, {0.5, 2}};
    g_auto(Predictor) together = with_network(1);
    g_auto(Predictor) singly = with_network(1);
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        predictor_observe(&together, runs[i].usage, runs[i].count);
        for (int k = 0; k < runs[i].count; k++)
            predictor_observe(&singly, runs[i].usage, 1);
        assert_true(predictor_forecast(&together, 8) == predictor_forecast(&singly, 8));
    }
    assert_true(together.squared_error == singly.squared_error);
    assert_close(together.last_squared_error, 0.09 + 0.09 + 0.36 + 0.25);
    predictor_observe(&together, 0, (int64_t)1 << 50);
    assert_true(predictor_forecast(&together, 8) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_of_training_is_as_worked_by_hand),
        cmocka_unit_test(the_network_learns_a_pattern_and_follows_it_ahead),
        cmocka_unit_test(noise_cannot_be_predicted),
        cmocka_unit_test(the_last_value_serves_until_there_are_32_samples),
        cmocka_unit_test(equal_samples_may_come_together_and_end_in_an_exact_forecast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
