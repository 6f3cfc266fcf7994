/* The binary encoding of job histories, which is the default from Hadoop 3 on. */
#include <avro.h>
#include <stdlib.h>
#include <string.h>

#include "formats/history_files.h"

static bool take_event(const Source *source, const avro_value_t *event,
                       const RecordHandler *handler, void *self, GError **error)
{
    char *json = NULL;
    if (avro_value_to_json(event, true, &json) != 0)
        return fail_at(error, (Origin){source->file, 0},
                       "an event is damaged (%s); get the file again", avro_strerror());
    const Source text = {.file = source->file, .text = json, .length = strlen(json)};
    const bool taken = records_walk(&text, 0, handler, self, error);
    free(json);
    return taken;
}

static bool walk_events(const Source *source, const char *events, avro_value_t *event,
                        const RecordHandler *handler, void *self, GError **error)
{
    const char *end = source->text + source->length;
    avro_reader_t reader = avro_reader_memory(events, end - events);
    bool read = true;
    while (read && !avro_reader_is_eof(reader))
        read = avro_value_read(reader, event) == 0
                   ? take_event(source, event, handler, self, error)
                   : fail_at(error, (Origin){source->file, 0},
                             "the history is truncated or damaged; get the file again");
    avro_reader_free(reader);
    return read;
}

bool jhist_walk_binary(const Source *source, const RecordHandler *handler, void *self,
                       GError **error)
{
    const char *schema_text = source->text + strlen(AVRO_BINARY_HEADING);
    const char *schema_end = strchr(schema_text, '\n');
    avro_schema_t schema = NULL;
    if (!schema_end ||
        avro_schema_from_json_length(schema_text, (size_t)(schema_end - schema_text), &schema) != 0)
        return fail_at(error, (Origin){source->file, 2},
                       "the schema is truncated or damaged; get the file again");
    avro_value_iface_t *class = avro_generic_class_from_schema(schema);
    avro_value_t event;
    avro_generic_value_new(class, &event);
    const bool read = walk_events(source, schema_end + 1, &event, handler, self, error);
    avro_value_decref(&event);
    avro_value_iface_decref(class);
    avro_schema_decref(schema);
    return read;
}
