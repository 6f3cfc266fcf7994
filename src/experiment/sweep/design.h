/* What an experiment file says. docs/sweep.md describes the format. */
#ifndef EXPERIMENT_SWEEP_DESIGN_H
#define EXPERIMENT_SWEEP_DESIGN_H

#include <stdint.h>

#include "formats/source.h"

enum { MOST_SWEEP_RUNS = 1000000, MOST_FACTORS = 64 };

/* What a key of a run sets. */
typedef enum {
    PART_PLATFORM,
    PART_WORKLOAD,
    PART_SCHEDULER,
    PARTS_WITH_PARAMETERS, /* those above */

    PART_DEPLOYMENT = PARTS_WITH_PARAMETERS,
    PART_MODEL,
    PART_CFG,
    PART_SET,
    PART_COUNT,
} Part;

extern const char *const PART_NAMES[PART_COUNT];

typedef struct {
    const char *key; /* interned, in lower case */
    Part part;
    const char *parameter; /* what follows the key's dot, or NULL */
    char **values;         /* at least one */
    Origin origin;
} Assignment;

typedef struct {
    char *name;
    GPtrArray *assignments;
} Level;

typedef struct {
    char *name;
    GPtrArray *levels;
    Origin origin;
    bool groups_rdi; /* runs are ranked together only if they share its level */
} Factor;

typedef struct {
    const char *file;
    Level *fixed; /* the keys of a run in [experiment] */
    GPtrArray *factors;
    uint32_t first_seed;
    int seeds;
    bool stop_at_plan;
    struct {
        char *figure;
        bool greatest_is_best, by_seed;
        Origin origin;
    } rdi;
    struct {
        char **options;    /* for sbatch; or NULL */
        int runs_per_task; /* 0 unless given */
    } slurm;
} Design;

/* Whether the text starts with a section, as no other input does. */
bool design_recognise(const Source *source);
Design *design_read(const Source *source, GError **error);

/* For the reader. */
Design *design_new(const char *file);
Factor *design_add_factor(Design *design, const char *name, Origin origin);
Level *factor_add_level(Factor *factor, const char *name);

void design_free(Design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Design, design_free)

/* By name, in any letter case; NULL if there is none. */
Factor *design_find_factor(const Design *design, const char *name);
/* Whether any of its levels chooses the scheduler or sets a parameter of it. */
bool factor_sets_scheduler(const Factor *factor);

static inline Factor *design_factor(const Design *design, guint factor)
{
    return design->factors->pdata[factor];
}

static inline Level *factor_level(const Factor *factor, guint level)
{
    return factor->levels->pdata[level];
}

static inline const Assignment *level_assignment(const Level *level, guint assignment)
{
    return level->assignments->pdata[assignment];
}

#endif
