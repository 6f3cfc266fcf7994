#include "sim/bookings.h"

#include "sim/controller.h"
#include "sim/rules.h"
#include "sim/traffic.h"

typedef enum { UNCLAIMED, WAITING, SENDING, ARRIVING } BookingState;

struct slotsim_booking {
    Timer timer;
    Sim *sim;
    slotsim_quote quote;
    Span span;
    BookingState state;
    Move *move;
    GList letter, member;
    bool posted;
    double rate; /* below the quote's only while a link has shrunk */
    double remaining, since_s;
    int link_count;
    int links[];
};

static Path path_of(const slotsim_booking *booking)
{
    return (Path){booking->links, booking->link_count};
}

static GQueue *list_of(const slotsim_booking *booking)
{
    Controller *controller = &booking->sim->controller;
    return booking->state == SENDING ? &controller->sending : &controller->other_bookings;
}

static void set_state(slotsim_booking *booking, BookingState state)
{
    g_queue_unlink(list_of(booking), &booking->member);
    booking->state = state;
    g_queue_push_tail_link(list_of(booking), &booking->member);
}

/* ---- The ledger ---- */

static void enter_new_links(const Sim *sim)
{
    Ledger *ledger = sim->controller.ledger;
    for (int number = ledger_link_count(ledger); number < links_count(&sim->kernel.links);
         number++) {
        const Link *link = links_at(&sim->kernel.links, number);
        ledger_add_link(ledger, link->bandwidth, link->shared);
    }
}

void slotsim_use_reservations(slotsim_context *sim, slotsim_reservation_rules rules)
{
    Controller *controller = &sim->controller;
    if (controller->ledger || sim->scenario->model == MODEL_PAPER)
        return;
    controller->rules = rules;
    controller->ledger = ledger_new(rules.time_slot_s, rules.reservable);
    enter_new_links(sim);
    traffic_declare(sim, controller->ledger);
    NOTIFY(sim->observers, reservations_opened, &rules);
}

static Path ledger_path(Sim *sim, int from, int to, double *latency_s)
{
    const Path path = controller_path(sim, from, to, latency_s);
    enter_new_links(sim);
    return path;
}

static slotsim_quote quote_from(Sim *sim, int from, int to, double bytes, double from_s)
{
    slotsim_quote quote = {from, to, bytes, .start_s = from_s, .rate = INFINITY, .end_s = from_s};
    if (from == to || bytes <= 0)
        return quote;
    if (!sim->controller.ledger) {
        quote.rate = slotsim_residual(sim, from, to);
        quote.end_s += bytes / quote.rate;
        return quote;
    }
    double latency_s = 0;
    const Path path = ledger_path(sim, from, to, &latency_s);
    if (path.count > 0) {
        const Span span = ledger_quote(sim->controller.ledger, path, bytes, from_s);
        quote = (slotsim_quote){from, to, bytes, span.start_s, span.rate, span.end_s};
    }
    quote.end_s += latency_s;
    return quote;
}

slotsim_quote slotsim_best_quote(slotsim_context *sim, const int *sources, int count, int to,
                                 double bytes, double from_s)
{
    for (int i = -1; i < count; i++)
        if (!may_ask_of_worker(sim, i < 0 ? to : sources[i]))
            return (slotsim_quote){.end_s = INFINITY};
    from_s = fmax(from_s, sim->kernel.now);
    slotsim_quote best = quote_from(sim, count > 0 ? sources[0] : to, to, bytes, from_s);
    for (int i = 1; i < count; i++) {
        const slotsim_quote quote = quote_from(sim, sources[i], to, bytes, from_s);
        if (quote.end_s < best.end_s || (quote.end_s == best.end_s && quote.from < best.from))
            best = quote;
    }
    return best;
}

double slotsim_residual(slotsim_context *sim, int from, int to)
{
    if (!may_ask_of_worker(sim, from) || !may_ask_of_worker(sim, to))
        return 0;
    if (sim->scenario->model == MODEL_PAPER)
        return from == to ? INFINITY : slotsim_bandwidth(sim, to);
    if (!sim->controller.ledger)
        return slotsim_route_bandwidth(sim, from, to);
    double latency_s = 0;
    const Path path = ledger_path(sim, from, to, &latency_s);
    return path.count > 0 ? ledger_residual(sim->controller.ledger, path, sim->kernel.now)
                          : INFINITY;
}

static void post(void *owner)
{
    slotsim_booking *booking = owner;
    booking->posted = true;
    actor_post(&booking->sim->kernel, &booking->sim->controller.actor, &booking->letter);
}

slotsim_booking *slotsim_book(slotsim_context *sim, slotsim_quote quote)
{
    const double now = sim->kernel.now;
    if (!may_ask_of_worker(sim, quote.from) || !may_ask_of_worker(sim, quote.to) ||
        !sim->controller.ledger || !isfinite(quote.end_s) || !isfinite(quote.rate) ||
        !(quote.rate > 0 && quote.bytes > 0 && quote.start_s >= now - instant_width(now)))
        return NULL;
    double latency_s = 0;
    const Path path = ledger_path(sim, quote.from, quote.to, &latency_s);
    const Span span = {quote.start_s, quote.start_s + quote.bytes / quote.rate, quote.rate};
    if (path.count == 0 || !ledger_book(sim->controller.ledger, path, span))
        return NULL;
    quote.end_s = span.end_s + latency_s;
    const size_t links_size = (size_t)path.count * sizeof(int);
    slotsim_booking *booking = g_malloc(sizeof *booking + links_size);
    *booking = (slotsim_booking){.timer = {.fire = post, .owner = booking},
                                 .sim = sim,
                                 .quote = quote,
                                 .span = span,
                                 .letter.data = booking,
                                 .member.data = booking,
                                 .remaining = quote.bytes,
                                 .link_count = path.count};
    memcpy(booking->links, path.links, links_size);
    g_queue_push_tail_link(list_of(booking), &booking->member);
    return booking;
}

slotsim_booking *booking_new(Sim *sim, int from, int to, double bytes)
{
    return slotsim_book(sim, quote_from(sim, from, to, bytes, sim->kernel.now));
}

/* A shorter fetch would waste most of the time slot that it took. */
bool bookings_cover_fetch(Sim *sim, int from, int to, double bytes)
{
    const slotsim_reservation_rules *rules = &sim->controller.rules;
    return rules->books_shuffle &&
           bytes >= rules->time_slot_s * slotsim_route_bandwidth(sim, from, to);
}

slotsim_booking *booking_renew(slotsim_booking *planned, const int *replicas, int count, int worker,
                               double bytes)
{
    Sim *sim = planned->sim;
    const double now = sim->kernel.now;
    const slotsim_quote old = planned->quote;
    const bool usable = old.start_s >= now - instant_width(now) && old.to == worker &&
                        old.bytes == bytes && placement_holds(replicas, count, old.from);
    booking_release(planned);
    const slotsim_quote fresh = slotsim_best_quote(sim, replicas, count, worker, bytes, now);
    slotsim_booking *kept = usable && old.end_s <= fresh.end_s ? slotsim_book(sim, old) : NULL;
    return kept ? kept : slotsim_book(sim, fresh);
}

int booking_source(const slotsim_booking *booking)
{
    return booking->quote.from;
}

/* ---- Transfers ---- */

void booking_carry(slotsim_booking *booking, Move *move)
{
    booking->move = move;
    move->booking = booking;
    set_state(booking, WAITING);
    booking->sim->kernel.activities_running++;
    timer_set(&booking->sim->kernel, &booking->timer, booking->span.start_s);
}

double booking_remaining(const slotsim_booking *booking)
{
    const double sending_s = booking->sim->kernel.now - booking->since_s;
    return fmax(0, booking->remaining - booking->rate * sending_s);
}

static void send_at(slotsim_booking *booking, double rate)
{
    Kernel *kernel = &booking->sim->kernel;
    booking->remaining = booking_remaining(booking);
    booking->since_s = kernel->now;
    booking->rate = rate;
    timer_cancel(kernel, &booking->timer);
    if (rate > 0)
        timer_set(kernel, &booking->timer, kernel->now + booking->remaining / rate);
}

/* Its booked rate, unless a link has shrunk since: then that link's bookings all give way alike. */
static double rate_now(const slotsim_booking *booking)
{
    double rate = booking->span.rate;
    for (int i = 0; i < booking->link_count; i++) {
        const Link *link = links_at(&booking->sim->kernel.links, booking->links[i]);
        rate = fmin(rate,
                    link->shared ? booking->span.rate * link_booked_share(link) : link->bandwidth);
    }
    return rate;
}

static void stop_sending(slotsim_booking *booking)
{
    send_at(booking, 0);
    controller_hold(booking->sim, path_of(booking), -booking->span.rate, true);
    set_state(booking, ARRIVING);
}

static void report(const slotsim_booking *booking, bool arrived)
{
    const Sim *sim = booking->sim;
    const double now = sim->kernel.now, late_s = now - booking->quote.end_s;
    const Reservation event = {.attempt = &booking->move->attempt->view,
                               .quote = booking->quote,
                               .end_s = now,
                               .bytes = arrived ? booking->quote.bytes
                                                : booking->quote.bytes - booking->remaining,
                               .overrun_s = late_s > 4 * instant_width(now) ? late_s : 0,
                               .arrived = arrived};
    for (int i = 0; i < booking->link_count; i++)
        links_at(&sim->kernel.links, booking->links[i])->use.reserved_bytes += event.bytes;
    if (sim->counts_link_bytes)
        controller_report_load(sim, LOAD_RESERVED, path_of(booking), event.bytes,
                               fmin(booking->quote.start_s, now));
    NOTIFY(sim->observers, reservation_ended, &booking->move->attempt->job->view, &event);
}

static void close_booking(slotsim_booking *booking, bool arrived)
{
    Sim *sim = booking->sim;
    if (booking->state != ARRIVING)
        ledger_release(sim->controller.ledger, path_of(booking), booking->span);
    if (booking->state == SENDING)
        stop_sending(booking);
    timer_cancel(&sim->kernel, &booking->timer);
    if (booking->posted)
        g_queue_unlink(&sim->controller.actor.inbox, &booking->letter);
    if (booking->move) {
        report(booking, arrived);
        sim->kernel.activities_running--;
        booking->move->booking = NULL;
        /* Never zero unless it arrived, so that resuming it still leads to `done`. */
        booking->move->network.remaining = arrived ? 0 : fmax(booking->remaining, 1e-30);
    }
    g_queue_unlink(list_of(booking), &booking->member);
    g_free(booking);
}

void booking_release(slotsim_booking *booking)
{
    Sim *sim = booking->sim;
    close_booking(booking, false);
    if (sim->controller.strained)
        actor_wake(&sim->kernel, &sim->controller.actor);
}

void slotsim_release(slotsim_context *sim G_GNUC_UNUSED, slotsim_booking *booking)
{
    if (booking)
        booking_release(booking);
}

void booking_advance(slotsim_booking *booking)
{
    Sim *sim = booking->sim;
    booking->posted = false;
    if (booking->state == WAITING) {
        set_state(booking, SENDING);
        controller_hold(sim, path_of(booking), booking->span.rate, true);
        send_at(booking, booking->span.rate);
        sim->controller.strained |= rate_now(booking) < booking->rate;
        return;
    }
    if (booking->state == SENDING) {
        ledger_release(sim->controller.ledger, path_of(booking), booking->span);
        stop_sending(booking);
        const double latency_s = booking->quote.end_s - booking->span.end_s;
        if (latency_s > 0) {
            timer_set(&sim->kernel, &booking->timer, sim->kernel.now + latency_s);
            return;
        }
    }
    const Activity *activity = &booking->move->network;
    close_booking(booking, true);
    sim->kernel.fruitless_changes = 0;
    activity->done(activity->owner);
}

void bookings_retime(Sim *sim)
{
    Controller *controller = &sim->controller;
    if (!controller->strained)
        return;
    controller->strained = false;
    for (const GList *link = controller->sending.head; link; link = link->next) {
        slotsim_booking *booking = link->data;
        const double rate = rate_now(booking);
        if (rate != booking->rate)
            send_at(booking, rate);
        controller->strained |= rate < booking->span.rate;
    }
}

void bookings_clear(Sim *sim)
{
    while (sim->controller.other_bookings.head)
        close_booking(sim->controller.other_bookings.head->data, false);
    g_clear_pointer(&sim->controller.ledger, ledger_free);
}
