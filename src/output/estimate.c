#include "output/estimate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

Estimate estimate_of(const double *sample, int runs)
{
    Estimate result = {runs, NAN, NAN};
    if (runs > 0)
        result.mean = gsl_stats_mean(sample, 1, runs);
    if (runs > 1)
        result.ci95 = gsl_cdf_tdist_Pinv(0.975, runs - 1) *
                      gsl_stats_sd_m(sample, 1, runs, result.mean) / sqrt(runs);
    return result;
}
