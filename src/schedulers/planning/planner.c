#include "schedulers/planning/planner.h"

#include <math.h>

Nominal nominal_of(slotsim_context *sim)
{
    const int count = slotsim_worker_count(sim);
    Nominal nominal = {.slots = 1};
    double slots[SLOTSIM_PHASES] = {0};
    for (int index = 0; index < count; index++) {
        const slotsim_worker *worker = slotsim_get_worker(sim, index);
        nominal.bandwidth += slotsim_bandwidth(sim, index) / count;
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++) {
            nominal.speed[phase] += worker->speed[phase] * worker->slots[phase];
            slots[phase] += worker->slots[phase];
        }
    }
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        nominal.speed[phase] = slots[phase] > 0 ? nominal.speed[phase] / slots[phase] : INFINITY;
    return nominal;
}

void planner_init(Planner *planner, slotsim_context *sim, Goal goal, bool fills_gaps)
{
    const int count = slotsim_worker_count(sim);
    g_autofree slotsim_worker *workers = g_new(slotsim_worker, count);
    g_autofree double *bandwidths = g_new(double, count);
    for (int index = 0; index < count; index++) {
        workers[index] = *slotsim_get_worker(sim, index);
        bandwidths[index] = slotsim_bandwidth(sim, index);
    }
    *planner = (Planner){.timetable = timetable_new(workers, bandwidths, count, goal, fills_gaps),
                         .goal = goal,
                         .nominal = nominal_of(sim),
                         .arrivals = g_array_new(false, false, sizeof(int)),
                         .jobs = g_array_new(false, false, sizeof(int)),
                         .keys = g_array_new(false, false, sizeof(double))};
}

void planner_clear(Planner *planner)
{
    timetable_free(planner->timetable);
    g_array_unref(planner->arrivals);
    g_array_unref(planner->jobs);
    g_array_unref(planner->keys);
}

void planner_add_arrival(Planner *planner, slotsim_context *sim, int workflow)
{
    if (planner->arrivals->len == 0)
        slotsim_set_timer(sim, slotsim_now(sim), 0);
    g_array_append_val(planner->arrivals, workflow);
}

void planner_catch_up(Planner *planner, const slotsim_context *sim)
{
    for (int index = 0; index < slotsim_worker_count(sim); index++) {
        const slotsim_worker *worker = slotsim_get_worker(sim, index);
        const int slots =
            worker->slots[SLOTSIM_MAP] + (worker->shared_slots ? 0 : worker->slots[SLOTSIM_REDUCE]);
        for (int slot = 0; slot < slots; slot++)
            timetable_set_slot(planner->timetable, index, slot,
                               slotsim_slot_busy_until(sim, index, slot),
                               slotsim_slot_planned_until(sim, index, slot));
    }
}

static int *longest_first(const Planner *planner, const slotsim_context *sim,
                          const slotsim_job *job, slotsim_phase phase)
{
    g_autofree double *keys = g_new(double, job->tasks[phase]);
    for (int task = 0; task < job->tasks[phase]; task++)
        keys[task] =
            -slotsim_duration(slotsim_estimate(sim, job, phase, task),
                              planner->nominal.speed[phase], planner->nominal.bandwidth, false);
    return sorted_positions(keys, job->tasks[phase]);
}

typedef struct {
    slotsim_context *sim;
    const int *sources;
    int count;
    bool from_all; /* a reduce needs every source, a map any one */
    double bytes;
} Fetch;

static double fetch_ends(void *self, int worker, double start_s)
{
    const Fetch *fetch = self;
    if (!fetch->from_all)
        return slotsim_best_quote(fetch->sim, fetch->sources, fetch->count, worker, fetch->bytes,
                                  start_s)
            .end_s;
    double end_s = start_s;
    for (int i = 0; i < fetch->count; i++)
        end_s = fmax(end_s, slotsim_best_quote(fetch->sim, &fetch->sources[i], 1, worker,
                                               fetch->bytes, start_s)
                                .end_s);
    return end_s;
}

/* With the goal of an early start, quotes only correct the end. */
static slotsim_placement best_by_quotes(const Planner *planner, Fetch *fetch, const int *holders,
                                        int count)
{
    if (planner->goal == EARLIEST_FINISH)
        return timetable_best_quoted(planner->timetable, holders, count,
                                     &(Quoter){fetch_ends, fetch, planner->most_quoted});
    slotsim_placement best = timetable_best(planner->timetable, holders, count);
    const slotsim_placement local = timetable_on(planner->timetable, best.worker, true);
    const double fetched_s = fetch_ends(fetch, best.worker, best.start_s);
    if (best.end_s > local.end_s && isfinite(fetched_s))
        best.end_s = fetched_s + (local.end_s - local.start_s);
    return best;
}

slotsim_placement planner_book_map(const Planner *planner, slotsim_context *sim, const int *holders,
                                   int count, double bytes)
{
    slotsim_placement best =
        best_by_quotes(planner, &(Fetch){sim, holders, count, false, bytes}, holders, count);
    best.booking = slotsim_book(
        sim, slotsim_best_quote(sim, holders, count, best.worker, bytes, best.start_s));
    return best;
}

/* A reduce's fetch is quoted over the slowest path from a few of its maps' workers. */
enum { SAMPLED_MAPS = 4 };

typedef struct {
    const slotsim_job *job;
    int map_workers[SAMPLED_MAPS], sampled;
} JobPlan;

static slotsim_placement place_task(Planner *planner, slotsim_context *sim, const JobPlan *plan,
                                    slotsim_phase phase, slotsim_task_cost cost, const int *holders,
                                    int count)
{
    if (planner->most_quoted == 0 || cost.fetch_bytes == 0)
        return timetable_best(planner->timetable, holders, count);
    if (phase == SLOTSIM_MAP)
        return planner_book_map(planner, sim, holders, count, cost.fetch_bytes);
    return best_by_quotes(planner,
                          &(Fetch){sim, plan->map_workers, plan->sampled, true, cost.fetch_bytes},
                          holders, count);
}

/* Returns when the phase ends. */
static double place_phase(Planner *planner, slotsim_context *sim, JobPlan *plan,
                          slotsim_phase phase, double ready_s)
{
    const slotsim_job *job = plan->job;
    g_autofree int *order = job->uniform ? NULL : longest_first(planner, sim, job, phase);
    slotsim_task_cost cost = {0};
    const int *holders = NULL;
    int holder_count = 0;
    double end_s = ready_s;
    for (int i = 0; i < job->tasks[phase]; i++) {
        const int task = order ? order[i] : i;
        if (i == 0 || order) {
            cost = slotsim_estimate(sim, job, phase, task);
            timetable_ask(planner->timetable, phase, cost, ready_s);
        }
        if (i == 0 || phase == SLOTSIM_MAP)
            holder_count = slotsim_expected_holders(sim, job, phase, task,
                                                    planner->first_replica_only, &holders);
        slotsim_placement placement =
            place_task(planner, sim, plan, phase, cost, holders, holder_count);
        placement.first_replica_only = planner->first_replica_only;
        planner_commit(planner, sim, job, phase, task, placement);
        end_s = MAX(end_s, placement.end_s);
        if (phase == SLOTSIM_MAP &&
            (int64_t)i * SAMPLED_MAPS >= (int64_t)plan->sampled * job->tasks[phase])
            plan->map_workers[plan->sampled++] = placement.worker;
    }
    return end_s;
}

void planner_commit(Planner *planner, slotsim_context *sim, const slotsim_job *job,
                    slotsim_phase phase, int task, slotsim_placement placement)
{
    if (placement.slot != SLOTSIM_NONE) /* else its times are infinite, which the engine reports */
        timetable_take(planner->timetable, placement);
    slotsim_plan(sim, job, phase, task, placement);
}

void planner_list_job(Planner *planner, int job, double key)
{
    g_array_append_val(planner->jobs, job);
    g_array_append_val(planner->keys, key);
}

void planner_place_list(Planner *planner, slotsim_context *sim)
{
    planner_catch_up(planner, sim);
    g_autofree int *order =
        sorted_positions((const double *)planner->keys->data, (int)planner->keys->len);
    for (guint i = 0; i < planner->jobs->len; i++) {
        const slotsim_job *job = slotsim_get_job(sim, g_array_index(planner->jobs, int, order[i]));
        double ready_s = slotsim_now(sim);
        for (int k = 0; k < job->predecessor_count; k++)
            ready_s = fmax(ready_s, slotsim_get_job(sim, job->predecessors[k])->planned_end_s);
        JobPlan plan = {job};
        for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++)
            ready_s = place_phase(planner, sim, &plan, phase, ready_s);
    }
    g_array_set_size(planner->arrivals, 0);
    g_array_set_size(planner->jobs, 0);
    g_array_set_size(planner->keys, 0);
}

Outline outline_of(const slotsim_context *sim, int workflow_id)
{
    const slotsim_workflow *workflow = slotsim_get_workflow(sim, workflow_id);
    Outline outline = {.jobs = g_new(int, workflow->job_count),
                       .shapes = g_new(JobShape, workflow->job_count)};
    g_autofree int *node_of = g_new(int, workflow->job_count);
    int count = 0;
    for (int i = 0; i < workflow->job_count; i++) {
        const slotsim_job *job = slotsim_get_job(sim, workflow->first_job + i);
        if (job->tasks[SLOTSIM_MAP] == 0)
            continue;
        node_of[i] = count;
        outline.jobs[count] = job->id;
        outline.shapes[count++] = (JobShape){{slotsim_declared_shape(sim, job, SLOTSIM_MAP),
                                              slotsim_declared_shape(sim, job, SLOTSIM_REDUCE)},
                                             job->uniform};
    }
    g_autoptr(GArray) arcs = g_array_new(false, false, sizeof(Arc));
    for (int node = 0; node < count; node++) {
        const slotsim_job *job = slotsim_get_job(sim, outline.jobs[node]);
        for (int i = 0; i < job->successor_count; i++)
            g_array_append_vals(arcs,
                                &(Arc){node, node_of[job->successors[i] - workflow->first_job]}, 1);
    }
    outline.graph = graph_new(count, (const Arc *)arcs->data, (int)arcs->len);
    return outline;
}

void outline_clear(Outline *outline)
{
    graph_free(outline->graph);
    g_free(outline->jobs);
    g_free(outline->shapes);
}

typedef struct {
    slotsim_context *sim;
    const Outline *outline;
} Merger;

static void merge(void *self, const int *nodes, int count, const JobShape *merged)
{
    const Merger *merger = self;
    g_autofree int *chain = g_new(int, count);
    for (int i = 0; i < count; i++)
        chain[i] = merger->outline->jobs[nodes[i]];
    slotsim_merge_jobs(merger->sim, chain, count, merged->phases);
}

void convert_workflow(slotsim_context *sim, int workflow, const Conversion *conversion)
{
    g_auto(Outline) outline = outline_of(sim, workflow);
    convert(outline.graph, outline.shapes, conversion, merge, &(Merger){sim, &outline});
}
