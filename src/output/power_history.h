/* A cluster's power over time, in a bounded number of bins. */
#ifndef OUTPUT_POWER_HISTORY_H
#define OUTPUT_POWER_HISTORY_H

enum { POWER_BINS = 512 };

typedef struct {
    double on_demand, always_on;
} Watts;

typedef struct {
    double width_s, end_s;
    Watts drawn; /* since end_s */
    double on_demand_j[POWER_BINS], always_on_j[POWER_BINS];
} PowerHistory;

typedef struct {
    double start_s, end_s;
    double power_w, always_on_power_w; /* means */
} PowerBin;

/* `idle_w` is what all the workers draw from `start_s` on if they are always on. */
void power_history_start(PowerHistory *history, double start_s, double idle_w);
void power_history_change(PowerHistory *history, double now_s, Watts change);
/* From time 0 to the last change. */
void power_history_visit(const PowerHistory *history,
                         void (*visit)(void *self, const PowerBin *bin), void *self);

#endif
