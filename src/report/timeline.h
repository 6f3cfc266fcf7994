/* What every slot did: each stay if the page has room, and otherwise a grid of averages. */
#ifndef REPORT_TIMELINE_H
#define REPORT_TIMELINE_H

#include "report/history.h"

/* Streams tasks.csv, shows each stay to the history, and returns what page/stays.js unpacks.
 * `span_s` is positive, and `share` is this run's part of the page's room. */
json_t *timeline_read(const char *folder, RunHistory *history, double span_s, double share,
                      GError **error);

#endif
