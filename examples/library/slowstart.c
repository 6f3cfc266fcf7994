/* Which slow start suits a workload? Usage: slowstart PLATFORM WORKLOAD */
#include <slotsim/slotsim.h>

int main(int argc, char **argv)
{
    static const char *const settings[] = {"slowstart=0.05", "slowstart=0.5", "slowstart=1"};
    slotsim_error error = {SLOTSIM_BAD_INPUT, "name a platform and a workload"};
    for (int i = 0; argc == 3 && i < 3; i++) {
        const slotsim_files files = {.platform = argv[1],
                                     .workloads = (const char *[]){argv[2], NULL},
                                     .settings = (const char *[]){settings[i], NULL}};
        slotsim_inputs *inputs = slotsim_load(&files, &error);
        for (uint32_t seed = 1; seed <= 2 && !error.status; seed++) {
            slotsim_results *results = slotsim_run(inputs, "fifo", seed, NULL, &error);
            if (results)
                printf("%s seed %u: %.3f s\n", settings[i], seed,
                       slotsim_get_figure(results, 0, "makespan_s"));
            slotsim_free_results(results);
        }
        slotsim_free_inputs(inputs);
        if (error.status)
            break;
    }
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
