#include "support/scripted.h"

static const Move *script;
static const slotsim_attempt *started[16];

static void start(slotsim_context *sim, void *state G_GNUC_UNUSED,
                  const double *values G_GNUC_UNUSED)
{
    for (int step = 0; script[step].verb != END; step++)
        slotsim_set_timer(sim, script[step].when_s, step);
}

static void timer_fired(slotsim_context *sim, void *state G_GNUC_UNUSED, int step)
{
    const Move *move = &script[step];
    if (move->verb == LAUNCH)
        started[step] =
            slotsim_launch(sim, slotsim_get_job(sim, move->subject), SLOTSIM_MAP, 0, move->worker);
    else if (move->verb == BACK_UP)
        started[step] = slotsim_backup(sim, started[move->subject], move->worker);
    else if (move->verb == SUSPEND)
        slotsim_suspend(sim, started[move->subject]);
    else if (move->verb == RESUME)
        slotsim_resume(sim, started[move->subject]);
    else
        slotsim_kill(sim, started[move->subject]);
}

const Outcome *scripted_run(Trial trial, const Move *moves)
{
    static const slotsim_scheduler policy = {SLOTSIM_INTERFACE_VERSION, "scripted", .start = start,
                                             .timer_fired = timer_fired};
    script = moves;
    trial.policy = &policy;
    return trial_run(trial);
}
