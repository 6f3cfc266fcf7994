/* Project networks in Patterson's format, which RanGen writes too: the numbers of activities and
 * resources, each resource's capacity, then each activity's duration, demands and successors. Line
 * breaks carry no meaning, except to end a comment that starts with '#'. */
#include <math.h>
#include <string.h>

#include "formats/task_graph.h"
#include "model/limits.h"

#define BLANKS " \t\r\n\f\x1a" /* DOS programs end a file with the last one */

static const slotsim_parameter ACTIVITIES = {"activities", SLOTSIM_COUNT, .min = 1,
                                             .max = MOST_JOBS};
static const slotsim_parameter RESOURCES = {"resources", SLOTSIM_COUNT, .max = 1e6};
static const slotsim_parameter CAPACITY = {"capacity", SLOTSIM_NUMBER, .max = INFINITY};
static const slotsim_parameter DEMAND = {"demand", SLOTSIM_NUMBER, .max = INFINITY};
static const slotsim_parameter DURATION = {"duration", SLOTSIM_SECONDS, .min = -MOST_SECONDS,
                                           .max = MOST_SECONDS};

typedef struct {
    const char *rest, *separators;
    Origin origin; /* of the word last read */
    char word[64];
    int activities, resources;
} Reader;

static Reader reader_open(const Source *source)
{
    return (Reader){source->text, BLANKS, {source->file, 1}};
}

static bool next_word(Reader *reader)
{
    const char *start = reader->rest + strspn(reader->rest, reader->separators);
    while (*start == '#') {
        start += strcspn(start, "\r\n");
        start += strspn(start, reader->separators);
    }
    if (!*start)
        return false;
    for (const char *at = reader->rest; at < start; at++)
        reader->origin.line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    const size_t length = strcspn(start, reader->separators),
                 kept = MIN(length, sizeof reader->word - 1);
    memcpy(reader->word, start, kept);
    reader->word[kept] = '\0';
    reader->rest = start + length;
    return true;
}

static bool read_number(Reader *reader, const slotsim_parameter *what, double *value,
                        GError **error)
{
    if (!next_word(reader))
        return fail_at(error, reader->origin,
                       "the file ends where '%s' is due, so it is truncated or a count is too "
                       "high; complete it or get it again",
                       what->name);
    return parameter_parse(what, reader->word, value, error) || fail_within(error, reader->origin);
}

static bool skip_resources(Reader *reader, const slotsim_parameter *what, GError **error)
{
    double unused = 0;
    for (int i = 0; i < reader->resources; i++)
        if (!read_number(reader, what, &unused, error))
            return false;
    return true;
}

static bool read_activity(Reader *reader, int number, TaskGraph *graph, GError **error)
{
    const slotsim_parameter count = {"number of successors", SLOTSIM_COUNT,
                                     .max = reader->activities};
    const slotsim_parameter successor = {"successor", SLOTSIM_COUNT, .min = 1,
                                         .max = reader->activities};
    char id[16], next_id[16];
    g_snprintf(id, sizeof id, "%d", number);
    double duration = 0, successors = 0, next = 0;
    if (!read_number(reader, &DURATION, &duration, error))
        return false;
    task_graph_add_task(graph, id, reader->origin.line)->runtime_s = duration;
    if (!skip_resources(reader, &DEMAND, error) || !read_number(reader, &count, &successors, error))
        return false;
    for (int i = 0; i < (int)successors; i++) {
        if (!read_number(reader, &successor, &next, error))
            return false;
        g_snprintf(next_id, sizeof next_id, "%d", (int)next);
        if (!task_graph_add_link(graph, id, next_id, reader->origin.line, error))
            return false;
    }
    return true;
}

static bool read_network(Reader *reader, TaskGraph *graph, GError **error)
{
    double activities = 0, resources = 0;
    if (!read_number(reader, &ACTIVITIES, &activities, error) ||
        !read_number(reader, &RESOURCES, &resources, error))
        return false;
    reader->activities = (int)activities;
    reader->resources = (int)resources;
    if (!skip_resources(reader, &CAPACITY, error))
        return false;
    for (int number = 1; number <= reader->activities; number++)
        if (!read_activity(reader, number, graph, error))
            return false;
    return !next_word(reader) ||
           fail_at(error, reader->origin,
                   "'%s' follows the last of %d activities; remove it, or correct the counts",
                   reader->word, reader->activities);
}

static bool next_is_whole(Reader *reader)
{
    return next_word(reader) && !reader->word[strspn(reader->word, "0123456789")];
}

/* Two numbers alone on the first line mark even a damaged network, since a SWIM trace has six. */
static bool starts_as_network(const Source *source)
{
    Reader reader = reader_open(source);
    if (!next_is_whole(&reader))
        return false;
    const int first_line = reader.origin.line;
    return next_is_whole(&reader) && reader.origin.line == first_line &&
           (!next_word(&reader) ||
            (reader.origin.line > first_line && g_ascii_isdigit(*reader.word)));
}

/* Any other layout has to parse to its end. A title or commas may, so that the error names them. */
bool patterson_recognise(const Source *source)
{
    if (starts_as_network(source))
        return true;
    Reader reader = reader_open(source);
    reader.separators = BLANKS ",;";
    Reader ahead = reader;
    if (!next_is_whole(&ahead))
        reader.rest = ahead.rest + strcspn(ahead.rest, "\r\n");
    g_auto(TaskGraph) graph = task_graph_open(source);
    return read_network(&reader, &graph, NULL);
}

bool patterson_import(const Source *source, const Import *into, GError **error)
{
    g_auto(TaskGraph) graph = task_graph_open(source);
    Reader reader = reader_open(source), ahead = reader;
    if (!next_is_whole(&ahead))
        return fail_at(error, ahead.origin,
                       "a Patterson network starts with its number of activities, not '%s'; put # "
                       "before a title, and only spaces or tabs between numbers",
                       ahead.word);
    if (!read_network(&reader, &graph, error) || !task_graph_import(&graph, into, error))
        return false;
    if (reader.resources > 0)
        notice(into->notices, "%s: resource limits are left out; each activity needs one slot",
               source->file);
    return true;
}
