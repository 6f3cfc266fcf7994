#include "output/csv_file.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "output/text_file.h"

enum { DECIMALS = 9 };

struct CsvFile {
    TextFile rows; /* every field is followed by a comma, until its row ends */
};

CsvFile *csv_file_open(const char *folder, const char *name, const char *header, GError **error)
{
    CsvFile file;
    if (!text_file_open(&file.rows, folder, name, error))
        return NULL;
    if (header)
        g_string_append_printf(file.rows.text, "%s\n", header);
    return g_memdup2(&file, sizeof file);
}

bool csv_file_close(CsvFile *file, GError **error)
{
    const bool written = text_file_close(&file->rows, error);
    g_free(file);
    return written;
}

void csv_file_text(CsvFile *file, const char *text)
{
    GString *rows = file->rows.text;
    g_autofree char *guarded =
        *text && strchr("=+-@\t\r", *text) ? g_strconcat("'", text, NULL) : NULL;
    if (guarded)
        text = guarded;
    const size_t plain = strcspn(text, "\",\r\n");
    if (text[plain] == '\0') {
        g_string_append_len(rows, text, (gssize)plain);
    } else {
        const size_t length = strlen(text), at = rows->len;
        const size_t quoted = csv_write(NULL, 0, text, length);
        csv_write(g_string_set_size(rows, at + quoted)->str + at, quoted, text, length);
    }
    g_string_append_c(rows, ',');
}

void csv_file_integer(CsvFile *file, gint64 value)
{
    append_integer(file->rows.text, value);
    g_string_append_c(file->rows.text, ',');
}

void csv_file_number(CsvFile *file, double value)
{
    if (isfinite(value))
        append_decimal(file->rows.text, value, DECIMALS);
    g_string_append_c(file->rows.text, ',');
}

void csv_file_end_row(CsvFile *file)
{
    file->rows.text->str[file->rows.text->len - 1] = '\n';
    text_file_drain(&file->rows);
}
