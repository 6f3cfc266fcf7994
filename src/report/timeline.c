#include "report/timeline.h"

#include "report/bins.h"
#include "report/values.h"

/* What a whole page holds. A lane is a group of neighbouring slots. */
enum { MOST_STAY_BYTES = 9000000, MOST_LANES = 1200, LANES_PER_RUN = 300, BINS = 1000 };
enum { MOST_SLOTS = 1 << 28, MOST_NAMED_HOSTS = 20000 };

enum { READ, SHUFFLE, COMPUTE, WRITE, KILLED, STAGES };

/* The chart's rows are all the map slots and containers, and then all the reduce slots. Host by
 * host, the two kinds would be stripes thinner than a pixel. */
enum { MAIN_BAND, REDUCE_BAND, BANDS };

typedef struct {
    char *name, *rack, *site;
    int slots[BANDS], first_row[BANDS];
} ChartHost;

typedef struct {
    RunHistory *history;
    GPtrArray *hosts;
    GHashTable *by_name;
    GStringChunk *names;
    int rows, rows_per_lane, lanes;
    double span_s, tick_s;
    double *grid;       /* busy slots, by lane, stage and bin */
    GByteArray *packed; /* NULL once the stays outgrow their room */
    double room;
    gint64 count, last_end;
} Timeline;

static ChartHost *host_named(Timeline *timeline, const char *name)
{
    ChartHost *host = g_hash_table_lookup(timeline->by_name, name);
    if (!host) {
        host = g_new(ChartHost, 1);
        *host = (ChartHost){g_string_chunk_insert(timeline->names, name), "", ""};
        g_ptr_array_add(timeline->hosts, host);
        g_hash_table_insert(timeline->by_name, host->name, host);
    }
    return host;
}

static bool grow_band(Timeline *timeline, int *held, double slots, const Row *row, GError **error)
{
    const double added = fmax(slots - *held, 0);
    if (timeline->rows + added > MOST_SLOTS)
        return fail_at(error, row->origin, "a report holds at most %d slots; simulate fewer",
                       MOST_SLOTS);
    timeline->rows += (int)added;
    *held += (int)added;
    return true;
}

static bool add_listed_host(void *self, const Row *row, GError **error)
{
    Timeline *timeline = self;
    ChartHost *host = host_named(timeline, row->text[0]);
    host->rack = g_string_chunk_insert_const(timeline->names, row->text[1]);
    host->site = g_string_chunk_insert_const(timeline->names, row->text[2]);
    return grow_band(timeline, &host->slots[MAIN_BAND], row->number[3] + row->number[5], row,
                     error) &&
           grow_band(timeline, &host->slots[REDUCE_BAND], row->number[4], row, error);
}

static bool add_used_slot(void *self, const Row *row, GError **error)
{
    return grow_band(self, &host_named(self, row->text[0])->slots[MAIN_BAND], row->number[1] + 1,
                     row, error);
}

static int by_place(const void *left, const void *right)
{
    const ChartHost *a = *(ChartHost *const *)left, *b = *(ChartHost *const *)right;
    const int sites = strverscmp(a->site, b->site), racks = strverscmp(a->rack, b->rack);
    if (sites || racks)
        return sites ? sites : racks;
    return strverscmp(a->name, b->name);
}

/* Without hosts.csv, only the slots that were used are known. */
static bool read_hosts(Timeline *timeline, const char *folder, GError **error)
{
    static const Column listed[] = {{"host"},
                                    {"rack"},
                                    {"site"},
                                    {"map_slots", COLUMN_INDEX},
                                    {"reduce_slots", COLUMN_INDEX},
                                    {"containers", COLUMN_INDEX},
                                    {0}};
    static const Column used[] = {{"host"}, {"slot", COLUMN_INDEX}, {0}};
    if (rows_exist(folder, "hosts.csv")
            ? !rows_read(folder, "hosts.csv", listed, add_listed_host, timeline, error)
            : !rows_read(folder, "tasks.csv", used, add_used_slot, timeline, error))
        return false;
    g_ptr_array_sort(timeline->hosts, by_place);
    for (int band = 0, row = 0; band < BANDS; band++) {
        for (guint i = 0; i < timeline->hosts->len; i++) {
            ChartHost *host = timeline->hosts->pdata[i];
            host->first_row[band] = row;
            row += host->slots[band];
        }
    }
    return true;
}

/* -1 if there is no such slot. A host numbers its reduce slots after its map slots. */
static int row_of(const ChartHost *host, int slot)
{
    for (int band = 0; host && band < BANDS; slot -= host->slots[band++])
        if (slot < host->slots[band])
            return host->first_row[band] + slot;
    return -1;
}

static double *bins_of(const Timeline *timeline, int lane, int stage)
{
    return timeline->grid + (lane * STAGES + stage) * BINS;
}

static void add_to_grid(const Timeline *timeline, int row, const Stay *stay)
{
    const double edges_s[] = {stay->start_s, stay->input_end_s, stay->compute_end_s, stay->end_s};
    const int stages[] = {stay->phase == SLOTSIM_MAP ? READ : SHUFFLE, COMPUTE, WRITE};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        bins_add(bins_of(timeline, row / timeline->rows_per_lane,
                         stay->outcome == STAY_KILLED ? KILLED : stages[i]),
                 BINS, timeline->span_s, edges_s[i], edges_s[i + 1], 1);
}

static gint64 ticks(const Timeline *timeline, double time_s)
{
    return llrint(fmin(time_s, timeline->span_s) / timeline->tick_s);
}

/* Nine numbers, seven bits to a byte. Rows come in order of ending, so the ends are close. */
static void pack(Timeline *timeline, int row, const Stay *stay)
{
    const gint64 start = ticks(timeline, stay->start_s), end = ticks(timeline, stay->end_s);
    const gint64 input_end = ticks(timeline, stay->input_end_s);
    const gint64 compute_end = ticks(timeline, stay->compute_end_s);
    const gint64 step = end - timeline->last_end;
    const gint64 values[] = {row,
                             stay->job,
                             stay->task,
                             stay->attempt,
                             (int)stay->phase + 2 * stay->outcome + 8 * stay->locality,
                             step < 0 ? -2 * step - 1 : 2 * step,
                             end - compute_end,
                             compute_end - input_end,
                             input_end - start};
    guint8 bytes[10 * G_N_ELEMENTS(values)];
    guint length = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        gint64 value = values[i];
        for (; value >= 128; value /= 128)
            bytes[length++] = (guint8)(128 + value % 128);
        bytes[length++] = (guint8)value;
    }
    timeline->last_end = end;
    if (g_byte_array_append(timeline->packed, bytes, length)->len > timeline->room)
        g_byte_array_unref(g_steal_pointer(&timeline->packed));
}

enum {
    WORKFLOW,
    JOB,
    PHASE,
    TASK,
    ATTEMPT,
    HOST,
    SLOT,
    START,
    INPUT_END,
    COMPUTE_END,
    END,
    OUTCOME,
    LOCALITY
};

static const Column TASK_COLUMNS[] = {{"workflow"},
                                      {"job"},
                                      {"phase"},
                                      {"task", COLUMN_INDEX},
                                      {"attempt", COLUMN_INDEX},
                                      {"host"},
                                      {"slot", COLUMN_INDEX},
                                      {"start_s", COLUMN_AMOUNT},
                                      {"input_end_s", COLUMN_AMOUNT},
                                      {"compute_end_s", COLUMN_AMOUNT},
                                      {"end_s", COLUMN_AMOUNT},
                                      {"outcome"},
                                      {"locality"},
                                      {0}};

static bool read_word(const Row *row, int column, const char *const *words, int *index,
                      GError **error)
{
    for (*index = 0; words[*index]; ++*index)
        if (g_str_equal(words[*index], row->text[column]))
            return true;
    return fail_at(error, row->origin, "'%.40s' is no %s" REMEDY, row->text[column],
                   TASK_COLUMNS[column].name);
}

static bool add_stay(void *self, const Row *row, GError **error)
{
    static const char *const phases[] = {"map", "reduce", NULL};
    static const char *const outcomes[] = {"done", "killed", "suspended", NULL};
    static const char *const localities[] = {"", "node", "rack", "remote", NULL};
    Timeline *timeline = self;
    const double *value = row->number;
    Stay stay = {value[START],
                 value[INPUT_END],
                 value[COMPUTE_END],
                 value[END],
                 run_history_find_job(timeline->history, row->text[WORKFLOW], row->text[JOB]),
                 (int)value[TASK],
                 (int)value[ATTEMPT]};
    int phase = 0;
    if (!read_word(row, PHASE, phases, &phase, error) ||
        !read_word(row, OUTCOME, outcomes, &stay.outcome, error) ||
        !read_word(row, LOCALITY, localities, &stay.locality, error))
        return false;
    stay.phase = phase ? SLOTSIM_REDUCE : SLOTSIM_MAP;
    if (stay.job < 0)
        return fail_at(error, row->origin, "job '%s' of workflow '%s' is not in jobs.csv" REMEDY,
                       row->text[JOB], row->text[WORKFLOW]);
    if (stay.start_s > stay.input_end_s || stay.input_end_s > stay.compute_end_s ||
        stay.compute_end_s > stay.end_s)
        return fail_at(error, row->origin, "the times decrease" REMEDY);
    const int chart_row =
        row_of(g_hash_table_lookup(timeline->by_name, row->text[HOST]), (int)value[SLOT]);
    if (chart_row < 0)
        return fail_at(error, row->origin, "slot %s of host '%s' is not in hosts.csv" REMEDY,
                       row->text[SLOT], row->text[HOST]);
    run_history_note_stay(timeline->history, &stay);
    add_to_grid(timeline, chart_row, &stay);
    if (timeline->packed)
        pack(timeline, chart_row, &stay);
    timeline->count++;
    return true;
}

/* [name, rack, site, slots, first slot's number, band], in the order of the rows. Past the page's
 * room, an entry stands for several hosts. */
static json_t *describe_hosts(const Timeline *timeline, double share)
{
    json_t *list = json_array();
    const guint count = timeline->hosts->len;
    const guint step = 1 + (guint)(count / (MOST_NAMED_HOSTS * share));
    for (int band = 0; band < BANDS; band++) {
        for (guint first = 0; first < count; first += step) {
            const ChartHost *host = timeline->hosts->pdata[first];
            const ChartHost *last = timeline->hosts->pdata[MIN(first + step, count) - 1];
            g_autofree char *name = last == host
                                        ? g_strdup(host->name)
                                        : g_strconcat(host->name, " to ", last->name, NULL);
            const int slots = last->first_row[band] + last->slots[band] - host->first_row[band];
            if (slots > 0)
                json_array_append_new(list, json_pack("[oooiii]", json_text(name),
                                                      json_text(host->rack), json_text(host->site),
                                                      slots, band * host->slots[MAIN_BAND], band));
        }
    }
    return list;
}

/* For each stage, the share of all slots in it, by bin. */
static json_t *describe_use(const Timeline *timeline)
{
    json_t *stages = json_array();
    for (int stage = 0; stage < STAGES; stage++) {
        double shares[BINS] = {0};
        for (int bin = 0; bin < BINS; bin++) {
            for (int lane = 0; lane < timeline->lanes; lane++)
                shares[bin] += bins_of(timeline, lane, stage)[bin];
            shares[bin] = round(shares[bin] / MAX(timeline->rows, 1) * 1e5) / 1e5;
        }
        json_array_append_new(stages, numbers(shares, BINS));
    }
    return stages;
}

/* A byte for each cell, in 255ths of its lane's slots. Any use at all counts as one. */
static json_t *describe_grid(const Timeline *timeline)
{
    const int cells = timeline->lanes * STAGES * BINS, height = timeline->rows_per_lane;
    g_autofree guint8 *bytes = g_malloc(cells);
    for (int cell = 0; cell < cells; cell++) {
        const int slots = MIN(height, timeline->rows - cell / (STAGES * BINS) * height);
        const double level = 255 * timeline->grid[cell] / slots;
        bytes[cell] = level > 0 ? (guint8)CLAMP(round(level), 1, 255) : 0;
    }
    return json_pack("{si si si so}", "lanes", timeline->lanes, "rowsPerLane", height, "bins", BINS,
                     "cells", base64(bytes, cells));
}

static json_t *describe(const Timeline *timeline, double share)
{
    json_t *object =
        json_pack("{sI si so so}", "count", (json_int_t)timeline->count, "rows", timeline->rows,
                  "hosts", describe_hosts(timeline, share), "use", describe_use(timeline));
    if (timeline->packed) {
        json_object_set_new(object, "tick", number(timeline->tick_s));
        json_object_set_new(object, "packed",
                            base64(timeline->packed->data, timeline->packed->len));
        json_object_set_new(object, "jobs", run_history_job_names(timeline->history));
    } else {
        json_object_set_new(object, "grid", describe_grid(timeline));
    }
    return object;
}

json_t *timeline_read(const char *folder, RunHistory *history, double span_s, double share,
                      GError **error)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStringChunk) names = g_string_chunk_new(4096);
    Timeline timeline = {history,
                         hosts,
                         by_name,
                         names,
                         .span_s = span_s,
                         .tick_s = pow(10, ceil(log10(span_s)) - 8),
                         .room = MOST_STAY_BYTES * share - (double)run_history_name_bytes(history)};
    if (!read_hosts(&timeline, folder, error))
        return NULL;
    const double lanes = CLAMP(floor(MOST_LANES * share), 1, LANES_PER_RUN);
    timeline.rows_per_lane = (int)fmax(ceil(timeline.rows / lanes), 1);
    timeline.lanes = (timeline.rows + timeline.rows_per_lane - 1) / timeline.rows_per_lane;
    g_autofree double *grid = g_new0(double, timeline.lanes *STAGES *BINS);
    timeline.grid = grid;
    timeline.packed = g_byte_array_new();
    json_t *object = rows_read(folder, "tasks.csv", TASK_COLUMNS, add_stay, &timeline, error)
                         ? describe(&timeline, share)
                         : NULL;
    if (timeline.packed)
        g_byte_array_unref(timeline.packed);
    return object;
}
