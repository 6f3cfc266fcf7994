/* Task-time noise: how much more or less work an attempt has than its task declares. */
#ifndef MODEL_NOISE_H
#define MODEL_NOISE_H

#include "model/random.h"
#include "model/scenario.h"

/* Log-normal, with mean 1 and standard deviation `noise`. The worker has no part in it, so every
 * scheduler meets the same costs. */
static inline double noise_factor(double noise, uint32_t seed, const slotsim_attempt *attempt)
{
    if (noise == 0)
        return 1;
    Random random = random_stream(seed, RANDOM_NOISE, attempt->job, attempt->task,
                                  attempt->number * SLOTSIM_PHASES + (int)attempt->phase);
    return random_log_normal(&random, noise);
}

static inline double scenario_noise(const Scenario *scenario, const slotsim_attempt *attempt)
{
    return noise_factor(scenario_setting(scenario, SET_NOISE), scenario->seed, attempt);
}

#endif
