#include "calibrate/statistics.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

void sample_add(GArray *sample, double value)
{
    if (!isnan(value))
        g_array_append_val(sample, value);
}

double sample_quantile(GArray *sample, double fraction)
{
    if (sample->len == 0)
        return NAN;
    double *values = &g_array_index(sample, double, 0);
    gsl_sort(values, 1, sample->len);
    return gsl_stats_quantile_from_sorted_data(values, 1, sample->len, fraction);
}

double tidy(double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return value > 0 ? g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.3e", value), NULL)
                     : 0;
}

void moments_add(Moments *moments, double x, double y, double weight)
{
    const double dx = x - moments->mean_x, dy = y - moments->mean_y;
    moments->weight += weight;
    moments->mean_x += dx * (weight / moments->weight);
    moments->mean_y += dy * (weight / moments->weight);
    moments->xx += weight * dx * (x - moments->mean_x);
    moments->xy += weight * dx * (y - moments->mean_y);
    moments->yy += weight * dy * (y - moments->mean_y);
}

double moments_error(const Moments *moments, double slope)
{
    return fmax(moments->yy - 2 * slope * moments->xy + slope * slope * moments->xx, 0);
}

static int compare_boundaries(const void *left, const void *right)
{
    const Boundary *a = left, *b = right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    if (a->at_s != b->at_s)
        return a->at_s < b->at_s ? -1 : 1;
    return a->begins - b->begins;
}

GArray *spans_boundaries(const Span *spans, int count)
{
    GArray *boundaries = g_array_sized_new(false, false, sizeof(Boundary), 2 * (guint)count + 1);
    for (int i = 0; i < count; i++) {
        const Boundary both[] = {{spans[i].place, spans[i].from_s, true, i},
                                 {spans[i].place, spans[i].until_s, false, i}};
        if (spans[i].until_s > spans[i].from_s)
            g_array_append_vals(boundaries, both, G_N_ELEMENTS(both));
    }
    g_array_sort(boundaries, compare_boundaries);
    return boundaries;
}

void spans_find_company(Span *spans, int count)
{
    for (int i = 0; i < count; i++)
        spans[i].company = spans[i].weight;
    g_autoptr(GArray) boundaries = spans_boundaries(spans, count);
    double weight = 0, integral = 0, last_s = 0;
    int present = 0;
    for (guint i = 0; i < boundaries->len; i++) {
        const Boundary *boundary = &g_array_index(boundaries, Boundary, i);
        Span *span = &spans[boundary->span];
        integral += weight * (boundary->at_s - last_s);
        last_s = boundary->at_s;
        span->company =
            boundary->begins
                ? integral
                : fmax((integral - span->company) / (span->until_s - span->from_s), span->weight);
        weight += boundary->begins ? span->weight : -span->weight;
        present += boundary->begins ? 1 : -1;
        if (present == 0) /* so that rounding does not pile up */
            weight = integral = 0;
    }
}
