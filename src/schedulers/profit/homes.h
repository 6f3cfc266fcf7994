/* A job whose shuffle would fill the trunks runs wholly in one zone: its home. */
#ifndef PROFIT_HOMES_H
#define PROFIT_HOMES_H

#include "schedulers/profit/account.h"

/* Gives a ready job the zone in which it should end first, if one has slots for both phases. */
void home_choose(Fabric *fabric, const slotsim_context *sim, Stage *maps);
/* Call when a job that has a home ends. */
void home_leave(Fabric *fabric, const Stage *maps);

#endif
