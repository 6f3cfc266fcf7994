#include "experiment/forecast.h"

#include <math.h>

#include "sim/simulation.h"

static bool observe_planning(const Scenario *scenario, Progress *progress, void *result,
                             GError **error G_GNUC_UNUSED)
{
    static const bool follows_from_plan[FIGURE_COUNT] = {[FIGURE_WORKFLOWS] = true,
                                                         [FIGURE_MAKESPAN] = true,
                                                         [FIGURE_ON_TIME_RATIO] = true,
                                                         [FIGURE_PENALTY] = true,
                                                         [FIGURE_PROFIT] = true,
                                                         [FIGURE_PLANNED_MAKESPAN] = true,
                                                         [FIGURE_PLANNED_PROFIT] = true,
                                                         [FIGURE_PLANNED_ON_TIME_RATIO] = true,
                                                         [FIGURE_VANISHED_WORK_RATIO] = true};
    Forecast *forecast = result;
    Observers observers = {0};
    Metrics *metrics = metrics_new(scenario, &observers);
    forecast->is_exact = simulate_planning(scenario, &observers, progress);
    forecast->summary = metrics_finish(metrics);

    double *figures = forecast->summary.figures;
    for (int figure = 0; figure < FIGURE_COUNT; figure++) /* the scheduler's own stay */
        figures[figure] = follows_from_plan[figure] ? figures[figure] : NAN;
    const Workload *merged = scenario->workload;
    figures[FIGURE_MAPS] = (double)merged->tasks[SLOTSIM_MAP];
    figures[FIGURE_REDUCES] = (double)merged->tasks[SLOTSIM_REDUCE];
    figures[FIGURE_JOBS] = 0;
    for (int id = 0; id < (int)merged->jobs->len; id++)
        figures[FIGURE_JOBS] += !job_is_merged_away(workload_job(merged, id));
    return true;
}

bool forecast_scenario(const Scenario *scenario, const Watcher *watcher, Forecast *forecast,
                       GError **error)
{
    *forecast = (Forecast){0};
    return !simulation_may_follow_plan(scenario) ||
           isolate(scenario, &(Isolated){observe_planning, forecast, sizeof *forecast}, watcher,
                   error);
}
