/* Puts a report's data in its page. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "model/error.h"
#include "output/json.h"

/* Writes FOLDER/report.html from a template, with the style, this script and this data. */
bool page_write(const char *folder, const unsigned char *template, const unsigned char *script,
                const json_t *data, GError **error);

#endif
