/* libslotsim: load inputs once, simulate them as often as you like, and read the figures.
 *
 * Each simulation runs in a forked child, so a fault in it is an error here. No function exits,
 * handles a signal, or keeps a pointer that it is given. Call them from one thread at a time.
 * Lists of strings end with NULL, and may be NULL if empty. */
#ifndef SLOTSIM_SLOTSIM_H
#define SLOTSIM_SLOTSIM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *slotsim_version(void);

/* The command's exit statuses. */
typedef enum slotsim_status { SLOTSIM_OK, SLOTSIM_FAILED, SLOTSIM_BAD_INPUT } slotsim_status;

/* Every function that takes one fills it in, unless it is NULL. */
typedef struct slotsim_error {
    slotsim_status status;
    char message[8192]; /* where, what is wrong, and what to do */
} slotsim_error;

typedef struct slotsim_progress {
    int runs;
    int64_t tasks, tasks_done; /* of all the runs */
    double simulated_s;        /* likewise */
} slotsim_progress;

/* Both functions are optional. */
typedef struct slotsim_listener {
    /* A remark about work that goes ahead, such as a part of a file that is left out. */
    void (*notice)(void *self, const char *text);
    /* A few times a second. Returning false stops the work, and nothing is written. */
    bool (*progress)(void *self, const slotsim_progress *progress);
    void *self;
} slotsim_listener;

/* ---- Inputs ---- */

typedef struct slotsim_files {
    const char *platform;
    const char *const *workloads;
    const char *deployment;      /* or NULL */
    const char *const *settings; /* "key=value", as for --set */
    bool skip_hashes;            /* loads a little sooner; a manifest then has none */
    slotsim_listener listener;
} slotsim_files;

typedef struct slotsim_inputs slotsim_inputs;

/* NULL on failure. */
slotsim_inputs *slotsim_load(const slotsim_files *files, slotsim_error *error);
/* Their results stay valid. NULL does nothing. */
void slotsim_free_inputs(slotsim_inputs *inputs);

/* ---- Simulating ---- */

typedef struct slotsim_trace {
    bool paje, perfetto;
    double from_s, to_s;                         /* a `to_s` of 0 is the end of the run */
    const char *const *hosts, *const *workflows; /* may hold * and ?; none means all */
} slotsim_trace;

/* Zeros, or NULL for the whole, give the command's defaults. */
typedef struct slotsim_options {
    const char *model;                  /* "fast", "exact", "simgrid" or "paper" */
    const char *const *simgrid_options; /* "name:value", as for --cfg */
    bool check;                         /* hold every run against the invariant suite */
    int jobs;                           /* of a comparison: runs at a time */
    const char *folder;                 /* for the result files */
    bool force;                         /* replace a result that is there */
    slotsim_trace trace;                /* into the folder */
    slotsim_listener listener;
} slotsim_options;

typedef struct slotsim_results slotsim_results;

/* One simulation. The scheduler is NAME[:key=value,...], with a plug-in's path for NAME if you
 * like; NULL is fifo. Returns NULL if the run fails. */
slotsim_results *slotsim_run(slotsim_inputs *inputs, const char *scheduler, uint32_t seed,
                             const slotsim_options *options, slotsim_error *error);
/* Every scheduler on `seeds` seeds from `first_seed` up, side by side. A run that fails is among
 * the results, with its error. Returns NULL only if the whole fails. */
slotsim_results *slotsim_compare(slotsim_inputs *inputs, const char *const *schedulers,
                                 uint32_t first_seed, int seeds, const slotsim_options *options,
                                 slotsim_error *error);
/* NULL does nothing. */
void slotsim_free_results(slotsim_results *results);

/* ---- Results. Their strings last as long as they do. ---- */

typedef struct slotsim_run_info {
    const char *scheduler; /* NULL if there is no such run */
    uint32_t seed;
    const char *error; /* NULL unless it failed */
} slotsim_run_info;

/* Runs count from 0: all of the first scheduler's, then the second's. */
int slotsim_run_count(const slotsim_results *results);
slotsim_run_info slotsim_get_run(const slotsim_results *results, int run);
/* By its key in summary.json, such as "makespan_s". NaN if the run has none. */
double slotsim_get_figure(const slotsim_results *results, int run, const char *key);
/* The run's keys, for index 0, 1, ... NULL past the last. */
const char *slotsim_figure_key(const slotsim_results *results, int run, int index);
/* Whether the options' folder was written. A comparison writes none if every first seed fails. */
bool slotsim_has_folder(const slotsim_results *results);

/* As the commands print them. */
void slotsim_print(const slotsim_results *results, FILE *stream);
void slotsim_print_json(const slotsim_results *results, FILE *stream);
/* Writes report.html in the folder of a run, a comparison or a sweep. */
bool slotsim_write_report(const char *folder, slotsim_error *error);

#ifdef __cplusplus
}
#endif

#endif
