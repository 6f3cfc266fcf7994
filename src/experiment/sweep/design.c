#include "experiment/sweep/design.h"

const char *const PART_NAMES[PART_COUNT] = {"platform", "workload", "scheduler", "deployment",
                                            "model",    "cfg",      "set"};

static void free_assignment(void *assignment)
{
    g_strfreev(((Assignment *)assignment)->values);
    g_free(assignment);
}

static Level *new_level(const char *name)
{
    Level *level = g_new(Level, 1);
    *level = (Level){g_strdup(name), g_ptr_array_new_with_free_func(free_assignment)};
    return level;
}

static void free_level(void *self)
{
    Level *level = self;
    g_free(level->name);
    g_ptr_array_unref(level->assignments);
    g_free(level);
}

static void free_factor(void *self)
{
    Factor *factor = self;
    g_free(factor->name);
    g_ptr_array_unref(factor->levels);
    g_free(factor);
}

Design *design_new(const char *file)
{
    Design *design = g_new(Design, 1);
    *design = (Design){.file = file,
                       .fixed = new_level(""),
                       .factors = g_ptr_array_new_with_free_func(free_factor),
                       .first_seed = 1,
                       .seeds = 1,
                       .rdi = {.figure = g_strdup("makespan_s"), .origin = {file, 0}}};
    return design;
}

Factor *design_add_factor(Design *design, const char *name, Origin origin)
{
    Factor *factor = g_new(Factor, 1);
    *factor = (Factor){g_strdup(name), g_ptr_array_new_with_free_func(free_level), origin};
    g_ptr_array_add(design->factors, factor);
    return factor;
}

Level *factor_add_level(Factor *factor, const char *name)
{
    Level *level = new_level(name);
    g_ptr_array_add(factor->levels, level);
    return level;
}

void design_free(Design *design)
{
    if (!design)
        return;
    free_level(design->fixed);
    g_ptr_array_unref(design->factors);
    g_free(design->rdi.figure);
    g_strfreev(design->slurm.options);
    g_free(design);
}

Factor *design_find_factor(const Design *design, const char *name)
{
    for (guint i = 0; i < design->factors->len; i++)
        if (g_ascii_strcasecmp(design_factor(design, i)->name, name) == 0)
            return design_factor(design, i);
    return NULL;
}

bool factor_sets_scheduler(const Factor *factor)
{
    for (guint i = 0; i < factor->levels->len; i++) {
        const Level *level = factor_level(factor, i);
        for (guint k = 0; k < level->assignments->len; k++)
            if (level_assignment(level, k)->part == PART_SCHEDULER)
                return true;
    }
    return false;
}
