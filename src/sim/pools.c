#include "sim/pools.h"

#include "sim/controller.h"

/* A job with fewer pairs of a reduce and a worker is cheap enough as it is. */
static const double LEAST_PAIRS = 1e5;
/* Pools stay small enough that each of a reduce's parallel copies has a choice of them, and that
 * each member sends many times. */
enum { POOLS_PER_COPY = 6, LEAST_SENDS = 4, MOST_MEMBERS = 32 };
/* Long transfers make reduces end less evenly than they would. So none stands for more fetches than
 * fit in this part of its reduce's duration, at the pace of the slowest of late. */
static const double GRAIN = 0.004;
static const double PACE_MEMORY = 0.9;

typedef struct {
    double unsent; /* of its output, to all reduces together */
    int latest;    /* the number of its last output; 0 without any */
} Member;

struct Pools {
    int count, outputs;
    int *pool_of;    /* by worker */
    int *first;      /* worker of each pool, and one past the last */
    Member *members; /* by worker */
    Random random;
};

/* Outputs are numbered from 1 as they come. */
typedef struct {
    int settled; /* the reduce has had all up to this output */
    int counted; /* and those up to this one are in `due` */
    int due;     /* fetches */
} Account;

struct PoolClient {
    Pools *pools;
    const Attempt *reduce;
    double compute_s;
    double pace_s; /* of one fetch */
    int learnt;    /* from this many transfers */
    Account accounts[];
};

/* Pooling can lengthen a congested shuffle by a few percent, so that must be a small part of a
 * reduce: on an idle network, this many of its fetches must fit in one transfer. */
static const double LEAST_AT_ONCE = 12;

static bool fetches_are_short(Sim *sim, const JobRun *job, int sources)
{
    const slotsim_task_size reduce = job_task_size(job->spec, SLOTSIM_REDUCE, 0);
    const double shuffle_s =
        job_bytes_to_get(job->spec, SLOTSIM_REDUCE, 0) / slotsim_bandwidth(sim, 0);
    const double compute_s = reduce.work_flop / sim->cluster->workers[0].speed[SLOTSIM_REDUCE];
    double latency_s = 0;
    controller_path(sim, sim->cluster->worker_count - 1, 0, &latency_s);
    const double fetch_s = latency_s + shuffle_s * sim_setting(sim, SET_PARALLEL_COPIES) / sources;
    return LEAST_AT_ONCE * fetch_s <= GRAIN * (shuffle_s + compute_s);
}

static int members_per_pool(Sim *sim, const JobRun *job)
{
    const int workers = sim->cluster->worker_count;
    const int *tasks = job->view.tasks;
    const int sources = MIN(tasks[SLOTSIM_MAP], workers);
    if (sim->scenario->model != MODEL_FAST || sim_setting(sim, SET_POOLING) == 0 ||
        sim->controller.rules.books_shuffle ||
        (double)tasks[SLOTSIM_REDUCE] * sources < LEAST_PAIRS ||
        !fetches_are_short(sim, job, sources))
        return 1;
    const double waves = (double)tasks[SLOTSIM_MAP] / sim->cluster->slots[SLOTSIM_MAP];
    const double least_pools = POOLS_PER_COPY * sim_setting(sim, SET_PARALLEL_COPIES);
    const int size = (int)(workers * MIN(waves, 1) / least_pools);
    return MIN(MIN(size, tasks[SLOTSIM_REDUCE] / LEAST_SENDS), MOST_MEMBERS);
}

static bool are_neighbours(const Cluster *cluster, int a, int b)
{
    const int star = cluster_host(cluster, a)->star;
    return star >= 0 && star == cluster_host(cluster, b)->star &&
           cluster->workers[a].site == cluster->workers[b].site;
}

Pools *pools_new(Sim *sim, const JobRun *job)
{
    const int size = members_per_pool(sim, job), workers = sim->cluster->worker_count;
    if (size < 2)
        return NULL;
    Pools *pools = g_new(Pools, 1);
    *pools = (Pools){.pool_of = g_new(int, workers),
                     .first = g_new(int, workers + 1),
                     .members = g_new0(Member, workers),
                     .random = sim_random(sim, RANDOM_SENDER, job->view.id, 0, 0)};
    for (int worker = 0, first = 0; worker < workers; worker++) {
        if (worker == 0 || worker - first == size || !are_neighbours(sim->cluster, first, worker))
            pools->first[pools->count++] = first = worker;
        pools->pool_of[worker] = pools->count - 1;
    }
    pools->first[pools->count] = workers;
    if (pools->count == workers)
        g_clear_pointer(&pools, pools_free);
    return pools;
}

void pools_free(Pools *pools)
{
    g_free(pools->pool_of);
    g_free(pools->first);
    g_free(pools->members);
    g_free(pools);
}

int pools_count(const Pools *pools)
{
    return pools->count;
}

int pools_find(const Pools *pools, int worker)
{
    return pools->pool_of[worker];
}

void pools_add_output(Pools *pools, int worker, double bytes)
{
    pools->members[worker].unsent += bytes;
    pools->members[worker].latest = ++pools->outputs;
}

void pools_excuse(Pools *pools, int worker, double bytes)
{
    pools->members[worker].unsent -= bytes;
}

PoolClient *pool_client_new(Pools *pools, const Attempt *reduce)
{
    PoolClient *client = g_malloc0(sizeof *client + (size_t)pools->count * sizeof(Account));
    client->pools = pools;
    client->reduce = reduce;
    client->compute_s = reduce->size.work_flop /
                        reduce->sim->cluster->workers[reduce->view.worker].speed[SLOTSIM_REDUCE];
    return client;
}

void pool_client_learn(PoolClient *client, double seconds_per_fetch)
{
    client->pace_s = MAX(seconds_per_fetch, PACE_MEMORY * client->pace_s);
    client->learnt++;
}

static int fetches_at_once(const PoolClient *client, int due)
{
    const Attempt *reduce = client->reduce;
    const double least_s = reduce->sim->kernel.now - reduce->view.start_s + client->compute_s;
    const int most = MIN(due, client->learnt + 1);
    return most * client->pace_s <= GRAIN * least_s
               ? most
               : MAX((int)(GRAIN * least_s / client->pace_s), 1);
}

PooledFetch pool_client_fetch(PoolClient *client, int pool, double owed_bytes)
{
    Pools *pools = client->pools;
    Account *account = &client->accounts[pool];
    const int reader = client->reduce->view.worker;
    int senders[MOST_MEMBERS] = {0}, count = 0;
    double weight_to[MOST_MEMBERS], weight = 0;
    for (int worker = pools->first[pool]; worker < pools->first[pool + 1]; worker++) {
        const Member *member = &pools->members[worker];
        if (member->latest <= account->settled || worker == reader)
            continue;
        account->due += member->latest > account->counted;
        senders[count] = worker;
        weight_to[count++] = weight += MAX(member->unsent, 0);
    }
    const int due = owed_bytes > 0 ? MIN(account->due, count) : 0;
    const int fetches = due > 0 ? fetches_at_once(client, due) : 0;
    *account =
        (Account){fetches < due ? account->settled : pools->outputs, pools->outputs, due - fetches};
    if (due == 0)
        return (PooledFetch){reader, 1, 1};

    /* A draw lets senders collide as often as they would. Weighting it by what each has yet to send
     * brings every member's link to its true total, within about one transfer. */
    const double mark = random_bits(&pools->random) * 0x1p-32 * weight;
    int drawn = 0;
    for (int i = 0; i < count - 1; i++)
        drawn += weight_to[i] <= mark;
    const PooledFetch fetch = {senders[drawn], fetches, (double)fetches / due};
    pools->members[fetch.sender].unsent -= owed_bytes * fetch.part;
    return fetch;
}
