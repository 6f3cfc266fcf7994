/* SimGrid deployment XML: where the actors sit, with settings as their properties. */
#include "formats/formats.h"
#include "formats/xml.h"
#include "model/limits.h"

enum { ROOT, ACTOR, PROCESS, PROP, ARGUMENT };

static const XmlRule GRAMMAR[] = {
    [ROOT] = {"platform", "", "", "version"},
    [ACTOR] = {"actor", "platform", "host function", "start_time kill_time on_failure"},
    [PROCESS] = {"process", "platform", "host function", "start_time kill_time on_failure"},
    [PROP] = {"prop", "actor process", "id value", ""},
    [ARGUMENT] = {"argument", "actor process", "value", ""},
    {0},
};

typedef struct {
    Deployment *deployment;
    GPtrArray *notices;
    GHashTable *worker_lines; /* by host name */
    int role_lines[ROLE_COUNT];
    bool noted_arguments, noted_lifetimes;
} Reader;

static bool read_role(const XmlElement *element, Role *role, GError **error)
{
    const char *function = xml_attribute(element, "function");
    for (*role = 0; *role < ROLE_COUNT; (*role)++) {
        g_autofree char *of_mrsg = g_strconcat(ROLE_NAMES[*role], "_mrsg", NULL);
        if (g_ascii_strcasecmp(function, ROLE_NAMES[*role]) == 0 ||
            g_ascii_strcasecmp(function, of_mrsg) == 0)
            return true;
    }
    g_autofree char *hint = suggest(function, ROLE_NAMES);
    return fail_at(error, element->origin, "unknown function '%s'; %s", function, hint);
}

static bool add_actor(Reader *reader, const XmlElement *element, GError **error)
{
    char *host = g_string_chunk_insert(reader->deployment->strings, xml_attribute(element, "host"));
    DeployedActor actor = {
        .host = host, .origin = element->origin, .settings = host_settings_silent()};
    if (!read_role(element, &actor.role, error))
        return false;
    const int earlier = actor.role == ROLE_WORKER
                            ? GPOINTER_TO_INT(g_hash_table_lookup(reader->worker_lines, host))
                            : reader->role_lines[actor.role];
    if (earlier > 0)
        return fail_at(error, element->origin, "duplicate %s, first deployed on line %d; %s",
                       ROLE_NAMES[actor.role], earlier,
                       actor.role == ROLE_WORKER ? "keep one, and give it more slots" : "keep one");
    if (actor.role == ROLE_WORKER && g_hash_table_size(reader->worker_lines) == MOST_HOSTS)
        return fail_at(error, element->origin, "more than %d workers; use fewer", MOST_HOSTS);
    reader->role_lines[actor.role] = element->origin.line;
    if (actor.role == ROLE_WORKER)
        g_hash_table_insert(reader->worker_lines, host, GINT_TO_POINTER(element->origin.line));
    g_array_append_val(reader->deployment->actors, actor);

    if (!reader->noted_lifetimes &&
        (xml_attribute(element, "start_time") || xml_attribute(element, "kill_time"))) {
        reader->noted_lifetimes = true;
        notice(reader->notices,
               "%s:%d: start_time and kill_time are left out: timelines are failure-free",
               element->origin.file, element->origin.line);
    }
    return true;
}

static bool read_property(Reader *reader, const XmlElement *element, GError **error)
{
    const char *key = xml_attribute(element, "id");
    const int id = parameters_find(SETTINGS, key);
    if (id < 0) {
        g_autofree char *hint = parameters_suggest(SETTINGS, key);
        return fail_at(error, element->origin, "unknown setting '%s'; %s", key, hint);
    }
    GArray *actors = reader->deployment->actors;
    HostSettings *of_actor = &g_array_index(actors, DeployedActor, actors->len - 1).settings;
    return settings_read_property(&reader->deployment->settings, of_actor, (SettingId)id,
                                  xml_attribute(element, "value"), error) ||
           fail_within(error, element->origin);
}

static bool on_start(void *self, const XmlElement *element, GError **error)
{
    Reader *reader = self;
    switch (element->rule) {
    case ACTOR:
    case PROCESS:
        return add_actor(reader, element, error);
    case PROP:
        return read_property(reader, element, error);
    case ARGUMENT:
        if (!reader->noted_arguments)
            notice(reader->notices, "%s:%d: <argument> is left out; write settings as <prop>",
                   element->origin.file, element->origin.line);
        reader->noted_arguments = true;
        return true;
    default:
        return true;
    }
}

Deployment *deployment_xml_read(const Source *source, GPtrArray *notices, GError **error)
{
    static const XmlHandler handler = {GRAMMAR, on_start, NULL};
    g_autoptr(Deployment) deployment = deployment_new();
    g_autoptr(GHashTable) worker_lines = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {.deployment = deployment, .notices = notices, .worker_lines = worker_lines};
    return xml_walk(source, &handler, &reader, error) ? g_steal_pointer(&deployment) : NULL;
}
