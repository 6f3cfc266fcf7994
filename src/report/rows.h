/* Streams a result's CSV file, a row at a time, finding the columns by name. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "model/error.h"

enum { MOST_COLUMNS = 192 };

typedef enum {
    COLUMN_TEXT,
    COLUMN_AMOUNT,   /* a number that is not negative */
    COLUMN_INDEX,    /* a whole amount that fits an int */
    COLUMN_OPTIONAL, /* any number, or NaN if empty */
} ColumnKind;

typedef struct {
    const char *name; /* NULL ends a list */
    ColumnKind kind;
} Column;

/* In the order of the columns asked for, and valid during the visit only. */
typedef struct {
    const char *text[MOST_COLUMNS]; /* without the apostrophe that guards a formula */
    double number[MOST_COLUMNS];
    Origin origin;
} Row;

typedef bool RowVisitor(void *self, const Row *row, GError **error);

/* Ends every complaint about a result, which nobody is expected to mend by hand. */
#define REMEDY "; run the simulation again to rewrite the folder"

bool rows_exist(const char *folder, const char *name);
bool rows_read(const char *folder, const char *name, const Column *columns, RowVisitor *visit,
               void *self, GError **error);

#endif
