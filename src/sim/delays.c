#include "sim/delays.h"

#include "sim/master.h"

Delay delay_new(Sim *sim, double length_s, double width)
{
    return (Delay){.timer = {.fire = master_wake, .owner = sim},
                   .length_s = length_s,
                   .width = isnan(width) ? G_MAXUINT : (guint)width};
}

static void admit(Sim *sim, Delay *delay)
{
    while (delay->queued.head && delay->spending.length < delay->width) {
        GList *letter = g_queue_pop_head_link(&delay->queued);
        ((JobRun *)letter->data)->due_s = sim->kernel.now + delay->length_s;
        g_queue_push_tail_link(&delay->spending, letter);
    }
    if (delay->spending.head)
        timer_set(&sim->kernel, &delay->timer, ((JobRun *)delay->spending.head->data)->due_s);
}

bool delay_hold(Sim *sim, Delay *delay, JobRun *job)
{
    if (delay->length_s == 0)
        return false;
    g_queue_push_tail_link(&delay->queued, &job->letter);
    admit(sim, delay);
    return true;
}

JobRun *delay_take(Sim *sim, Delay *delay)
{
    const double now = sim->kernel.now;
    JobRun *job = delay->spending.head ? delay->spending.head->data : NULL;
    if (!job || job->due_s > now + instant_width(now))
        return NULL;
    g_queue_pop_head_link(&delay->spending);
    admit(sim, delay);
    return job;
}
