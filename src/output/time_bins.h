/* Amounts over time in a fixed number of equal bins, whose width doubles as a run grows. */
#ifndef OUTPUT_TIME_BINS_H
#define OUTPUT_TIME_BINS_H

#include <glib.h>

#define FIRST_BIN_WIDTH_S 0x1p-20

/* For a width that has just doubled. */
static inline void time_bins_pair_up(double *bins, int count)
{
    for (int bin = 1; bin < count; bin++) {
        bins[bin / 2] += bins[bin];
        bins[bin] = 0;
    }
}

/* Adds an amount evenly between two times, which are given in widths of a bin. */
static inline void time_bins_spread(double *bins, double from, double to, double amount)
{
    const int last = MAX((int)to - ((int)to == to), 0), first = MIN((int)from, last);
    if (first == last)
        bins[last] += amount;
    else
        for (int bin = first; bin <= last; bin++)
            bins[bin] += amount * (MIN(to, bin + 1) - MAX(from, bin)) / (to - from);
}

#endif
