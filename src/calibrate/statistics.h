/* Small tools that the parts of the fit share. */
#ifndef CALIBRATE_STATISTICS_H
#define CALIBRATE_STATISTICS_H

#include <glib.h>
#include <stdbool.h>

static inline GArray *sample_new(void)
{
    return g_array_new(false, false, sizeof(double));
}

/* NaN is left out. */
void sample_add(GArray *sample, double value);
/* Interpolated; NaN for an empty sample. Sorts the sample. */
double sample_quantile(GArray *sample, double fraction);

/* Not negative, to four significant digits, and 0 for NaN. */
double tidy(double value);

/* The weighted moments of points, from which a line through them follows. */
typedef struct {
    double weight, mean_x, mean_y;
    double xx, xy, yy; /* sums of products about the means */
} Moments;

void moments_add(Moments *moments, double x, double y, double weight);
/* The weighted sum of squares about the line of that slope through the means. */
double moments_error(const Moments *moments, double slope);

/* A time in which something is present at a place, with a weight. */
typedef struct {
    gint64 place;
    double from_s, until_s;
    double weight;
    double company; /* the mean weight present during it, its own included */
} Span;

/* Where a span of positive length begins or ends. */
typedef struct {
    gint64 place;
    double at_s;
    bool begins;
    int span;
} Boundary;

/* By place and then by time, ends before beginnings. */
GArray *spans_boundaries(const Span *spans, int count);
void spans_find_company(Span *spans, int count);

#endif
