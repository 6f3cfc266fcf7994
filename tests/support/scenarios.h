/* Seeded random inputs, as text for the caller to free. */
#ifndef SUPPORT_SCENARIOS_H
#define SUPPORT_SCENARIOS_H

#include <glib.h>
#include <stdbool.h>

typedef enum { SHAPE_STAR, SHAPE_SITES, SHAPE_FAT_TREE, SHAPE_LAB, SHAPE_COUNT } Shape;

/* A lab has unlike hosts, some with disks, and looping speed and bandwidth profiles. */
char *random_platform(GRand *random, Shape shape);
/* Small DAGs, with empty tasks, skew and equal timestamps among them. */
char *random_workload(GRand *random);
char *random_settings(GRand *random);
char *random_settings_with_overheads(GRand *random);

#endif
