/* A mean and its 95% interval, as docs/compare.md defines them. */
#ifndef OUTPUT_ESTIMATE_H
#define OUTPUT_ESTIMATE_H

/* `ci95` is half the width of the interval. NaN where there are too few runs. */
typedef struct {
    int runs;
    double mean, ci95;
} Estimate;

Estimate estimate_of(const double *sample, int runs);

#endif
