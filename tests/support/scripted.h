/* A policy that follows a script. */
#ifndef SUPPORT_SCRIPTED_H
#define SUPPORT_SCRIPTED_H

#include "support/trial.h"

typedef enum { END, LAUNCH, BACK_UP, SUSPEND, RESUME, KILL } Verb;

/* Acts on the attempt that an earlier step, `subject`, started. LAUNCH takes a job there, and
 * starts its first map. */
typedef struct {
    double when_s;
    Verb verb;
    int subject, worker;
} Move;

/* Runs the trial under that policy. The moves end with one of zeros. */
const Outcome *scripted_run(Trial trial, const Move *moves);

#endif
