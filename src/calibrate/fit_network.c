/* The hosts' bandwidth and the shuffle's start-up, and with them the time that each task had left
 * for computing. A history times only the shuffle apart from computing, and only a reduce that
 * started after the last map was not held up by maps. */
#include <math.h>

#include "calibrate/fit.h"
#include "calibrate/statistics.h"

/* Where no transfer's time can be told from the rest: gigabit Ethernet. */
static const double ASSUMED_BANDWIDTH = 125e6;
/* The share of the shuffle times' variance that bytes must explain to count as measured. */
static const double LEAST_EXPLAINED = 0.5;

/* A measured bandwidth is dropped if it is below this share of a rate that a link kept up. */
static const double LEAST_AGREEMENT = 0.8;
/* That rate is a mean over tasks that computed meanwhile. In a simulation they do so afterwards,
 * and on a link that is only just fast enough they would have no time left for it. */
static const double HEADROOM = 4;

typedef enum { GETTING, WRITING } Transfer;

static bool has_timed_shuffle(const Evidence *evidence, const SeenTask *task)
{
    return task->phase == SLOTSIM_REDUCE && task->shuffle_end_s > task->start_s &&
           task->start_s >= evidence_job(evidence, task->job)->last_end_s[SLOTSIM_MAP];
}

/* What the transfer puts on its host's link. Where all hosts write, each also forwards. */
static double link_bytes(const Fit *fit, const SeenTask *task, Transfer transfer)
{
    if (transfer == GETTING)
        return task->remote_bytes;
    const SeenJob *job = evidence_job(fit->evidence, task->job);
    const double hosts = fit->evidence->hosts->len;
    const double hops = fmin(fit_setting(fit, SET_REPLICATION), hosts) - 1;
    if (hops < 1 || (task->phase == SLOTSIM_MAP && job->tasks[SLOTSIM_REDUCE] > 0))
        return 0;
    return task->output_bytes * fmax(hops * fmin(job->tasks[task->phase] / hosts, 1), 1);
}

/* By task: the time in which its transfer took place, weighted by its bytes or by their rate. The
 * caller frees them. */
static Span *transfer_spans(const Fit *fit, Transfer transfer, bool by_rate)
{
    const int count = (int)fit->evidence->tasks->len;
    Span *spans = g_new(Span, count);
    for (int i = 0; i < count; i++) {
        const SeenTask *task = evidence_task(fit->evidence, i);
        const bool shuffles = transfer == GETTING && has_timed_shuffle(fit->evidence, task);
        const double length_s = (shuffles ? task->shuffle_end_s : task->end_s) - task->start_s;
        const double bytes = length_s > 0 ? link_bytes(fit, task, transfer) : 0;
        spans[i] = (Span){evidence_place(fit->evidence, task), task->start_s,
                          task->start_s + (bytes > 0 ? length_s : 0),
                          by_rate && bytes > 0 ? bytes / length_s : bytes};
    }
    spans_find_company(spans, count);
    return spans;
}

/* The highest mean rate that some link kept up. */
static double peak_rate(const Fit *fit, Transfer transfer)
{
    g_autofree Span *spans = transfer_spans(fit, transfer, true);
    double peak = 0;
    for (guint i = 0; i < fit->evidence->tasks->len; i++)
        peak = fmax(peak, spans[i].company);
    return peak;
}

/* By task: the bytes that its link carried until its transfer ended. A large transfer is slowed by
 * the others' bytes, and a small one by their number. The caller frees them. */
static double *find_shared_bytes(const Fit *fit, Transfer transfer)
{
    const int count = (int)fit->evidence->tasks->len;
    g_autofree Span *spans = transfer_spans(fit, transfer, false);
    g_autofree Span *counted = g_memdup2(spans, (size_t)count * sizeof *spans);
    for (int i = 0; i < count; i++)
        counted[i].weight = 1;
    spans_find_company(counted, count);
    double *bytes = g_new(double, count);
    for (int i = 0; i < count; i++)
        bytes[i] = fmin(spans[i].company, spans[i].weight * counted[i].company);
    return bytes;
}

/* From the line of shuffle time over bytes; NaN if there is no such line. */
static double measure_bandwidth(const Evidence *evidence, const double *shared_bytes)
{
    Moments line = {0};
    double least_s = INFINITY, most_bytes = 0;
    for (int i = 0; i < (int)evidence->tasks->len; i++) {
        const SeenTask *task = evidence_task(evidence, i);
        if (!has_timed_shuffle(evidence, task))
            continue;
        const double shuffle_s = task->shuffle_end_s - task->start_s;
        moments_add(&line, shared_bytes[i], shuffle_s, 1 / (shuffle_s * shuffle_s));
        least_s = fmin(least_s, shuffle_s);
        most_bytes = fmax(most_bytes, task->remote_bytes);
    }
    /* Bytes must also have doubled some shuffle's time, or company alone could pass for them. */
    const bool measured = line.xy > 0 && line.xy * line.xy >= LEAST_EXPLAINED * line.xx * line.yy &&
                          most_bytes * line.xy / line.xx >= least_s;
    return measured ? line.xx / line.xy : NAN;
}

/* Among the quickest, since a start-up that others slowed is contention. None takes longer than a
 * whole map. */
static double shuffle_startup(const Fit *fit, const double *shared_bytes)
{
    const Evidence *evidence = fit->evidence;
    double shortest_map_s = INFINITY;
    FOR_EACH_ITEM (SeenTask, task, evidence->tasks)
        if (task->phase == SLOTSIM_MAP)
            shortest_map_s = fmin(shortest_map_s, task->end_s - task->start_s);
    g_autoptr(GArray) startups_s = sample_new();
    for (int i = 0; i < (int)evidence->tasks->len; i++) {
        const SeenTask *task = evidence_task(evidence, i);
        const double startup_s = task->shuffle_end_s - task->start_s -
                                 shared_bytes[i] / fit_setting(fit, SET_HISTORY_BANDWIDTH);
        if (has_timed_shuffle(evidence, task) && startup_s <= shortest_map_s)
            sample_add(startups_s, startup_s);
    }
    return sample_quantile(startups_s, 0.1);
}

void fit_network(Fit *fit)
{
    g_autofree double *shared_bytes = find_shared_bytes(fit, GETTING);
    const double measured = measure_bandwidth(fit->evidence, shared_bytes);
    const double peak = fmax(peak_rate(fit, GETTING), peak_rate(fit, WRITING));
    double bandwidth = measured;
    fit->bandwidth_source = BANDWIDTH_MEASURED;
    if (!(measured >= LEAST_AGREEMENT * peak)) {
        bandwidth = fmax(HEADROOM * peak, isnan(measured) ? ASSUMED_BANDWIDTH : 0);
        fit->bandwidth_source =
            bandwidth > HEADROOM * peak ? BANDWIDTH_ASSUMED : BANDWIDTH_FROM_PEAK;
    }
    fit->settings.value[SET_HISTORY_BANDWIDTH] = tidy(bandwidth);
    fit->settings.value[SET_SHUFFLE_STARTUP] = tidy(shuffle_startup(fit, shared_bytes));
}

void fit_find_computations(Fit *fit)
{
    const Evidence *evidence = fit->evidence;
    const int count = (int)evidence->tasks->len;
    g_autofree double *got_bytes = find_shared_bytes(fit, GETTING);
    g_autofree double *written_bytes = find_shared_bytes(fit, WRITING);
    const double bandwidth = fit_setting(fit, SET_HISTORY_BANDWIDTH);
    g_autofree Span *spans = g_new(Span, count);
    for (int i = 0; i < count; i++) {
        const SeenTask *task = evidence_task(evidence, i);
        double from_s = task->start_s + got_bytes[i] / bandwidth;
        if (task->phase == SLOTSIM_REDUCE)
            from_s = fmax(from_s + fit_setting(fit, SET_SHUFFLE_STARTUP),
                          evidence_job(evidence, task->job)->last_end_s[SLOTSIM_MAP]);
        spans[i] = (Span){evidence_place(evidence, task), from_s,
                          fmax(task->end_s - written_bytes[i] / bandwidth, from_s), 1};
    }
    spans_find_company(spans, count);
    for (int i = 0; i < count; i++)
        fit->computations[i] = (Computation){spans[i].until_s - spans[i].from_s, spans[i].company};
}
