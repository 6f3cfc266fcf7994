/* The cluster's power over time, for the page. */
#ifndef REPORT_POWER_H
#define REPORT_POWER_H

#include "output/json.h"
#include "report/rows.h"

/* Gives the run its `power`: mean watts on demand, and always on, by interval. A folder without
 * power.csv has none. */
bool power_describe(const char *folder, double span_s, json_t *run, GError **error);

#endif
