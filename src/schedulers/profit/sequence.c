#include "schedulers/profit/sequence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "schedulers/planning/graph.h"

/* How far one move or swap may carry a claim. The time of a pass grows with the square of the
 * second. */
enum { MOVE_REACH = 256, SWAP_REACH = 24, MOST_PASSES = 12 };
/* In an order of up to so many claims, a newcomer tries every place. */
enum { MOST_TRIED = 2048 };

/* A second sooner, over a second less late. It orders the claims that are on time anyway. */
static const double EARLY_WEIGHT = 1e-3;
/* A smaller part of a cost may be rounding. */
static const double LEAST_GAIN = 1e-9;

static inline void shift(double busy_s[RESOURCES], const Claim *claim, double sign)
{
    for (int resource = 0; resource < RESOURCES; resource++)
        busy_s[resource] += sign * claim->needs_s[resource];
}

/* `busy_s` includes the claim's own needs. */
static inline double end_of(const Claim *claim, const double busy_s[RESOURCES])
{
    double turn_s = 0;
    for (int resource = 0; resource < RESOURCES; resource++)
        turn_s = MAX(turn_s, claim->needs_s[resource] > 0 ? busy_s[resource] : 0);
    return turn_s + claim->lag_s;
}

static inline double cost_of(const Claim *claim, const double busy_s[RESOURCES])
{
    const double end_s = end_of(claim, busy_s);
    const double late_s = MAX(end_s, claim->path_s) - claim->due_s;
    return claim->weight * (MAX(late_s, 0) + EARLY_WEIGHT * end_s);
}

double claim_serve(const Claim *claim, double busy_s[RESOURCES])
{
    shift(busy_s, claim, 1);
    return fmax(end_of(claim, busy_s), claim->path_s);
}

double claim_alone_s(const Claim *claim)
{
    return claim_serve(claim, (double[RESOURCES]){0});
}

double sequence_cost(const Claim *claims, int count)
{
    double busy_s[RESOURCES] = {0}, cost = 0;
    for (int i = 0; i < count; i++) {
        shift(busy_s, &claims[i], 1);
        cost += cost_of(&claims[i], busy_s);
    }
    return cost;
}

/* The resources' times once the claim at some position is served, and that claim's cost. */
typedef struct {
    double busy_s[RESOURCES], cost;
} Mark;

typedef struct {
    Claim *claims;
    Mark *marks; /* valid from -1 */
    int count;
    double steps;
} Search;

static void mark(Search *search, int first, int last)
{
    for (int i = first; i <= last; i++) {
        Mark *at = &search->marks[i];
        *at = at[-1];
        shift(at->busy_s, &search->claims[i], 1);
        at->cost = cost_of(&search->claims[i], at->busy_s);
    }
}

/* Moves one claim to its best place. Returns the gain. */
static double move(Search *search, int from, int reach)
{
    Claim *claims = search->claims;
    const Mark *marks = search->marks;
    const Claim moved = claims[from];
    double best_gain = LEAST_GAIN * marks[from].cost;
    int best = from;
    for (int way = -1; way <= 1; way += 2) {
        double gain = marks[from].cost;
        for (int to = from + way; to >= 0 && to < search->count && abs(to - from) <= reach;
             to += way, search->steps++) {
            Mark passed = marks[to], own = marks[way > 0 ? to : to - 1];
            shift(passed.busy_s, &moved, -way);
            shift(own.busy_s, &moved, way < 0);
            gain += passed.cost - cost_of(&claims[to], passed.busy_s);
            const double net = gain - cost_of(&moved, own.busy_s);
            if (net > best_gain) {
                best_gain = net;
                best = to;
            }
        }
    }
    if (best == from)
        return 0;
    const int first = MIN(from, best), last = MAX(from, best);
    memmove(&claims[first + (best < from)], &claims[first + (best > from)],
            (size_t)(last - first) * sizeof *claims);
    claims[best] = moved;
    mark(search, first, last);
    return best_gain;
}

/* Swaps one claim with the first later one for which that pays. Returns the gain. */
static double swap(Search *search, int first)
{
    Claim *claims = search->claims;
    double old_cost = search->marks[first].cost;
    for (int last = first + 1; last < MIN(search->count, first + SWAP_REACH); last++) {
        old_cost += search->marks[last].cost;
        Mark at = search->marks[first - 1];
        double cost = 0;
        for (int i = first; i <= last; i++, search->steps++) {
            const Claim *claim = &claims[i == first ? last : i == last ? first : i];
            shift(at.busy_s, claim, 1);
            cost += cost_of(claim, at.busy_s);
        }
        if (cost < old_cost * (1 - LEAST_GAIN)) {
            const Claim displaced = claims[first];
            claims[first] = claims[last];
            claims[last] = displaced;
            mark(search, first, last);
            return old_cost - cost;
        }
    }
    return 0;
}

static double descend(Claim *claims, int count, int newcomers, double steps)
{
    g_autofree Mark *marks = g_new0(Mark, count + 1);
    Search search = {claims, marks + 1, count};
    mark(&search, 0, count - 1);
    for (int i = count - newcomers; i < count; i++)
        move(&search, i, count);
    search.steps = 0;
    double gain = 1;
    for (int pass = 0; pass < MOST_PASSES && gain > 0 && search.steps < steps; pass++) {
        gain = 0;
        for (int i = 0; i < count; i++)
            gain += move(&search, i, MOVE_REACH);
        for (int i = 0; i < count; i++)
            gain += swap(&search, i);
    }
    return search.steps;
}

static double by_deadline(const Claim *claim)
{
    return claim->due_s;
}

static double by_smiths_ratio(const Claim *claim)
{
    return (end_of(claim, claim->needs_s) - claim->lag_s) / claim->weight;
}

static int *positions_by(const Claim *claims, int count, double (*key_of)(const Claim *))
{
    g_autofree double *keys = g_new(double, count);
    for (int i = 0; i < count; i++)
        keys[i] = key_of(&claims[i]);
    return sorted_positions(keys, count);
}

static void keep_if_better(Claim *claims, const Claim *trial, int count)
{
    if (sequence_cost(trial, count) < sequence_cost(claims, count))
        memcpy(claims, trial, (size_t)count * sizeof *claims);
}

static void descend_from(Claim *claims, int count, double (*key_of)(const Claim *))
{
    g_autofree int *positions = positions_by(claims, count, key_of);
    g_autofree Claim *trial = g_new(Claim, count);
    for (int i = 0; i < count; i++)
        trial[i] = claims[positions[i]];
    descend(trial, count, 0, INFINITY);
    keep_if_better(claims, trial, count);
}

/* Gives each newcomer its rank by Smith's rule, which is best when all are late. */
static void rank_newcomers(Claim *claims, int count, int newcomers)
{
    g_autofree int *positions = positions_by(claims, count, by_smiths_ratio);
    g_autofree Claim *trial = g_new(Claim, count);
    for (int i = 0, old = 0; i < count; i++)
        trial[i] = claims[positions[i] >= count - newcomers ? positions[i] : old++];
    keep_if_better(claims, trial, count);
}

double sequence_improve(Claim *claims, int count, int newcomers, double steps)
{
    if (count < 2)
        return 0;
    if (2 * newcomers > count) { /* the old order is not worth starting from */
        descend_from(claims, count, by_deadline);
        descend_from(claims, count, by_smiths_ratio);
        return 0;
    }
    if (count <= MOST_TRIED || newcomers == 0)
        return descend(claims, count, newcomers, steps);
    rank_newcomers(claims, count, newcomers);
    return descend(claims, count, 0, steps);
}
