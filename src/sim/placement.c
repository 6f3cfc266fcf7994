#include "sim/placement.h"

/* Draws that may hit a worker already in use, before the eligible ones are counted out instead. */
enum { BLIND_DRAWS = 8 };

/* Positions in by_rack, from `first` to before `end`, less a hole. */
typedef struct {
    int first, end;
    int hole_first, hole_length;
    int most_per_rack;
} Candidates;

void placement_init(Placement *placement, const Cluster *cluster)
{
    const int workers = cluster->worker_count;
    const int replication = MIN((int)cluster->settings.value[SET_REPLICATION], workers);
    int *rack_start = g_new0(int, cluster->rack_count + 1);
    int *by_rack = g_new(int, workers);
    for (int worker = 0; worker < workers; worker++)
        rack_start[cluster->workers[worker].rack]++;
    for (int rack = 1; rack <= cluster->rack_count; rack++)
        rack_start[rack] += rack_start[rack - 1];
    for (int worker = workers - 1; worker >= 0; worker--)
        by_rack[--rack_start[cluster->workers[worker].rack]] = worker;
    *placement = (Placement){cluster, replication, (replication - 1) / cluster->rack_count + 2,
                             by_rack, rack_start};
}

void placement_clear(Placement *placement)
{
    g_free(placement->by_rack);
    g_free(placement->rack_start);
}

static int rack_of(const Placement *placement, int worker)
{
    return placement->cluster->workers[worker].rack;
}

static int candidate(const Placement *placement, const Candidates *among, int number)
{
    const int position = among->first + number;
    return placement->by_rack[position + (position >= among->hole_first ? among->hole_length : 0)];
}

static bool is_eligible(const Placement *placement, const Candidates *among, int worker,
                        const int *chosen, int count)
{
    int in_rack = 0;
    for (int i = 0; i < count; i++) {
        if (chosen[i] == worker)
            return false;
        in_rack += rack_of(placement, chosen[i]) == rack_of(placement, worker);
    }
    return in_rack < among->most_per_rack;
}

/* Uniform among the eligible, or SLOTSIM_NONE. Inlining it takes a third off a block's placement.
 */
static inline __attribute__((always_inline)) int draw(const Placement *placement, Candidates among,
                                                      const int *chosen, int count, Random *random)
{
    const int size = among.end - among.first - among.hole_length;
    for (int attempt = 0; attempt < BLIND_DRAWS && size > 0; attempt++) {
        const int worker = candidate(placement, &among, random_below(random, size));
        if (is_eligible(placement, &among, worker, chosen, count))
            return worker;
    }
    int drawn = SLOTSIM_NONE;
    for (int number = 0, eligible = 0; number < size; number++) {
        const int worker = candidate(placement, &among, number);
        if (is_eligible(placement, &among, worker, chosen, count) &&
            random_below(random, ++eligible) == 0)
            drawn = worker;
    }
    return drawn;
}

/* The second replica leaves the first one's rack, and the third joins the second. */
static Candidates preferred(const Placement *placement, Candidates all, const int *chosen,
                            int count)
{
    if (count != 1 && count != 2)
        return all;
    const int rack = rack_of(placement, chosen[count - 1]);
    const int first = placement->rack_start[rack], end = placement->rack_start[rack + 1];
    if (rack == rack_of(placement, chosen[0])) {
        all.hole_first = first;
        all.hole_length = end - first;
    } else {
        all.first = first;
        all.end = end;
    }
    return all;
}

static int distance(const Placement *placement, int from, int to)
{
    const slotsim_worker *workers = placement->cluster->workers;
    return workers[from].rack == workers[to].rack ? 0
                                                  : 1 + (workers[from].site != workers[to].site);
}

static void order_pipeline(const Placement *placement, int *replicas)
{
    for (int next = 1; next < placement->replication - 1; next++) {
        int nearest = next;
        for (int i = next + 1; i < placement->replication; i++)
            if (distance(placement, replicas[next - 1], replicas[i]) <
                distance(placement, replicas[next - 1], replicas[nearest]))
                nearest = i;
        const int displaced = replicas[next];
        replicas[next] = replicas[nearest];
        replicas[nearest] = displaced;
    }
}

void placement_choose(const Placement *placement, int writer, Random random, int *replicas)
{
    const Candidates all = {.end = placement->cluster->worker_count,
                            .most_per_rack = placement->most_per_rack};
    const Candidates any_unused = {.end = all.end, .most_per_rack = G_MAXINT};
    replicas[0] = writer;
    for (int count = writer == SLOTSIM_NONE ? 0 : 1; count < placement->replication; count++) {
        int worker =
            draw(placement, preferred(placement, all, replicas, count), replicas, count, &random);
        if (worker == SLOTSIM_NONE)
            worker = draw(placement, all, replicas, count, &random);
        if (worker == SLOTSIM_NONE)
            worker = draw(placement, any_unused, replicas, count, &random);
        replicas[count] = worker;
    }
    order_pipeline(placement, replicas);
}

int placement_source(const Cluster *cluster, const int *replicas, int count, int reader,
                     Random random)
{
    int best = SLOTSIM_NONE;
    slotsim_locality nearest = SLOTSIM_OFF_RACK;
    for (int i = 0; i < count; i++) {
        const slotsim_locality locality = placement_locality(cluster, replicas[i], reader);
        if (locality < nearest) {
            nearest = locality;
            best = replicas[i];
        }
    }
    return best != SLOTSIM_NONE ? best : replicas[random_below(&random, count)];
}
