/* The state of one simulation, shared by the files of its actors. */
#ifndef SIM_STATE_H
#define SIM_STATE_H

#include "model/events.h"
#include "model/limits.h"
#include "sim/kernel.h"
#include "sim/placement.h"

typedef slotsim_context Sim;
typedef struct Attempt Attempt;
typedef struct MapOutputs MapOutputs;
typedef struct Copier Copier;
typedef struct SplitIndex SplitIndex;
typedef struct Plans Plans;
typedef struct Background Background;
typedef struct Speculation Speculation;
typedef struct Pace Pace;
typedef struct Usage Usage;

typedef enum { TASK_PENDING, TASK_ACTIVE, TASK_DONE } TaskStatus;

typedef struct {
    unsigned status : 2;
    unsigned attempts : 30;
} TaskState;

typedef struct {
    slotsim_job view; /* first, so that a view is its run */
    const Job *spec;
    GList letter;
    int unended_predecessors, unplaced_successors;
    bool past_slowstart;
    double ready_s;    /* which its view shows only once it has started up */
    double due_s;      /* when it comes out of the delay that holds its letter */
    int early_reduces; /* in shared containers while maps are unfinished */
    int last_worker;   /* of the task that finished last */

    /* From when it is ready until it ends: */
    TaskState *tasks[SLOTSIM_PHASES];
    int first_pending[SLOTSIM_PHASES]; /* no task before it is pending */
    int *replicas;                     /* replica_stride for each map, padded with SLOTSIM_NONE */
    int replica_stride;
    SplitIndex *splits;
    MapOutputs *map_outputs;
    Pace *pace[SLOTSIM_PHASES]; /* for speculation; NULL until needed */

    /* Where each task ran, or is planned to; SLOTSIM_NONE if neither. Kept, if anything needs it,
     * until the job has ended and every successor is placed. */
    int *writers[SLOTSIM_PHASES];
    GQueue waiting_slots[SLOTSIM_PHASES]; /* free, with a task of this job next in their plan */
} JobRun;

/* Bytes going from one worker to another, or staying on one. The network and a disk work at the
 * same time, and the move ends with the slower. */
typedef struct Move {
    Attempt *attempt;
    MovePurpose purpose;
    int from, to;
    double bytes;
    int unfinished;      /* of the two activities */
    int source;          /* of a fetch, among the job's map outputs */
    int fetches;         /* that it stands for */
    double source_taken; /* of that source's bytes, this fetch included */
    struct Move *next_idle;
    bool is_reserved;         /* its network part runs on a booking, if one can be had */
    slotsim_booking *booking; /* while it does */
    double unbooked_bytes, unbooked_since_s; /* left to send when it last began without one */
    Activity network, disk;
} Move;

typedef enum { STAGE_LAUNCHED, STAGE_INPUT, STAGE_COMPUTE, STAGE_WRITE, STAGE_FINISHED } Stage;

struct Attempt {
    slotsim_attempt view; /* first, likewise */
    Sim *sim;
    JobRun *job;
    Copier *copier;
    Attempt *twin;
    GList letter;
    Actor *addressee; /* in whose inbox the letter lies, if any */
    GList alive;
    slotsim_task_size size;
    int source; /* of a map's input */
    bool first_replica_only;
    slotsim_booking *booking; /* for its read, until that begins */

    double past_stays_s;
    bool is_speculative;   /* a backup that the engine started */
    bool was_speculated;   /* that, or its original */
    double score;          /* as of speculation's last survey */
    guint straggler_place; /* in that survey's list, if it is there */

    Stage stage;
    bool paused;
    bool computing;                      /* as the observers last heard */
    double resume_cost_s;                /* positive only while it waits that long in its slot */
    double launch_left_s, launch_ends_s; /* of the wait before it gets its input */
    Timer wait_over;                     /* of either */
    int moves_running;                   /* of a read or a block's write */
    int next_block;
    Activity compute;
    double stretch; /* by which contention has multiplied what is left to compute */
    struct {        /* under the paper model */
        Timer end;
        Timer core_turn; /* when it starts or stops computing, if observers need that */
        bool local;
        double fetch_s, compute_s, whole_s;
        double spent_s; /* in earlier stays */
        double since_s; /* when it got going in this one */
    } formula;
    int move_count;
    Move moves[];
};

typedef struct {
    Actor actor;
    double bandwidth; /* 0 until asked for */
    const slotsim_worker *described;
    Deferred crowding; /* has no call unless there is contention */
    Attempt **slots;
    int free[SLOTSIM_PHASES], running[SLOTSIM_PHASES];
    int lowest_free[SLOTSIM_PHASES]; /* no slot before it is free */
} WorkerRun;

/* Worker `worker`'s heartbeat in interval `cycle`. */
typedef struct {
    int64_t cycle;
    int worker;
} Beat;

typedef struct {
    Timer timer;
    double interval_s;
    Beat next;       /* those before it are past */
    Beat quiet_from; /* every worker has been turned down by then, unless something changes */
    Beat eager_until;
    bool changed, more_wanted;
    int64_t idle_offers;
} Heartbeats;

typedef struct {
    GQueue queued, spending; /* jobs' letters */
    Timer timer;
    double length_s;
    guint width;
} Delay;

typedef struct {
    Actor actor;
    int *arrival_order;
    int arrived, workflows_ended;
    Timer arrival;
    GQueue placed_jobs;
    Delay startup, reduce_release, commit;
    GArray *news;       /* for the policy, oldest first */
    GHashTable *alarms; /* the policy's timers */
    int arriving;       /* the workflow whose jobs may be merged now, or SLOTSIM_NONE */
} Master;

typedef struct {
    Actor actor;
    Background *background;
    Timer next_switch;
    Ledger *ledger; /* NULL unless the policy reserves */
    slotsim_reservation_rules rules;
    GQueue sending, other_bookings;
    bool strained; /* some link may be unable to give its bookings their rates */
} Controller;

typedef struct {
    bool arrived, admitted, rejected;
    int unended_jobs;
    double planned_end_s;
} WorkflowRun;

struct slotsim_context {
    Kernel kernel;
    const Scenario *scenario;
    const Cluster *cluster;
    Workload *workload;
    const Observers *observers;
    Progress *progress;

    const slotsim_scheduler *policy;
    void *policy_state;
    Random policy_random;

    Master master;
    Controller controller;
    bool counts_link_bytes;
    Actor namenode;
    Placement placement;
    struct { /* the replicas last forecast for a policy */
        const JobRun *job;
        int *replicas, stride;
        int reduce_holders[MOST_REPLICAS];
    } forecast;
    Plans *plans;             /* NULL until a task is planned */
    Speculation *speculation; /* NULL if it is off */
    Usage *usage;             /* NULL unless the policy samples it */
    Heartbeats heartbeats;
    WorkerRun *workers;
    guint64 *has_free_slot[SLOTSIM_PHASES]; /* a bit for each worker */

    WorkflowRun *workflows;
    JobRun *jobs;
    GQueue attempts; /* all that are alive */
    int64_t pending[SLOTSIM_PHASES], unfinished[SLOTSIM_PHASES];
    int early_reduces;
};

static inline double sim_setting(const Sim *sim, SettingId id)
{
    return sim->cluster->settings.value[id];
}

static inline Random sim_random(const Sim *sim, Concern concern, int job, int task, int part)
{
    return random_stream(sim->scenario->seed, concern, job, task, part);
}

static inline bool job_maps_done(const JobRun *job)
{
    return job->view.done[SLOTSIM_MAP] == job->view.tasks[SLOTSIM_MAP];
}

#endif
