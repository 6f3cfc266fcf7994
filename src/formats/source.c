#include "formats/source.h"

#include <errno.h>
#include <libxml/encoding.h>
#include <string.h>
#include <zlib.h>

#include "model/limits.h"
#include "model/units.h"

static bool read_content(Source *source, GError **error)
{
    const Origin origin = {source->file, 0};
    gzFile stream = gzopen(source->file, "rbe");
    if (!stream)
        return fail_at(error, origin, "cannot open: %s; check the path", g_strerror(errno));

    char chunk[1 << 16];
    int got = 0;
    bool fits = true;
    while (fits && (got = gzread(stream, chunk, sizeof chunk)) > 0) {
        fits = source->content->len + (size_t)got < MOST_FILE_BYTES;
        g_string_append_len(source->content, chunk, fits ? got : 0);
    }
    const int system_error = errno;
    int status = Z_OK;
    gzerror(stream, &status);
    gzclose(stream);
    if (!fits)
        return fail_at(error, origin, "holds %s or more, the limit for one file; split it",
                       units_format(MOST_FILE_BYTES, SLOTSIM_BYTES).text);
    if (status == Z_ERRNO)
        return fail_at(error, origin, "cannot read: %s; check the path", g_strerror(system_error));
    if (status != Z_OK)
        return fail_at(error, origin, "the gzip data is truncated or damaged; get the file again");
    return true;
}

static bool decode(Source *source, GError **error)
{
    const Origin origin = {source->file, 0};
    source->text = source->content->str;
    source->length = source->content->len;
    source->is_binary = g_str_has_prefix(source->text, AVRO_BINARY_HEADING);
    if (source->is_binary)
        return true;
    const xmlCharEncoding encoding =
        xmlDetectCharEncoding((const unsigned char *)source->text, (int)MIN(source->length, 4));
    if (encoding == XML_CHAR_ENCODING_UTF16LE || encoding == XML_CHAR_ENCODING_UTF16BE) {
        const char *name = encoding == XML_CHAR_ENCODING_UTF16LE ? "UTF-16LE" : "UTF-16BE";
        source->text = source->converted = g_convert(source->text, (gssize)source->length, "UTF-8",
                                                     name, NULL, &source->length, NULL);
        if (!source->text)
            return fail_at(error, origin, "the UTF-16 text is truncated or damaged; save it again");
    }
    if (g_str_has_prefix(source->text, "\xEF\xBB\xBF")) {
        source->text += 3;
        source->length -= 3;
    }
    if (strlen(source->text) != source->length)
        return fail_at(error, origin, "holds binary data; expected UTF-8 text, plain or gzipped");
    if (strspn(source->text, " \t\r\n") == source->length)
        return fail_at(error, origin, "the file is empty; check that it was saved");
    return true;
}

Source *source_read(const char *file, GError **error)
{
    Source *source = g_new0(Source, 1);
    source->file = g_intern_string(file);
    source->content = g_string_new(NULL);
    if (read_content(source, error) && decode(source, error))
        return source;
    source_free(source);
    return NULL;
}

void source_free(Source *source)
{
    if (!source)
        return;
    g_string_free(source->content, true);
    g_free(source->converted);
    g_clear_pointer(&source->members, g_ptr_array_unref);
    g_free(source);
}

bool source_check_size(const Source *source, size_t limit, const char *what, GError **error)
{
    return source->length <= limit ||
           fail_at(error, (Origin){source->file, 0},
                   "holds more than %s, the limit for %s; check that it is the right file",
                   units_format((double)limit, SLOTSIM_BYTES).text, what);
}

bool source_is_json(const Source *source)
{
    return source->text[strspn(source->text, " \t\r\n[")] == '{';
}

bool source_has_key(const Source *source, const char *key)
{
    g_autofree char *quoted = g_strconcat("\"", key, "\"", NULL);
    for (const char *at = source->text; (at = strstr(at, quoted));) {
        at += strlen(quoted);
        if (at[strspn(at, " \t\r\n")] == ':')
            return true;
    }
    return false;
}

static void add_content(GChecksum *checksum, const Source *source)
{
    g_checksum_update(checksum, (const guchar *)source->content->str, (gssize)source->content->len);
}

char *source_sha256(const Source *source)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    add_content(checksum, source);
    for (guint i = 0; source->members && i < source->members->len; i++) {
        g_autoptr(Source) member = source_read(source->members->pdata[i], NULL);
        if (member) /* its reader reports one that cannot be read */
            add_content(checksum, member);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

bool lines_next(Lines *lines, GString *line)
{
    if (!*lines->rest)
        return false;
    const size_t length = strcspn(lines->rest, "\r\n");
    g_string_append_len(g_string_truncate(line, 0), lines->rest, (gssize)length);
    lines->rest += length;
    lines->rest += *lines->rest == '\r';
    lines->rest += *lines->rest == '\n';
    lines->number++;
    return true;
}
