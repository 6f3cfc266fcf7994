/* An input file, in memory and decompressed. */
#ifndef FORMATS_SOURCE_H
#define FORMATS_SOURCE_H

#include "model/error.h"

typedef struct {
    const char *file; /* interned */
    GString *content;
    char *converted;  /* the content in UTF-8, if it was UTF-16 */
    const char *text; /* NUL-terminated, without a byte order mark */
    size_t length;
    bool is_binary;     /* a job history in Avro's binary encoding, whose text may hold NULs */
    GPtrArray *members; /* of a folder, whose text is empty: the paths of its job histories */
} Source;

#define AVRO_BINARY_HEADING "Avro-Binary\n"

Source *source_read(const char *file, GError **error);
/* The same, but this also takes a folder, with .jhist files at any depth. */
Source *source_read_any(const char *path, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* For a format with a lower limit than MOST_FILE_BYTES. `what` is "an experiment" or the like. */
bool source_check_size(const Source *source, size_t limit, const char *what, GError **error);

/* Equality in any letter case, which is quick to see that two keys differ. */
static inline bool is_name(const char *text, const char *name)
{
    return ((*text ^ *name) & ~('a' ^ 'A')) == 0 && g_ascii_strcasecmp(text, name) == 0;
}

/* Whether the text starts as an object does, or a list of them. */
bool source_is_json(const Source *source);
/* Whether the text holds this JSON key. */
bool source_has_key(const Source *source, const char *key);

/* Of the decompressed content, or of that of a folder's members in turn. The caller frees it. */
char *source_sha256(const Source *source);

/* How far into a text a format is looked for. */
enum { MOST_HEADING_LINES = 20 };

/* Walks over the lines of a text that may end them with LF, CRLF or CR. */
typedef struct {
    const char *rest;
    int number; /* of the line last returned */
} Lines;

/* Puts the next line in `line`, without its ending. False at the end of the text. */
bool lines_next(Lines *lines, GString *line);

#endif
