#include "library/library.h"

slotsim_inputs *slotsim_load(const slotsim_files *files, slotsim_error *error)
{
    Call call = call_begin(&files->listener);
    const InputNames names = {.platform = files->platform,
                              .deployment = files->deployment,
                              .workloads = files->workloads,
                              .settings = files->settings,
                              .hashed = !files->skip_hashes};
    slotsim_inputs inputs = {0};
    if (files->platform && files->workloads && *files->workloads)
        inputs.loaded = inputs_load(&names, call.notices, &call.error);
    else
        fail(&call.error, FAULT_INPUT, "no %s is given; name a file",
             files->platform ? "workload" : "platform");
    return call_end(&call, error) ? g_rc_box_dup(sizeof inputs, &inputs) : NULL;
}

static void clear_inputs(void *inputs)
{
    inputs_free(((slotsim_inputs *)inputs)->loaded);
}

void slotsim_free_inputs(slotsim_inputs *inputs)
{
    if (inputs)
        g_rc_box_release_full(inputs, clear_inputs);
}
