/* Writes a summary for programs and for people. */
#include "output/summary.h"

#include <math.h>

#include "output/text.h"

const FigureForm FIGURES[FIGURE_COUNT] = {
    [FIGURE_WORKFLOWS] = {"workflows", NULL, SLOTSIM_COUNT},
    [FIGURE_JOBS] = {"jobs", NULL, SLOTSIM_COUNT},
    [FIGURE_MAPS] = {"maps", NULL, SLOTSIM_COUNT},
    [FIGURE_REDUCES] = {"reduces", NULL, SLOTSIM_COUNT},
    [FIGURE_MAKESPAN] = {"makespan_s", "Makespan", SLOTSIM_SECONDS},
    [FIGURE_MAKESPAN_BOUND] = {"makespan_bound_s", "  lower bound", SLOTSIM_SECONDS},
    [FIGURE_MEAN_JOB_TIME] = {"mean_job_time_s", "Mean job time", SLOTSIM_SECONDS},
    [FIGURE_P95_JOB_TIME] = {"p95_job_time_s", "p95 job time", SLOTSIM_SECONDS},
    [FIGURE_MEAN_TASK_TIME] = {"mean_task_time_s", "Mean task time", SLOTSIM_SECONDS},
    [FIGURE_ON_TIME_RATIO] = {"on_time_ratio", "On time", SLOTSIM_NUMBER, true},
    [FIGURE_PENALTY] = {"penalty", "Penalty", SLOTSIM_NUMBER},
    [FIGURE_PROFIT] = {"profit", "Profit", SLOTSIM_NUMBER},
    [FIGURE_PLANNED_MAKESPAN] = {"planned_makespan_s", "Planned makespan", SLOTSIM_SECONDS},
    [FIGURE_PLANNED_ON_TIME_RATIO] = {"planned_on_time_ratio", "Planned on time", SLOTSIM_NUMBER,
                                      true},
    [FIGURE_PLANNED_PROFIT] = {"planned_profit", "Planned profit", SLOTSIM_NUMBER},
    [FIGURE_VANISHED_WORK_RATIO] = {"vanished_work_ratio", "Vanished work", SLOTSIM_NUMBER, true},
    [FIGURE_LOCAL_MAP_RATIO] = {"local_map_ratio", "Node-local maps", SLOTSIM_NUMBER, true},
    [FIGURE_NETWORK_BYTES] = {"network_bytes", "Network traffic", SLOTSIM_BYTES},
    [FIGURE_CROSS_SITE_BYTES] = {"cross_site_bytes", "  between sites", SLOTSIM_BYTES},
    [FIGURE_SLOT_UTILISATION] = {"slot_utilisation", "Slot utilisation", SLOTSIM_NUMBER, true},
    [FIGURE_PREEMPTIONS] = {"preemptions", "Preemptions", SLOTSIM_COUNT, .quiet_at_zero = true},
    [FIGURE_BACKUPS] = {"backups", "Backups", SLOTSIM_COUNT, .quiet_at_zero = true},
    [FIGURE_WASTED_SLOT_TIME] = {"wasted_slot_s", "Wasted slot time", SLOTSIM_SECONDS,
                                 .quiet_at_zero = true},
    [FIGURE_USER_FAIRNESS] = {"user_fairness", "User fairness", SLOTSIM_NUMBER},
    [FIGURE_QUEUE_FAIRNESS] = {"queue_fairness", "Queue fairness", SLOTSIM_NUMBER},
    [FIGURE_ENERGY] = {"energy_j", "Energy", SLOTSIM_JOULES},
    [FIGURE_ALWAYS_ON_ENERGY] = {"always_on_energy_j", "  if always on", SLOTSIM_JOULES},
    [FIGURE_COST] = {"cost", "Cost", SLOTSIM_NUMBER},
    [FIGURE_RESERVATIONS] = {"reservations", "Reservations", SLOTSIM_COUNT},
    [FIGURE_RESERVED_BYTES] = {"reserved_bytes", "  carrying", SLOTSIM_BYTES},
    [FIGURE_RESERVATION_OVERRUN] = {"reservation_overrun_s", "  overrun", SLOTSIM_SECONDS},
};

int figure_count(const slotsim_scheduler *policy)
{
    return FIGURE_COUNT + scheduler_figure_count(policy);
}

FigureForm figure_form(const slotsim_scheduler *policy, Figure figure)
{
    if (figure < FIGURE_COUNT)
        return FIGURES[figure];
    const slotsim_figure *own = &policy->figures[figure - FIGURE_COUNT];
    return (FigureForm){own->key, own->label, own->kind};
}

Readable form_format(const FigureForm *form, double value)
{
    if (!form->share)
        return units_format(value, form->kind);
    Readable out;
    g_snprintf(out.text, sizeof out.text, "%.4g%%", 100 * value);
    return out;
}

bool form_is_telling(const FigureForm *form, double value)
{
    return form->label && !isnan(value) && !(form->quiet_at_zero && value == 0);
}

Readable figure_format(Figure figure, double value)
{
    return form_format(&FIGURES[figure], value);
}

void figures_add_to_json(const FigureForm *forms, const double *values, int count, json_t *object)
{
    for (int i = 0; i < count; i++)
        json_object_set_new(object, forms[i].key, json_quantity(values[i], forms[i].kind));
}

static json_t *identify(const Scenario *scenario)
{
    g_autofree char *model = parameter_choice(&MODEL_PARAMETER, scenario->model);
    return json_pack("{so ss sI}", "scheduler", json_text(scenario->scheduler->label), "model",
                     model, "seed", (json_int_t)scenario->seed);
}

json_t *summary_failure_to_json(const char *message, const Scenario *scenario)
{
    json_t *object = identify(scenario);
    json_object_set_new(object, "error", json_text(message));
    return object;
}

json_t *summary_to_json(const Summary *summary, const Scenario *scenario)
{
    json_t *object = identify(scenario);
    const slotsim_scheduler *policy = scenario->scheduler->policy;
    for (int figure = 0; figure < figure_count(policy); figure++) {
        const FigureForm form = figure_form(policy, figure);
        figures_add_to_json(&form, &summary->figures[figure], 1, object);
    }
    return object;
}

void summary_print(const Summary *summary, const Scenario *scenario, FILE *stream)
{
    const Cluster *cluster = scenario->cluster;
    const double *figures = summary->figures;
    g_autofree char *model = parameter_choice(&MODEL_PARAMETER, scenario->model);
    print_row(stream, "Scheduler", "%s (%s model, seed %u)", scenario->scheduler->label, model,
              scenario->seed);
    print_row(stream, "Cluster", "%s in %s and %s", counted(cluster->worker_count, "worker").text,
              counted(cluster->rack_count, "rack").text, counted(cluster->site_count, "site").text);
    print_row(stream, "Work", "%s, %s, %s, %s", counted(figures[FIGURE_WORKFLOWS], "workflow").text,
              counted(figures[FIGURE_JOBS], "job").text, counted(figures[FIGURE_MAPS], "map").text,
              counted(figures[FIGURE_REDUCES], "reduce").text);
    fputc('\n', stream);
    for (int figure = 0; figure < figure_count(scenario->scheduler->policy); figure++) {
        const FigureForm form = figure_form(scenario->scheduler->policy, figure);
        if (!form_is_telling(&form, figures[figure]))
            continue;
        print_row(stream, form.label, "%s%s", form_format(&form, figures[figure]).text,
                  figure == FIGURE_VANISHED_WORK_RATIO ? ": merging by the paper's accounting"
                                                       : "");
    }
}
