/* WS, after Wang, Li, Ruiz, Xu and Chu (2020), "Allocating MapReduce workflows with deadlines to
 * heterogeneous servers in a cloud data center": merge chains of jobs, divide each deadline among
 * the jobs, list the jobs of all workflows, and place their tasks in that order. That paper's
 * baselines, MRWS and TCC, are other settings of the same parts. */
#include "schedulers/planning/division.h"
#include "schedulers/planning/planner.h"

enum {
    CONVERSION,
    ACCOUNTING,
    DIVISION,
    RHO,
    LIST,
    WORKFLOW_ORDER,
    PLACEMENT,
    JOB_SLOTS,
    RESERVE,
    RULES
};

/* Quotes are dear, so a task asks only about the workers that are best on an idle network. */
enum { MOST_QUOTED = 16 };

// clang-format off
#define CHOICE(name, fallback, choices, help) {name, SLOTSIM_CHOICE, fallback, 0, 0, help, choices}
#define PARAMETERS(conversion, list, workflow_order, placement) (const slotsim_parameter[]){       \
    [CONVERSION] = CHOICE("conversion", conversion, "cwdp cwc none",                               \
        "Merge chains optimally, greedily, or not at all"),                                        \
    [ACCOUNTING] = CHOICE("accounting", "conserving", "conserving paper",                          \
        "Whether merged jobs keep all their work; the paper's do not"),                            \
    [DIVISION] = CHOICE("division", "dfl", "dfl df de",                                            \
        "Divide a deadline by float and level, by float, or evenly"),                              \
    [RHO] = {"rho", SLOTSIM_NUMBER, "0.2", 0, 1, "The part of a float that dfl gives by level"},   \
    [LIST] = CHOICE("list", list, "wijd wijt wijr wsjd wsjt wsjr",                                 \
        "Workflows interleaved or in sequence; jobs by sub-deadline, at random, or by rank"),      \
    [WORKFLOW_ORDER] = CHOICE("workflow-order", workflow_order, "penalty input random",            \
        "Which of the workflows that arrive together goes first"),                                 \
    [PLACEMENT] = CHOICE("placement", placement, "ts ef rea ea",                                   \
        "Earliest finish (ts, ef) or start; ef and ea use first replicas only"),                   \
    [JOB_SLOTS] = {"job-slots", SLOTSIM_COUNT, "5", 1, 1e7,                                        \
        "L: the slots that a job's estimate assumes"},                                             \
    [RESERVE] = CHOICE("reserve", "false", "false true",                                           \
        "Book remote reads and shuffles, and plan by the controller's quotes"),                    \
    [RULES] = RESERVATION_PARAMETERS,                                                              \
    {0}}
// clang-format on

typedef enum { DIVIDE_DFL, DIVIDE_DF, DIVIDE_DE } DivisionRule;
typedef enum { BY_SUB_DEADLINE, AT_RANDOM, BY_RANK, JOB_ORDERS } JobOrder;
typedef enum { BY_PENALTY, AS_INPUT, SHUFFLED } WorkflowOrder;
typedef enum { PLACE_TS, PLACE_EF, PLACE_REA, PLACE_EA } PlacementRule;

typedef struct {
    Planner planner;
    Conversion conversion;
    DivisionRule division;
    double rho;
    bool interleaves;
    JobOrder job_order;
    WorkflowOrder workflow_order;
} Ws;

static void workflow_arrived(slotsim_context *sim, void *state, int workflow)
{
    Ws *ws = state;
    convert_workflow(sim, workflow, &ws->conversion);
    planner_add_arrival(&ws->planner, sim, workflow);
}

/* Lesser keys go first. */
static double *job_keys(slotsim_context *sim, const Ws *ws, const slotsim_workflow *workflow,
                        const Outline *outline)
{
    const Graph *graph = outline->graph;
    g_autofree double *values = g_new(double, graph->count);
    for (int node = 0; node < graph->count; node++)
        values[node] = ws->job_order == AT_RANDOM
                           ? slotsim_random(sim)
                           : job_estimate(&outline->shapes[node], &ws->conversion.nominal);
    if (ws->job_order == AT_RANDOM)
        return g_steal_pointer(&values);
    if (ws->job_order == BY_RANK)
        return graph_rank_keys(graph, values);
    const double deadline_s = workflow->deadline_s - workflow->submit_s;
    if (ws->division == DIVIDE_DE)
        return divide_evenly(graph, values, deadline_s);
    return divide_by_float(graph, values, deadline_s, ws->division == DIVIDE_DFL ? ws->rho : 0);
}

static int *order_arrivals(slotsim_context *sim, const Ws *ws)
{
    const GArray *arrivals = ws->planner.arrivals;
    g_autofree double *keys = g_new0(double, arrivals->len);
    for (guint i = 0; i < arrivals->len; i++) {
        if (ws->workflow_order == BY_PENALTY)
            keys[i] = -slotsim_get_workflow(sim, g_array_index(arrivals, int, i))->penalty_per_s;
        else if (ws->workflow_order == SHUFFLED)
            keys[i] = slotsim_random(sim);
    }
    return sorted_positions(keys, (int)arrivals->len);
}

/* Interleaving lists the first job of every workflow, then the second of each, and so on. */
static void plan_arrivals(slotsim_context *sim, void *state, int tag G_GNUC_UNUSED)
{
    Ws *ws = state;
    g_autofree int *positions = order_arrivals(sim, ws);
    for (guint i = 0; i < ws->planner.arrivals->len; i++) {
        const int workflow = g_array_index(ws->planner.arrivals, int, positions[i]);
        g_auto(Outline) outline = outline_of(sim, workflow);
        g_autofree double *keys = job_keys(sim, ws, slotsim_get_workflow(sim, workflow), &outline);
        g_autofree int *order = graph_order_by(outline.graph, keys);
        for (int round = 0; round < outline.graph->count; round++)
            planner_list_job(&ws->planner, outline.jobs[order[round]], ws->interleaves ? round : 0);
    }
    planner_place_list(&ws->planner, sim);
}

static void start(slotsim_context *sim, void *state, const double *values)
{
    Ws *ws = state;
    const PlacementRule placement = (PlacementRule)values[PLACEMENT];
    *ws = (Ws){.conversion = {(ConversionRule)values[CONVERSION], (Accounting)values[ACCOUNTING]},
               .division = (DivisionRule)values[DIVISION],
               .rho = values[RHO],
               .interleaves = values[LIST] < JOB_ORDERS,
               .job_order = (JobOrder)((int)values[LIST] % JOB_ORDERS),
               .workflow_order = (WorkflowOrder)values[WORKFLOW_ORDER]};
    planner_init(&ws->planner, sim, placement <= PLACE_EF ? EARLIEST_FINISH : EARLIEST_START,
                 false);
    ws->planner.first_replica_only = placement == PLACE_EF || placement == PLACE_EA;
    if (values[RESERVE] != 0) {
        slotsim_use_reservations(sim, reservation_rules(&values[RULES]));
        ws->planner.most_quoted = MOST_QUOTED;
    }
    ws->conversion.nominal = ws->planner.nominal;
    ws->conversion.nominal.slots = (int)values[JOB_SLOTS];
}

static void simplify(double *values)
{
    if ((int)values[LIST] % JOB_ORDERS != BY_SUB_DEADLINE)
        values[DIVISION] = DIVIDE_DE;
    if (values[DIVISION] != DIVIDE_DFL)
        values[RHO] = 0;
}

static void stop(void *state)
{
    planner_clear(&((Ws *)state)->planner);
}

#define HOOKS                                                                                 \
    .interface_version = SLOTSIM_INTERFACE_VERSION, .state_size = sizeof(Ws), .start = start, \
    .stop = stop, .workflow_arrived = workflow_arrived, .timer_fired = plan_arrivals,         \
    .simplify = simplify

const slotsim_scheduler WS_SCHEDULER = {
    HOOKS,
    .name = "ws",
    .summary = "Plans workflows for deadlines and profit: merges chains and interleaves the jobs",
    .parameters = PARAMETERS("cwdp", "wijd", "penalty", "ts"),
};

const slotsim_scheduler MRWS_SCHEDULER = {
    HOOKS,
    .name = "mrws",
    .summary = "Plans workflows one after another, jobs by upward rank, for the earliest finish",
    .parameters = PARAMETERS("none", "wsjr", "input", "ts"),
};

const slotsim_scheduler TCC_SCHEDULER = {
    HOOKS,
    .name = "tcc",
    .summary = "Plans workflows and their jobs in random order, for the earliest start",
    .parameters = PARAMETERS("none", "wsjt", "random", "rea"),
};
