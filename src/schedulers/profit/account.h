/* What a workflow still needs of the cluster, stage by stage. */
#ifndef PROFIT_ACCOUNT_H
#define PROFIT_ACCOUNT_H

#include "model/heap.h"
#include "schedulers/profit/fabric.h"
#include "schedulers/profit/prices.h"
#include "schedulers/profit/sequence.h"

/* The cluster as the policy sees it. */
typedef struct {
    Market markets[SLOTSIM_PHASES];
    bool one_pool;  /* every slot is a container */
    Fabric *fabric; /* NULL if tasks share no links */
} Supply;

typedef struct Account Account;

/* How long a task may take in a slot for its stage to accept that slot; see patience.h. */
typedef struct {
    double limit_s, since_s;
    double ample_s;  /* the most to which time in hand may raise the limit */
    int set_anew_at; /* this many pending tasks, or fewer */
} Patience;

/* One phase of a job. A job's reduces lie right after its maps. */
typedef struct {
    HeapNode queued; /* first, so that a node is its stage */
    const slotsim_job *job;
    slotsim_phase phase;
    Account *account;
    int slots;                    /* the resource that they are */
    slotsim_task_cost cost;       /* the mean of its tasks' */
    double price_s, link_price_s; /* of one task: seconds of all slots, and of all links */
    double overhang_s;            /* how much longer it takes than its tasks' prices */
    double span_s;                /* from its start to its end, if it goes first */
    double after_s;               /* the longest path from its end to the workflow's */
    bool needs_home;              /* the job is better off in one zone */
    int home;                     /* that zone, once the job is ready; else SLOTSIM_NONE */

    bool is_open; /* it has entered the backlog */
    double key_s; /* on the shortlist, as are version and seat */
    int64_t version;
    guint64 seat;
    Patience patience;
    double far_from_s; /* when it may read from another zone; NaN until it has wanted to */
} Stage;

/* A workflow that has arrived and not ended. */
struct Account {
    const slotsim_workflow *workflow;
    int id, unended_jobs;
    Stage *stages;
    /* From the agenda: */
    double target_s; /* when it should end */
    int tier;        /* lesser ones go first, whatever the targets */
};

void supply_init(Supply *supply, slotsim_context *sim);
void supply_clear(Supply *supply);

/* Adds the workflow's tasks to the markets. Once those are settled, account_price must follow. */
Account *account_new(const slotsim_context *sim, int workflow, Supply *supply);
void account_price(Account *account, const slotsim_context *sim, const Supply *supply);
/* Takes NULL too. */
void account_free(void *account);

Claim account_claim(Account *account, double now);

static inline Stage *account_stage(const Account *account, int job, slotsim_phase phase)
{
    return &account->stages[(job - account->workflow->first_job) * SLOTSIM_PHASES + (int)phase];
}

/* Seconds of whichever it needs more of: all slots or all links. */
static inline double stage_task_price_s(const Stage *stage)
{
    return MAX(stage->price_s, stage->link_price_s);
}

#endif
