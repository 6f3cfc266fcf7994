/* How fast data could reach each worker at best, for the bound on the makespan. */
#ifndef SIM_INFLOWS_H
#define SIM_INFLOWS_H

#include "sim/state.h"

/* Call once the run has ended, since asking for routes would change how its links are numbered. */
void inflows_report(Sim *sim);

#endif
