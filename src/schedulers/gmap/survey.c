#include "schedulers/gmap/survey.h"

Cloud *survey_cloud(slotsim_context *sim)
{
    const int count = slotsim_worker_count(sim);
    g_autofree slotsim_worker *workers = g_new(slotsim_worker, count);
    for (int i = 0; i < count; i++)
        workers[i] = *slotsim_get_worker(sim, i);
    Cloud *cloud = cloud_new(workers, count);
    for (int i = 0; i < count; i++)
        cloud->bandwidths[i] = slotsim_bandwidth(sim, i);
    cloud->launch_wait_s = slotsim_heartbeat_interval(sim);
    return cloud;
}

/* The search runs in threads, which may not ask the engine. */
static void survey_routes(slotsim_context *sim, Cloud *cloud)
{
    double *route = cloud->routes = g_new(double, (size_t)cloud->count *(size_t)cloud->count);
    for (int from = 0; from < cloud->count; from++)
        for (int to = 0; to < cloud->count; to++)
            *route++ = slotsim_declared_route_bandwidth(sim, from, to);
}

typedef struct {
    slotsim_context *sim;
    Application *application;
    int most_bundles;
    GArray *holdings;
    const slotsim_job *job;
    slotsim_phase phase;
    bool input_is_placed; /* whatever the plan; else it follows what precedes the stage */
    const int *holders;
    int holder_count;
} Survey;

static void add_task(Survey *survey, Bundle *bundle, int task)
{
    const slotsim_task_cost cost = slotsim_estimate(survey->sim, survey->job, survey->phase, task);
    bundle->cost.fetch_bytes += cost.fetch_bytes;
    bundle->cost.work_flop += cost.work_flop;
    bundle->cost.send_bytes += cost.send_bytes;
    bundle->longest_flop = MAX(bundle->longest_flop, cost.work_flop);
    bundle->output_part +=
        slotsim_declared_size(survey->sim, survey->job, survey->phase, task).output_bytes;
    if (survey->input_is_placed && (survey->phase == SLOTSIM_MAP || task == 0))
        survey->holder_count = slotsim_expected_holders(survey->sim, survey->job, survey->phase,
                                                        task, false, &survey->holders);
    for (int i = 0; survey->input_is_placed && i < survey->holder_count; i++)
        g_array_append_vals(survey->holdings, &(Holding){survey->holders[i], cost.fetch_bytes}, 1);
}

static void add_bundles(Survey *survey)
{
    const slotsim_phase_shape shape =
        slotsim_declared_shape(survey->sim, survey->job, survey->phase);
    const double output_bytes = shape.tasks * shape.size.output_bytes;
    const int count = MIN(shape.tasks, survey->most_bundles);
    for (int i = 0, task = 0; i < count; i++) {
        Bundle bundle = {task, (int)((int64_t)shape.tasks * (i + 1) / count) - task};
        g_array_set_size(survey->holdings, 0);
        for (; task < bundle.first_task + bundle.tasks; task++)
            add_task(survey, &bundle, task);
        bundle.output_part = output_bytes > 0 ? bundle.output_part / output_bytes : 0;
        application_add_bundle(survey->application, bundle, survey->holdings);
    }
}

/* `last_stages` gives the one that ends each job, by its place in the workflow. */
static void add_job(Survey *survey, const int *last_stages, int first_job)
{
    const slotsim_job *job = survey->job;
    const bool follows = slotsim_output_follows_tasks(survey->sim);
    const int maps = (int)survey->application->stages->len;
    application_add_stage(survey->application, job->vm[SLOTSIM_MAP], SLOTSIM_MAP, SLOTSIM_NONE);
    for (int i = 0; i < job->predecessor_count; i++)
        application_add_edge(survey->application, last_stages[job->predecessors[i] - first_job],
                             job->edge_bytes ? job->edge_bytes[i] : 0);
    survey->phase = SLOTSIM_MAP;
    survey->input_is_placed = !follows || job->predecessor_count == 0;
    add_bundles(survey);
    if (job->tasks[SLOTSIM_REDUCE] == 0)
        return;
    application_add_stage(survey->application, job->vm[SLOTSIM_REDUCE], SLOTSIM_REDUCE,
                          follows ? maps : SLOTSIM_NONE);
    application_add_edge(survey->application, maps, 0);
    survey->phase = SLOTSIM_REDUCE;
    survey->input_is_placed = !follows;
    add_bundles(survey);
}

Application *survey_workflow(slotsim_context *sim, int workflow, int most_bundles, Cloud *cloud)
{
    const slotsim_workflow *view = slotsim_get_workflow(sim, workflow);
    g_autofree int *last_stages = g_new(int, view->job_count);
    for (int i = 0, stages = 0; i < view->job_count; i++) {
        stages += 1 + (slotsim_get_job(sim, view->first_job + i)->tasks[SLOTSIM_REDUCE] > 0);
        last_stages[i] = stages - 1;
    }
    g_autoptr(GArray) holdings = g_array_new(false, false, sizeof(Holding));
    Survey survey = {sim, application_new(view->deadline_s), most_bundles, holdings};
    for (int i = 0; i < view->job_count; i++) {
        survey.job = slotsim_get_job(sim, view->first_job + i);
        add_job(&survey, last_stages, view->first_job);
        if (survey.job->edge_bytes && !cloud->routes)
            survey_routes(sim, cloud);
    }
    application_characterise(survey.application, cloud);
    return survey.application;
}
