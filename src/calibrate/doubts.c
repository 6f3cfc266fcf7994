#include "calibrate/doubts.h"

/* Hosts are numbered as they are first seen, so a history's known hosts are below `known`. */
static void note_other_clusters(const Evidence *evidence, GPtrArray *notices)
{
    int known = 0;
    FOR_EACH_ITEM (Recording, recording, evidence->recordings) {
        int lowest = G_MAXINT, highest = 0;
        for (int id = recording->first_job; id < recording->first_job + recording->job_count;
             id++) {
            const SeenJob *job = evidence_job(evidence, id);
            const SeenTask *tasks = evidence_phase(evidence, job, SLOTSIM_MAP);
            for (int i = 0; i < job->tasks[SLOTSIM_MAP] + job->tasks[SLOTSIM_REDUCE]; i++) {
                lowest = MIN(lowest, tasks[i].host);
                highest = MAX(highest, tasks[i].host);
            }
        }
        if (known > 0 && lowest >= known)
            notice(notices,
                   "%s: ran on none of the earlier histories' hosts, yet all are taken for one "
                   "cluster; calibrate each cluster by itself",
                   recording->name);
        known = MAX(known, highest + 1);
    }
}

static void note_mixed_settings(const Fit *fit, GPtrArray *notices)
{
    Settings own = settings_silent();
    const Recording *first = evidence_recording(fit->evidence, 0);
    if (fit_configured_part(fit, fit->evidence, 0, &own).job_count < first->job_count)
        notice(notices,
               "%s: its jobs seem to have run under different settings. The table has each under "
               "its own; the deployment and the report have one set for all, with slowstart=%g",
               first->name, fit_setting(fit, SET_SLOWSTART));
}

static void note_unseen_programs(const Fit *fit, const Evidence *predicted, GPtrArray *notices)
{
    FOR_EACH_ITEM (Recording, recording, predicted->recordings) {
        int unseen = 0;
        for (int i = 0; i < recording->job_count; i++)
            unseen += fit_find_program(fit, evidence_job(predicted, recording->first_job + i)) < 0;
        if (unseen > 0)
            notice(notices,
                   "%s: %d of %d jobs run a program that the fit has not seen, and get the common "
                   "costs of the others; expect larger errors",
                   recording->name, unseen, recording->job_count);
    }
}

void calibration_note_doubts(const Calibration *calibration, GPtrArray *notices)
{
    note_other_clusters(calibration->fit->evidence, notices);
    note_mixed_settings(calibration->fit, notices);
    note_unseen_programs(calibration->fit, calibration->cases[CASES_PREDICTED].evidence, notices);
}
