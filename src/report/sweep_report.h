/* The report of a sweep: a ranking, and each factor's effects. docs/sweep.md describes it. */
#ifndef REPORT_SWEEP_REPORT_H
#define REPORT_SWEEP_REPORT_H

#include "model/error.h"

/* Writes FOLDER/report.html from results.csv and sweep.json. */
bool sweep_report_write(const char *folder, GError **error);

#endif
