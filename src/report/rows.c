#include "report/rows.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16, MOST_ROW_BYTES = 1 << 20 };
/* Keeps sums and products of the numbers finite. */
static const double LARGEST_NUMBER = 1e100;

typedef struct {
    const Column *columns;
    RowVisitor *visit;
    void *self;
    GString *fields;        /* of this row, each ended by a NUL */
    GArray *starts;         /* of those */
    guint at[MOST_COLUMNS]; /* where the header has each column */
    guint width;            /* of the header; 0 until it is read */
    Row row;
    GError *error;
} Reader;

static const char *field(const Reader *reader, guint index)
{
    return reader->fields->str + g_array_index(reader->starts, gsize, index);
}

static bool take_header(Reader *reader)
{
    reader->width = reader->starts->len;
    for (int column = 0; reader->columns[column].name; column++) {
        const char *name = reader->columns[column].name;
        guint at = 0;
        while (at < reader->width && !g_str_equal(field(reader, at), name))
            at++;
        if (at == reader->width)
            return fail_at(
                &reader->error, reader->row.origin, "the header lacks '%s'%s" REMEDY, name,
                reader->width == 1 ? " (its line has no comma: a title, or another separator)"
                                   : "");
        reader->at[column] = at;
    }
    return true;
}

static bool parse_number(const char *text, ColumnKind kind, double *value)
{
    char *end = NULL;
    *value = *text ? g_ascii_strtod(text, &end) : NAN;
    if (!end)
        return kind == COLUMN_OPTIONAL;
    if (*end || !(fabs(*value) < LARGEST_NUMBER))
        return false;
    if (kind == COLUMN_INDEX && (*value != floor(*value) || *value >= G_MAXINT))
        return false;
    return kind == COLUMN_OPTIONAL || *value >= 0;
}

static bool take_row(Reader *reader)
{
    static const char *const expected[] = {[COLUMN_AMOUNT] = "a number from 0 up",
                                           [COLUMN_INDEX] = "a whole number from 0 up",
                                           [COLUMN_OPTIONAL] = "a number"};
    Row *row = &reader->row;
    if (reader->starts->len != reader->width)
        return fail_at(&reader->error, row->origin,
                       "the row has %u fields, but the header has %u" REMEDY, reader->starts->len,
                       reader->width);
    for (int index = 0; reader->columns[index].name; index++) {
        const Column *column = &reader->columns[index];
        const char *text = field(reader, reader->at[index]);
        row->text[index] = text + (text[0] == '\'' && text[1] && strchr("=+-@\t\r", text[1]));
        if (column->kind != COLUMN_TEXT && !parse_number(text, column->kind, &row->number[index]))
            return fail_at(&reader->error, row->origin, "%s is '%.40s', which is not %s" REMEDY,
                           column->name, text, expected[column->kind]);
    }
    return reader->visit(reader->self, row, &reader->error);
}

static void field_ended(void *text, size_t length, void *self)
{
    Reader *reader = self;
    g_array_append_val(reader->starts, reader->fields->len);
    g_string_append_len(reader->fields, text, (gssize)length);
    g_string_append_c(reader->fields, '\0');
}

static void row_ended(int terminator, void *self)
{
    Reader *reader = self;
    if (!reader->error && reader->starts->len > 0)
        (reader->width ? take_row : take_header)(reader);
    const char *at = reader->fields->str, *end = at + reader->fields->len;
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        reader->row.origin.line++;
    reader->row.origin.line += terminator == '\n';
    g_string_truncate(reader->fields, 0);
    g_array_set_size(reader->starts, 0);
}

/* Spaces around a name are part of it. */
static int never_space(unsigned char character G_GNUC_UNUSED)
{
    return 0;
}

static void parse(Reader *reader, FILE *stream)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_space_func(&parser, never_space);
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    bool parsed = true;
    size_t length = fread(chunk, 1, CHUNK_BYTES, stream);
    /* A spreadsheet saves the file with a byte order mark. */
    size_t skipped = length >= 3 && memcmp(chunk, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (; parsed && !reader->error && length > 0; length = fread(chunk, 1, CHUNK_BYTES, stream)) {
        length -= skipped;
        parsed =
            csv_parse(&parser, chunk + skipped, length, field_ended, row_ended, reader) == length;
        skipped = 0;
        if (!reader->error && reader->fields->len + csv_get_buffer_size(&parser) > MOST_ROW_BYTES)
            fail_at(&reader->error, reader->row.origin, "the row is over 1 MiB long" REMEDY);
    }
    if (!reader->error && ferror(stream))
        fail(&reader->error, FAULT_INPUT, "cannot read %s: %s" REMEDY, reader->row.origin.file,
             g_strerror(errno));
    parsed = parsed && csv_fini(&parser, field_ended, row_ended, reader) == 0;
    if (!reader->error && !parsed)
        fail_at(&reader->error, reader->row.origin, "a quote is misplaced or not closed" REMEDY);
    if (!reader->error && !reader->width)
        fail_at(&reader->error, reader->row.origin, "the file has no header" REMEDY);
    csv_free(&parser);
}

bool rows_exist(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool rows_read(const char *folder, const char *name, const Column *columns, RowVisitor *visit,
               void *self, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return fail(error, FAULT_INPUT, "cannot read %s: %s" REMEDY, path, g_strerror(errno));
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(gsize));
    Reader reader = {columns, visit,  self,
                     fields,  starts, .row.origin = {g_intern_string(path), 1}};
    parse(&reader, stream);
    fclose(stream);
    if (reader.error)
        g_propagate_error(error, reader.error);
    return !reader.error;
}
