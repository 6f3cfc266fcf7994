/* capacity-scheduler.xml: a flat list of properties, whose names spell the queue tree. */
#include <math.h>
#include <string.h>

#include "formats/hadoop_conf.h"
#include "formats/queue_files.h"
#include "model/parameters.h"

#define YARN "yarn.scheduler.capacity."
#define HADOOP_1 "mapred.capacity-scheduler."

static const slotsim_parameter CAPACITY = {"capacity", SLOTSIM_NUMBER, .min = -1, .max = 100},
                               MAXIMUM = {"maximum-capacity", SLOTSIM_NUMBER, .min = -1,
                                          .max = 100},
                               USER_PERCENT = {"minimum-user-limit-percent", SLOTSIM_NUMBER,
                                               .max = 100},
                               USER_FACTOR = {"user-limit-factor", SLOTSIM_NUMBER, .min = -1,
                                              .max = 1e9},
                               PRIORITIES = {"supports-priority", SLOTSIM_CHOICE,
                                             .choices = "false true"};

typedef struct {
    char *name, *value;
    Origin origin;
    bool used;
} Property;

typedef struct {
    Queues *queues;
    GPtrArray *properties;
    GHashTable *by_name; /* the last of each name */
    bool yarn;
} Reader;

static void property_free(void *data)
{
    Property *property = data;
    g_free(property->name);
    g_free(property->value);
    g_free(property);
}

static void add_property(void *self, const char *name, const char *value, Origin origin)
{
    const Reader *reader = self;
    Property *property = g_new(Property, 1);
    *property = (Property){g_strdup(name), g_strdup(value), origin};
    g_ptr_array_add(reader->properties, property);
    g_hash_table_insert(reader->by_name, property->name, property);
}

/* NULL if it is absent or empty. */
static const Property *take(const Reader *reader, const char *name)
{
    Property *property = g_hash_table_lookup(reader->by_name, name);
    if (property)
        property->used = true;
    return property && property->value && *property->value ? property : NULL;
}

static const Property *take_of_queue(const Reader *reader, int queue, const char *key)
{
    g_autofree char *name =
        g_strconcat(reader->yarn ? YARN "root." : HADOOP_1 "queue.",
                    queues_at(reader->queues, queue)->name, queue > 0 ? "." : "", key, NULL);
    return take(reader, name);
}

static bool read_number(const Reader *reader, int queue, const slotsim_parameter *parameter,
                        double *value, GError **error)
{
    g_autofree char *default_name = g_strconcat(HADOOP_1 "default-", parameter->name, NULL);
    const Property *fallback = take(reader, default_name);
    const Property *property = take_of_queue(reader, queue, parameter->name);
    property = property ? property : fallback;
    return !property || parameter_parse(parameter, property->value, value, error) ||
           fail_within(error, property->origin);
}

/* Leaves the queue's percentage of its parent in min_part; negative if it has none. */
static bool read_queue(const Reader *reader, int position, GError **error)
{
    slotsim_queue *queue = queues_at(reader->queues, position);
    double maximum = -1, user_percent = 100, factor = 1, priorities = reader->yarn;
    queue->min_part = -1;
    if (!read_number(reader, position, &CAPACITY, &queue->min_part, error) ||
        !read_number(reader, position, &MAXIMUM, &maximum, error) ||
        !read_number(reader, position, &USER_PERCENT, &user_percent, error) ||
        !read_number(reader, position, &USER_FACTOR, &factor, error) ||
        !read_number(reader, position, &PRIORITIES, &priorities, error))
        return false;
    const Property *stated = take_of_queue(reader, position, CAPACITY.name);
    if (maximum >= 0 && maximum < queue->min_part)
        return fail_at(error, stated ? stated->origin : (Origin){reader->queues->file, 0},
                       "queue '%s' has a capacity above its maximum-capacity of %g; lower it",
                       queue->name, maximum);
    const double above = queues_at(reader->queues, queue->parent)->max_part;
    queue->max_part = maximum < 0 ? above : fmin(above, 1) * maximum / 100;
    queue->user_min_part = user_percent / 100;
    queue->user_factor = factor < 0 ? INFINITY : factor;
    queue->priorities = priorities != 0;
    return true;
}

/* Queues without a capacity share what is left, as in Hadoop 1. */
static bool divide_capacity(Queues *queues, int parent, int first, Origin origin, GError **error)
{
    double total = 0;
    int unset = 0;
    for (int i = first; i < (int)queues->list->len; i++) {
        total += fmax(queues_at(queues, i)->min_part, 0);
        unset += queues_at(queues, i)->min_part < 0;
    }
    const double whole = queues_at(queues, parent)->min_part, rounding = 0.05;
    if (total > 100 + rounding || (unset == 0 && whole > 0 && total < 100 - rounding))
        return fail_at(error, origin, "the capacities under '%s' total %g; make them total 100",
                       parent > 0 ? queues_at(queues, parent)->name : "root", total);
    for (int i = first; i < (int)queues->list->len; i++) {
        double *part = &queues_at(queues, i)->min_part;
        *part = whole * (*part < 0 ? fmax(100 - total, 0) / unset : *part) / 100;
    }
    return true;
}

static bool add_children(const Reader *reader, int parent, const char *names, Origin origin,
                         GError **error)
{
    Queues *queues = reader->queues;
    const int first = (int)queues->list->len;
    g_auto(GStrv) list = g_strsplit(names, ",", -1);
    for (char **name = list; *name; name++) {
        if (!*g_strstrip(*name))
            continue;
        const int child = queues_add(queues, parent, *name, queues->undeclared, origin, error);
        if (child == SLOTSIM_NONE || !read_queue(reader, child, error))
            return false;
    }
    return divide_capacity(queues, parent, first, origin, error);
}

static bool read_yarn(const Reader *reader, GError **error)
{
    take_of_queue(reader, 0, CAPACITY.name);
    for (int parent = 0; parent < (int)reader->queues->list->len; parent++) {
        const Property *children = take_of_queue(reader, parent, "queues");
        if (children && !add_children(reader, parent, children->value, children->origin, error))
            return false;
    }
    return true;
}

/* The list of queues is usually in another file, so the keys stand in for it. */
static bool read_hadoop_1(const Reader *reader, GError **error)
{
    const Property *listed = take(reader, "mapred.queue.names");
    if (listed)
        return add_children(reader, 0, listed->value, listed->origin, error);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    Origin origin = {reader->queues->file, 0};
    for (guint i = 0; i < reader->properties->len; i++) {
        const Property *property = reader->properties->pdata[i];
        if (!g_str_has_prefix(property->name, HADOOP_1 "queue."))
            continue;
        const char *rest = property->name + strlen(HADOOP_1 "queue.");
        char *name = g_strndup(rest, strcspn(rest, "."));
        origin = names->len == 0 ? property->origin : origin;
        if (g_hash_table_add(seen, name))
            g_string_append_printf(names, "%s,", name);
    }
    if (names->len == 0)
        return fail_at(error, origin,
                       "declares no queue; set " YARN "root.queues, or " HADOOP_1
                       "queue.NAME.capacity");
    return add_children(reader, 0, names->str, origin, error);
}

static void note_unused(const Reader *reader)
{
    for (guint i = 0; i < reader->properties->len; i++) {
        const Property *property = reader->properties->pdata[i];
        const char *name = property->name, *value = property->value ? property->value : "";
        const bool harmless = !*value || strstr(name, ".acl_") ||
                              g_str_has_suffix(value, "DefaultResourceCalculator") ||
                              g_str_equal(value, "RUNNING") || g_str_equal(value, "false");
        if (!property->used && !harmless && g_hash_table_lookup(reader->by_name, name) == property)
            notice(reader->queues->notices, "%s:%d: %s is not modelled, and is left out",
                   property->origin.file, property->origin.line, name);
    }
}

bool capacity_xml_read(const Source *source, Queues *queues, GError **error)
{
    g_autoptr(GPtrArray) properties = g_ptr_array_new_with_free_func(property_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {queues, properties, by_name};
    if (!hadoop_conf_walk(source, "a capacity-scheduler.xml", add_property, &reader, error))
        return false;
    reader.yarn = take(&reader, YARN "root.queues") != NULL;
    if (!(reader.yarn ? read_yarn(&reader, error) : read_hadoop_1(&reader, error)))
        return false;
    note_unused(&reader);
    return true;
}
