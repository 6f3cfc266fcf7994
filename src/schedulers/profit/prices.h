/* What a task is worth on unequal workers.
 *
 * A task is part computing and part sending, and workers differ in which they are good at. The
 * quickest way through a mix of tasks gives those that send most to the workers whose links are
 * best for their speed. That sorting sets a rent on each worker's slots, and a task's price is the
 * least rent it could pay. Rents add up to 1 over all slots, so prices are in seconds of the whole
 * cluster: no schedule gets through tasks in less time than the sum of their prices. */
#ifndef PROFIT_PRICES_H
#define PROFIT_PRICES_H

#include <slotsim/scheduler.h>

enum { MIX_STEPS = 128 };

/* Workers with one speed and bandwidth. */
typedef struct {
    double speed, bandwidth;
    double slots; /* of them all */
    double rent;  /* of one slot, for one second */
} Kind;

/* The slots of one phase. Tables go by the part of a task's time that the mean slot would spend on
 * its link, in MIX_STEPS steps. */
typedef struct {
    Kind *kinds; /* from the best at computing to the best at sending */
    int kind_count;
    int *kind_of;                /* by worker; SLOTSIM_NONE if it has no such slot */
    double speed, bandwidth;     /* of the mean slot */
    double mix_s[MIX_STEPS + 1]; /* the tasks so far, by their time on the mean slot */
    double whole_mix_s, settled_mix_s;
    double price[MIX_STEPS + 1], least[MIX_STEPS + 1]; /* for each second on the mean slot */
} Market;

void market_init(Market *market, slotsim_context *sim, slotsim_phase phase);
void market_clear(Market *market);

void market_add(Market *market, double tasks, double work_flop, double bytes);
/* Forgets the mix. */
void market_empty(Market *market);
/* Sets the rents and the tables, unless the mix has grown little since they were last set. */
void market_settle_if_grown(Market *market);

/* These two never overestimate. The second is the task's time on the worker that suits it best. */
double market_price_s(const Market *market, double work_flop, double bytes);
double market_least_s(const Market *market, double work_flop, double bytes);

#endif
