/* The size of each task, from its phase's rule and its own details. */
#include <math.h>
#include <stdlib.h>

#include "model/limits.h"
#include "model/units.h"
#include "model/workload.h"

static int compare_with_detail(const void *task, const void *detail)
{
    return *(const int *)task - ((const TaskDetail *)detail)->task;
}

const TaskDetail *phase_detail(const Phase *phase, int task)
{
    if (!phase->details)
        return NULL;
    return bsearch(&task, phase->details->data, phase->details->len, sizeof(TaskDetail),
                   compare_with_detail);
}

static double reduce_share(const Phase *phase, int reduce)
{
    const TaskDetail *detail = phase_detail(phase, reduce);
    if (detail && !isnan(detail->share))
        return detail->share;
    return phase->skew > 0 ? pow(reduce + 1, -phase->skew) : 1;
}

double job_reduce_fraction(const Job *job, int reduce)
{
    const Phase *phase = &job->phases[SLOTSIM_REDUCE];
    return reduce_share(phase, reduce) / phase->share_sum;
}

double job_bytes_to_get(const Job *job, slotsim_phase phase, int task)
{
    const Phase *maps = &job->phases[SLOTSIM_MAP];
    if (phase == SLOTSIM_REDUCE)
        return maps->total.output_bytes * job_reduce_fraction(job, task);
    const TaskDetail *detail = phase_detail(maps, task);
    return detail && !isnan(detail->input_bytes) ? detail->input_bytes : maps->input_bytes;
}

slotsim_task_size job_task_size(const Job *job, slotsim_phase phase_id, int task)
{
    const Phase *phase = &job->phases[phase_id];
    const TaskDetail *detail = phase_detail(phase, task);
    const bool nominal = phase_id == SLOTSIM_REDUCE && phase->input_bytes > 0;
    const double input = nominal ? phase->input_bytes : job_bytes_to_get(job, phase_id, task);
    slotsim_task_size size = {
        .input_bytes = input,
        .work_flop = phase->work_flop + phase->work_per_byte * input,
        .output_bytes =
            isnan(phase->output_bytes) ? phase->output_ratio * input : phase->output_bytes,
    };
    if (detail && !isnan(detail->work_flop))
        size.work_flop = detail->work_flop;
    size.work_flop += phase->setup_flop;
    if (detail && !isnan(detail->output_bytes))
        size.output_bytes = detail->output_bytes;
    return size;
}

bool job_sum_phase(Job *job, slotsim_phase phase_id, GError **error)
{
    Phase *phase = &job->phases[phase_id];
    const bool alike = phase_is_uniform(phase);
    const int distinct = alike ? MIN(phase->tasks, 1) : phase->tasks;
    const double copies = alike ? phase->tasks : 1;

    phase->share_sum = 0;
    for (int task = 0; task < distinct; task++)
        phase->share_sum += copies * reduce_share(phase, task);
    if (phase->tasks > 0 && phase->share_sum == 0)
        return fail_at(error, job->origin,
                       "every reduce of job '%s' has share 0; give one a positive share",
                       job->name);

    phase->total = (slotsim_task_size){0};
    for (int task = 0; task < distinct; task++) {
        const slotsim_task_size size = job_task_size(job, phase_id, task);
        const double bytes = fmax(size.input_bytes, size.output_bytes);
        if (bytes > MOST_BYTES || size.work_flop > MOST_FLOP)
            return fail_at(error, job->origin,
                           "%s %d of job '%s' is too large (%s, %s); the most allowed for a task "
                           "is %s and %s, so check the units and ratios",
                           PHASE_NAMES[phase_id], task, job->name,
                           units_format(bytes, SLOTSIM_BYTES).text,
                           units_format(size.work_flop, SLOTSIM_FLOP).text,
                           units_format(MOST_BYTES, SLOTSIM_BYTES).text,
                           units_format(MOST_FLOP, SLOTSIM_FLOP).text);
        phase->total.input_bytes += copies * size.input_bytes;
        phase->total.work_flop += copies * size.work_flop;
        phase->total.output_bytes += copies * size.output_bytes;
    }
    return true;
}
