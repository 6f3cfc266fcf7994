#include "output/link_history.h"

#include <math.h>

#include "output/time_bins.h"

enum { MOST_LINKS = 50, MOST_BINS = 200, LEAST_BINS = 32 };
/* Which links are the busiest is known only at the end, so large clusters get fewer bins. */
enum { BINS_FOR_ALL_WORKERS = 1 << 21 };

typedef struct {
    double *bytes[LOAD_KINDS]; /* in each bin; NULL while there are none */
} Series;

typedef struct {
    char *name;
    int number;
    double utilisation;
} Ranked;

struct LinkHistory {
    int bins;
    double width_s, end_s;
    GArray *series;  /* by the link's number */
    GArray *busiest; /* first */
};

static Series *series_of(const LinkHistory *history, int link)
{
    return &g_array_index(history->series, Series, link);
}

static void clear_series(void *series)
{
    for (int kind = 0; kind < LOAD_KINDS; kind++)
        g_clear_pointer(&((Series *)series)->bytes[kind], g_free);
}

static void clear_ranked(void *ranked)
{
    g_free(((Ranked *)ranked)->name);
}

static void double_width(LinkHistory *history)
{
    history->width_s *= 2;
    for (guint link = 0; link < history->series->len; link++) {
        for (int kind = 0; kind < LOAD_KINDS; kind++) {
            double *bytes = series_of(history, (int)link)->bytes[kind];
            if (bytes)
                time_bins_pair_up(bytes, history->bins);
        }
    }
}

static void links_loaded(void *self, const LinkLoad *load)
{
    LinkHistory *history = self;
    while (load->end_s > history->bins * history->width_s)
        double_width(history);
    history->end_s = MAX(history->end_s, load->end_s);
    const double from = load->start_s / history->width_s, to = load->end_s / history->width_s;
    for (int i = 0; i < load->link_count; i++) {
        if (load->links[i] >= (int)history->series->len)
            g_array_set_size(history->series, (guint)load->links[i] + 1);
        double **bytes = &series_of(history, load->links[i])->bytes[load->kind];
        if (!*bytes)
            *bytes = g_new0(double, history->bins);
        time_bins_spread(*bytes, from, to, load->bytes);
    }
}

static void link_used(void *self, const LinkUse *use)
{
    LinkHistory *history = self;
    GArray *busiest = history->busiest;
    if (!(use->capacity_bytes > 0))
        return;
    const Ranked link = {g_strdup(use->name), use->number, link_utilisation(use)};
    guint rank = busiest->len;
    while (rank > 0 && g_array_index(busiest, Ranked, rank - 1).utilisation < link.utilisation)
        rank--;
    g_array_insert_val(busiest, rank, link);
    if (busiest->len > MOST_LINKS) {
        clear_series(series_of(history, g_array_index(busiest, Ranked, MOST_LINKS).number));
        g_array_set_size(busiest, MOST_LINKS);
    }
}

LinkHistory *link_history_new(const Cluster *cluster, Observers *observers)
{
    static const ObserverHooks hooks = {.links_loaded = links_loaded, .link_used = link_used};
    const int affordable = BINS_FOR_ALL_WORKERS / cluster->worker_count;
    LinkHistory *history = g_new(LinkHistory, 1);
    *history = (LinkHistory){.bins = CLAMP(affordable, LEAST_BINS, MOST_BINS),
                             .width_s = FIRST_BIN_WIDTH_S,
                             .series = g_array_new(false, true, sizeof(Series)),
                             .busiest = g_array_new(false, false, sizeof(Ranked))};
    g_array_set_clear_func(history->series, clear_series);
    g_array_set_clear_func(history->busiest, clear_ranked);
    observers_add(observers, &hooks, history);
    return history;
}

void link_history_free(LinkHistory *history)
{
    g_array_unref(history->series);
    g_array_unref(history->busiest);
    g_free(history);
}

void link_history_visit(const LinkHistory *history, void (*visit)(void *self, const LinkBin *bin),
                        void *self)
{
    for (guint rank = 0; rank < history->busiest->len; rank++) {
        const Ranked *link = &g_array_index(history->busiest, Ranked, rank);
        const Series *series = series_of(history, link->number);
        for (int bin = 0; bin * history->width_s < history->end_s; bin++) {
            const double capacity = series->bytes[LOAD_CAPACITY][bin];
            double part[LOAD_KINDS];
            for (int kind = 0; kind < LOAD_KINDS; kind++) {
                const double bytes = series->bytes[kind] ? series->bytes[kind][bin] : 0;
                part[kind] = capacity > 0 ? bytes / capacity : NAN;
            }
            visit(self, &(LinkBin){.link = link->name,
                                   .rank = (int)rank,
                                   .is_last = (bin + 1) * history->width_s >= history->end_s,
                                   .start_s = bin * history->width_s,
                                   .end_s = fmin((bin + 1) * history->width_s, history->end_s),
                                   .utilisation = part[LOAD_UNRESERVED] + part[LOAD_RESERVED] +
                                                  part[LOAD_BACKGROUND],
                                   .reserved = part[LOAD_RESERVED],
                                   .background = part[LOAD_BACKGROUND]});
        }
    }
}
