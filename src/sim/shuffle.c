#include "sim/shuffle.h"

#include "model/bitset.h"
#include "model/permutation.h"
#include "sim/map_outputs.h"
#include "sim/move.h"
#include "sim/worker.h"

static const double ROUNDING = 1e-14;

struct Copier {
    Deferred refill;
    Attempt *attempt;
    MapOutputs *outputs;
    const Tally *served;
    PoolClient *client; /* NULL unless the outputs are pooled */
    double fraction;
    double bytes_asked;
    /* The reduce goes round the sources in one shuffled order. Drawing anew for each fetch would
     * let the slightest shift in timing change every later choice, and with it the results. */
    Permutation order;
    int turn;
    /* By rank in that order: sources with output that the reduce lacks, and those it is fetching
     * from. None is in both. */
    guint64 *ready, *busy;
    Move *idle_moves;
    int fetching;
    int log_read, copies_read;
    bool is_hungry;
    GList hunger;
    double *taken; /* by source */
    guint64 bits[];
};

static void set_hungry(Copier *copier, bool hungry)
{
    if (hungry && !copier->is_hungry)
        g_queue_push_tail_link(&copier->outputs->hungry, &copier->hunger);
    if (!hungry && copier->is_hungry)
        g_queue_unlink(&copier->outputs->hungry, &copier->hunger);
    copier->is_hungry = hungry;
}

int copier_width(const Sim *sim, const JobRun *job)
{
    return MIN((int)sim_setting(sim, SET_PARALLEL_COPIES), map_outputs_most_holders(sim, job));
}

static inline int rank_of(const Copier *copier, int source)
{
    return permutation_rank(&copier->order, copier->served->sources[source].origin);
}

/* A source that is being fetched from is looked at again when that fetch ends. */
static inline void note_new_output(Copier *copier, int source)
{
    const int rank = rank_of(copier, source);
    bitset_put(copier->ready, rank, !bitset_has(copier->busy, rank));
}

/* Output of which the reduce's own worker has a copy is owed by that worker, not by its writer. */
static void claim_copies(Copier *copier)
{
    const MapOutputs *outputs = copier->outputs;
    const int holder = tally_find(&outputs->by_worker, copier->attempt->view.worker);
    const int own = outputs->pools ? OWN_SOURCE : holder;
    int at = holder < 0 ? 0 : outputs->by_worker.sources[holder].last_copy;
    while (at > copier->copies_read) {
        const Copy *copy = &g_array_index(outputs->copies, Copy, at - 1);
        copier->taken[copy->source] += copy->bytes;
        copier->taken[own] -= copy->bytes;
        note_new_output(copier, own);
        if (outputs->pools)
            pools_excuse(outputs->pools, copy->writer, copy->bytes * copier->fraction);
        at = copy->previous;
    }
    copier->copies_read = (int)outputs->copies->len;
}

static void catch_up(Copier *copier)
{
    const MapOutputs *outputs = copier->outputs;
    if (copier->log_read == outputs->log_length)
        return;
    claim_copies(copier);
    if (outputs->log_length - copier->log_read <= copier->served->count) {
        for (int entry = copier->log_read; entry < outputs->log_length; entry++)
            note_new_output(copier, outputs->log[entry]);
    } else {
        for (int source = 0; source < copier->served->count; source++)
            if (copier->served->sources[source].bytes > copier->taken[source])
                note_new_output(copier, source);
    }
    copier->log_read = outputs->log_length;
}

static void release(Copier *copier, Move *move)
{
    const int rank = rank_of(copier, move->source);
    bitset_put(copier->busy, rank, false);
    /* Only a local fetch need look at `taken`, which has left the cache by now. */
    const double taken = move->from == move->to ? copier->taken[move->source] : move->source_taken;
    bitset_put(copier->ready, rank, copier->served->sources[move->source].bytes > taken);
    move->next_idle = copier->idle_moves;
    copier->idle_moves = move;
    copier->fetching--;
}

static void fetch_advanced(void *owner)
{
    Move *move = owner;
    if (!move_advance(move))
        return;
    Copier *copier = move->attempt->copier;
    Kernel *kernel = &move->attempt->sim->kernel;
    if (copier->client && move->from != move->to)
        pool_client_learn(copier->client, (kernel->now - move->unbooked_since_s) / move->fetches);
    release(copier, move);
    deferred_request(kernel, &copier->refill);
}

/* -1 if no source is ready. */
static inline int next_ready_rank(const Copier *copier)
{
    const int ranks = (int)copier->order.mask + 1;
    const int rank = bitset_next(copier->ready, copier->ready, ranks, copier->turn);
    return rank >= 0 ? rank : bitset_next(copier->ready, copier->ready, ranks, 0);
}

static inline int source_at(const Copier *copier, int rank)
{
    return tally_find(copier->served, permutation_item(&copier->order, rank));
}

static inline PooledFetch plan_fetch(const Copier *copier, int source, double owed_bytes)
{
    const int origin = copier->served->sources[source].origin;
    if (!copier->client)
        return (PooledFetch){origin, 1, 1};
    if (source == OWN_SOURCE)
        return (PooledFetch){copier->attempt->view.worker, 1, 1};
    return pool_client_fetch(copier->client, origin, owed_bytes);
}

/* Takes everything that a worker has for this reduce, or some of what a pool has. */
static void fetch(Copier *copier, int rank)
{
    bitset_put(copier->ready, rank, false);
    bitset_put(copier->busy, rank, true);
    copier->turn = rank + 1;

    Move *move = copier->idle_moves;
    move->source = source_at(copier, rank);
    copier->idle_moves = move->next_idle;
    copier->fetching++;

    const Source *source = &copier->served->sources[move->source];
    const double owed = source->bytes - copier->taken[move->source];
    const double owed_bytes = owed > source->bytes * ROUNDING ? owed * copier->fraction : 0;
    const PooledFetch how = plan_fetch(copier, move->source, owed_bytes);
    const double bytes = owed_bytes * how.part;
    move->fetches = how.fetches;
    move->network.extra_latencies = how.fetches - 1;
    copier->taken[move->source] = move->source_taken = source->bytes - owed * (1 - how.part);
    copier->bytes_asked += bytes;
    const slotsim_attempt *reduce = &copier->attempt->view;
    if (!move_start(move, copier->attempt, MOVE_SHUFFLE, how.sender, reduce->worker, bytes,
                    reduce->task, fetch_advanced))
        release(copier, move);
}

/* Deferred to the end of the instant, so that a fetch includes every map that ends in it. */
static void refill(void *owner)
{
    Copier *copier = owner;
    catch_up(copier);
    int rank = next_ready_rank(copier);
    for (; rank >= 0 && copier->idle_moves; rank = next_ready_rank(copier))
        fetch(copier, rank);
    if (rank >= 0) /* waiting for this entry took a seventh of a large run */
        __builtin_prefetch(&copier->taken[source_at(copier, rank)]);
    const bool more_to_come = !job_maps_done(copier->attempt->job);
    set_hungry(copier, more_to_come && copier->idle_moves);
    if (!more_to_come && copier->fetching == 0)
        worker_continue(copier->attempt);
}

Copier *copier_new(Attempt *attempt)
{
    const JobRun *job = attempt->job;
    const Tally *served = job->map_outputs->served;
    Pools *pools = job->map_outputs->pools;
    /* Very short permutations of this kind would be far from uniform. */
    const int bits = MAX((int)g_bit_storage((gulong)served->origins), 6);
    const size_t words = bitset_words(1 << bits);
    Copier *copier = g_malloc0(sizeof *copier + 2 * words * sizeof(guint64));
    *copier = (Copier){
        .refill = {.run = refill, .owner = copier},
        .attempt = attempt,
        .outputs = job->map_outputs,
        .served = served,
        .client = pools ? pool_client_new(pools, attempt) : NULL,
        .fraction = job_reduce_fraction(job->spec, attempt->view.task),
        .order = permutation_new(bits, sim_random(attempt->sim, RANDOM_FETCH_ORDER, job->view.id,
                                                  attempt->view.task, 0)),
        .hunger.data = &copier->refill,
        .taken = g_new0(double, served->room),
        .busy = copier->bits + words,
        .ready = copier->bits,
    };
    for (int i = copier_width(attempt->sim, job) - 1; i >= 0; i--) {
        attempt->moves[i].next_idle = copier->idle_moves;
        copier->idle_moves = &attempt->moves[i];
    }
    return copier;
}

void copier_resume(Copier *copier)
{
    deferred_request(&copier->attempt->sim->kernel, &copier->refill);
}

void copier_pause(Copier *copier)
{
    deferred_cancel(&copier->attempt->sim->kernel, &copier->refill);
    set_hungry(copier, false);
}

void copier_free(Copier *copier)
{
    copier_pause(copier);
    g_free(copier->client);
    g_free(copier->taken);
    g_free(copier);
}

double copier_bytes_asked(const Copier *copier)
{
    return copier->bytes_asked;
}
