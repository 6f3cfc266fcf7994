/* The layout of a SWIM trace, which has often been through a spreadsheet: its separator, headings
 * and order of columns. */
#ifndef FORMATS_SWIM_TABLE_H
#define FORMATS_SWIM_TABLE_H

#include "formats/source.h"

enum { NAME, SUBMIT, GAP, INPUT, SHUFFLE, OUTPUT, COLUMNS };

typedef struct {
    Lines lines;
    GString *line;
    GPtrArray *fields; /* without empty ones at the end */
    char separator;
    int headings;          /* lines that stood above the first job */
    int field_of[COLUMNS]; /* where each column stands; -1 for a gap that is not there */
    int width;             /* fields that a job needs */
    int fields_expected;   /* those that the header, or else SWIM, accounts for */
    bool has_header, noted_rounding;
} SwimTable;

SwimTable swim_table_open(const Source *source);
void swim_table_close(SwimTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwimTable, swim_table_close)

/* Stops on the first job, whose line also tells the separator. */
bool swim_find_first_job(SwimTable *table);
/* Once the first job is found, takes the order of the columns from the lines above it. */
bool swim_read_headings(SwimTable *table, const Source *source, GError **error);
bool swim_next_job(SwimTable *table);

static inline const char *swim_field(const SwimTable *table, int position)
{
    return table->fields->pdata[position];
}

#endif
