#include "formats/swim_table.h"

#include <csv.h>
#include <string.h>

#include "model/units.h"

enum { LONGEST_LINE = 1 << 16 };

/* What a header may call the columns. The first match counts. */
static const struct {
    const char *pattern;
    int column;
} TITLES[] = {
    {"path", -1},
    {"shuffle|map.?out", SHUFFLE},
    {"gap|inter.?(arrival|job)", GAP},
    {"submi|arriv", SUBMIT},
    {"input", INPUT},
    {"output", OUTPUT},
    {"job|name|^id$", NAME},
};

static void add_field(void *text, size_t length, void *data)
{
    SwimTable *table = data;
    if (length > 0 || table->separator != ' ') /* spaces may come in runs */
        g_ptr_array_add(table->fields, g_utf8_make_valid(length > 0 ? text : "", (gssize)length));
}

static int is_padding(unsigned char c)
{
    return c == ' ';
}

static void split_line(SwimTable *table)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_space_func(&parser, is_padding);
    GPtrArray *fields = table->fields;
    g_ptr_array_set_size(fields, 0);
    csv_parse(&parser, table->line->str, MIN(table->line->len, LONGEST_LINE), add_field, NULL,
              table);
    csv_fini(&parser, add_field, NULL, table);
    csv_free(&parser);
    while (fields->len > 0 && !*(const char *)fields->pdata[fields->len - 1])
        g_ptr_array_set_size(fields, (int)fields->len - 1);
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

static bool is_comment(const SwimTable *table)
{
    return table->line->str[strspn(table->line->str, " \t")] == '#';
}

static int count_numbers(const SwimTable *table)
{
    int numbers = 0;
    for (int i = 0; i < (int)table->fields->len; i++)
        numbers += g_ascii_isdigit(*swim_field(table, i));
    return numbers;
}

/* Three numbers are enough to take a line for a job, so that a damaged one is reported and not
 * passed over as a heading. */
bool swim_find_first_job(SwimTable *table)
{
    while (table->headings <= MOST_HEADING_LINES && lines_next(&table->lines, table->line)) {
        if (is_comment(table) || !table->line->str[strspn(table->line->str, " \t,;")])
            continue;
        for (const char *separator = "\t;|, "; *separator; separator++) {
            table->separator = *separator;
            split_line(table);
            if (count_numbers(table) >= 3)
                return true;
        }
        table->headings++;
    }
    return false;
}

bool swim_next_job(SwimTable *table)
{
    while (lines_next(&table->lines, table->line)) {
        split_line(table);
        if (table->fields->len > 0 && !is_comment(table))
            return true;
    }
    return false;
}

SwimTable swim_table_open(const Source *source)
{
    return (SwimTable){.lines = {source->text},
                       .line = g_string_new(NULL),
                       .fields = g_ptr_array_new_with_free_func(g_free),
                       .field_of = {NAME, SUBMIT, GAP, INPUT, SHUFFLE, OUTPUT},
                       .width = COLUMNS,
                       .fields_expected = COLUMNS};
}

void swim_table_close(SwimTable *table)
{
    g_string_free(table->line, true);
    g_ptr_array_unref(table->fields);
}

/* Returns how many columns the line names. */
static int find_titles(const SwimTable *line, int *field_of)
{
    int named = 0;
    for (int column = 0; column < COLUMNS; column++)
        field_of[column] = -1;
    for (int i = 0; i < (int)line->fields->len; i++) {
        size_t title = 0;
        while (title < G_N_ELEMENTS(TITLES) && !matches(TITLES[title].pattern, swim_field(line, i)))
            title++;
        const int column = title < G_N_ELEMENTS(TITLES) ? TITLES[title].column : -1;
        if (column >= 0 && field_of[column] < 0) {
            field_of[column] = i;
            named++;
        }
    }
    return named;
}

/* A header that names every column sets their order. One that names only some has to agree with
 * SWIM's. The gap follows from the submit times, so it may be missing. */
static bool read_header(SwimTable *table, const SwimTable *line, Origin origin, GError **error)
{
    int field_of[COLUMNS];
    const int named = find_titles(line, field_of);
    const bool is_prose = line->separator == ' ' && line->fields->len != table->fields->len;
    if (named < 3 || is_prose)
        return true;
    const bool complete = named + (field_of[GAP] < 0) == COLUMNS;
    int width = 0;
    for (int column = 0; column < COLUMNS; column++) {
        const int at = field_of[column];
        if (at < 0)
            continue;
        if (units_named_in(swim_field(line, at)))
            return fail_at(error, origin,
                           "column '%.60s' is not in seconds or bytes; convert its values, and "
                           "rename it",
                           swim_field(line, at));
        if (!complete && at != column)
            return fail_at(
                error, origin,
                "column '%.60s' is not where SWIM has it, and others are not "
                "recognised; name the columns job, submit, gap, input, shuffle and output",
                swim_field(line, at));
        width = MAX(width, at + 1);
    }
    if (complete) {
        memcpy(table->field_of, field_of, sizeof field_of);
        table->width = width;
        table->fields_expected = (int)line->fields->len;
        table->has_header = true;
    }
    return true;
}

/* A title in prose may well hold a year, but a heading has no cell that is a number. */
static bool is_damaged_job(const SwimTable *line)
{
    int numbers = 0;
    for (int i = 1; i < (int)line->fields->len; i++)
        numbers += matches("^-?[0-9.]+$", swim_field(line, i));
    return !is_comment(line) && numbers > (line->separator == ' ');
}

bool swim_read_headings(SwimTable *table, const Source *source, GError **error)
{
    g_auto(SwimTable) above = swim_table_open(source);
    above.separator = table->separator;
    while (lines_next(&above.lines, above.line) && above.lines.number < table->lines.number) {
        const Origin origin = {source->file, above.lines.number};
        split_line(&above);
        if (is_damaged_job(&above))
            return fail_at(error, origin,
                           "a job with numbers missing; complete it, or put # before it if it is a "
                           "heading");
        if (is_comment(&above)) {
            g_string_erase(above.line, 0, (gssize)strspn(above.line->str, " \t#"));
            split_line(&above);
        }
        if (!read_header(table, &above, origin, error))
            return false;
    }
    return true;
}
