#include "experiment/sweep/plan.h"

#include <errno.h>
#include <unistd.h>

#include "experiment/choice.h"
#include "experiment/sweep/combination.h"
#include "output/summary.h"

typedef struct {
    Plan *plan;
    GHashTable *file_digests; /* by kind and name */
} Planner;

/* With its end, so that no two lists of texts give the same bytes. */
static void mix_in(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void mix_in_list(GChecksum *checksum, char **texts)
{
    for (; *texts; texts++)
        mix_in(checksum, *texts);
    mix_in(checksum, "");
}

static bool mix_in_files(const Planner *planner, const Combination *combination, Part part,
                         InputKind kind, GChecksum *checksum, GError **error)
{
    for (char **name = combination->values[part]; *name; name++) {
        if (part != PART_DEPLOYMENT && names_a_preset(*name))
            continue;
        g_autofree char *key = g_strjoin(" ", PART_NAMES[part], *name, NULL);
        char *digest = g_hash_table_lookup(planner->file_digests, key);
        if (!digest) {
            digest = input_file_digest(*name, kind, planner->plan->hashes, error);
            if (!digest)
                return fail_within(error, combination->origins[part]);
            g_hash_table_insert(planner->file_digests, g_steal_pointer(&key), digest);
        }
        mix_in(checksum, digest);
    }
    mix_in_list(checksum, combination->values[part]);
    return true;
}

static bool read_model(const Combination *combination, SharingModel *model, GError **error)
{
    slotsim_parameter parameter = MODEL_PARAMETER;
    parameter.name = PART_NAMES[PART_MODEL];
    const char *text = combination->values[PART_MODEL][0];
    double value = 0;
    if (!parameter_parse(&parameter, text ? text : parameter.fallback, &value, error))
        return fail_within(error, combination->origins[PART_MODEL]);
    *model = (SharingModel)value;
    return true;
}

static const InputSpec *share_inputs(const Planner *planner, Combination *combination,
                                     GChecksum *checksum, GError **error)
{
    char ***values = combination->values;
    if (values[PART_DEPLOYMENT][0] && g_ascii_strcasecmp(values[PART_DEPLOYMENT][0], "none") == 0)
        g_clear_pointer(&values[PART_DEPLOYMENT][0], g_free);
    SharingModel model = MODEL_FAST;
    if (!read_model(combination, &model, error) ||
        !mix_in_files(planner, combination, PART_PLATFORM, INPUT_PLATFORM, checksum, error) ||
        !mix_in_files(planner, combination, PART_DEPLOYMENT, INPUT_DEPLOYMENT, checksum, error) ||
        !mix_in_files(planner, combination, PART_WORKLOAD, INPUT_WORKLOAD, checksum, error))
        return NULL;
    mix_in_list(checksum, values[PART_SET]);
    g_checksum_update(checksum, &(guchar){(guchar)model}, 1);

    GHashTable *specs = planner->plan->input_specs;
    g_autoptr(GChecksum) so_far = g_checksum_copy(checksum);
    InputSpec *spec = g_hash_table_lookup(specs, g_checksum_get_string(so_far));
    if (spec)
        return spec;
    spec = g_new(InputSpec, 1);
    *spec = (InputSpec){.platform = g_strdup(values[PART_PLATFORM][0]),
                        .deployment = g_strdup(values[PART_DEPLOYMENT][0]),
                        .workloads = g_strdupv(values[PART_WORKLOAD]),
                        .settings = g_strdupv(values[PART_SET]),
                        .model = model,
                        .number = (int)g_hash_table_size(specs)};
    g_hash_table_insert(specs, g_strdup(g_checksum_get_string(so_far)), spec);
    return spec;
}

/* By the values that matter, if the policy can tell which do. A plug-in is not asked, since a crash
 * here would end the sweep. */
static void mix_in_choice(GChecksum *checksum, const SchedulerChoice *choice)
{
    const slotsim_scheduler *policy = choice->policy;
    const bool simplifies = policy->simplify && !choice->plugin;
    mix_in(checksum, simplifies ? policy->name : choice->label);
    if (!simplifies)
        return;
    const size_t size = (size_t)parameters_count(policy->parameters) * sizeof(double);
    g_autofree double *values = g_memdup2(choice->parameters, size);
    policy->simplify(values);
    g_checksum_update(checksum, (const guchar *)values, (gssize)size);
}

static void mix_in_hash(const Plan *plan, GChecksum *checksum, const char *file, const char *sha256)
{
    mix_in(checksum, sha256);
    g_hash_table_insert(plan->hashes, (char *)g_intern_string(file), g_strdup(sha256));
}

static const SchedulerChoice *share_scheduler(const Plan *plan, const Combination *combination,
                                              GChecksum *checksum, GError **error)
{
    const char *text = combination->values[PART_SCHEDULER][0];
    SchedulerChoice *choice = g_hash_table_lookup(plan->schedulers, text);
    if (!choice) {
        choice = scheduler_choose(text, error);
        if (!choice) {
            fail_within(error, combination->origins[PART_SCHEDULER]);
            return NULL;
        }
        g_hash_table_insert(plan->schedulers, g_strdup(text), choice);
    }
    mix_in_choice(checksum, choice);
    if (choice->queues && choice->queues->file)
        mix_in_hash(plan, checksum, choice->queues->file, choice->queues->sha256);
    if (choice->plugin)
        mix_in_hash(plan, checksum, choice->plugin->file, choice->plugin->sha256);
    return choice;
}

static bool add_treatment(const Planner *planner, const int *levels, Combination *combination,
                          GError **error)
{
    Plan *plan = planner->plan;
    const guint factors = plan->design->factors->len;
    for (guint i = 0; i < factors; i++)
        if (!combination->applies[i] && levels[i] > 0)
            return true; /* the factor's first level stands for all */
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    const InputSpec *inputs = share_inputs(planner, combination, checksum, error);
    const SchedulerChoice *scheduler =
        inputs ? share_scheduler(plan, combination, checksum, error) : NULL;
    if (!scheduler)
        return false;
    mix_in_list(checksum, combination->values[PART_CFG]);
    mix_in(checksum, plan->design->stop_at_plan ? "plan" : "");

    Treatment *treatment = g_malloc(sizeof(Treatment) + factors * sizeof(int));
    *treatment = (Treatment){inputs, scheduler, g_steal_pointer(&combination->values[PART_CFG]),
                             .number = (int)plan->treatments->len};
    g_strlcpy(treatment->digest, g_checksum_get_string(checksum), sizeof treatment->digest);
    for (guint i = 0; i < factors; i++)
        treatment->levels[i] = combination->applies[i] ? levels[i] : NO_LEVEL;
    const Treatment *original = g_hash_table_lookup(plan->by_digest, treatment->digest);
    treatment->original = (original ? original : treatment)->number;
    if (!original)
        g_hash_table_insert(plan->by_digest, treatment->digest, treatment);
    g_ptr_array_add(plan->treatments, treatment);
    return true;
}

/* Counts like an odometer. False after the last combination. */
static bool advance(const Design *design, int *levels)
{
    for (int i = (int)design->factors->len - 1; i >= 0; i--) {
        if (++levels[i] < (int)design_factor(design, i)->levels->len)
            return true;
        levels[i] = 0;
    }
    return false;
}

static bool add_treatments(Plan *plan, GError **error)
{
    g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const Planner planner = {plan, digests};
    g_autoptr(Combiner) combiner = combiner_new(plan->design);
    int levels[MOST_FACTORS] = {0};
    do {
        g_auto(Combination) combination = {0};
        if (!combiner_combine(combiner, levels, &combination, error) ||
            !add_treatment(&planner, levels, &combination, error))
            return false;
    } while (advance(plan->design, levels));
    plan->runs = (int)plan->treatments->len * plan->design->seeds;
    return combiner_check_all_taken(combiner, error);
}

json_t *plan_summary_keys(const Plan *plan)
{
    json_t *keys = json_object();
    g_autoptr(GHashTable) policies = g_hash_table_new(NULL, NULL);
    for (int run = 0; run < plan->runs; run += plan->design->seeds) {
        const Scenario scenario = plan_scenario(plan, run);
        if (g_hash_table_add(policies, (slotsim_scheduler *)scenario.scheduler->policy))
            json_object_update_missing_new(keys, summary_to_json(&(Summary){0}, &scenario));
    }
    return keys;
}

static bool check_response(const Plan *plan, GError **error)
{
    g_autoptr(json_t) keys = plan_summary_keys(plan);
    g_autofree const char **figures = g_new0(const char *, json_object_size(keys) + 1);
    const char *key = NULL, **next = figures;
    const json_t *value = NULL;
    json_object_foreach(keys, key, value) if (!json_is_string(value)) *next++ = key;
    const Design *design = plan->design;
    if (g_strv_contains(figures, design->rdi.figure))
        return true;
    g_autofree char *hint = suggest(design->rdi.figure, figures);
    return fail_at(error, design->rdi.origin, "unknown figure '%s'; %s", design->rdi.figure, hint);
}

static void free_treatment(void *treatment)
{
    g_strfreev(((Treatment *)treatment)->simgrid_options);
    g_free(treatment);
}

static void free_spec(void *spec)
{
    input_spec_free(spec);
}

static void free_choice(void *choice)
{
    scheduler_choice_free(choice);
}

Plan *plan_read(const Source *source, GError **error)
{
    Design *design = design_read(source, error);
    if (!design)
        return NULL;
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan =
        (Plan){.design = design,
               .treatments = g_ptr_array_new_with_free_func(free_treatment),
               .by_digest = g_hash_table_new(g_str_hash, g_str_equal),
               .input_specs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_spec),
               .schedulers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_choice),
               .hashes = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    /* Labels and errors then hold the paths as written, wherever the sweep was started. */
    g_autofree char *folder = g_path_get_dirname(source->file);
    if (chdir(folder) != 0) {
        fail(error, FAULT_INPUT, "cannot enter %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    return add_treatments(plan, error) && check_response(plan, error) ? g_steal_pointer(&plan)
                                                                      : NULL;
}

void sweep_plan_free(Plan *plan)
{
    if (!plan)
        return;
    g_hash_table_unref(plan->by_digest);
    g_ptr_array_unref(plan->treatments);
    g_hash_table_unref(plan->input_specs);
    g_hash_table_unref(plan->schedulers);
    g_hash_table_unref(plan->hashes);
    design_free(plan->design);
    g_free(plan);
}

int plan_find(const Plan *plan, const char *digest, gint64 seed)
{
    const Design *design = plan->design;
    const Treatment *treatment = g_hash_table_lookup(plan->by_digest, digest);
    if (!treatment || seed < design->first_seed || seed - design->first_seed >= design->seeds)
        return -1;
    return treatment->number * design->seeds + (int)(seed - design->first_seed);
}

int plan_instance(const Plan *plan, int run)
{
    const InputSpec *inputs = plan_treatment(plan, run)->inputs;
    const int seed = input_spec_is_generated(inputs) ? run % plan->design->seeds : 0;
    return seed * (int)g_hash_table_size(plan->input_specs) + inputs->number;
}

static int compare_instances(const void *a, const void *b, void *plan)
{
    return plan_instance(plan, *(const int *)a) - plan_instance(plan, *(const int *)b);
}

void plan_sort_by_instance(const Plan *plan, GArray *runs)
{
    g_array_sort_with_data(runs, compare_instances, (Plan *)plan);
}

Scenario plan_scenario(const Plan *plan, int run)
{
    const Treatment *treatment = plan_treatment(plan, run);
    return (Scenario){.scheduler = treatment->scheduler,
                      .model = treatment->inputs->model,
                      .simgrid_options = (const char *const *)treatment->simgrid_options,
                      .seed = plan_seed(plan, run)};
}

json_t *plan_to_json(const Plan *plan)
{
    const Design *design = plan->design;
    json_t *factors = json_array(), *by = json_array();
    for (guint i = 0; i < design->factors->len; i++) {
        const Factor *factor = design_factor(design, i);
        json_t *levels = json_array();
        for (guint k = 0; k < factor->levels->len; k++)
            json_array_append_new(levels, json_text(factor_level(factor, k)->name));
        json_array_append_new(factors,
                              json_pack("{ss so sb}", "name", factor->name, "levels", levels,
                                        "sets_scheduler", factor_sets_scheduler(factor)));
        if (factor->groups_rdi)
            json_array_append_new(by, json_string(factor->name));
    }
    if (design->rdi.by_seed)
        json_array_append_new(by, json_string("seed"));
    return json_pack("{so sI si s{ss ss so} si}", "factors", factors, "seed",
                     (json_int_t)design->first_seed, "seeds", design->seeds, "rdi", "figure",
                     design->rdi.figure, "best", design->rdi.greatest_is_best ? "max" : "min", "by",
                     by, "runs", plan->runs);
}
