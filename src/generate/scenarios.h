/* Seeded random inputs for the invariant suite, as text for the caller to free. */
#ifndef GENERATE_SCENARIOS_H
#define GENERATE_SCENARIOS_H

#include <glib.h>
#include <stdbool.h>

typedef enum { SHAPE_STAR, SHAPE_SITES, SHAPE_FAT_TREE, SHAPE_LAB, SHAPE_COUNT } Shape;

/* A lab has unlike hosts, some with disks, and looping speed and bandwidth profiles. */
char *random_platform(GRand *random, Shape shape);
/* Small DAGs, with empty tasks, skew and equal timestamps among them. */
char *random_workload(GRand *random);
char *random_settings(GRand *random);
char *random_settings_with_overheads(GRand *random);

typedef struct {
    char *platform, *workload;
    char *settings; /* "key=value key=value" */
} RandomScenario;

/* The shapes take turns. Each workflow has a queue of its own, and every third scenario has
 * background traffic. About one in nine spreads millisecond tasks over years. */
RandomScenario random_scenario(guint32 seed);
void random_scenario_clear(RandomScenario *scenario);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RandomScenario, random_scenario_clear)

#endif
