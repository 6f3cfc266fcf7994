/* Limits on input, all far above real use. docs/inputs.md lists them. */
#ifndef MODEL_LIMITS_H
#define MODEL_LIMITS_H

#include <string.h>

#include "model/error.h"

#define MOST_FILE_BYTES (512U << 20)         /* after decompression */
#define MOST_CONFIGURATION_BYTES (16U << 20) /* of one of Hadoop's XML files */
#define MOST_EXPERIMENT_BYTES (1U << 20)
#define MOST_XML_DEPTH 64
#define MOST_XML_ELEMENTS 10000000 /* of a file */
#define MOST_JSON_DEPTH 64
#define MOST_JSON_VALUES 10000000         /* of an object that is read whole */
#define MOST_JSON_TEXT_BYTES (256U << 20) /* likewise */
#define MOST_NAME_BYTES 1000              /* of a host, workflow, job or queue */
#define MOST_HOSTS 1000000
#define MOST_DECLARED_LINKS 2000000
#define MOST_DISKS_PER_HOST 256
#define MOST_PROFILE_POINTS 10000000 /* of a platform */
#define MOST_SLOTS_PER_HOST 100000
#define MOST_SLOTS 50000000
#define MOST_REPLICAS 64
#define MOST_QUEUES 100000
#define MOST_QUEUE_DEPTH 32
#define MOST_VM_TYPES 256
#define MOST_JOBS 1500000
#define MOST_EDGES 10000000
#define MOST_TASKS_PER_PHASE 10000000
#define MOST_TASKS 500000000
#define MOST_UNEVEN_TASKS \
    20000000 /* in phases with skew or details, which are sized task by task */
#define MOST_LISTED_TRACE_TASKS 10000000 /* of an SLS file or a coflow trace */
#define MOST_RECORDED_TASKS \
    5000000             /* of a Rumen trace or a folder of histories; and as many attempts */
#define MOST_BLOCKS 2e9 /* written in one run */
#define MOST_PROFILE_STEPS 1000000   /* of each profile, while running tasks get nowhere */
#define MOST_TRAFFIC_PERIODS 2000000 /* expected, of all background traffic */
#define MOST_BYTES 0x1p50
#define MOST_FLOP 1e21
#define MOST_SECONDS 1e10
#define MOST_MONEY 1e15

/* The limit keeps a name that is copied many times from filling the memory. */
static inline bool check_name_length(const char *name, Origin origin, GError **error)
{
    return strlen(name) <= MOST_NAME_BYTES ||
           fail_at(error, origin, "the name '%.30s...' is over %d bytes long; shorten it", name,
                   MOST_NAME_BYTES);
}

#endif
