/* slotsim generate */
#include "cli/cli.h"
#include "generate/recipe.h"
#include "generate/registry.h"
#include "model/scenario.h"
#include "output/json.h"
#include "output/text.h"
#include "output/whole_file.h"

static void print_preset(const Preset *preset)
{
    printf("%s %s: %s\n", PRESET_KIND_NAMES[preset->kind], preset->name, preset->summary);
    cli_print_parameters(preset->parameters);
    putchar('\n');
}

/* How many of its kind and its name are among the arguments. */
static int mentions(const Preset *preset, char **arguments)
{
    const char *const *words = (const char *const *)arguments;
    return g_strv_contains(words, PRESET_KIND_NAMES[preset->kind]) +
           g_strv_contains(words, preset->name);
}

/* The help covers the presets that the arguments come closest to naming. */
static void print_presets(char **arguments)
{
    int most = 0;
    for (const Preset *const *each = PRESETS; *each; each++)
        most = MAX(most, mentions(*each, arguments));
    puts("Presets, with their parameters for --set and the defaults:\n");
    for (const Preset *const *each = PRESETS; *each; each++)
        if (mentions(*each, arguments) == most)
            print_preset(*each);
}

static void print_json(const Recipe *recipe, const Generated *generated, const char *path)
{
    const Preset *preset = recipe->preset;
    g_autoptr(json_t) object = json_pack("{so ss ss sI so}", "file", json_text(path), "kind",
                                         PRESET_KIND_NAMES[preset->kind], "preset", preset->name,
                                         "seed", (json_int_t)recipe->seed, "parameters",
                                         json_parameters(preset->parameters, recipe->value));
    json_object_update_new(object, generated->workload
                                       ? json_workload_counts(generated->workload)
                                       : json_pack("{si}", "hosts", generated->hosts));
    json_print(object, stdout);
}

static void print_summary(const Generated *generated, const char *path)
{
    const Workload *workload = generated->workload;
    if (workload)
        printf("Wrote %s: %s, %s, %s and %s\n", path,
               counted(workload->workflows->len, "workflow").text,
               counted(workload->jobs->len, "job").text,
               counted((double)workload->tasks[SLOTSIM_MAP], "map").text,
               counted((double)workload->tasks[SLOTSIM_REDUCE], "reduce").text);
    else
        printf("Wrote %s: %s\n", path, counted(generated->hosts, "host").text);
}

void command_generate(char **arguments, GPtrArray *notices, GError **error)
{
    g_auto(GStrv) paths = NULL;
    g_auto(GStrv) seeds = NULL;
    g_auto(GStrv) assignments = NULL;
    gboolean force = false, json = false;
    const GOptionEntry entries[] = {
        OPTION("output", 'o', &paths, "FILE", "Write the XML here"),
        FLAG("force", &force, "Replace FILE if it exists"),
        OPTION("set", 0, &assignments, "KEY=VALUE", "A parameter of the preset; may be repeated"),
        OPTION("seed", 0, &seeds, "N", "Default: 1"),
        FLAG("json", &json, "Say what was written as JSON"),
        {0},
    };
    const Usage usage = {"platform|workload PRESET -o FILE [OPTION...]",
                         "Makes a platform or a workload from a preset.", entries,
                         .least_operands = 2, .most_operands = 2};
    g_auto(GStrv) operands = cli_parse(arguments, &usage, error);
    if (!operands) {
        if (!*error)
            print_presets(arguments);
        return;
    }
    const Preset *preset = preset_find(operands[0], operands[1], error);
    const char *path = cli_single(paths, "-o", NULL, error);
    double seed = 0;
    Recipe recipe;
    if (!cli_number(seeds, &SEED_PARAMETER, &seed, error) ||
        !recipe_init(&recipe, preset, (uint32_t)seed, (const char *const *)assignments, error))
        return;
    if (!path) {
        fail(error, FAULT_INPUT, "there is no file to write; name one with -o FILE");
        return;
    }
    g_autoptr(Generated) generated = recipe_generate(&recipe, notices, error);
    if (!generated || !write_whole_file(path, generated->text->str, force, error))
        return;
    if (json)
        print_json(&recipe, generated, path);
    else
        print_summary(generated, path);
}
