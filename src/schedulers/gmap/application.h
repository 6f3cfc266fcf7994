/* An application: one user's graph of tasks with a deadline. A node of the graph is a stage, such
 * as a job's maps, and its tasks move between VMs in bundles. In the paper's model every stage is
 * one bundle of one task. */
#ifndef GMAP_APPLICATION_H
#define GMAP_APPLICATION_H

#include "schedulers/gmap/cloud.h"
#include "schedulers/planning/graph.h"

/* The VMs that a stage can run on. */
typedef struct {
    const slotsim_vm_type *type; /* NULL for a slot, which is held only while a task runs */
    slotsim_phase phase;
    Demand demand;
} VmKind;

typedef struct {
    int kind;
    int first_bundle, bundle_count;
    double longest_flop; /* of one task */
    bool has_edge_data;
    int shuffles_from; /* the stage whose bundles hold this one's input, or SLOTSIM_NONE */
} Stage;

/* Input that a server has already. */
typedef struct {
    int server;
    double bytes;
} Holding;

typedef struct {
    int first_task, tasks;
    slotsim_task_cost cost; /* of all its tasks */
    double longest_flop;
    double output_part; /* of its stage's */
    int stage;
    int first_holding, holding_count; /* by ascending server */
} Bundle;

typedef struct {
    double deadline_s; /* absolute */
    GArray *kinds, *stages, *bundles, *holdings;
    GArray *arcs, *arc_bytes; /* the second is in the order of graph->before */

    /* From application_characterise: */
    Graph *graph;
    int *order; /* of the stages in the serial schedule */
    double serial_s, critical_path_s;
} Application;

Application *application_new(double deadline_s);
void application_free(Application *application);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Application, application_free)

/* Stages are numbered as they are added. Edges and bundles belong to the last one. */
void application_add_stage(Application *application, const slotsim_vm_type *type,
                           slotsim_phase phase, int shuffles_from);
void application_add_edge(Application *application, int from_stage, double bytes);
/* Fills in the bundle's last three fields. `holdings` may repeat a server, and gets sorted. */
void application_add_bundle(Application *application, Bundle bundle, GArray *holdings);

/* Works out the serial schedule, with one VM of each kind on an imaginary server as fast as any,
 * where moving data takes no time. Call it once, when the application is whole. */
void application_characterise(Application *application, const Cloud *cloud);

static inline double application_slack(const Application *application, double now_s)
{
    return application->deadline_s - now_s - application->serial_s;
}

/* PAR: the time that more VMs could save. */
static inline double application_parallelism(const Application *application)
{
    return application->serial_s - application->critical_path_s;
}

/* 0 if that end is in time. */
double application_lateness(const Application *application, double end_s);

/* The first pass of admission control: whether VMs without limit could meet the deadline. */
static inline bool application_is_feasible(const Application *application, double now_s)
{
    return application_lateness(application, now_s + application->critical_path_s) == 0;
}

double bundle_bytes_on(const Application *application, const Bundle *bundle, int server);

static inline const Stage *application_stage(const Application *application, int stage)
{
    return &g_array_index(application->stages, Stage, stage);
}

static inline const Bundle *application_bundle(const Application *application, int bundle)
{
    return &g_array_index(application->bundles, Bundle, bundle);
}

static inline const VmKind *application_kind(const Application *application, int kind)
{
    return &g_array_index(application->kinds, VmKind, kind);
}

static inline int kind_of_bundle(const Application *application, int bundle)
{
    return application_stage(application, application_bundle(application, bundle)->stage)->kind;
}

#endif
