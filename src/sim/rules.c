#include "sim/rules.h"

bool refuse(const Sim *sim, const char *format, ...)
{
    if (sim->kernel.error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* The view is constant to policies only. */
    return fail(&((Sim *)sim)->kernel.error, FAULT_RUN, "at %.9g s scheduler '%s' broke a rule: %s",
                sim->kernel.now, sim->policy->name, action);
}
