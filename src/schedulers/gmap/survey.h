/* From the scheduler's view of a run to GMaP's terms. */
#ifndef GMAP_SURVEY_H
#define GMAP_SURVEY_H

#include "schedulers/gmap/application.h"

Cloud *survey_cloud(slotsim_context *sim);

/* Its stages are each job's maps and then its reduces, if it has any, in the order of the jobs. A
 * stage has at most `most_bundles`. Fills in the cloud's routes if an edge needs them. */
Application *survey_workflow(slotsim_context *sim, int workflow, int most_bundles, Cloud *cloud);

#endif
