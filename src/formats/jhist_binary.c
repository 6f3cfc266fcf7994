/* The binary encoding of job histories, which is the default from Hadoop 3 on. Avro reads only the
 * schema: its decoder trusts lengths and counts, so one damaged byte can make it run for ever. */
#include <avro.h>
#include <string.h>
#include <yajl/yajl_gen.h>

#include "formats/history_files.h"

enum { MOST_SCHEMA_BYTES = 1 << 20, MOST_EVENT_BYTES = 16 << 20 /* as JSON */ };

typedef struct {
    const unsigned char *at, *end;
    yajl_gen json; /* which also refuses to nest without end */
} Decoder;

static bool write_value(Decoder *decoder, avro_schema_t schema);

/* Seven bits to a byte, with the sign in the lowest. */
static bool read_long(Decoder *decoder, int64_t *value)
{
    uint64_t bits = 0;
    for (int shift = 0; shift < 64 && decoder->at < decoder->end; shift += 7) {
        bits |= (uint64_t)(*decoder->at & 0x7f) << shift;
        if (*decoder->at++ < 0x80) {
            *value = bits & 1 ? -(int64_t)(bits >> 1) - 1 : (int64_t)(bits >> 1);
            return true;
        }
    }
    return false;
}

static bool read_position(Decoder *decoder, size_t count, int *position)
{
    int64_t value = 0;
    if (!read_long(decoder, &value) || (uint64_t)value >= count)
        return false;
    *position = (int)value;
    return true;
}

static bool pass(Decoder *decoder, int64_t length)
{
    if (length < 0 || length > decoder->end - decoder->at)
        return false;
    decoder->at += length;
    return true;
}

static bool written(yajl_gen_status status)
{
    return status == yajl_gen_status_ok;
}

static bool write_name(Decoder *decoder, const char *name)
{
    return name &&
           written(yajl_gen_string(decoder->json, (const unsigned char *)name, strlen(name)));
}

static bool write_string(Decoder *decoder)
{
    int64_t length = 0;
    return read_long(decoder, &length) && length < MOST_EVENT_BYTES && pass(decoder, length) &&
           written(yajl_gen_string(decoder->json, decoder->at - length, (size_t)length));
}

/* Hadoop records nothing that we use in these types. */
static bool write_null_for(Decoder *decoder, int64_t length)
{
    return pass(decoder, length) && written(yajl_gen_null(decoder->json));
}

static bool write_record(Decoder *decoder, avro_schema_t schema)
{
    if (!written(yajl_gen_map_open(decoder->json)))
        return false;
    for (int i = 0; i < (int)avro_schema_record_size(schema); i++)
        if (!write_name(decoder, avro_schema_record_field_name(schema, i)) ||
            !write_value(decoder, avro_schema_record_field_get_by_index(schema, i)))
            return false;
    return written(yajl_gen_map_close(decoder->json));
}

/* An array or a map is blocks of items, up to an empty one. A negative count has a size after it.
 */
static bool write_blocks(Decoder *decoder, avro_schema_t item, bool named)
{
    if (!written((named ? yajl_gen_map_open : yajl_gen_array_open)(decoder->json)))
        return false;
    for (int64_t count = 0, size = 0; read_long(decoder, &count);) {
        if (count == 0)
            return written((named ? yajl_gen_map_close : yajl_gen_array_close)(decoder->json));
        if (count < 0 && !read_long(decoder, &size))
            return false;
        for (; count != 0; count += count < 0 ? 1 : -1)
            if ((named && !write_string(decoder)) || !write_value(decoder, item))
                return false;
    }
    return false;
}

static bool write_branch(Decoder *decoder, avro_schema_t schema)
{
    int position = 0;
    if (!read_position(decoder, avro_schema_union_size(schema), &position))
        return false;
    avro_schema_t branch = avro_schema_union_branch(schema, position);
    if (is_avro_null(branch))
        return write_value(decoder, branch);
    return written(yajl_gen_map_open(decoder->json)) &&
           write_name(decoder, avro_schema_type_name(branch)) && write_value(decoder, branch) &&
           written(yajl_gen_map_close(decoder->json));
}

static Source text_so_far(const Decoder *decoder, const char *file)
{
    const unsigned char *text = NULL;
    size_t length = 0;
    yajl_gen_get_buf(decoder->json, &text, &length);
    return (Source){file, .text = (const char *)text, .length = length};
}

static bool write_value(Decoder *decoder, avro_schema_t schema)
{
    int64_t number = 0;
    int position = 0;
    if (text_so_far(decoder, NULL).length > MOST_EVENT_BYTES)
        return false;
    switch (avro_typeof(schema)) {
    case AVRO_LINK:
        return write_value(decoder, avro_schema_link_target(schema));
    case AVRO_RECORD:
        return write_record(decoder, schema);
    case AVRO_ARRAY:
        return write_blocks(decoder, avro_schema_array_items(schema), false);
    case AVRO_MAP:
        return write_blocks(decoder, avro_schema_map_values(schema), true);
    case AVRO_UNION:
        return write_branch(decoder, schema);
    case AVRO_STRING:
        return write_string(decoder);
    case AVRO_ENUM:
        return read_position(decoder, (size_t)avro_schema_enum_number_of_symbols(schema),
                             &position) &&
               write_name(decoder, avro_schema_enum_get(schema, position));
    case AVRO_INT32:
    case AVRO_INT64:
        return read_long(decoder, &number) && written(yajl_gen_integer(decoder->json, number));
    case AVRO_BYTES:
        return read_long(decoder, &number) && write_null_for(decoder, number);
    case AVRO_FIXED:
        return write_null_for(decoder, avro_schema_fixed_size(schema));
    case AVRO_DOUBLE:
        return write_null_for(decoder, 8);
    case AVRO_FLOAT:
        return write_null_for(decoder, 4);
    default:
        return write_null_for(decoder, is_avro_boolean(schema));
    }
}

/* A fault ends the walk as the end of the file does, and the job's last event is then missing. */
bool jhist_walk_binary(const Source *source, const RecordHandler *handler, void *self,
                       GError **error)
{
    const char *schema_text = source->text + strlen(AVRO_BINARY_HEADING);
    const char *schema_end = strchr(schema_text, '\n');
    avro_schema_t schema = NULL;
    if (!schema_end || schema_end - schema_text > MOST_SCHEMA_BYTES ||
        avro_schema_from_json_length(schema_text, (size_t)(schema_end - schema_text), &schema) != 0)
        return fail_at(error, (Origin){source->file, 2},
                       "the schema is truncated or damaged; get the file again");
    Decoder decoder = {(const unsigned char *)schema_end + 1,
                       (const unsigned char *)source->text + source->length, yajl_gen_alloc(NULL)};
    bool read = true;
    while (read && decoder.at < decoder.end && write_value(&decoder, schema)) {
        const Source event = text_so_far(&decoder, source->file);
        read = records_walk(&event, 0, handler, self, error);
        yajl_gen_reset(decoder.json, NULL);
        yajl_gen_clear(decoder.json);
    }
    yajl_gen_free(decoder.json);
    avro_schema_decref(schema);
    return read;
}
