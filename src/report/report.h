/* The HTML report of a run or a comparison. docs/report.md defines every chart. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "model/error.h"
#include "output/json.h"

/* Reads the results in `folder` and writes report.html there, whole or not at all. An earlier
 * report is replaced. */
bool report_write(const char *folder, GError **error);

/* Writes FOLDER/report.html from a template, with the style, this script and this data. */
bool report_write_page(const char *folder, const unsigned char *template,
                       const unsigned char *script, const json_t *data, GError **error);

#endif
