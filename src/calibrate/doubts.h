/* Notices of what may make a calibration mislead. */
#ifndef CALIBRATE_DOUBTS_H
#define CALIBRATE_DOUBTS_H

#include "calibrate/calibration.h"

void calibration_note_doubts(const Calibration *calibration, GPtrArray *notices);

#endif
