/* A CSV file written row by row. */
#ifndef OUTPUT_CSV_FILE_H
#define OUTPUT_CSV_FILE_H

#include "model/error.h"

typedef struct CsvFile CsvFile;

/* Without a header, the first row is the caller's to write. */
CsvFile *csv_file_open(const char *folder, const char *name, const char *header, GError **error);
/* Frees the file. A failure to write at any point is reported here. */
bool csv_file_close(CsvFile *file, GError **error);

/* Text that a spreadsheet would run as a formula gets an apostrophe before it. */
void csv_file_text(CsvFile *file, const char *text);
void csv_file_integer(CsvFile *file, gint64 value);
/* To nine decimals, without trailing zeros. Empty unless finite. */
void csv_file_number(CsvFile *file, double value);
void csv_file_end_row(CsvFile *file);

#endif
