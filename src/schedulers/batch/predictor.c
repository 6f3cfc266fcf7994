#include "schedulers/batch/predictor.h"

#include <glib.h>
#include <string.h>

#include "schedulers/batch/network.h"

enum { MEMORY = 256, WARM_UP = 32, STEPS_PER_SAMPLE = 20 };
static const double LEARNING_RATE = 0.5;

struct Learner {
    Network network;
    double samples[MEMORY]; /* a ring */
};

void predictor_clear(Predictor *predictor)
{
    g_clear_pointer(&predictor->learner, g_free);
}

/* All that it remembers is one value. There is then nothing to learn, and a sigmoid would only come
 * near the 0 of an unloaded worker. */
static bool is_steady(const Predictor *predictor)
{
    return predictor->steady >= MIN(predictor->samples, MEMORY);
}

static void recall_before(const Learner *learner, int64_t sample, double inputs[NETWORK_INPUTS])
{
    for (int i = 0; i < NETWORK_INPUTS; i++)
        inputs[i] = learner->samples[(sample - NETWORK_INPUTS + i) % MEMORY];
}

double predictor_forecast(const Predictor *predictor, int horizon)
{
    if (!predictor->has_network || predictor->samples < WARM_UP || is_steady(predictor))
        return predictor->last;
    double inputs[NETWORK_INPUTS], sum = 0;
    recall_before(predictor->learner, predictor->samples, inputs);
    for (int period = 0; period < horizon; period++) {
        const double next = network_output(&predictor->learner->network, inputs);
        memmove(inputs, inputs + 1, (NETWORK_INPUTS - 1) * sizeof *inputs);
        inputs[NETWORK_INPUTS - 1] = next;
        sum += next;
    }
    return sum / horizon;
}

static void learn(Predictor *predictor, double usage, double previous)
{
    if (!predictor->learner) {
        predictor->learner = g_new(Learner, 1);
        predictor->learner->network = network_new(&predictor->random);
        for (int i = 0; i < MEMORY; i++)
            predictor->learner->samples[i] = previous;
    }
    Learner *learner = predictor->learner;
    learner->samples[(predictor->samples - 1) % MEMORY] = usage;
    const int pairs = (int)MIN(predictor->samples, MEMORY) - NETWORK_INPUTS;
    for (int step = 0; pairs > 0 && step < STEPS_PER_SAMPLE; step++) {
        const int64_t target = predictor->samples - 1 - random_below(&predictor->random, pairs);
        double inputs[NETWORK_INPUTS];
        recall_before(learner, target, inputs);
        network_train(&learner->network, inputs, learner->samples[target % MEMORY], LEARNING_RATE);
    }
}

void predictor_observe(Predictor *predictor, double usage, int64_t count)
{
    for (; count > 0; count--) {
        const double previous = predictor->last;
        if (usage == previous && (!predictor->has_network || is_steady(predictor))) {
            predictor->samples += count;
            predictor->steady += count;
            return;
        }
        const double error = predictor_forecast(predictor, 1) - usage;
        predictor->squared_error += error * error;
        predictor->last_squared_error += (previous - usage) * (previous - usage);
        predictor->samples++;
        predictor->steady = usage == previous ? predictor->steady + 1 : 1;
        predictor->last = usage;
        if (predictor->has_network && (predictor->learner || !is_steady(predictor)))
            learn(predictor, usage, previous);
    }
}
