#include "formats/records.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "model/limits.h"
#include "model/parameters.h"

enum { FIRST_ROOM = 256 };

typedef struct {
    guint position;
    char *texts_end; /* before it was opened */
    bool is_whole;   /* an object for the handler's `take` */
    bool is_long;    /* a list whose objects are for `take_part` */
} OpenValue;

struct RecordWalk {
    const Source *source;
    size_t from;
    const RecordHandler *handler;
    void *self;
    yajl_handle parser;
    GError *error;
    Record *values;
    guint count, room;
    char *texts_end; /* of a stack of keys and texts, which never moves */
    const char *texts_limit;
    const char *key;
    int depth;
    OpenValue open[MOST_JSON_DEPTH];
    size_t counted_to;
    int line;
};

/* Lines are counted on demand, from the last place that was asked for. */
static Origin origin_at(RecordWalk *walk, size_t offset)
{
    const char *text = walk->source->text;
    const char *at = text + MIN(offset, walk->counted_to);
    const char *end = text + MAX(offset, walk->counted_to);
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        walk->line += offset > walk->counted_to ? 1 : -1;
    walk->counted_to = offset;
    return (Origin){walk->source->file, walk->line};
}

static size_t offset_reached(const RecordWalk *walk)
{
    return MIN(walk->from + yajl_get_bytes_consumed(walk->parser), walk->source->length);
}

static Origin here(RecordWalk *walk)
{
    return origin_at(walk, offset_reached(walk));
}

/* NULL after an error. */
static const char *keep_text(RecordWalk *walk, const void *text, size_t length)
{
    if (length >= (size_t)(walk->texts_limit - walk->texts_end)) {
        fail_at(&walk->error, here(walk), "an object with more than %u MiB of text; split it",
                MOST_JSON_TEXT_BYTES >> 20);
        return NULL;
    }
    char *kept = memcpy(walk->texts_end, text, length);
    kept[length] = '\0';
    walk->texts_end += length + 1;
    return kept;
}

static bool add_value(RecordWalk *walk, RecordType type, const char *text)
{
    if (walk->count == walk->room) {
        if (walk->count >= MOST_JSON_VALUES)
            return fail_at(&walk->error, here(walk), "an object of more than %d values; split it",
                           MOST_JSON_VALUES);
        walk->room = MIN(2 * walk->room, MOST_JSON_VALUES);
        walk->values = g_renew(Record, walk->values, walk->room);
    }
    bool object_only = type != RECORD_LIST;
    const char *key = "";
    if (walk->depth > 0) {
        const OpenValue *open = &walk->open[walk->depth - 1];
        const Record *holder = &walk->values[open->position];
        object_only = open->is_long || (walk->depth == 1 && holder->type == RECORD_LIST);
        key = holder->type == RECORD_LIST ? holder->key : walk->key;
    }
    if (object_only && type != RECORD_OBJECT)
        return fail_at(&walk->error, here(walk), "expected an object in { }; remove this value");
    walk->values[walk->count++] = (Record){type, 1, key, text, offset_reached(walk), walk};
    return true;
}

/* Gives a long list its key as the handler spells it. */
static bool mark_if_long(const RecordWalk *walk, Record *list)
{
    for (const char *const *key = walk->handler->long_lists; key && *key; key++) {
        if (is_name(list->key, *key)) {
            list->key = *key;
            return true;
        }
    }
    return false;
}

static bool open_value(RecordWalk *walk, RecordType type)
{
    if (walk->depth == MOST_JSON_DEPTH)
        return fail_at(&walk->error, here(walk), "values nest more than %d deep; flatten the file",
                       MOST_JSON_DEPTH);
    if (!add_value(walk, type, NULL))
        return false;
    const int top = walk->values[0].type == RECORD_LIST;
    walk->open[walk->depth] =
        (OpenValue){walk->count - 1, walk->texts_end, .is_whole = walk->depth == top,
                    .is_long = type == RECORD_LIST && walk->depth == top + 1 &&
                               mark_if_long(walk, &walk->values[walk->count - 1])};
    walk->depth++;
    return true;
}

static int on_close(void *data)
{
    RecordWalk *walk = data;
    const OpenValue *open = &walk->open[--walk->depth];
    Record *value = &walk->values[open->position];
    value->span = (int)(walk->count - open->position);
    const bool is_part = walk->depth > 0 && open[-1].is_long;
    if (is_part || open->is_whole) {
        g_autoptr(GError) error = NULL;
        (is_part ? walk->handler->take_part : walk->handler->take)(walk->self, value, &error);
        if (!walk->error) /* a value of the wrong type is the cause of what follows from it */
            walk->error = g_steal_pointer(&error);
    }
    if (is_part || open->is_whole || walk->depth == 0) {
        walk->count = open->position;
        walk->texts_end = open->texts_end;
    }
    return !walk->error;
}

static int on_null(void *walk)
{
    return add_value(walk, RECORD_NULL, NULL);
}

static int on_truth(void *walk, int truth)
{
    return add_value(walk, RECORD_SCALAR, truth ? "true" : "false");
}

static int on_number(void *walk, const char *text, size_t length)
{
    const char *kept = keep_text(walk, text, length);
    return kept && add_value(walk, RECORD_SCALAR, kept);
}

static int on_string(void *walk, const unsigned char *text, size_t length)
{
    return on_number(walk, (const char *)text, length);
}

static int on_key(void *data, const unsigned char *text, size_t length)
{
    RecordWalk *walk = data;
    walk->key = keep_text(walk, text, length);
    return walk->key != NULL;
}

static int on_object(void *walk)
{
    return open_value(walk, RECORD_OBJECT);
}

static int on_list(void *walk)
{
    return open_value(walk, RECORD_LIST);
}

static void fail_as_malformed(RecordWalk *walk, Origin origin)
{
    unsigned char *problem = yajl_get_error(walk->parser, false, NULL, 0);
    const char *cause = strchr((const char *)problem, ':');
    cause = cause ? cause + 2 : (const char *)problem;
    fail_at(&walk->error, origin, "malformed: %.*s; correct the JSON there",
            (int)strcspn(cause, ".\n"), cause);
    yajl_free_error(walk->parser, problem);
}

bool records_walk(const Source *source, size_t from, const RecordHandler *handler, void *self,
                  GError **error)
{
    static const yajl_callbacks callbacks = {on_null,   on_truth,  NULL,      NULL,
                                             on_number, on_string, on_object, on_key,
                                             on_close,  on_list,   on_close};
    const size_t most_text = MIN(source->length + 1, MOST_JSON_TEXT_BYTES);
    g_autofree char *texts = g_malloc(most_text);
    RecordWalk walk = {source,
                       from,
                       handler,
                       self,
                       .values = g_new(Record, FIRST_ROOM),
                       .room = FIRST_ROOM,
                       .texts_end = texts,
                       .texts_limit = texts + most_text,
                       .line = 1};
    walk.parser = yajl_alloc(&callbacks, NULL, &walk);
    yajl_config(walk.parser, yajl_allow_multiple_values, true);
    yajl_config(walk.parser, yajl_allow_comments, true);
    const yajl_status status =
        yajl_parse(walk.parser, (const unsigned char *)source->text + from, source->length - from);
    if (status == yajl_status_error)
        fail_as_malformed(&walk, here(&walk));
    else if (!walk.error && walk.depth > 0)
        fail_at(&walk.error, origin_at(&walk, source->length),
                "the JSON is truncated; complete it or get it again");
    else if (!walk.error && yajl_complete_parse(walk.parser) == yajl_status_error)
        fail_as_malformed(&walk, origin_at(&walk, source->length));
    yajl_free(walk.parser);
    g_free(walk.values);
    if (!walk.error)
        return true;
    g_propagate_error(error, walk.error);
    return false;
}

Origin record_origin(const Record *record)
{
    return origin_at(record->walk, record->offset);
}

const Record *record_next(const Record *holder, const Record *previous)
{
    if (!holder)
        return NULL;
    const Record *next = previous ? previous + previous->span : holder + 1;
    return next < holder + holder->span ? next : NULL;
}

const Record *record_member(const Record *object, const char *key)
{
    if (!object || object->type != RECORD_OBJECT)
        return NULL;
    const Record *found = NULL;
    for (const Record *value = object + 1; value < object + object->span; value += value->span) {
        if (!is_name(value->key, key))
            continue;
        if (found && !value->walk->error)
            fail_at(&value->walk->error, record_origin(value), "\"%s\" is given twice; keep one",
                    key);
        found = value;
    }
    return found && found->type != RECORD_NULL ? found : NULL;
}

const Record *record_holder(const Record *object, const char *key, RecordType type)
{
    static const char *const wanted[] = {[RECORD_SCALAR] = "a text or a number",
                                         [RECORD_OBJECT] = "an object in { }",
                                         [RECORD_LIST] = "a list in [ ]"};
    const Record *value = record_member(object, key);
    if (!value || value->type == type)
        return value;
    if (!value->walk->error)
        fail_at(&value->walk->error, record_origin(value), "\"%s\" is not %s; correct it", key,
                wanted[type]);
    return NULL;
}

const char *record_text(const Record *object, const char *key)
{
    const Record *value = record_holder(object, key, RECORD_SCALAR);
    return value ? value->text : NULL;
}

double record_number(const Record *object, const slotsim_parameter *parameter)
{
    const Record *value = record_holder(object, parameter->name, RECORD_SCALAR);
    double number = NAN;
    if (!value || value->walk->error)
        return NAN;
    if (parameter_parse(parameter, value->text, &number, &value->walk->error))
        return number;
    fail_within(&value->walk->error, record_origin(value));
    return NAN;
}
