/* The fuzzer's build finds this before the real header. A short input then reaches the limits, and
 * none keeps it busy with a million hosts or jobs. */
#include_next "model/limits.h"

#undef MOST_HOSTS
#define MOST_HOSTS 200
#undef MOST_DECLARED_LINKS
#define MOST_DECLARED_LINKS 50
#undef MOST_DISKS_PER_HOST
#define MOST_DISKS_PER_HOST 4
#undef MOST_PROFILE_POINTS
#define MOST_PROFILE_POINTS 50
#undef MOST_XML_ELEMENTS
#define MOST_XML_ELEMENTS 500
#undef MOST_QUEUES
#define MOST_QUEUES 20
#undef MOST_JOBS
#define MOST_JOBS 200
#undef MOST_EDGES
#define MOST_EDGES 200
#undef MOST_UNEVEN_TASKS
#define MOST_UNEVEN_TASKS 2000
#undef MOST_LISTED_TRACE_TASKS
#define MOST_LISTED_TRACE_TASKS 2000
#undef MOST_RECORDED_TASKS
#define MOST_RECORDED_TASKS 20
#undef MOST_JSON_VALUES
#define MOST_JSON_VALUES 2000
