/* The binary encoding of job histories, which is the default from Hadoop 3 on. */
#include <avro.h>
#include <string.h>
#include <yajl/yajl_gen.h>

#include "formats/history_files.h"

static bool write_value(yajl_gen json, const avro_value_t *value);

static bool write_text(yajl_gen json, const char *text)
{
    return yajl_gen_string(json, (const unsigned char *)text, strlen(text)) == yajl_gen_status_ok;
}

static bool write_members(yajl_gen json, const avro_value_t *value, bool named)
{
    size_t count = 0;
    avro_value_get_size(value, &count);
    (named ? yajl_gen_map_open : yajl_gen_array_open)(json);
    for (size_t i = 0; i < count; i++) {
        avro_value_t member;
        const char *name = NULL;
        if (avro_value_get_by_index(value, i, &member, &name) != 0 ||
            (named && !write_text(json, name)) || !write_value(json, &member))
            return false;
    }
    return (named ? yajl_gen_map_close : yajl_gen_array_close)(json) == yajl_gen_status_ok;
}

static bool write_branch(yajl_gen json, const avro_value_t *value)
{
    avro_value_t branch;
    if (avro_value_get_current_branch(value, &branch) != 0)
        return false;
    if (avro_value_get_type(&branch) == AVRO_NULL)
        return write_value(json, &branch);
    yajl_gen_map_open(json);
    return write_text(json, avro_schema_type_name(avro_value_get_schema(&branch))) &&
           write_value(json, &branch) && yajl_gen_map_close(json) == yajl_gen_status_ok;
}

/* Avro's own conversion is slower, and trusts the number of an enumerator. This one writes null for
 * the types in which Hadoop records nothing that we use. */
static bool write_value(yajl_gen json, const avro_value_t *value)
{
    const char *text = NULL;
    int32_t number = 0;
    int64_t wide = 0;
    switch (avro_value_get_type(value)) {
    case AVRO_RECORD:
        return write_members(json, value, true);
    case AVRO_ARRAY:
        return write_members(json, value, false);
    case AVRO_UNION:
        return write_branch(json, value);
    case AVRO_STRING:
        return avro_value_get_string(value, &text, NULL) == 0 && write_text(json, text);
    case AVRO_ENUM:
        return avro_value_get_enum(value, &number) == 0 && number >= 0 &&
               number < avro_schema_enum_number_of_symbols(avro_value_get_schema(value)) &&
               write_text(json, avro_schema_enum_get(avro_value_get_schema(value), number));
    case AVRO_INT32:
        return avro_value_get_int(value, &number) == 0 &&
               yajl_gen_integer(json, number) == yajl_gen_status_ok;
    case AVRO_INT64:
        return avro_value_get_long(value, &wide) == 0 &&
               yajl_gen_integer(json, wide) == yajl_gen_status_ok;
    default:
        return yajl_gen_null(json) == yajl_gen_status_ok;
    }
}

/* Avro does not tell the end from a fault. After a fault, the job's last event is missing.
 * Avro also leaks a string that is cut short, so a scout that allocates nothing goes first. */
static bool walk_events(const Source *source, const char *events, avro_value_t *event,
                        const RecordHandler *handler, void *self, GError **error)
{
    avro_reader_t reader = avro_reader_memory(events, source->text + source->length - events);
    avro_reader_t scout = avro_reader_memory(events, source->text + source->length - events);
    yajl_gen json = yajl_gen_alloc(NULL);
    bool read = true;
    while (read && avro_skip_data(scout, avro_value_get_schema(event)) == 0 &&
           avro_value_read(reader, event) == 0 && write_value(json, event)) {
        const unsigned char *written = NULL;
        size_t length = 0;
        yajl_gen_get_buf(json, &written, &length);
        const Source text = {source->file, .text = (const char *)written, .length = length};
        read = records_walk(&text, 0, handler, self, error);
        yajl_gen_reset(json, NULL);
        yajl_gen_clear(json);
    }
    yajl_gen_free(json);
    avro_reader_free(scout);
    avro_reader_free(reader);
    return read;
}

bool jhist_walk_binary(const Source *source, const RecordHandler *handler, void *self,
                       GError **error)
{
    const char *schema_text = source->text + strlen(AVRO_BINARY_HEADING);
    const char *schema_end = strchr(schema_text, '\n');
    avro_schema_t schema = NULL;
    const bool parsed =
        schema_end &&
        avro_schema_from_json_length(schema_text, (size_t)(schema_end - schema_text), &schema) == 0;
    avro_value_iface_t *class = parsed ? avro_generic_class_from_schema(schema) : NULL;
    if (parsed)
        avro_schema_decref(schema); /* the class holds on to it */
    if (!class)
        return fail_at(error, (Origin){source->file, 2},
                       "the schema is truncated or damaged; get the file again");
    avro_value_t event;
    avro_generic_value_new(class, &event);
    const bool read = walk_events(source, schema_end + 1, &event, handler, self, error);
    avro_value_decref(&event);
    avro_value_iface_decref(class);
    return read;
}
