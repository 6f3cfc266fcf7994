/* The scheduler interface. A policy reads the view below and proposes actions; the engine checks
 * each one, and ends the run with an error naming the policy if it breaks a rule.
 *
 * Workers, workflows and jobs are numbered from 0, tasks from 0 within their job and phase. Times
 * are simulated seconds. Every pointer returned here belongs to the engine. */
#ifndef SLOTSIM_SCHEDULER_H
#define SLOTSIM_SCHEDULER_H

#include <slotsim/parameter.h>
#include <slotsim/queues.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A plug-in loads only in a slotsim of the same version. */
#define SLOTSIM_INTERFACE_VERSION 1

/* For an argument that a hook does not need. */
#define SLOTSIM_UNUSED __attribute__((unused))

enum { SLOTSIM_NONE = -1, SLOTSIM_PHASES = 2, SLOTSIM_MOST_FIGURES = 16 };

typedef enum slotsim_phase { SLOTSIM_MAP, SLOTSIM_REDUCE } slotsim_phase;

typedef enum slotsim_locality {
    SLOTSIM_NO_SPLIT, /* a reduce, or a map without input */
    SLOTSIM_NODE_LOCAL,
    SLOTSIM_RACK_LOCAL,
    SLOTSIM_OFF_RACK,
} slotsim_locality;

typedef enum slotsim_outcome {
    SLOTSIM_RUNNING,
    SLOTSIM_DONE,
    SLOTSIM_KILLED,
    SLOTSIM_SUSPENDED,
} slotsim_outcome;

/* One simulation, as its scheduler sees it. */
typedef struct slotsim_context slotsim_context;

/* A worker's power at a utilisation between 0 and 1. */
typedef struct slotsim_power {
    double idle_w;      /* at 0, while it is switched on */
    double static_w;    /* just above 0 */
    double linear_w;    /* times the utilisation, up to the optimum */
    double quadratic_w; /* times the square of the utilisation past the optimum */
    double optimum;
    bool by_cores; /* SimGrid's wattages: the meter counts computing cores, not held slots */
} slotsim_power;

/* A worker that is not used is taken to be off. */
static inline double slotsim_watts(const slotsim_power *power, double utilisation)
{
    const double excess = utilisation > power->optimum ? utilisation - power->optimum : 0;
    return utilisation > 0 ? power->static_w + power->linear_w * (utilisation - excess) +
                                 power->quadratic_w * excess * excess
                           : 0;
}

typedef struct slotsim_worker {
    const char *name;
    int rack, site;
    int cores;
    /* Map slots are numbered first, then reduce slots. With shared_slots both entries count the
     * same containers. */
    int slots[SLOTSIM_PHASES];
    bool shared_slots;
    double speed[SLOTSIM_PHASES]; /* nominal flop/s of one task, whatever a profile does later */
    double memory;                /* bytes; INFINITY unless stated */
    double price_per_s;           /* of holding one slot; 0 unless stated */
    slotsim_power power;
} slotsim_worker;

typedef struct slotsim_workflow {
    const char *name, *user, *queue;
    int priority; /* greater goes first */
    double submit_s;
    double deadline_s; /* absolute; INFINITY without one */
    double profit, penalty_per_s;
    int first_job, job_count;
} slotsim_workflow;

/* What a workload asks of the VM that runs a task. The engine gives every attempt one slot: the
 * rest is for a policy that provisions VMs to honour. Some worker has room for each type in use. */
typedef struct slotsim_vm_type {
    const char *name;
    int cpu;       /* slots */
    double memory; /* whole bytes */
} slotsim_vm_type;

typedef struct slotsim_job {
    const char *name;
    int id, workflow;
    const int *predecessors, *successors;
    int predecessor_count, successor_count;
    int tasks[SLOTSIM_PHASES];      /* both 0 once it is merged into another job */
    bool uniform;                   /* within each phase, its tasks are alike */
    int pending[SLOTSIM_PHASES];    /* tasks with no live attempt; 0 until they may start */
    int running[SLOTSIM_PHASES];    /* attempts that hold a slot */
    int done[SLOTSIM_PHASES];       /* finished tasks */
    double ready_s, start_s, end_s; /* NaN until then */
    double planned_end_s;           /* NaN unless tasks of it were planned */
    double predicted_end_s;         /* NaN unless slotsim_predict gave one */
    const slotsim_vm_type *vm[SLOTSIM_PHASES]; /* NULL if any slot will do */
    /* By predecessor, or NULL. A map waits in its slot until these have come from the worker of
     * that job's last task, at slotsim_declared_route_bandwidth. */
    const double *edge_bytes;
} slotsim_job;

typedef struct slotsim_task_size {
    double input_bytes, work_flop, output_bytes;
} slotsim_task_size;

/* A phase of like tasks. */
typedef struct slotsim_phase_shape {
    int tasks;
    slotsim_task_size size;
} slotsim_phase_shape;

/* What a task would cost on an idle cluster. */
typedef struct slotsim_task_cost {
    double fetch_bytes; /* over its worker's link, unless the input is there already */
    double work_flop;
    double send_bytes; /* over that link in any case */
} slotsim_task_cost;

/* The one expression behind planners' estimates and the paper model, which thus agree exactly. */
static inline double slotsim_duration(slotsim_task_cost cost, double speed, double bandwidth,
                                      bool local)
{
    return (cost.work_flop / speed + cost.send_bytes / bandwidth) +
           (local ? 0 : cost.fetch_bytes / bandwidth);
}

/* A transfer at one rate that the controller could guarantee. */
typedef struct slotsim_quote {
    int from, to;
    double bytes;
    double start_s, rate;
    double end_s; /* latency included; INFINITY if the path never has room */
} slotsim_quote;

typedef struct slotsim_booking slotsim_booking;

typedef struct slotsim_reservation_rules {
    double time_slot_s;
    double reservable;  /* the part of what background traffic leaves that may be booked */
    bool books_shuffle; /* each fetch that lasts a time slot or more is booked as it starts */
} slotsim_reservation_rules;

/* A task's place in a plan. */
typedef struct slotsim_placement {
    int worker, slot;
    double start_s, end_s;
    bool first_replica_only; /* it reads that replica, even if another is nearer */
    /* For a map's read, or NULL. The engine takes it over, and quotes again if the map misses it.
     */
    slotsim_booking *booking;
    bool after_maps; /* a reduce that leaves its slot free until every map is done */
    bool punctual;   /* it does not start before start_s */
} slotsim_placement;

/* An attempt, during or just after one stay in a slot. */
typedef struct slotsim_attempt {
    int job;
    slotsim_phase phase;
    int task;
    int number; /* from 0 within the task */
    int stay;   /* how often it has been resumed */
    int worker, slot;
    slotsim_locality locality;
    slotsim_outcome outcome;
    double start_s, input_end_s, compute_end_s, end_s; /* NaN until then */
} slotsim_attempt;

/* A number that only the policy knows, for the summary. */
typedef struct slotsim_figure {
    const char *key;   /* as in JSON, with its unit: planned_energy_j. NULL ends a list */
    const char *label; /* for people, in up to 17 characters */
    slotsim_kind kind;
} slotsim_figure;

/* Hooks run in the master, one at a time, and may call anything in this header. `state` is the
 * policy's own memory: state_size bytes, zeroed before `start`. Every hook is optional. */
typedef struct slotsim_scheduler {
    int interface_version; /* SLOTSIM_INTERFACE_VERSION */
    const char *name, *summary;
    const slotsim_parameter *parameters;
    unsigned state_size;

    /* Before the first event. `parameters` holds the values, in the order declared. */
    void (*start)(slotsim_context *sim, void *state, const double *parameters);
    /* After the last event, also of a failed run. Frees whatever the state points to. */
    void (*stop)(void *state);

    /* May reject the workflow, and is the only hook that may merge its jobs. None is ready yet. */
    void (*workflow_arrived)(slotsim_context *sim, void *state, int workflow);
    /* The job's predecessors have ended and its input is placed: its maps are pending. */
    void (*job_ready)(slotsim_context *sim, void *state, const slotsim_job *job);
    /* Enough maps have finished for slow start: the job's reduces are pending. */
    void (*reduces_released)(slotsim_context *sim, void *state, const slotsim_job *job);
    /* A heartbeat from a worker with a free slot that a pending task could use. Once every such
     * worker has been turned down, offers pause until the next event or slotsim_keep_offering. */
    void (*slots_offered)(slotsim_context *sim, void *state, int worker);
    /* The attempt is done or killed, and is freed when the hook returns. One that the policy kills
     * is reported after the hook that killed it has returned. */
    void (*attempt_ended)(slotsim_context *sim, void *state, const slotsim_attempt *attempt);
    void (*job_ended)(slotsim_context *sim, void *state, const slotsim_job *job);
    void (*timer_fired)(slotsim_context *sim, void *state, int tag);
    /* Speculation, not the policy, has started this attempt. */
    void (*backup_started)(slotsim_context *sim, void *state, const slotsim_attempt *attempt);

    const slotsim_figure *figures; /* up to SLOTSIM_MOST_FIGURES, or NULL */
    /* After the last workflow_arrived of an instant, with all of its workflows. It may still reject
     * those of which it has planned nothing. */
    void (*arrivals_ended)(slotsim_context *sim, void *state, const int *workflows, int count);
    /* Outside any run: gives one value to each parameter that the others leave without effect. A
     * sweep makes one run for all the choices that then agree. */
    void (*simplify)(double *parameters);
} slotsim_scheduler;

/* What a shared library defines to be a scheduler. */
extern __attribute__((visibility("default"))) const slotsim_scheduler slotsim_plugin;

/* ---- The cluster ---- */

double slotsim_now(const slotsim_context *sim);
double slotsim_heartbeat_interval(const slotsim_context *sim);
/* The load-cap setting: whether a light load should be spread over the workers. */
bool slotsim_caps_load(const slotsim_context *sim);
/* The reduces-first setting: whether a free container should go to a reduce before a map. */
bool slotsim_reduces_first(const slotsim_context *sim);
int slotsim_worker_count(const slotsim_context *sim);
const slotsim_worker *slotsim_get_worker(const slotsim_context *sim, int worker);
int slotsim_cluster_slots(const slotsim_context *sim, slotsim_phase phase);
int slotsim_free_slots(const slotsim_context *sim, int worker, slotsim_phase phase);
int slotsim_running_on(const slotsim_context *sim, int worker, slotsim_phase phase);
/* NULL if the slot is free. */
const slotsim_attempt *slotsim_attempt_in(const slotsim_context *sim, int worker, int slot);

/* ---- The work. Asking about a workflow that has not arrived, or its jobs, gives NULL. ---- */

const slotsim_workflow *slotsim_get_workflow(const slotsim_context *sim, int workflow);
const slotsim_job *slotsim_get_job(const slotsim_context *sim, int job);
/* Unfinished tasks of ready jobs; reduces count once released. */
int64_t slotsim_unfinished(const slotsim_context *sim, slotsim_phase phase);
/* What the workload declares. How long the task will take is for the policy to estimate. */
slotsim_task_size slotsim_declared_size(const slotsim_context *sim, const slotsim_job *job,
                                        slotsim_phase phase, int task);
/* The number of tasks in a phase, and their mean size. */
slotsim_phase_shape slotsim_declared_shape(const slotsim_context *sim, const slotsim_job *job,
                                           slotsim_phase phase);
/* The workers that hold a map's input, from job_ready until the job ends. Returns their number. */
int slotsim_replicas(const slotsim_context *sim, const slotsim_job *job, int map,
                     const int **workers);
slotsim_locality slotsim_map_locality(const slotsim_context *sim, const slotsim_job *job, int map,
                                      int worker);
/* The pending task Hadoop would give this worker: node-local maps, then rack-local ones, then the
 * rest, lowest index first. SLOTSIM_NONE if there is none, or if the ramp-up limit on shared
 * containers holds the job's reduces back. Takes amortised constant time. */
int slotsim_next_task(slotsim_context *sim, const slotsim_job *job, slotsim_phase phase,
                      int worker);

/* ---- Actions. After an illegal one the run is over, and further actions do nothing. ---- */

/* Starts a pending task in the worker's first free slot. The attempt stays valid until its
 * attempt_ended returns. NULL after an illegal action. */
const slotsim_attempt *slotsim_launch(slotsim_context *sim, const slotsim_job *job,
                                      slotsim_phase phase, int task, int worker);
/* Starts a second attempt on another worker. The first to finish kills the other. */
const slotsim_attempt *slotsim_backup(slotsim_context *sim, const slotsim_attempt *original,
                                      int worker);
/* The attempt loses its progress; unless it has a twin, its task is pending again. */
void slotsim_kill(slotsim_context *sim, const slotsim_attempt *attempt);
/* The attempt frees its slot and resources, and keeps its progress. */
void slotsim_suspend(slotsim_context *sim, const slotsim_attempt *attempt);
/* Needs a free slot on the attempt's own worker. */
void slotsim_resume(slotsim_context *sim, const slotsim_attempt *attempt);
/* The same, but the attempt holds its slot idle for `cost_s` before it goes on. */
void slotsim_resume_after(slotsim_context *sim, const slotsim_attempt *attempt, double cost_s);
/* Says when the job is expected to end. The last such time is reported beside the simulated one. */
void slotsim_predict(slotsim_context *sim, const slotsim_job *job, double end_s);
/* None of the workflow's jobs will run. It counts as missing its deadline, and earns nothing. */
void slotsim_reject(slotsim_context *sim, int workflow);
/* Replaces a chain of the arriving workflow by one job with these phases, under the first one's id.
 * Each job but the last must have the next as its only successor, and be its only predecessor. The
 * summary reports any work that the new phases leave out. */
void slotsim_merge_jobs(slotsim_context *sim, const int *chain, int count,
                        const slotsim_phase_shape phases[SLOTSIM_PHASES]);
/* timer_fired runs once at that time, which must not be in the past. */
void slotsim_set_timer(slotsim_context *sim, double when_s, int tag);
/* Asks for another round of offers from every worker with a free slot, pending tasks or not: for
 * policies that wait for a better worker, or look for attempts to back up or resume. With no
 * heartbeat interval that round comes with the next event, so a policy that waits sets a timer. */
void slotsim_keep_offering(slotsim_context *sim);

/* ---- Estimates: what a policy could work out before the tasks run ---- */

/* Declared bytes per second of the link that leads into the worker; INFINITY if there is none. */
double slotsim_bandwidth(slotsim_context *sim, int worker);
/* Of the narrowest link from one worker to another, whatever else uses it; INFINITY if none. */
double slotsim_route_bandwidth(slotsim_context *sim, int from, int to);
/* The same, whatever a profile has done to it. */
double slotsim_declared_route_bandwidth(slotsim_context *sim, int from, int to);
/* Declared, of the narrowest link that two transfers, from[i] to to[i], would have to share;
 * INFINITY if none. */
double slotsim_common_bandwidth(slotsim_context *sim, const int from[2], const int to[2]);
/* False under the paper model, in which tasks never slow each other. */
bool slotsim_shares_links(const slotsim_context *sim);
/* Whether no task can take less than its slotsim_duration: under the paper model, without noise. */
bool slotsim_estimates_are_floors(const slotsim_context *sim);
slotsim_task_cost slotsim_estimate(const slotsim_context *sim, const slotsim_job *job,
                                   slotsim_phase phase, int task);
/* The workers on which a task would need no fetch, if what precedes it runs as planned: for a
 * reduce, those that hold the output of every map. Returns their number. The list lasts until the
 * next call, and asking phase by phase is cheapest. */
int slotsim_expected_holders(slotsim_context *sim, const slotsim_job *job, slotsim_phase phase,
                             int task, bool first_replica_only, const int **workers);

/* Whether output lies where its task ran. Under the paper model it lies at random. */
bool slotsim_output_follows_tasks(const slotsim_context *sim);

/* Walks over the workers that ran the job's finished maps: for index 0, 1, ... gives a worker and
 * the part of the job's whole map output that it holds. False past the last. */
bool slotsim_map_output_at(const slotsim_context *sim, const slotsim_job *job, int index,
                           int *worker, double *part);

/* ---- Background load: the share of a worker's speed that its profile takes away ---- */

/* Samples in a row that are equal. Each is a mean over one period, between 0 and 1. */
typedef struct slotsim_usage {
    double share;
    int64_t periods;
} slotsim_usage;

/* Call from `start`. Periods count from time 0, and last 1 ms or more. */
void slotsim_sample_usage(slotsim_context *sim, double period_s);
/* The worker's samples of the periods that have ended since the last call for it, oldest first.
 * Returns the length of the list, which lasts until the hook returns or the next such call. */
int slotsim_take_usage(slotsim_context *sim, int worker, const slotsim_usage **samples);
/* How many periods have ended by then. */
int64_t slotsim_periods_by(double time_s, double period_s);

/* ---- Plans ---- */

/* Queues a task of an arrived job on a slot. The engine runs each slot's queue in order of planned
 * start, then end: a task starts at the first heartbeat at which it is pending and its slot is
 * free. The times only order the queue, and are reported beside the simulated ones. */
void slotsim_plan(slotsim_context *sim, const slotsim_job *job, slotsim_phase phase, int task,
                  slotsim_placement placement);
/* When the slot should be done with its running task; now if it has none. */
double slotsim_slot_busy_until(const slotsim_context *sim, int worker, int slot);
/* When it should be done with its whole queue, allowing for any delay so far. */
double slotsim_slot_planned_until(const slotsim_context *sim, int worker, int slot);

/* ---- Link reservation. Until a policy turns it on, and under the paper model, quotes assume an
 * idle network and nothing is booked. ---- */

/* Call from `start`. The time slot and the reservable part must be positive. */
void slotsim_use_reservations(slotsim_context *sim, slotsim_reservation_rules rules);
/* The quote that ends first, from any of the sources and not before `from_s`. It changes nothing.
 */
slotsim_quote slotsim_best_quote(slotsim_context *sim, const int *sources, int count, int to,
                                 double bytes, double from_s);
/* The rate that could be booked from one worker to another right now. */
double slotsim_residual(slotsim_context *sim, int from, int to);
/* NULL, with nothing taken, if the quote no longer fits or needs no link. */
slotsim_booking *slotsim_book(slotsim_context *sim, slotsim_quote quote);
/* For a booking that was not handed to slotsim_plan. NULL does nothing. */
void slotsim_release(slotsim_context *sim, slotsim_booking *booking);

/* ---- Queues, only for a policy that has a file parameter. Without a file there is just a root.
 * ---- */

int slotsim_queue_count(const slotsim_context *sim);
/* Queue 0 is the root. SLOTSIM_NONE gives the settings of the queues that are not declared. */
const slotsim_queue *slotsim_get_queue(const slotsim_context *sim, int queue);
/* Of a workflow that has arrived. */
slotsim_queue_place slotsim_place_of(const slotsim_context *sim, int workflow);
double slotsim_user_max_jobs(const slotsim_context *sim, const char *user);

/* ---- Services ---- */

/* Uniform in [0, 1), from the policy's own seeded stream: drawing changes nothing else. */
double slotsim_random(slotsim_context *sim);

/* Sets one of the policy's figures, by its place in the list. Each is null until then. */
void slotsim_report(slotsim_context *sim, int figure, double value);

/* Calls `work` for each piece from 0 to count - 1, on all cores, and returns when all are done. The
 * pieces must not depend on each other or call this interface. Starting the threads takes some
 * tens of microseconds. */
void slotsim_parallel(const slotsim_context *sim, int count, void (*work)(void *data, int piece),
                      void *data);

typedef enum slotsim_speculation {
    SLOTSIM_SPECULATE_OFF,
    SLOTSIM_SPECULATE_HADOOP,
    SLOTSIM_SPECULATE_LATE,
} slotsim_speculation;

/* Call from `start`, to override the `speculation` setting. Under either, the engine starts backups
 * in slots that the policy leaves free: they count as running, and reach attempt_ended too. */
void slotsim_use_speculation(slotsim_context *sim, slotsim_speculation rule);

#ifdef __cplusplus
}
#endif

#endif
