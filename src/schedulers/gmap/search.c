#include "schedulers/gmap/search.h"

#include "model/heap.h"

typedef struct {
    double start_s, end_s;
} Span;

enum { UNUSED = -1, RULED_OUT = -2 };

/* Each try times the application, and a large one has hundreds of VMs. */
enum { MOST_MERGERS_TRIED = 8 };

typedef struct {
    const Search *search;
    Random *random;
    Plan *plan, *best;
    int *changed, changed_count; /* the applications in which the two plans differ */
    bool *has_changed;

    /* Room for one application: */
    int *server_of_vm; /* or UNUSED, or RULED_OUT */
    int *candidates;
    Span *spans;
} Walk;

static int pick(Walk *walk, int count)
{
    return random_below(walk->random, count);
}

static bool happens(Walk *walk, double chance)
{
    return random_unit(walk->random) < chance;
}

static int compare(const Walk *walk, Rank a, Rank b)
{
    return rank_compare(a, b, walk->search->saves_energy);
}

/* Lists the application's other VMs that could take the bundle. */
static void survey_vms(Walk *walk, int application, int bundle)
{
    const Schedule *schedule = &walk->plan->schedules[application];
    const int count = bundle_count(walk->plan, application);
    const int kind = schedule->leases[schedule->runs[bundle].lease].kind;
    for (int vm = 0; vm < count; vm++)
        walk->server_of_vm[vm] = UNUSED;
    for (const Run *run = schedule->runs; run < schedule->runs + count; run++)
        if (run != &schedule->runs[bundle])
            walk->server_of_vm[run->vm.number] =
                schedule->leases[run->lease].kind == kind &&
                        run->vm.number != schedule->runs[bundle].vm.number
                    ? run->vm.server
                    : RULED_OUT;
}

/* Each of the other VMs on that server is as likely as a new one. */
static Vm choose_vm(Walk *walk, int application, int bundle, int server)
{
    survey_vms(walk, application, bundle);
    int count = 0;
    bool has_new = false; /* the other bundles cannot use up all the numbers */
    for (int vm = 0; vm < bundle_count(walk->plan, application); vm++) {
        if (walk->server_of_vm[vm] == server || (walk->server_of_vm[vm] == UNUSED && !has_new))
            walk->candidates[count++] = vm;
        has_new |= walk->server_of_vm[vm] == UNUSED;
    }
    return (Vm){walk->candidates[pick(walk, count)], server};
}

/* Returns whether the move is kept. */
static bool migrate(Walk *walk, int application, int bundle)
{
    Plan *plan = walk->plan;
    const Cloud *cloud = plan->batch->cloud;
    const Application *described = plan->batch->applications[application];
    Run *runs = plan->schedules[application].runs;
    const int server = happens(walk, walk->search->p2)
                           ? runs[pick(walk, bundle_count(plan, application))].vm.server
                           : pick(walk, cloud->count);
    if (!server_can_host(&cloud->servers[server],
                         application_kind(described, kind_of_bundle(described, bundle))->demand))
        return false;
    const Rank before = plan->rank;
    plan_mark(plan, application);
    runs[bundle].vm = choose_vm(walk, application, bundle, server);
    plan_time(plan, application);
    if (compare(walk, plan->rank, before) <= 0 || happens(walk, walk->search->p3))
        return true;
    plan_undo(plan);
    return false;
}

/* Of the runs on one VM, in the order of time. Returns their number. */
static int list_spans(Walk *walk, int application, int vm)
{
    const Application *described = walk->plan->batch->applications[application];
    const Run *runs = walk->plan->schedules[application].runs;
    int count = 0;
    for (int i = 0; i < described->graph->count; i++) {
        const Stage *stage = application_stage(described, described->order[i]);
        for (int k = stage->first_bundle; k < stage->first_bundle + stage->bundle_count; k++)
            if (runs[k].vm.number == vm)
                walk->spans[count++] = (Span){runs[k].start_s, runs[k].end_s};
    }
    return count;
}

static bool overlaps(const Run *run, const Span *spans, int count)
{
    int last_before = 0; /* the last to start before the run ends, if any does */
    for (int left = count; left > 1; left -= left / 2)
        last_before += spans[last_before + left / 2].start_s < run->end_s ? left / 2 : 0;
    return spans[last_before].start_s < run->end_s && spans[last_before].end_s > run->start_s;
}

static void rule_out_server(Walk *walk, int server, int vm_count)
{
    for (int vm = 0; vm < vm_count; vm++)
        if (walk->server_of_vm[vm] == server)
            walk->server_of_vm[vm] = RULED_OUT;
}

/* Merges the bundle's VM into the first that is idle whenever it works, if that ranks better.
 * It never goes back to the VM that the bundle has just left: that would undo every move that was
 * kept by chance, and the search could not leave a local optimum. */
static void pack(Walk *walk, int application, int bundle, Vm left)
{
    Plan *plan = walk->plan;
    Run *runs = plan->schedules[application].runs;
    const int count = bundle_count(plan, application), own = runs[bundle].vm.number;
    survey_vms(walk, application, bundle);
    const int span_count = list_spans(walk, application, own);
    for (const Run *run = runs; run < runs + count; run++)
        if (walk->server_of_vm[run->vm.number] >= 0 && overlaps(run, walk->spans, span_count))
            walk->server_of_vm[run->vm.number] = RULED_OUT;

    /* An idle slot costs nothing, so a merger of slots gains only by the change of server. */
    const Application *described = plan->batch->applications[application];
    const bool is_slot = !application_kind(described, kind_of_bundle(described, bundle))->type;
    walk->server_of_vm[left.number] = RULED_OUT;
    if (is_slot) {
        rule_out_server(walk, runs[bundle].vm.server, count);
        rule_out_server(walk, left.server, count);
    }

    const Rank before = plan->rank;
    plan_mark(plan, application);
    for (int vm = 0, tried = 0; vm < count && tried < MOST_MERGERS_TRIED; vm++) {
        if (walk->server_of_vm[vm] < 0)
            continue;
        tried++;
        for (Run *run = runs; run < runs + count; run++)
            if (run->vm.number == own)
                run->vm = (Vm){vm, walk->server_of_vm[vm]};
        plan_time(plan, application);
        if (compare(walk, plan->rank, before) < 0)
            return;
        plan_undo(plan);
        if (is_slot)
            rule_out_server(walk, walk->server_of_vm[vm], count);
    }
}

static void note_change(Walk *walk, int application)
{
    if (!walk->has_changed[application])
        walk->changed[walk->changed_count++] = application;
    walk->has_changed[application] = true;
}

static void remember_as_best(Walk *walk)
{
    plan_copy(walk->best, walk->plan, walk->changed, walk->changed_count);
    while (walk->changed_count > 0)
        walk->has_changed[walk->changed[--walk->changed_count]] = false;
}

static void step(Walk *walk)
{
    const Plan *plan = walk->plan;
    const int application = plan->rank.missed > 0 ? plan->late[pick(walk, plan->rank.missed)]
                                                  : pick(walk, plan->batch->count);
    const int bundle = pick(walk, bundle_count(plan, application));
    const Vm left = plan->schedules[application].runs[bundle].vm;
    if (!migrate(walk, application, bundle))
        return;
    if (walk->search->saves_energy)
        pack(walk, application, bundle, left);
    note_change(walk, application);
    if (compare(walk, plan->rank, walk->best->rank) < 0)
        remember_as_best(walk);
}

Plan *search_from(Plan *plan, const Search *search, Random *random)
{
    const Batch *batch = plan->batch;
    const int most = batch_most_bundles(batch);
    g_autofree int *changed = g_new(int, batch->count);
    g_autofree bool *has_changed = g_new0(bool, batch->count);
    g_autofree int *server_of_vm = g_new(int, most), *candidates = g_new(int, most);
    g_autofree Span *spans = g_new(Span, most);
    Walk walk = {.search = search,
                 .random = random,
                 .plan = plan,
                 .best = plan_new(batch),
                 .changed = changed,
                 .has_changed = has_changed,
                 .server_of_vm = server_of_vm,
                 .candidates = candidates,
                 .spans = spans};
    for (int application = 0; application < batch->count; application++)
        note_change(&walk, application);
    remember_as_best(&walk);
    for (int64_t i = 0; i < search->steps && (search->saves_energy || plan->rank.missed > 0); i++)
        step(&walk);
    return walk.best;
}

void drop_late_applications(Plan *plan)
{
    g_autofree HeapNode *nodes = g_new0(HeapNode, plan->batch->count);
    Heap latest = {0};
    for (int i = 0; i < plan->batch->count; i++)
        if (plan->schedules[i].lateness_s > 0)
            heap_set(&latest, &nodes[i], -plan->schedules[i].lateness_s);
    while (latest.count > 0) {
        const int application = (int)(heap_least(&latest) - nodes);
        const Schedule *schedule = &plan->schedules[application];
        const double before_s = schedule->lateness_s;
        heap_remove(&latest, &nodes[application]);
        plan_time(plan, application);
        if (schedule->lateness_s >= before_s)
            plan_remove(plan, application);
        else if (schedule->lateness_s > 0)
            heap_set(&latest, &nodes[application], -schedule->lateness_s);
    }
    heap_clear(&latest);
}
