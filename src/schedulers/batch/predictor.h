/* Predicts one worker's background usage from its past samples, and keeps the score. */
#ifndef BATCH_PREDICTOR_H
#define BATCH_PREDICTOR_H

#include <stdbool.h>

#include "model/random.h"

typedef struct Learner Learner;

/* It starts zeroed, but for the first two fields. */
typedef struct {
    bool has_network; /* or else it predicts the last sample */
    Random random;
    int64_t samples, steady; /* in all, and in a row that equal the last */
    double last;
    double squared_error, last_squared_error; /* sums: its own, and of predicting the last sample */
    Learner *learner;                         /* NULL while all samples are equal */
} Predictor;

void predictor_clear(Predictor *predictor);

/* Takes `count` equal samples. Each is scored against its prediction before it is learnt. */
void predictor_observe(Predictor *predictor, double usage, int64_t count);

/* The mean of the next `horizon` predictions, each fed back as if it were a sample. */
double predictor_forecast(const Predictor *predictor, int horizon);

#endif
