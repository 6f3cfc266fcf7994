#include "calibrate/fit.h"

static Fit *begin_fit(const Evidence *evidence, Settings settings)
{
    Fit *fit = g_new(Fit, 1);
    *fit = (Fit){.evidence = evidence,
                 .settings = settings,
                 .typical_host.speed = 1,
                 .hosts = g_new(FittedHost, evidence->hosts->len),
                 .computations = g_new(Computation, evidence->tasks->len),
                 .programs = g_array_new(false, false, sizeof(Program)),
                 .program_of_job = g_new(int, evidence->jobs->len),
                 .program_index = g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint host = 0; host < evidence->hosts->len; host++)
        fit->hosts[host] = fit->typical_host;
    fit_find_programs(fit);
    return fit;
}

Fit *fit_new(const Evidence *evidence)
{
    Fit *fit = begin_fit(evidence, settings_silent());
    fit_slots(fit);
    fit_job_overheads(fit);
    fit_add_configuration(fit, evidence, evidence_recording(evidence, 0), &fit->settings);
    fit_network(fit);
    fit_find_computations(fit);
    fit_slowdowns(fit);
    fit_costs(fit);
    return fit;
}

Fit *fit_new_on_cluster(const Evidence *evidence, const Settings *settings, const double *speeds)
{
    Fit *fit = begin_fit(evidence, *settings);
    for (guint host = 0; host < evidence->hosts->len; host++)
        fit->hosts[host].speed = speeds[host];
    fit_find_computations(fit);
    fit_costs(fit);
    return fit;
}

void fit_free(Fit *fit)
{
    if (!fit)
        return;
    g_free(fit->hosts);
    g_free(fit->computations);
    g_array_unref(fit->programs);
    g_free(fit->program_of_job);
    g_hash_table_unref(fit->program_index);
    g_free(fit);
}
