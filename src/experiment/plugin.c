#include "experiment/plugin.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "experiment/isolate.h"
#include "model/interruption.h"
#include "output/summary.h"
#include "sim/guard.h"

#define TABLE "slotsim_plugin"

size_t plugin_path_length(const char *text)
{
    const size_t name = strcspn(text, ":");
    const char *suffix = g_strstr_len(text, (gssize)name, ".so");
    if (!suffix && !memchr(text, '/', name))
        return 0;
    /* A folder's name may hold a colon too. */
    suffix = strstr(text, ".so:");
    return suffix                          ? (size_t)(suffix - text) + strlen(".so")
           : g_str_has_suffix(text, ".so") ? strlen(text)
                                           : name;
}

static bool is_word(const char *text)
{
    return text && *text && !strpbrk(text, " \t\r\n,:=") && g_utf8_validate(text, -1, NULL);
}

static bool check_parameter(const slotsim_parameter *list, int index, GError **error)
{
    const slotsim_parameter *parameter = &list[index];
    if (!is_word(parameter->name) || parameters_find(list, parameter->name) != index)
        return fail(error, FAULT_INPUT,
                    "parameter '%s' needs a name of its own, without spaces or any of ,:=",
                    parameter->name);
    if ((unsigned)parameter->kind > SLOTSIM_JOULES ||
        (parameter->kind == SLOTSIM_CHOICE && !parameter->choices))
        return fail(error, FAULT_INPUT,
                    "parameter '%s' has no known kind, or is a choice without choices",
                    parameter->name);
    double value = 0;
    if (!parameter->fallback || parameter == parameters_file(list) ||
        parameter_parse(parameter, parameter->fallback, &value, error))
        return true;
    g_prefix_error(error, "its own default is refused: ");
    return false;
}

static bool check_figures(const slotsim_scheduler *policy, GError **error)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    static const char *const others[] = {"scheduler", "model", "seed", "users",
                                         "queues",    "error", NULL};
    for (int figure = 0; figure < figure_count(policy); figure++) {
        const char *key = figure_form(policy, figure).key;
        if (!is_word(key) || g_strv_contains(others, key) || !g_hash_table_add(keys, (char *)key))
            return fail(error, FAULT_INPUT,
                        "figure '%s' needs a key that the summary does not have yet, without "
                        "spaces or any of ,:=",
                        key);
    }
    const int own = scheduler_figure_count(policy);
    return own < SLOTSIM_MOST_FIGURES || !policy->figures[own].key ||
           fail(error, FAULT_INPUT, "it has more than %d figures; end their list with {0}", own);
}

static bool check_table(const slotsim_scheduler *policy, GError **error)
{
    if (!policy)
        return fail(error, FAULT_INPUT,
                    "it holds no scheduler; define 'const slotsim_scheduler " TABLE "'");
    if (policy->interface_version != SLOTSIM_INTERFACE_VERSION)
        return fail(
            error, FAULT_INPUT,
            "it states interface version %d, and this slotsim has %d; set .interface_version = "
            "SLOTSIM_INTERFACE_VERSION, and build it again with this slotsim's headers",
            policy->interface_version, SLOTSIM_INTERFACE_VERSION);
    if (!is_word(policy->name))
        return fail(error, FAULT_INPUT,
                    "its scheduler needs a .name, without spaces or any of ,:=");
    for (int i = 0; i < parameters_count(policy->parameters); i++)
        if (!check_parameter(policy->parameters, i, error))
            return false;
    return check_figures(policy, error);
}

/* While a path is open, dlopen gives the same code for it, whatever the file has become. */
static bool check_not_stale(const Plugin *plugin, const char *path, GError **error)
{
    static GData *hashes; /* of what each path held when it was last opened */
    void *earlier = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    const char *hash = g_datalist_get_data(&hashes, path);
    if (earlier)
        dlclose(earlier);
    if (earlier && hash && !g_str_equal(hash, plugin->sha256))
        return fail(error, FAULT_INPUT,
                    "an earlier build of it is still loaded; free the results that it made, or "
                    "give this build another name");
    g_datalist_set_data_full(&hashes, path, g_strdup(plugin->sha256), g_free);
    return true;
}

static bool load(Plugin *plugin, GError **error)
{
    /* Given a bare name, dlopen would search the system's folders. */
    g_autofree char *path = g_canonicalize_filename(plugin->file, NULL);
    if (!check_not_stale(plugin, path, error))
        return false;
    plugin->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin->library) {
        const char *cause = dlerror();
        return fail(
            error, FAULT_INPUT,
            "cannot be loaded: %s; build it with 'cc -shared -fPIC' and this slotsim's headers",
            g_str_has_prefix(cause, path) ? cause + strlen(path) + strlen(": ") : cause);
    }
    plugin->unguarded = dlsym(plugin->library, TABLE);
    return check_table(plugin->unguarded, error);
}

static bool try_loading(const Scenario *scenario G_GNUC_UNUSED, Progress *progress, void *plugin,
                        GError **error)
{
    progress->doing = DOING_PLUGIN;
    return load(plugin, error);
}

Plugin *plugin_open(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &bytes, &size, &cause)) {
        fail(error, FAULT_INPUT, "cannot read scheduler %s: %s", path,
             cause ? cause->message : "there is no such file");
        return NULL;
    }
    g_autoptr(Plugin) plugin = g_new0(Plugin, 1);
    plugin->file = g_intern_string(path);
    plugin->sha256 = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
    /* Loading runs the library's own code, and follows its pointers, so a child goes first. */
    HOLD_INTERRUPTIONS;
    Plugin copy = *plugin;
    if (!isolate(&(Scenario){0}, &(Isolated){try_loading, &copy, sizeof copy}, &UNTIL_INTERRUPTED,
                 error) ||
        !load(plugin, error)) {
        fail_within(error, (Origin){plugin->file, 0});
        return NULL;
    }
    plugin->guarded = guard_policy(plugin->unguarded);
    return g_steal_pointer(&plugin);
}

void plugin_close(Plugin *plugin)
{
    if (!plugin)
        return;
    if (plugin->library)
        dlclose(plugin->library);
    g_free(plugin->sha256);
    g_free(plugin);
}
