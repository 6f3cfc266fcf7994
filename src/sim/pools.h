/* A very large shuffle is millions of short, like fetches. Under the fast model, neighbours in a
 * star pool their map output instead, and one transfer from one member stands for several fetches:
 * it carries their bytes, after their latencies. Only the members' own links can tell the
 * difference. */
#ifndef SIM_POOLS_H
#define SIM_POOLS_H

#include "sim/state.h"

typedef struct Pools Pools;

/* NULL if the job's fetches should be played one by one. */
Pools *pools_new(Sim *sim, const JobRun *job);
void pools_free(Pools *pools);

int pools_count(const Pools *pools);
int pools_find(const Pools *pools, int worker);

void pools_add_output(Pools *pools, int worker, double bytes);
/* Some of it needs no sending after all. */
void pools_excuse(Pools *pools, int worker, double bytes);

/* One reduce's dealings with the pools. Free it with g_free. */
typedef struct PoolClient PoolClient;

typedef struct {
    int sender;
    int fetches; /* that it stands for */
    double part; /* of what is owed */
} PooledFetch;

PoolClient *pool_client_new(Pools *pools, const Attempt *reduce);
PooledFetch pool_client_fetch(PoolClient *client, int pool, double owed_bytes);
/* Call when such a transfer has ended. */
void pool_client_learn(PoolClient *client, double seconds_per_fetch);

#endif
