/* A task computes for (fixed + per-byte cost of its program) x contention / speed of its host. The
 * three are fitted in turn by weighted least squares, until they agree. */
#include <gsl/gsl_math.h>
#include <math.h>

#include "calibrate/fit.h"
#include "calibrate/statistics.h"
#include "model/contention.h"

enum { WEIGHT_STEPS = 50 };
enum { ROUNDS = 8, CONTENTION_STEPS = 10, CONTENTION_ZOOMS = 4, LEAST_TASKS_OF_EFFECT = 4 };

/* An effect is kept only if it is this many standard errors from none. */
static const double SIGNIFICANCE = 2;
/* A difference in speed that counts even where tasks scatter more. */
static const double SURE_LEAD = 0.2;
/* A host that seems faster than this has drawn tasks with nothing to do. */
static const double MOST_SPEED = 5;
/* Of the expected fixed cost, against a job's tasks: sizes that vary by 5% count as much. */
static const double EXPECTATION_WEIGHT = 0.05 * 0.05;
/* A task alone would take about its processor time. That is weaker evidence than a recorded time,
 * but all there is where hosts were always full. */
static const double CPU_WEIGHT = 0.1;
static const double CLOCK_TICK_S = 1e-3;

/* A task as the regressions see it. */
typedef struct {
    const SeenTask *task;
    int program;
    double bytes;
    /* An error counts by the share of its job's time that it would cost, whatever the job's size.
     */
    double weight, phase_weight;
    double job_mean_s;
    Computation computation;
} Point;

static SettingId contention_of(slotsim_phase phase)
{
    return phase == SLOTSIM_MAP ? SET_MAP_CONTENTION : SET_REDUCE_CONTENTION;
}

static double slowdown(const Fit *fit, slotsim_phase phase, int host, double crowd)
{
    return contention_slowdown(fit_setting(fit, contention_of(phase)), crowd) /
           fit->hosts[host].speed;
}

/* Not each task's own crowd: this program may feel contention less than the cluster's others, and a
 * task that happened to run alone would then be far too long once it has company. */
double *fit_times_alone(const Fit *fit, const SeenJob *job, slotsim_phase phase)
{
    const Computation *computations = fit->computations + job->first_task[phase];
    g_autoptr(GArray) crowds = sample_new();
    for (int i = 0; i < job->tasks[phase]; i++)
        sample_add(crowds, computations[i].crowd);
    const double crowd = sample_quantile(crowds, 0.5);
    double *times_s = g_new(double, job->tasks[phase]);
    for (int i = 0; i < job->tasks[phase]; i++)
        times_s[i] = computations[i].length_s /
                     slowdown(fit, phase, evidence_phase(fit->evidence, job, phase)[i].host, crowd);
    return times_s;
}

static double weighted_bytes(const SeenTask *task, double output_weight)
{
    return (1 - output_weight) * task->input_bytes + output_weight * task->output_bytes;
}

static GArray *find_points(const Fit *fit, slotsim_phase phase)
{
    GArray *points = g_array_sized_new(false, false, sizeof(Point), 1);
    for (int id = 0; id < (int)fit->evidence->jobs->len; id++) {
        const SeenJob *job = evidence_job(fit->evidence, id);
        const int first = job->first_task[phase], count = job->tasks[phase];
        const double from_s = fmax(job->first_start_s[phase],
                                   phase == SLOTSIM_MAP ? 0 : job->last_end_s[SLOTSIM_MAP]);
        const double share =
            fmax(job->last_end_s[phase] - from_s, CLOCK_TICK_S) / (job->end_s - job->submit_s);
        double mean_s = CLOCK_TICK_S;
        for (int task = first; task < first + count; task++)
            mean_s += fit->computations[task].length_s / count;
        for (int task = first; task < first + count; task++) {
            const SeenTask *seen = evidence_task(fit->evidence, task);
            const Point point = {seen,
                                 fit->program_of_job[id],
                                 weighted_bytes(seen, sized_by_output(job, phase)),
                                 gsl_pow_2(share / mean_s) / count,
                                 gsl_pow_2(share / mean_s),
                                 mean_s,
                                 fit->computations[task]};
            g_array_append_val(points, point);
        }
    }
    return points;
}

/* Tasks of one size cannot tell a fixed cost from one per byte, so `expected_s` joins them as a
 * point at no bytes. It has little weight where sizes differ. */
static Cost cost_from(Moments line, double expected_s, double phase_weight)
{
    if (!(line.mean_x > 0))
        return (Cost){line.mean_y, 0};
    const double mean_s = line.mean_y, mean_bytes = line.mean_x;
    moments_add(&line, 0, fmin(expected_s, mean_s), EXPECTATION_WEIGHT * phase_weight);
    const double s_per_byte = CLAMP(line.xy / line.xx, 0, mean_s / mean_bytes);
    return (Cost){fmax(mean_s - s_per_byte * mean_bytes, 0), s_per_byte};
}

/* A map's fixed cost is mostly the start of its process, which a reduce has in its shuffle's
 * start-up; the rest is the program's, and likely the same in both. */
static double expected_fixed_s(const Fit *fit, Cost map, slotsim_phase phase)
{
    const double startup_s = fit_setting(fit, SET_SHUFFLE_STARTUP);
    return phase == SLOTSIM_MAP ? startup_s : fmax(map.fixed_s - startup_s, 0);
}

static void add_to_line(const Fit *fit, Moments *line, const Point *point, double bytes,
                        double weight)
{
    const double factor =
        slowdown(fit, point->task->phase, point->task->host, point->computation.crowd);
    moments_add(line, bytes, point->computation.length_s / factor, weight * factor * factor);
}

static void fit_lines(Fit *fit, slotsim_phase phase, const GArray *points)
{
    g_autofree Moments *lines = g_new0(Moments, fit->programs->len);
    g_autofree double *heaviest = g_new0(double, fit->programs->len);
    FOR_EACH_ITEM (Point, point, points) {
        add_to_line(fit, &lines[point->program], point, point->bytes, point->weight);
        heaviest[point->program] = MAX(heaviest[point->program], point->phase_weight);
    }
    for (int at = 0; at < (int)fit->programs->len; at++) {
        Cost *costs = fit_program(fit, at)->costs;
        /* Other programs, of other sizes, may have shown that more is fixed. */
        const double expected_s =
            fmax(expected_fixed_s(fit, costs[SLOTSIM_MAP], phase),
                 fit->programs->len > 1 ? fit->common_costs[phase].cost.fixed_s : 0);
        costs[phase] = cost_from(lines[at], expected_s, heaviest[at]);
    }
}

static double fitted_time(const Fit *fit, slotsim_phase phase, const Point *point)
{
    return cost_time(fit_program(fit, point->program)->costs[phase], point->bytes) *
           slowdown(fit, phase, point->task->host, point->computation.crowd);
}

static double error_under(Fit *fit, slotsim_phase phase, const GArray *points, double contention)
{
    fit->settings.value[contention_of(phase)] = contention;
    fit_lines(fit, phase, points);
    double error = 0;
    FOR_EACH_ITEM (Point, point, points) {
        const Computation seen = point->computation;
        error += point->weight * gsl_pow_2(seen.length_s - fitted_time(fit, phase, point));
        if (!isnan(point->task->cpu_s))
            error += CPU_WEIGHT * point->weight *
                     gsl_pow_2(seen.length_s / contention_slowdown(contention, seen.crowd) -
                               fmin(point->task->cpu_s, seen.length_s));
    }
    return error;
}

/* Searches from 0 to 1, where tasks gain nothing from running side by side. */
static void fit_contention(Fit *fit, slotsim_phase phase, const GArray *points)
{
    const double error_without = error_under(fit, phase, points, 0);
    double best = 0, least_error = error_without, low = 0, high = 1;
    for (int zoom = 0; zoom < CONTENTION_ZOOMS; zoom++) {
        const double step = (high - low) / CONTENTION_STEPS;
        for (int i = 0; i <= CONTENTION_STEPS; i++) {
            const double error = error_under(fit, phase, points, low + i * step);
            if (error < least_error) {
                least_error = error;
                best = low + i * step;
            }
        }
        low = fmax(best - step, 0);
        high = fmin(best + step, 1);
    }
    int freedom = (int)points->len;
    FOR_EACH_ITEM (Program, program, fit->programs)
        freedom -= program->example->tasks[phase] > 0;
    const bool significant =
        freedom >= LEAST_TASKS_OF_EFFECT &&
        (error_without - least_error) * freedom > gsl_pow_2(SIGNIFICANCE) * least_error;
    fit->settings.value[contention_of(phase)] = significant ? round(best * 1000) / 1000 : 0;
    fit_lines(fit, phase, points);
}

/* A host keeps speed 1 unless it stands out from its tasks' scatter. A smaller lead is as likely to
 * come from where the input lay, and does not carry over to other runs. */
static double speed_from(const Moments *host, double scatter, int hosts)
{
    if (host->weight < LEAST_TASKS_OF_EFFECT ||
        !(host->mean_x > 0 && MOST_SPEED * host->mean_y > host->mean_x))
        return 1;
    /* The luckiest of many equal hosts leads by about this many standard errors. */
    const double by_chance = sqrt(2 * log(hosts));
    const double lead = fabs(host->mean_y - host->mean_x);
    const bool stands_out = lead > fmin(scatter, SURE_LEAD) * host->mean_x &&
                            lead > fmax(SIGNIFICANCE, by_chance) * scatter / sqrt(host->weight);
    return stands_out ? host->mean_x / host->mean_y : 1;
}

static void fit_speeds(Fit *fit, GArray *const points[SLOTSIM_PHASES])
{
    const int hosts = (int)fit->evidence->hosts->len;
    /* Of recorded times over those at speed 1, both as shares of their job's mean. */
    g_autofree Moments *times = g_new0(Moments, hosts);
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++)
        FOR_EACH_ITEM (Point, point, points[phase])
            moments_add(&times[point->task->host],
                        fitted_time(fit, phase, point) * fit->hosts[point->task->host].speed /
                            point->job_mean_s,
                        point->computation.length_s / point->job_mean_s, 1);
    double squares = 0, freedom = 0, mean = 0;
    for (const Moments *host = times; host < times + hosts; host++) {
        const double ratio = host->mean_x > 0 ? host->mean_y / host->mean_x : 1;
        squares += moments_error(host, ratio);
        freedom += fmax(host->weight - 1, 0);
    }
    fit->scatter = sqrt(squares / fmax(freedom, 1));
    for (int host = 0; host < hosts; host++) {
        fit->hosts[host].speed = speed_from(&times[host], fit->scatter, hosts);
        mean += fit->hosts[host].speed / hosts;
    }
    for (int host = 0; host < hosts; host++)
        fit->hosts[host].speed = tidy(fit->hosts[host].speed / mean);
}

void fit_slowdowns(Fit *fit)
{
    GArray *const points[] = {find_points(fit, SLOTSIM_MAP), find_points(fit, SLOTSIM_REDUCE)};
    for (int round = 0; round < ROUNDS; round++) {
        fit_contention(fit, SLOTSIM_MAP, points[SLOTSIM_MAP]);
        fit_contention(fit, SLOTSIM_REDUCE, points[SLOTSIM_REDUCE]);
        fit_speeds(fit, points);
    }
    g_array_unref(points[SLOTSIM_MAP]);
    g_array_unref(points[SLOTSIM_REDUCE]);
}

/* A program counts once, however often it ran. */
static CommonCost fit_common_cost(const Fit *fit, slotsim_phase phase, const GArray *points)
{
    const double expected_s = expected_fixed_s(fit, fit->common_costs[SLOTSIM_MAP].cost, phase);
    CommonCost best = {0};
    double least_error = INFINITY;
    for (int step = 0; step <= WEIGHT_STEPS; step++) {
        const double output_weight = (double)step / WEIGHT_STEPS;
        Moments line = {0};
        double heaviest = 0;
        FOR_EACH_ITEM (Point, point, points) {
            add_to_line(fit, &line, point, weighted_bytes(point->task, output_weight),
                        point->weight / fit_program(fit, point->program)->jobs);
            heaviest = MAX(heaviest, point->phase_weight);
        }
        const Cost cost = cost_from(line, expected_s, heaviest);
        const double error = moments_error(&line, cost.s_per_byte);
        if (error < least_error * (1 - 1e-6)) { /* a tie goes to the input */
            least_error = error;
            best = (CommonCost){cost, output_weight};
        }
        if (fit->programs->len == 1 && !sized_by_output(fit_program(fit, 0)->example, phase))
            break; /* its output follows its input, so nothing tells their costs apart */
    }
    return best;
}

void fit_costs(Fit *fit)
{
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= SLOTSIM_REDUCE; phase++) {
        g_autoptr(GArray) points = find_points(fit, phase);
        fit->common_costs[phase] = fit_common_cost(fit, phase, points);
        fit_lines(fit, phase, points);
    }
}

Cost fit_cost_of(const Fit *fit, const Evidence *evidence, const SeenJob *job, slotsim_phase phase)
{
    const int program = fit_find_program(fit, job);
    if (program >= 0)
        return fit_program(fit, program)->costs[phase];
    const CommonCost common = fit->common_costs[phase];
    double weighted = 0, sized = 0;
    for (int i = 0; i < job->tasks[phase]; i++) {
        const SeenTask *task = evidence_phase(evidence, job, phase) + i;
        weighted += weighted_bytes(task, common.output_weight);
        sized += weighted_bytes(task, sized_by_output(job, phase));
    }
    return (Cost){common.cost.fixed_s, sized > 0 ? common.cost.s_per_byte * weighted / sized : 0};
}
