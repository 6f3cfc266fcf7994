/* Slots, heartbeat and launch time, all from hand-overs: a task's end, and the start on the same
 * host of one that was waiting then. */
#include <math.h>

#include "calibrate/fit.h"
#include "calibrate/statistics.h"
#include "model/limits.h"

/* Hand-overs that a host needs for a number of slots of its own. */
enum { LEAST_HANDOVERS = 8 };

typedef struct {
    GArray *gaps_s;
    GArray *slots[SLOTSIM_PHASES]; /* in use or being handed over, at each hand-over */
    GArray **own[SLOTSIM_PHASES];  /* the same, by host */
    int peak[SLOTSIM_PHASES];
} Handovers;

static slotsim_phase pool_of(const Fit *fit, slotsim_phase phase)
{
    return fit->containers ? SLOTSIM_MAP : phase;
}

static void note_handover(Handovers *seen, slotsim_phase pool, int host, double gap_s, int slots)
{
    sample_add(seen->gaps_s, gap_s);
    sample_add(seen->slots[pool], slots);
    if (!seen->own[pool][host])
        seen->own[pool][host] = sample_new();
    sample_add(seen->own[pool][host], slots);
}

static void find_handovers(const Fit *fit, Handovers *seen)
{
    const Evidence *evidence = fit->evidence;
    const int count = (int)evidence->tasks->len;
    g_autofree Span *spans = g_new(Span, count);
    for (int i = 0; i < count; i++) {
        const SeenTask *task = evidence_task(evidence, i);
        spans[i] =
            (Span){evidence_place(evidence, task) * SLOTSIM_PHASES + pool_of(fit, task->phase),
                   task->start_s, task->end_s};
    }
    g_autoptr(GArray) boundaries = spans_boundaries(spans, count);
    g_autofree double *freed_s = g_new(double, count);
    int running = 0, oldest = 0, freed = 0;
    gint64 place = -1;
    FOR_EACH_ITEM (Boundary, boundary, boundaries) {
        if (boundary->place != place)
            oldest = freed = 0;
        place = boundary->place;
        running += boundary->begins ? 1 : -1;
        if (!boundary->begins) {
            freed_s[freed++] = boundary->at_s;
            continue;
        }
        const SeenTask *task = evidence_task(evidence, boundary->span);
        const slotsim_phase pool = pool_of(fit, task->phase);
        seen->peak[pool] = MAX(seen->peak[pool], running);
        const double waiting_since_s =
            evidence_job(evidence, task->job)->first_start_s[task->phase];
        while (oldest < freed && freed_s[oldest] < waiting_since_s)
            oldest++;
        if (oldest < freed) {
            const double gap_s = boundary->at_s - freed_s[oldest++];
            note_handover(seen, pool, task->host, gap_s, running + freed - oldest);
        }
    }
}

static int usual_count(GArray *counts)
{
    return (int)fmin(ceil(sample_quantile(counts, 0.5)), MOST_SLOTS_PER_HOST);
}

static void count_slots(Fit *fit, const Handovers *seen, slotsim_phase phase)
{
    const slotsim_phase pool = pool_of(fit, phase);
    const double *conf = evidence_job(fit->evidence, 0)->record->conf;
    const double stated =
        fit->containers ? NAN : conf[phase == SLOTSIM_MAP ? CONF_MAP_SLOTS : CONF_REDUCE_SLOTS];
    const int typical =
        seen->slots[pool]->len > 0
            ? usual_count(seen->slots[pool])
            : (int)fmin(fmax(stated, MAX(seen->peak[pool], 1)), MOST_SLOTS_PER_HOST);
    fit->typical_host.slots[phase] = typical;
    for (guint host = 0; host < fit->evidence->hosts->len; host++) {
        GArray *own = seen->own[pool][host];
        fit->hosts[host].slots[phase] =
            own && own->len >= LEAST_HANDOVERS ? usual_count(own) : typical;
    }
}

/* A gap is a launch time plus a wait for the next heartbeat, which is spread evenly over one. */
static void divide_gaps(Fit *fit, GArray *gaps_s)
{
    const double median_s = sample_quantile(gaps_s, 0.5);
    const double spread_s = sample_quantile(gaps_s, 0.75) - sample_quantile(gaps_s, 0.25);
    const double heartbeat_s = 2 * fmin(spread_s, median_s);
    fit->settings.value[SET_HEARTBEAT] = tidy(heartbeat_s);
    fit->settings.value[SET_TASK_LAUNCH] = tidy(median_s - heartbeat_s / 2);
}

/* Positive if jobs of fewer maps than there are slots mostly had them spread over the hosts. */
static int lead_of_spreading(const Fit *fit)
{
    const Evidence *evidence = fit->evidence;
    const int hosts = (int)evidence->hosts->len, slots = fit->typical_host.slots[SLOTSIM_MAP];
    g_autofree int *maps_on_host = g_new0(int, hosts);
    int lead = 0;
    FOR_EACH_ITEM (SeenJob, job, evidence->jobs) {
        const SeenTask *maps = evidence_phase(evidence, job, SLOTSIM_MAP);
        const int count = job->tasks[SLOTSIM_MAP];
        const int if_spread = (count + hosts - 1) / hosts, if_packed = MIN(count, slots);
        if (if_spread >= if_packed)
            continue;
        int most = 0;
        for (int i = 0; i < count; i++) {
            maps_on_host[maps[i].host]++;
            most = MAX(most, maps_on_host[maps[i].host]);
        }
        for (int i = 0; i < count; i++)
            maps_on_host[maps[i].host] = 0;
        lead += 2 * most > if_spread + if_packed ? -1 : 1;
    }
    return lead;
}

void fit_slots(Fit *fit)
{
    const guint hosts = fit->evidence->hosts->len;
    fit->containers = evidence_job(fit->evidence, 0)->record->yarn;
    Handovers seen = {sample_new(),
                      {sample_new(), sample_new()},
                      {g_new0(GArray *, hosts), g_new0(GArray *, hosts)}};
    find_handovers(fit, &seen);
    fit->slots_were_filled = seen.gaps_s->len > 0;
    count_slots(fit, &seen, SLOTSIM_MAP);
    count_slots(fit, &seen, SLOTSIM_REDUCE);
    divide_gaps(fit, seen.gaps_s);
    fit->settings.value[SET_LOAD_CAP] = !fit->containers || lead_of_spreading(fit) > 0;
    fit->settings.value[SET_REDUCES_FIRST] = fit->containers;

    g_array_unref(seen.gaps_s);
    for (int pool = 0; pool < SLOTSIM_PHASES; pool++) {
        for (guint host = 0; host < hosts; host++)
            g_clear_pointer(&seen.own[pool][host], g_array_unref);
        g_free(seen.own[pool]);
        g_array_unref(seen.slots[pool]);
    }
}
