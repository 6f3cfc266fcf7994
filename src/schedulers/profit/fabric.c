#include "schedulers/profit/fabric.h"

#include <glib.h>
#include <math.h>

/* A block goes to two more workers, both in one other rack, as with HDFS's default. */
static const double COPIES[BORDER_KINDS] = {2, 1};

typedef struct {
    int count, *zone_of;
    Zone *zones;
    double bandwidth; /* of all trunks */
} Zoning;

/* A trunk is what two transfers into the zone share, if they have as little else in common as can
 * be. Where they share nothing, links run from zone to zone, and one of those stands for all. */
static double trunk_bandwidth(slotsim_context *sim, const int *first, const int *last, int count,
                              int zone)
{
    if (count == 1)
        return INFINITY;
    const int next = (zone + 1) % count, previous = (zone + count - 1) % count;
    const int to[2] = {first[zone], last[zone]};
    const double bandwidth =
        slotsim_common_bandwidth(sim, (int[]){first[next], last[previous]}, to);
    return isfinite(bandwidth)
               ? bandwidth
               : (count - 1) * slotsim_common_bandwidth(sim, (int[]){first[next], last[next]}, to);
}

static Zoning zone_by(slotsim_context *sim, bool sites)
{
    const int workers = slotsim_worker_count(sim);
    Zoning zoning = {.zone_of = g_new(int, workers), .zones = g_new0(Zone, workers)};
    g_autofree int *first = g_new0(int, workers), *last = g_new0(int, workers);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (int index = 0; index < workers; index++) {
        const slotsim_worker *worker = slotsim_get_worker(sim, index);
        void *place = GINT_TO_POINTER(sites ? worker->site : worker->rack);
        if (!g_hash_table_contains(numbers, place)) {
            first[zoning.count] = index;
            g_hash_table_insert(numbers, place, GINT_TO_POINTER(zoning.count++));
        }
        const int zone = GPOINTER_TO_INT(g_hash_table_lookup(numbers, place));
        zoning.zone_of[index] = zone;
        last[zone] = index;
        zoning.zones[zone].trunk.share += 1.0 / workers;
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            zoning.zones[zone].has_slots[phase] |= worker->slots[phase] > 0;
    }
    for (int zone = 0; zone < zoning.count; zone++) {
        zoning.zones[zone].trunk.bandwidth = trunk_bandwidth(sim, first, last, zoning.count, zone);
        zoning.bandwidth += zoning.zones[zone].trunk.bandwidth;
    }
    return zoning;
}

/* Copies go to any worker outside the writer's rack. */
static void set_chances_of_leaving(const Zoning *zoning, const Zoning *racks, int workers)
{
    for (int worker = 0; worker < workers && zoning->count > 1; worker++) {
        Zone *zone = &zoning->zones[zoning->zone_of[worker]];
        const double off_zone = 1 - zone->trunk.share;
        const double off_rack = 1 - racks->zones[racks->zone_of[worker]].trunk.share;
        zone->leaving = off_zone / MAX(off_zone, off_rack);
    }
}

Fabric *fabric_new(slotsim_context *sim)
{
    const int workers = slotsim_worker_count(sim);
    const Zoning sites = zone_by(sim, true), racks = zone_by(sim, false);
    const Zoning *kept = sites.bandwidth <= racks.bandwidth ? &sites : &racks;
    const Zoning *other = kept == &sites ? &racks : &sites;
    set_chances_of_leaving(kept, &racks, workers);
    g_free(other->zone_of);
    g_free(other->zones);

    Fabric *fabric = g_new(Fabric, 1);
    *fabric = (Fabric){.links = g_new(Border, workers),
                       .zones = kept->zones,
                       .zone_count = kept->count,
                       .zone_of = kept->zone_of,
                       .bandwidth[TRUNK] = kept->bandwidth,
                       .narrowest_link = INFINITY,
                       .first_slot = g_new(int, workers)};
    int slots = 0;
    for (int index = 0; index < workers; index++) {
        const slotsim_worker *worker = slotsim_get_worker(sim, index);
        const double bandwidth = slotsim_bandwidth(sim, index);
        fabric->links[index] = (Border){bandwidth, 1.0 / workers};
        fabric->bandwidth[WORKER_LINK] += bandwidth;
        fabric->narrowest_link = MIN(fabric->narrowest_link, bandwidth);
        fabric->first_slot[index] = slots;
        slots +=
            worker->slots[SLOTSIM_MAP] + (worker->shared_slots ? 0 : worker->slots[SLOTSIM_REDUCE]);
    }
    fabric->rates = g_new0(Crossing, slots);
    return fabric;
}

void fabric_free(Fabric *fabric)
{
    g_free(fabric->links);
    g_free(fabric->zones);
    g_free(fabric->zone_of);
    g_free(fabric->rates);
    g_free(fabric->first_slot);
    g_free(fabric);
}

static Border *border_of(const Fabric *fabric, int worker, BorderKind kind)
{
    return kind == TRUNK ? &fabric->zones[fabric->zone_of[worker]].trunk : &fabric->links[worker];
}

Crossing fabric_crossing(const Fabric *fabric, int worker, slotsim_task_cost cost,
                         double off_worker, double off_zone)
{
    const double leaving = fabric->zones[fabric->zone_of[worker]].leaving;
    return (Crossing){{[WORKER_LINK] = {cost.fetch_bytes * off_worker, cost.send_bytes},
                       [TRUNK] = {cost.fetch_bytes * off_zone, cost.send_bytes * leaving}}};
}

double fabric_idle_s(const Fabric *fabric, int worker, const Crossing *bytes)
{
    double idle_s = 0;
    for (int way = 0; way < WAYS; way++)
        idle_s += MAX(bytes->across[WORKER_LINK][way] / fabric->links[worker].bandwidth,
                      bytes->across[TRUNK][way] / border_of(fabric, worker, TRUNK)->bandwidth);
    return idle_s;
}

/* What leaves one border enters another, and we take that other to be any. */
double fabric_load(const Fabric *fabric, int worker, BorderKind kind, const Crossing *bytes)
{
    const Border *border = border_of(fabric, worker, kind);
    const double *total = fabric->total.across[kind];
    const double far_ends[WAYS] = {[INWARD] = COPIES[kind] * total[OUTWARD],
                                   [OUTWARD] = total[INWARD] + (COPIES[kind] - 1) * total[OUTWARD]};
    double rate = 0;
    for (int way = 0; way < WAYS; way++)
        if (bytes->across[kind][way] > 0)
            rate = MAX(rate, border->rate[way] + border->share * far_ends[way]);
    return rate / border->bandwidth;
}

static void set_rates(Fabric *fabric, const slotsim_attempt *attempt, const Crossing *bytes,
                      double per_s)
{
    Crossing *rates = &fabric->rates[fabric->first_slot[attempt->worker] + attempt->slot];
    for (BorderKind kind = WORKER_LINK; kind <= TRUNK; kind++) {
        for (int way = 0; way < WAYS; way++) {
            const double rate = bytes->across[kind][way] * per_s;
            const double change = rate - rates->across[kind][way];
            rates->across[kind][way] = rate;
            border_of(fabric, attempt->worker, kind)->rate[way] += change;
            fabric->total.across[kind][way] += change;
        }
    }
}

void fabric_note_start(Fabric *fabric, const slotsim_attempt *attempt, const Crossing *bytes,
                       double task_s)
{
    set_rates(fabric, attempt, bytes, task_s > 0 ? 1 / task_s : 0);
}

void fabric_note_end(Fabric *fabric, const slotsim_attempt *attempt)
{
    set_rates(fabric, attempt, &(Crossing){0}, 0);
}

/* Copies fall on all workers alike, so the narrowest link sets their pace. */
double fabric_price_s(const Fabric *fabric, slotsim_task_cost cost, double off_worker,
                      double off_zone)
{
    const Crossing bytes = fabric_crossing(fabric, 0, cost, off_worker, off_zone);
    double price_s =
        COPIES[WORKER_LINK] * cost.send_bytes * fabric->links->share / fabric->narrowest_link;
    for (BorderKind kind = WORKER_LINK; kind <= TRUNK; kind++) {
        const double *across = bytes.across[kind];
        price_s = MAX(price_s,
                      (across[INWARD] + COPIES[kind] * across[OUTWARD]) / fabric->bandwidth[kind]);
    }
    return price_s;
}
