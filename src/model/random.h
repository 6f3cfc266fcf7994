/* Random streams, each a pure function of the seed, a concern and the thing it is drawn for. What a
 * scheduler does can therefore never change where input lies or what a task costs. */
#ifndef MODEL_RANDOM_H
#define MODEL_RANDOM_H

/* Philox needs no vector intrinsics, whose headers would triple the time to compile a file. */
#define R123_USE_SSE 0
#define R123_USE_X86INTRIN_H 0

#include <Random123/philox.h>
#include <math.h>
#include <stdint.h>

/* Results depend on these numbers: add to the end. */
typedef enum {
    RANDOM_INPUT_PLACEMENT,
    RANDOM_OUTPUT_PLACEMENT,
    RANDOM_REPLICA_CHOICE,
    RANDOM_FETCH_ORDER,
    RANDOM_SCHEDULER,
    RANDOM_IMPORT,
    RANDOM_GENERATOR,
    RANDOM_TRAFFIC,
    RANDOM_NOISE,
    RANDOM_SENDER,
} Concern;

typedef struct {
    philox4x32_key_t key;
    philox4x32_ctr_t counter, drawn;
    int unused;
} Random;

static inline Random random_stream(uint32_t seed, Concern concern, int job, int task, int part)
{
    return (Random){.key = {{seed, concern}},
                    .counter = {{(uint32_t)job, (uint32_t)task, (uint32_t)part, 0}}};
}

static inline uint32_t random_bits(Random *random)
{
    if (random->unused == 0) {
        random->drawn = philox4x32(random->counter, random->key);
        random->counter.v[3]++;
        random->unused = 4;
    }
    return random->drawn.v[--random->unused];
}

/* In [0, count). The bias is below count / 2^32. */
static inline int random_below(Random *random, int count)
{
    return (int)(((uint64_t)random_bits(random) * (uint64_t)count) >> 32);
}

/* In [0, 1). */
static inline double random_unit(Random *random)
{
    const uint64_t high = random_bits(random);
    return (double)(high << 21 | random_bits(random) >> 11) * 0x1p-53;
}

static inline double random_normal(Random *random)
{
    const double radius = sqrt(-2 * log(1 - random_unit(random)));
    return radius * cos(2 * M_PI * random_unit(random));
}

/* With mean 1 and this standard deviation. */
static inline double random_log_normal(Random *random, double deviation)
{
    const double variance = log1p(deviation * deviation);
    return exp(sqrt(variance) * random_normal(random) - variance / 2);
}

#endif
