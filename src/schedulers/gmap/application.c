#include "schedulers/gmap/application.h"

#include <stdlib.h>

#include "model/events.h"

Application *application_new(double deadline_s)
{
    Application *application = g_new(Application, 1);
    *application = (Application){.deadline_s = deadline_s,
                                 .kinds = g_array_new(false, false, sizeof(VmKind)),
                                 .stages = g_array_new(false, false, sizeof(Stage)),
                                 .bundles = g_array_new(false, false, sizeof(Bundle)),
                                 .holdings = g_array_new(false, false, sizeof(Holding)),
                                 .arcs = g_array_new(false, false, sizeof(Arc)),
                                 .arc_bytes = g_array_new(false, false, sizeof(double))};
    return application;
}

void application_free(Application *application)
{
    g_array_unref(application->kinds);
    g_array_unref(application->stages);
    g_array_unref(application->bundles);
    g_array_unref(application->holdings);
    g_array_unref(application->arcs);
    g_array_unref(application->arc_bytes);
    g_clear_pointer(&application->graph, graph_free);
    g_free(application->order);
    g_free(application);
}

static int kind_for(Application *application, const slotsim_vm_type *type, slotsim_phase phase)
{
    const int count = (int)application->kinds->len;
    for (int i = 0; i < count; i++) {
        const VmKind *known = application_kind(application, i);
        if (known->type == type && known->phase == phase)
            return i;
    }
    VmKind kind = {type, phase, {.memory = type ? type->memory : 0}};
    kind.demand.slots[phase] = type ? type->cpu : 1;
    g_array_append_val(application->kinds, kind);
    return count;
}

static int last_stage(const Application *application)
{
    return (int)application->stages->len - 1;
}

void application_add_stage(Application *application, const slotsim_vm_type *type,
                           slotsim_phase phase, int shuffles_from)
{
    const Stage stage = {.kind = kind_for(application, type, phase),
                         .first_bundle = (int)application->bundles->len,
                         .shuffles_from = shuffles_from};
    g_array_append_val(application->stages, stage);
}

void application_add_edge(Application *application, int from_stage, double bytes)
{
    const Arc arc = {from_stage, last_stage(application)};
    g_array_append_val(application->arcs, arc);
    g_array_append_val(application->arc_bytes, bytes);
    g_array_index(application->stages, Stage, arc.to).has_edge_data |= bytes > 0;
}

static int compare_servers(const void *a, const void *b)
{
    return ((const Holding *)a)->server - ((const Holding *)b)->server;
}

void application_add_bundle(Application *application, Bundle bundle, GArray *holdings)
{
    GArray *all = application->holdings;
    bundle.stage = last_stage(application);
    bundle.first_holding = (int)all->len;
    g_array_sort(holdings, compare_servers);
    const Holding *sorted = (const Holding *)holdings->data;
    for (guint i = 0; i < holdings->len; i++) {
        if (i > 0 && sorted[i].server == sorted[i - 1].server)
            g_array_index(all, Holding, all->len - 1).bytes += sorted[i].bytes;
        else
            g_array_append_val(all, sorted[i]);
    }
    bundle.holding_count = (int)all->len - bundle.first_holding;
    g_array_append_val(application->bundles, bundle);

    Stage *stage = &g_array_index(application->stages, Stage, bundle.stage);
    stage->bundle_count++;
    stage->longest_flop = MAX(stage->longest_flop, bundle.longest_flop);
}

double bundle_bytes_on(const Application *application, const Bundle *bundle, int server)
{
    if (bundle->holding_count == 0)
        return 0;
    const Holding *found = bsearch(
        &(Holding){server}, &g_array_index(application->holdings, Holding, bundle->first_holding),
        (size_t)bundle->holding_count, sizeof(Holding), compare_servers);
    return found ? found->bytes : 0;
}

static int by_stage_then_longest(const void *left, const void *right)
{
    const Bundle *a = left, *b = right;
    if (a->stage != b->stage)
        return a->stage - b->stage;
    return (a->cost.work_flop < b->cost.work_flop) - (a->cost.work_flop > b->cost.work_flop);
}

static double imaginary_speed(const Application *application, const Cloud *cloud, int stage)
{
    const int kind = application_stage(application, stage)->kind;
    return cloud->fastest[application_kind(application, kind)->phase];
}

static double serial_length(const Application *application, const Cloud *cloud)
{
    const Graph *graph = application->graph;
    g_autofree double *ends_s = g_new(double, graph->count);
    g_autofree double *vm_free_s = g_new0(double, application->kinds->len);
    double length_s = 0;
    for (int i = 0; i < graph->count; i++) {
        const int node = application->order[i];
        const Stage *stage = application_stage(application, node);
        double time_s = vm_free_s[stage->kind];
        FOR_EACH_NEIGHBOUR (before, graph->before, node)
            time_s = MAX(time_s, ends_s[*before]);
        for (int k = 0; k < stage->bundle_count; k++)
            time_s += application_bundle(application, stage->first_bundle + k)->cost.work_flop /
                      imaginary_speed(application, cloud, node);
        ends_s[node] = vm_free_s[stage->kind] = time_s;
        length_s = MAX(length_s, time_s);
    }
    return length_s;
}

void application_characterise(Application *application, const Cloud *cloud)
{
    const int count = (int)application->stages->len;
    g_array_sort(application->bundles, by_stage_then_longest);
    application->graph =
        graph_new(count, (const Arc *)application->arcs->data, (int)application->arcs->len);
    g_autofree double *weights_s = g_new(double, count);
    for (int stage = 0; stage < count; stage++)
        weights_s[stage] = application_stage(application, stage)->longest_flop /
                           imaginary_speed(application, cloud, stage);
    g_autofree double *keys = graph_rank_keys(application->graph, weights_s);
    application->order = graph_order_by(application->graph, keys);
    for (int stage = 0; stage < count; stage++)
        application->critical_path_s = MAX(application->critical_path_s, -keys[stage]);
    application->serial_s = serial_length(application, cloud);
}

double application_lateness(const Application *application, double end_s)
{
    const double over_s = end_s - application->deadline_s;
    return over_s > instant_width(end_s) ? over_s : 0;
}
