/* Limits on input, all far above real use. docs/inputs.md lists them. */
#ifndef MODEL_LIMITS_H
#define MODEL_LIMITS_H

#define MOST_FILE_BYTES (512U << 20) /* after decompression */
#define MOST_XML_DEPTH 64
#define MOST_HOSTS 1000000
#define MOST_SLOTS_PER_HOST 100000
#define MOST_SLOTS 50000000
#define MOST_REPLICAS 64
#define MOST_VM_TYPES 256
#define MOST_JOBS 2000000
#define MOST_TASKS_PER_PHASE 10000000
#define MOST_TASKS 500000000
#define MOST_BLOCKS 2e9              /* written in one run */
#define MOST_PROFILE_STEPS 1000000   /* of each profile, while running tasks get nowhere */
#define MOST_TRAFFIC_PERIODS 2000000 /* expected, of all background traffic */
#define MOST_BYTES 0x1p50
#define MOST_FLOP 1e21
#define MOST_SECONDS 1e10
#define MOST_MONEY 1e15

#endif
