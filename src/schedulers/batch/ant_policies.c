/* IACO and IACO-ANN, after Deol and NagaRaju (2021), and plain ant colony optimisation. Ants plan a
 * job's maps when it is ready, and its reduces at slow start. IACO-ANN plans with the speeds that a
 * network expects background load to leave, and rack by rack. */
#include "schedulers/batch/colony.h"
#include "schedulers/batch/dispatcher.h"
#include "schedulers/batch/monitor.h"

enum { ANTS, ITERATIONS, ALPHA, BETA, R, WEIGHT, CANDIDATES, PLAIN_PARAMETERS };
enum { R1 = PLAIN_PARAMETERS, Q0, WALK, PREDICTOR, PERIOD, HORIZON, AGGREGATORS };

/* clang-format off */
#define ANT_PARAMETERS \
    [ANTS] = {"ants", SLOTSIM_COUNT, "10", 1, 1000, "Ants in an iteration"}, \
    [ITERATIONS] = {"iterations", SLOTSIM_COUNT, "30", 1, 100000, "Iterations for each batch"}, \
    [ALPHA] = {"alpha", SLOTSIM_NUMBER, "1", 0, 5, "Exponent of the pheromone"}, \
    [BETA] = {"beta", SLOTSIM_NUMBER, "5", 0, 20, "Exponent of the heuristic"}, \
    [R] = {"r", SLOTSIM_NUMBER, "0.4", 0, 1, "Evaporation as the ants lay their pheromone"}, \
    [WEIGHT] = {"w", SLOTSIM_NUMBER, "1", 0, 1, "Weight of the makespan; the cost has the rest"}, \
    [CANDIDATES] = {"candidates", SLOTSIM_COUNT, "64", 1, 10000, \
                    "Most slots that the ants weigh for a task"}

#define IACO_PARAMETERS(predictor, aggregators) \
    ANT_PARAMETERS, \
    [R1] = {"r1", SLOTSIM_NUMBER, "0.5", 0, 1, "Evaporation on the best assignment so far"}, \
    [Q0] = {"q0", SLOTSIM_NUMBER, "0.9", 0, 1, "How often an ant takes the best slot outright"}, \
    [WALK] = {"walk", SLOTSIM_CHOICE, "auto", 0, 0, \
              "in-turn, abreast (on all cores) or auto: abreast in large batches", \
              "auto in-turn abreast"}, \
    [PREDICTOR] = {"predictor", SLOTSIM_CHOICE, predictor, 0, 0, \
                   "Of background load: none, last or ann", "none last ann"}, \
    [PERIOD] = {"period", SLOTSIM_SECONDS, "3s", 0.01, 86400, \
                "Length of a usage sample, and time between status messages"}, \
    [HORIZON] = {"horizon", SLOTSIM_COUNT, "8", 1, 10000, "Periods that the network looks ahead"}, \
    [AGGREGATORS] = {"aggregators", SLOTSIM_CHOICE, aggregators, 0, 0, \
                     "none, or rack: each rack plans its share of a batch", "none rack"}
/* clang-format on */

static const slotsim_parameter ACO_PARAMETERS[] = {ANT_PARAMETERS, {0}};
static const slotsim_parameter FLAT_PARAMETERS[] = {IACO_PARAMETERS("none", "none"), {0}};
static const slotsim_parameter ANN_PARAMETERS[] = {IACO_PARAMETERS("ann", "rack"), {0}};

enum { SCORES, MESSAGES, NETWORK_ERROR, LAST_ERROR };

#define SCORES_FIGURE [SCORES] = {"scores_evaluated", "Scores evaluated", SLOTSIM_COUNT}

static const slotsim_figure ACO_FIGURES[] = {SCORES_FIGURE, {0}};
static const slotsim_figure IACO_FIGURES[] = {
    SCORES_FIGURE,
    [MESSAGES] = {"status_messages", "Status messages", SLOTSIM_COUNT},
    [NETWORK_ERROR] = {"usage_mse_ann", "Usage MSE, ann", SLOTSIM_NUMBER},
    [LAST_ERROR] = {"usage_mse_last", "Usage MSE, last", SLOTSIM_NUMBER},
    {0},
};

typedef struct {
    slotsim_context *sim;
    Colony colony;
    Dispatcher *dispatcher;
    Monitor *monitor; /* NULL for plain ants */
    int reporters;
    double scores;
} Ants;

static uint32_t draw_seed(slotsim_context *sim)
{
    return (uint32_t)(slotsim_random(sim) * 0x1p32);
}

static void search(void *state, const Batch *batch, slotsim_phase phase G_GNUC_UNUSED, Step *plan)
{
    Ants *self = state;
    self->scores += plan_by_colony(batch, &self->colony, draw_seed(self->sim), plan);
    slotsim_report(self->sim, SCORES, self->scores);
}

static double spare_part(void *state, int worker)
{
    return monitor_spare_part(((Ants *)state)->monitor, worker);
}

static void plan_phase(Ants *self, const slotsim_job *job, slotsim_phase phase)
{
    if (self->monitor)
        monitor_catch_up(self->monitor);
    dispatcher_plan(self->dispatcher, job, phase);
}

static void job_ready(slotsim_context *sim G_GNUC_UNUSED, void *state, const slotsim_job *job)
{
    plan_phase(state, job, SLOTSIM_MAP);
}

static void reduces_released(slotsim_context *sim G_GNUC_UNUSED, void *state,
                             const slotsim_job *job)
{
    plan_phase(state, job, SLOTSIM_REDUCE);
}

/* Any job may be the last. */
static void job_ended(slotsim_context *sim, void *state, const slotsim_job *job G_GNUC_UNUSED)
{
    const Ants *self = state;
    monitor_catch_up(self->monitor);
    const MonitorScore score = monitor_score(self->monitor);
    slotsim_report(sim, MESSAGES, score.periods * self->reporters);
    slotsim_report(sim, NETWORK_ERROR, score.network_error);
    slotsim_report(sim, LAST_ERROR, score.last_error);
}

static Colony plain_colony(const slotsim_context *sim, const double *values)
{
    return (Colony){.rules = {.alpha = values[ALPHA],
                              .beta = values[BETA],
                              .weight = values[WEIGHT],
                              .candidates = (int)values[CANDIDATES]},
                    .ants = (int)values[ANTS],
                    .iterations = (int)values[ITERATIONS],
                    .is_plain = true,
                    .r = values[R],
                    .parallel = slotsim_parallel,
                    .sim = sim};
}

static void start_plain(slotsim_context *sim, void *state, const double *values)
{
    *(Ants *)state = (Ants){sim, plain_colony(sim, values),
                            dispatcher_new(sim, (BatchPlanner){search, .self = state})};
}

static void start_improved(slotsim_context *sim, void *state, const double *values)
{
    Colony colony = plain_colony(sim, values);
    colony.is_plain = false;
    colony.rules.q0 = values[Q0];
    colony.r1 = values[R1];
    colony.walk = (Walk)values[WALK];
    const MonitorRules rules = {(Prediction)values[PREDICTOR], values[PERIOD],
                                (int)values[HORIZON]};
    Dispatcher *dispatcher =
        dispatcher_new(sim, (BatchPlanner){search, spare_part, state, values[AGGREGATORS] != 0});
    *(Ants *)state = (Ants){sim, colony, dispatcher, monitor_new(sim, rules, draw_seed(sim)),
                            dispatcher_reporters(dispatcher)};
}

static void stop(void *state)
{
    Ants *self = state;
    dispatcher_free(self->dispatcher);
    g_clear_pointer(&self->monitor, monitor_free);
}

#define ANT_HOOKS                                                                             \
    .interface_version = SLOTSIM_INTERFACE_VERSION, .state_size = sizeof(Ants), .stop = stop, \
    .job_ready = job_ready, .reduces_released = reduces_released

const slotsim_scheduler IACO_SCHEDULER = {
    ANT_HOOKS,
    .name = "iaco",
    .summary = "Plans each job's tasks by improved ant colony optimisation",
    .parameters = FLAT_PARAMETERS,
    .figures = IACO_FIGURES,
    .start = start_improved,
    .job_ended = job_ended,
};

const slotsim_scheduler IACO_ANN_SCHEDULER = {
    ANT_HOOKS,
    .name = "iaco-ann",
    .summary = "IACO in each rack, with background load predicted by a neural network",
    .parameters = ANN_PARAMETERS,
    .figures = IACO_FIGURES,
    .start = start_improved,
    .job_ended = job_ended,
};

const slotsim_scheduler ACO_SCHEDULER = {
    ANT_HOOKS,
    .name = "aco",
    .summary = "Plans each job's tasks by plain ant colony optimisation",
    .parameters = ACO_PARAMETERS,
    .figures = ACO_FIGURES,
    .start = start_plain,
};
