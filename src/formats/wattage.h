/* The host property of SimGrid's energy plugin. */
#ifndef FORMATS_WATTAGE_H
#define FORMATS_WATTAGE_H

#include "model/platform.h"

#define WATTAGE_PROPERTY "wattage_per_state"

/* Takes one pstate's entry from a list such as "100:120:200, 93:110:170". */
bool wattage_parse(const char *text, int pstate, Wattage *wattage, GError **error);

#endif
