#include "schedulers/batch/network.h"

#include <math.h>

Network network_new(Random *random)
{
    Network network;
    for (int neuron = 0; neuron < NETWORK_HIDDEN; neuron++) {
        for (int input = 0; input < NETWORK_INPUTS; input++)
            network.hidden[neuron].weights[input] = random_unit(random) - 0.5;
        network.hidden[neuron].bias = random_unit(random) - 0.5;
        network.weights[neuron] = random_unit(random) - 0.5;
    }
    network.bias = random_unit(random) - 0.5;
    return network;
}

static inline double fire(const double *weights, const double *inputs, int count, double bias)
{
    double sum = -bias;
    for (int i = 0; i < count; i++)
        sum += weights[i] * inputs[i];
    return 1 / (1 + exp(-sum));
}

static double forward(const Network *network, const double *inputs, double *hidden)
{
    for (int neuron = 0; neuron < NETWORK_HIDDEN; neuron++)
        hidden[neuron] = fire(network->hidden[neuron].weights, inputs, NETWORK_INPUTS,
                              network->hidden[neuron].bias);
    return fire(network->weights, hidden, NETWORK_HIDDEN, network->bias);
}

double network_output(const Network *network, const double inputs[NETWORK_INPUTS])
{
    double hidden[NETWORK_HIDDEN];
    return forward(network, inputs, hidden);
}

void network_train(Network *network, const double inputs[NETWORK_INPUTS], double target,
                   double rate)
{
    double hidden[NETWORK_HIDDEN];
    const double output = forward(network, inputs, hidden);
    const double step = rate * (target - output) * output * (1 - output);
    for (int neuron = 0; neuron < NETWORK_HIDDEN; neuron++) {
        const double own_step =
            step * network->weights[neuron] * hidden[neuron] * (1 - hidden[neuron]);
        for (int input = 0; input < NETWORK_INPUTS; input++)
            network->hidden[neuron].weights[input] += own_step * inputs[input];
        network->hidden[neuron].bias -= own_step;
        network->weights[neuron] += step * hidden[neuron];
    }
    network->bias -= step;
}
