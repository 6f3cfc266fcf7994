/* fair-scheduler.xml: Hadoop 1's pools and YARN's nested queues. */
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "formats/queue_files.h"
#include "formats/xml.h"
#include "model/limits.h"
#include "model/parameters.h"

/* YARN's smallest allocation, and what a task asks for by default. */
enum { CONTAINER_MB = 1024 };

typedef struct {
    const char *in_queue, *as_default; /* element names, separated by spaces */
    slotsim_kind kind;
    double max;
    size_t offset;
} Field;

#define AT(member) offsetof(slotsim_queue, member)
static const Field FIELDS[] = {
    {"weight", "", SLOTSIM_NUMBER, 1e9, AT(weight)},
    {"minMaps", "", SLOTSIM_COUNT, G_MAXINT, AT(min_slots[SLOTSIM_MAP])},
    {"minReduces", "", SLOTSIM_COUNT, G_MAXINT, AT(min_slots[SLOTSIM_REDUCE])},
    {"maxMaps", "", SLOTSIM_COUNT, G_MAXINT, AT(max_slots[SLOTSIM_MAP])},
    {"maxReduces", "", SLOTSIM_COUNT, G_MAXINT, AT(max_slots[SLOTSIM_REDUCE])},
    {"maxRunningJobs maxRunningApps", "poolMaxJobsDefault queueMaxAppsDefault", SLOTSIM_COUNT,
     G_MAXINT, AT(max_jobs)},
    {"minSharePreemptionTimeout", "defaultMinSharePreemptionTimeout", SLOTSIM_SECONDS, INFINITY,
     AT(min_timeout_s)},
    {"fairSharePreemptionTimeout", "fairSharePreemptionTimeout defaultFairSharePreemptionTimeout",
     SLOTSIM_SECONDS, INFINITY, AT(fair_timeout_s)},
    {"fairSharePreemptionThreshold", "defaultFairSharePreemptionThreshold", SLOTSIM_NUMBER, 1,
     AT(fair_threshold)},
};

typedef struct {
    Queues *queues;
    bool defaults_pass; /* defaults may follow the queues, so they are read first */
    int queue;          /* the open one, or SLOTSIM_NONE */
    int queue_depth;    /* of the elements directly in it */
    char *user;         /* the open one, or NULL */
    bool noted_resources;
} Reader;

static bool read_number(const XmlElement *element, const char *text, slotsim_kind kind, double max,
                        double *value, GError **error)
{
    const slotsim_parameter parameter = {element->name, kind, .max = max};
    return parameter_parse(&parameter, text, value, error) || fail_within(error, element->origin);
}

static bool leave_out(const Reader *reader, const XmlElement *element, GError **error)
{
    if (g_ascii_isupper(*element->name))
        return fail_at(error, element->origin,
                       "unknown element <%s>; Hadoop's start in lower case, as in <minMaps>",
                       element->name);
    if (!g_str_has_prefix(element->name, "acl"))
        notice(reader->queues->notices, "%s:%d: <%s> is not modelled, and is left out",
               element->origin.file, element->origin.line, element->name);
    return true;
}

static bool read_mode(const Reader *reader, const XmlElement *element, const char *text,
                      slotsim_queue *queue, GError **error)
{
    enum { FAIR, FIFO, DRF };
    const slotsim_parameter parameter = {element->name, SLOTSIM_CHOICE, .choices = "fair fifo drf"};
    double mode = FAIR;
    if (!parameter_parse(&parameter, text, &mode, error))
        return fail_within(error, element->origin);
    if (mode == DRF)
        notice(reader->queues->notices, "%s:%d: drf is taken as fair, since all slots are alike",
               element->origin.file, element->origin.line);
    queue->fifo = mode == FIFO;
    return true;
}

/* NaN unless the text matches; the pattern's N stands for the number. */
static double number_in(const char *text, const char *pattern)
{
    g_autoptr(GString) full = g_string_new(pattern);
    g_string_replace(full, "N", "(?<![\\d.])(\\d++(?:\\.\\d*+)?+)", 0);
    g_autoptr(GRegex) regex = g_regex_new(full->str, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *number =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return number ? g_ascii_strtod(number, NULL) : NAN;
}

static bool read_resources(Reader *reader, const XmlElement *element, const char *text,
                           double slots[SLOTSIM_PHASES], double *part, GError **error)
{
    /* The patterns below would take the digits after the mark for the whole number. */
    if (g_regex_match_simple("\\d([,'e]|\\h|e\\+)\\d", text, G_REGEX_CASELESS, 0))
        return fail_at(error, element->origin,
                       "<%s> has a number in parts; write plain digits, with a decimal point and "
                       "no grouping",
                       element->name);
    const double percent =
        number_in(text, "(?|^N\\s*%$|N\\s*%\\s*memory|memory-mb\\s*=\\s*N\\s*%)");
    const double megabytes =
        number_in(text, "(?|N\\s*mb|memory-mb\\s*=\\s*N\\s*(?:mi)?\\s*(?:,|$))");
    if (strchr(text, '=') ? strstr(text, "=-") != NULL : strchr(text, '-') != NULL)
        return fail_at(error, element->origin, "<%s> is negative; write 0 or more", element->name);
    if (!isnan(percent))
        *part = percent / 100;
    else if (!isnan(megabytes))
        slots[SLOTSIM_MAP] = slots[SLOTSIM_REDUCE] = floor(megabytes / CONTAINER_MB);
    else
        return fail_at(
            error, element->origin,
            "<%s> gives no memory in mb or percent; write it like '4096 mb, 4 vcores' or '50%%'",
            element->name);
    if (!reader->noted_resources)
        notice(reader->queues->notices,
               "%s:%d: resources count as one slot for each %d mb; vcores are left out",
               element->origin.file, element->origin.line, CONTAINER_MB);
    reader->noted_resources = true;
    return true;
}

/* A setting of one queue, or the default for all. */
static bool read_setting(Reader *reader, const XmlElement *element, const char *text,
                         slotsim_queue *queue, GError **error)
{
    const char *name = element->name;
    const bool all = reader->defaults_pass;
    for (const Field *field = FIELDS; field < FIELDS + G_N_ELEMENTS(FIELDS); field++)
        if (xml_lists(all ? field->as_default : field->in_queue, name))
            return read_number(element, text, field->kind, field->max,
                               (double *)((char *)queue + field->offset), error);
    if (xml_lists(all ? "defaultPoolSchedulingMode defaultQueueSchedulingPolicy "
                        "defaultQueueSchedulingMode"
                      : "schedulingMode schedulingPolicy",
                  name))
        return read_mode(reader, element, text, queue, error);
    if (g_str_equal(name, all ? "queueMaxResourcesDefault" : "maxResources"))
        return read_resources(reader, element, text, queue->max_slots, &queue->max_part, error);
    if (!all && g_str_equal(name, "minResources"))
        return read_resources(reader, element, text, queue->min_slots, &queue->min_part, error);
    if (all && xml_lists("userMaxJobsDefault userMaxAppsDefault", name))
        return read_number(element, text, SLOTSIM_COUNT, G_MAXINT,
                           &reader->queues->default_user_max_jobs, error);
    return leave_out(reader, element, error);
}

static bool read_user_setting(Reader *reader, const XmlElement *element, const char *text,
                              GError **error)
{
    if (!xml_lists("maxRunningJobs maxRunningApps", element->name))
        return leave_out(reader, element, error);
    double *limit = g_new0(double, 1);
    g_hash_table_insert(reader->queues->user_max_jobs, g_strdup(reader->user), limit);
    return read_number(element, text, SLOTSIM_COUNT, G_MAXINT, limit, error);
}

static bool open_queue(Reader *reader, const XmlElement *element, const char *name, GError **error)
{
    Queues *queues = reader->queues;
    reader->queue_depth++;
    if (element->depth == 1 && g_str_equal(name, "root")) {
        reader->queue = 0;
        return true;
    }
    slotsim_queue settings = queues->undeclared;
    settings.min_timeout_s = settings.fair_timeout_s = settings.fair_threshold = NAN;
    settings.is_parent = xml_says(element, "type", "parent");
    reader->queue =
        queues_add(queues, MAX(reader->queue, 0), name, settings, element->origin, error);
    return reader->queue != SLOTSIM_NONE;
}

static bool on_start(void *self, const XmlElement *element, GError **error)
{
    Reader *reader = self;
    if (element->depth == 0)
        return g_str_equal(element->name, "allocations") ||
               fail_at(error, element->origin,
                       "the root is <%s>, not <allocations>; give a fair-scheduler.xml",
                       element->name);
    const bool is_user = element->depth == 1 && g_str_equal(element->name, "user");
    const bool is_queue =
        element->depth == reader->queue_depth && xml_lists("pool queue", element->name);
    if (reader->defaults_pass || !(is_user || is_queue))
        return true;
    g_autofree char *name = g_strdup(xml_attribute(element, "name"));
    if (!name)
        return fail_at(error, element->origin, "<%s> has no name; add name=\"...\"", element->name);
    g_strstrip(name); /* as Hadoop does */
    if (is_queue)
        return open_queue(reader, element, name, error);
    reader->user = g_steal_pointer(&name);
    return true;
}

static bool on_end(void *self, const XmlElement *element, const char *raw, GError **error)
{
    Reader *reader = self;
    g_autofree char *text = g_strstrip(g_strdup(raw));
    if (reader->defaults_pass)
        return element->depth != 1 || xml_lists("pool queue user", element->name) ||
               read_setting(reader, element, text, &reader->queues->undeclared, error);
    if (reader->user && element->depth == 2)
        return read_user_setting(reader, element, text, error);
    if (element->depth == 1)
        g_clear_pointer(&reader->user, g_free);
    if (reader->queue == SLOTSIM_NONE || element->depth > reader->queue_depth)
        return true;
    slotsim_queue *queue = queues_at(reader->queues, reader->queue);
    if (element->depth == reader->queue_depth)
        return read_setting(reader, element, text, queue, error);
    reader->queue = --reader->queue_depth > 1 ? queue->parent : SLOTSIM_NONE;
    return true;
}

static void inherit_preemption(slotsim_queue *queue, const slotsim_queue *from)
{
    if (isnan(queue->min_timeout_s))
        queue->min_timeout_s = from->min_timeout_s;
    if (isnan(queue->fair_timeout_s))
        queue->fair_timeout_s = from->fair_timeout_s;
    if (isnan(queue->fair_threshold))
        queue->fair_threshold = from->fair_threshold;
}

bool fair_xml_read(const Source *source, Queues *queues, GError **error)
{
    static const XmlHandler handler = {NULL, on_start, on_end};
    Reader reader = {queues, .defaults_pass = true, .queue = SLOTSIM_NONE, .queue_depth = 1};
    slotsim_queue *root = queues_at(queues, 0);
    root->min_timeout_s = root->fair_timeout_s = root->fair_threshold = NAN;
    bool read = source_check_size(source, MOST_CONFIGURATION_BYTES, "a configuration", error) &&
                xml_walk(source, &handler, &reader, error);
    reader.defaults_pass = false;
    read = read && xml_walk(source, &handler, &reader, error);
    g_free(reader.user);
    for (int i = 0; i < (int)queues->list->len; i++) {
        slotsim_queue *queue = queues_at(queues, i);
        inherit_preemption(queue, i > 0 ? queues_at(queues, queue->parent) : &queues->undeclared);
    }
    return read;
}
