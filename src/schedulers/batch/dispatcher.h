/* Turns a phase of a job into batches for a planner, and its plans into the slots' queues. */
#ifndef BATCH_DISPATCHER_H
#define BATCH_DISPATCHER_H

#include "schedulers/batch/batch.h"

typedef struct {
    void (*plan)(void *self, const Batch *batch, slotsim_phase phase, Step *plan);
    /* The part of a worker's speed to count on; optional. */
    double (*spare_part)(void *self, int worker);
    void *self;
    bool by_rack; /* each rack is a pool; otherwise the cluster is one */
} BatchPlanner;

typedef struct Dispatcher Dispatcher;

Dispatcher *dispatcher_new(slotsim_context *sim, BatchPlanner planner);
void dispatcher_free(Dispatcher *dispatcher);

void dispatcher_plan(Dispatcher *dispatcher, const slotsim_job *job, slotsim_phase phase);

static inline bool worker_runs_tasks(const slotsim_worker *worker)
{
    return worker->slots[SLOTSIM_MAP] > 0 || worker->slots[SLOTSIM_REDUCE] > 0;
}

/* How many report to the master: the racks that run tasks, or without aggregators such workers. */
int dispatcher_reporters(const Dispatcher *dispatcher);

#endif
