#include "schedulers/gmap/load.h"

#include <glib.h>
#include <math.h>
#include <string.h>

Load load_empty(const slotsim_worker *server)
{
    static const LoadStep nothing = {-INFINITY};
    return (Load){server, (LoadStep *)&nothing, 1};
}

Load load_borrow(const Load *original)
{
    return (Load){original->server, original->steps, original->count};
}

void load_clear(Load *load)
{
    if (load->room > 0)
        g_free(load->steps);
    *load = load_empty(load->server);
}

void load_assign(Load *to, const Load *from)
{
    if (to->room < from->count) {
        load_clear(to);
        to->room = 2 * from->count + 6;
        to->steps = g_new(LoadStep, to->room);
    }
    to->server = from->server;
    to->count = from->count;
    memcpy(to->steps, from->steps, (size_t)from->count * sizeof *from->steps);
}

static int step_at(const Load *load, double time_s)
{
    int at = 0;
    for (int left = load->count; left > 1; left -= left / 2)
        at += load->steps[at + left / 2].from_s <= time_s ? left / 2 : 0;
    return at;
}

static void make_room_for_two(Load *load)
{
    if (load->count + 2 <= load->room)
        return;
    Load old = *load;
    load->room = 2 * load->count + 6;
    load->steps = g_new(LoadStep, load->room);
    memcpy(load->steps, old.steps, (size_t)old.count * sizeof *old.steps);
    load_clear(&old);
}

/* Returns the step that begins at that time, which lies in step `at`. */
static int split(Load *load, int at, double time_s)
{
    LoadStep *step = &load->steps[at];
    if (step->from_s == time_s)
        return at;
    memmove(step + 1, step, (size_t)(load->count++ - at) * sizeof *step);
    step[1].from_s = time_s;
    return at + 1;
}

static void drop_if_unchanged(Load *load, int at)
{
    LoadStep *step = &load->steps[at];
    const Demand *now = &step->hosted, *before = &step[-1].hosted;
    if (now->slots[SLOTSIM_MAP] == before->slots[SLOTSIM_MAP] &&
        now->slots[SLOTSIM_REDUCE] == before->slots[SLOTSIM_REDUCE] &&
        now->memory == before->memory)
        memmove(step, step + 1, (size_t)(--load->count - at) * sizeof *step);
}

static double added_watts(const slotsim_worker *server, int hosted, int added)
{
    const double slots = server_slots(server);
    return slotsim_watts(&server->power, (hosted + added) / slots) -
           slotsim_watts(&server->power, hosted / slots);
}

void load_add(Load *load, Demand demand, double start_s, double end_s, double *energy_j)
{
    if (end_s <= start_s)
        return;
    make_room_for_two(load);
    const int first = split(load, step_at(load, start_s), start_s);
    int at = first;
    for (; load->steps[at].from_s < end_s; at++) {
        if (at + 1 == load->count || load->steps[at + 1].from_s > end_s)
            split(load, at, end_s);
        LoadStep *step = &load->steps[at];
        if (energy_j)
            *energy_j +=
                added_watts(load->server, demand_slots(step->hosted), demand_slots(demand)) *
                (step[1].from_s - step->from_s);
        step->hosted = demand_plus(step->hosted, demand);
    }
    drop_if_unchanged(load, at);
    drop_if_unchanged(load, first);
}

/* The first step from `at` on, and before `end_s`, that has no room; SLOTSIM_NONE if all have. */
static int first_full_step(const Load *load, Demand demand, int at, double end_s)
{
    do {
        if (!server_can_host(load->server, demand_plus(load->steps[at].hosted, demand)))
            return at;
    } while (++at < load->count && load->steps[at].from_s < end_s);
    return SLOTSIM_NONE;
}

bool load_has_room(const Load *load, Demand demand, double start_s, double end_s)
{
    return first_full_step(load, demand, step_at(load, start_s), end_s) == SLOTSIM_NONE;
}

double load_first_room(const Load *load, Demand demand, double from_s, double length_s)
{
    for (int at = step_at(load, from_s);
         (at = first_full_step(load, demand, at, from_s + length_s)) != SLOTSIM_NONE;)
        from_s = load->steps[++at].from_s;
    return from_s;
}

int load_peak_slots(const Load *load, double start_s, double end_s)
{
    int at = step_at(load, start_s), peak = demand_slots(load->steps[at].hosted);
    while (++at < load->count && load->steps[at].from_s < end_s)
        peak = MAX(peak, demand_slots(load->steps[at].hosted));
    return peak;
}
