/* The HTML report of a run, a comparison or a sweep. docs/report.md defines the charts. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "model/error.h"

/* Reads the results in `folder` and writes report.html there, whole or not at all. An earlier
 * report is replaced. */
bool report_write(const char *folder, GError **error);

#endif
