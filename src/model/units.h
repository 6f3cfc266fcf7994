/* Quantities in SimGrid's units, read from text and written for people. */
#ifndef MODEL_UNITS_H
#define MODEL_UNITS_H

#include <glib.h>
#include <slotsim/parameter.h>
#include <stdbool.h>

/* A number without a unit is in seconds, bytes, flop or bytes per second. */
bool units_parse(const char *text, slotsim_kind kind, double *value, GError **error);

/* Whether a column's title, such as "input_MB", states a unit other than those. */
bool units_named_in(const char *title);

typedef struct {
    char text[40];
} Readable;

/* Rounded to about four digits: "64 MiB", "6 min 14 s", "12,500". */
Readable units_format(double value, slotsim_kind kind);

#endif
