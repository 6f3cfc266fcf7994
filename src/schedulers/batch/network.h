/* A neural network with one hidden layer and one output. Each neuron computes
 * sigmoid(Σ weight x input − bias). */
#ifndef BATCH_NETWORK_H
#define BATCH_NETWORK_H

#include "model/random.h"

enum { NETWORK_INPUTS = 4, NETWORK_HIDDEN = 8 };

typedef struct {
    struct {
        double weights[NETWORK_INPUTS], bias;
    } hidden[NETWORK_HIDDEN];
    double weights[NETWORK_HIDDEN], bias; /* of the output */
} Network;

/* With weights and biases uniform in ±0.5. */
Network network_new(Random *random);
double network_output(const Network *network, const double inputs[NETWORK_INPUTS]);
/* One step of gradient descent on half the squared error. */
void network_train(Network *network, const double inputs[NETWORK_INPUTS], double target,
                   double rate);

#endif
