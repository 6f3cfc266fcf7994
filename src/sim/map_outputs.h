/* What a job's maps have made. It keeps a running total for each source, and each running reduce
 * how much of it it has taken, so nothing is stored for a pair of map and reduce. */
#ifndef SIM_MAP_OUTPUTS_H
#define SIM_MAP_OUTPUTS_H

#include "sim/pools.h"

typedef struct {
    int origin;    /* a worker or a pool */
    int last_copy; /* position + 1 of the latest copy that a worker holds, or 0 */
    double bytes;  /* of its own maps, for all reduces together */
} Source;

typedef struct {
    Source *sources; /* in order of appearance */
    int count, room;
    int *position_of; /* by origin, + 1 */
    int origins;
} Tally;

/* Output that a source counts, but that a reduce on some worker can read there: a replica, or the
 * worker's own part of its pool's. */
typedef struct {
    int source, writer;
    int previous; /* position + 1 of the copy before it on that worker, or 0 */
    double bytes;
} Copy;

/* The first source by pool is no pool: it stands for whatever a reduce reads on its own worker. */
enum { OWN_SOURCE = 0 };

struct MapOutputs {
    Sim *sim;
    JobRun *job;
    Tally by_worker, by_pool;
    Tally *served; /* the one that reduces fetch by */
    Pools *pools;  /* or NULL */
    int *log;      /* the served source of each finished map that has output */
    int log_length;
    GArray *copies;
    GQueue hungry; /* the Deferred refills of reduces with nothing to fetch and a move to spare */
    GArray *held;  /* outputs that wait for others of their pools */
    Timer release;
};

MapOutputs *map_outputs_new(Sim *sim, JobRun *job);
void map_outputs_free(MapOutputs *outputs);
/* Call for every map, once it counts as done. */
void map_outputs_add(MapOutputs *outputs, const Attempt *map);

/* How many sources there can be, if they are workers. */
int map_outputs_most_holders(const Sim *sim, const JobRun *job);

static inline int tally_find(const Tally *tally, int origin)
{
    return tally->position_of[origin] - 1;
}

#endif
