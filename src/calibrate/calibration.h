/* A fit, and how the jobs that it simulates compare with their records. */
#ifndef CALIBRATE_CALIBRATION_H
#define CALIBRATE_CALIBRATION_H

#include "calibrate/fit.h"
#include "output/json.h"

typedef enum { CASES_FITTED, CASES_PREDICTED, CASE_KINDS } CaseKind;

typedef struct {
    Evidence *evidence;
    double *simulated_s; /* by job: from its submission to its end */
    double *slowstart;   /* by job */
} Cases;

typedef struct {
    GPtrArray *histories; /* History, which the evidence points into */
    Cases cases[CASE_KINDS];
    Fit *fit;
} Calibration;

json_t *calibration_to_json(const Calibration *calibration);
void calibration_print(const Calibration *calibration, FILE *stream);

#endif
