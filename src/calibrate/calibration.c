#include "calibrate/calibration.h"

#include <math.h>

#include "output/text.h"

enum { MOST_ROWS = 40, NAME_WIDTH = 44 };

static const char *const BANDWIDTH_SOURCES[] = {"measured", "from the peak rate", "assumed"};

static double recorded_time(const SeenJob *job)
{
    return round((job->end_s - job->submit_s) * 1000) / 1000;
}

static double error_of(const Cases *cases, int job)
{
    const SeenJob *seen = evidence_job(cases->evidence, job);
    return cases->simulated_s[job] / (seen->end_s - seen->submit_s) - 1;
}

/* NaN without jobs. */
static double mean_error(const Cases *cases)
{
    const int jobs = (int)cases->evidence->jobs->len;
    double sum = 0;
    for (int job = 0; job < jobs; job++)
        sum += fabs(error_of(cases, job));
    return jobs > 0 ? sum / jobs : NAN;
}

/* ---- For programs ---- */

static json_t *number(double value)
{
    return json_quantity(value, SLOTSIM_NUMBER);
}

static json_t *name_or_null(const char *name)
{
    return name ? json_text(name) : json_null();
}

static json_t *hosts_to_json(const Fit *fit)
{
    json_t *hosts = json_array();
    for (int i = 0; i < (int)fit->evidence->hosts->len; i++) {
        const FittedHost *host = &fit->hosts[i];
        const int typed = !fit->containers;
        json_array_append_new(hosts, json_pack("{so so si si si}", "host",
                                               json_text(evidence_host(fit->evidence, i)->name),
                                               "speed", number(host->speed), "map_slots",
                                               typed * host->slots[SLOTSIM_MAP], "reduce_slots",
                                               typed * host->slots[SLOTSIM_REDUCE], "containers",
                                               fit->containers * host->slots[SLOTSIM_MAP]));
    }
    return hosts;
}

static json_t *cost_to_json(const Program *program, slotsim_phase phase)
{
    const Cost cost = program->costs[phase];
    if (program->example->tasks[phase] == 0)
        return json_null();
    return json_pack("{so so ss}", "fixed_s", number(cost.fixed_s), "s_per_byte",
                     number(cost.s_per_byte), "bytes",
                     sized_by_output(program->example, phase) ? "output" : "input");
}

static json_t *programs_to_json(const Fit *fit)
{
    json_t *programs = json_array();
    FOR_EACH_ITEM (Program, program, fit->programs)
        json_array_append_new(programs,
                              json_pack("{so si so so}", "name",
                                        name_or_null(program->example->record->name), "jobs",
                                        program->jobs, "map", cost_to_json(program, SLOTSIM_MAP),
                                        "reduce", cost_to_json(program, SLOTSIM_REDUCE)));
    return programs;
}

static json_t *jobs_to_json(const Fit *fit, const Cases *cases)
{
    json_t *jobs = json_array();
    for (int id = 0; id < (int)cases->evidence->jobs->len; id++) {
        const SeenJob *job = evidence_job(cases->evidence, id);
        const int program = fit_find_program(fit, job);
        json_array_append_new(
            jobs, json_pack("{so so so si si so so so so}", "history",
                            json_text(evidence_recording(cases->evidence, job->recording)->name),
                            "job", json_text(job->record->id), "program",
                            program >= 0 ? json_integer(program) : json_null(), "maps",
                            job->tasks[SLOTSIM_MAP], "reduces", job->tasks[SLOTSIM_REDUCE],
                            "slowstart", number(cases->slowstart[id]), "recorded_s",
                            number(recorded_time(job)), "simulated_s",
                            number(cases->simulated_s[id]), "error", number(error_of(cases, id))));
    }
    return jobs;
}

json_t *calibration_to_json(const Calibration *calibration)
{
    const Fit *fit = calibration->fit;
    json_t *settings = json_object();
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (!isnan(fit_setting(fit, id)))
            json_object_set_new(settings, SETTINGS[id].name,
                                json_parameter(&SETTINGS[id], fit_setting(fit, id)));
    const Cases *fitted = &calibration->cases[CASES_FITTED],
                *predicted = &calibration->cases[CASES_PREDICTED];
    return json_pack("{so sb ss so so so so so so so}", "hosts", hosts_to_json(fit),
                     "slots_were_filled", fit->slots_were_filled, "bandwidth",
                     BANDWIDTH_SOURCES[fit->bandwidth_source], "settings", settings, "programs",
                     programs_to_json(fit), "task_scatter", number(fit->scatter), "jobs",
                     jobs_to_json(fit, fitted), "mean_absolute_error", number(mean_error(fitted)),
                     "predicted_jobs", jobs_to_json(fit, predicted),
                     "predicted_mean_absolute_error", number(mean_error(predicted)));
}

/* ---- For people ---- */

static void print_hosts(const Fit *fit, FILE *stream)
{
    double slowest = INFINITY, fastest = 0;
    for (guint host = 0; host < fit->evidence->hosts->len; host++) {
        slowest = fmin(slowest, fit->hosts[host].speed);
        fastest = fmax(fastest, fit->hosts[host].speed);
    }
    if (slowest == fastest)
        print_row(stream, "Hosts", "%u, of one speed", fit->evidence->hosts->len);
    else
        print_row(stream, "Hosts", "%u, at %.0f%% to %.0f%% of their mean speed",
                  fit->evidence->hosts->len, 100 * slowest, 100 * fastest);
    const int *slots = fit->typical_host.slots;
    const char *doubt = fit->slots_were_filled ? "" : " (perhaps more: no task waited for one)";
    if (fit->containers)
        print_row(stream, "Containers", "%d on a host%s", slots[SLOTSIM_MAP], doubt);
    else
        print_row(stream, "Slots", "%d map and %d reduce on a host%s", slots[SLOTSIM_MAP],
                  slots[SLOTSIM_REDUCE], doubt);
    print_row(stream, "Bandwidth", "%s (%s%s)",
              units_format(fit_setting(fit, SET_HISTORY_BANDWIDTH), SLOTSIM_BYTE_RATE).text,
              BANDWIDTH_SOURCES[fit->bandwidth_source],
              fit->bandwidth_source == BANDWIDTH_MEASURED ? "" : "; the histories do not tell it");
}

static void print_overheads(const Fit *fit, FILE *stream)
{
    static const SettingId shown[] = {
        SET_JOB_STARTUP,     SET_PARALLEL_STARTUPS, SET_JOB_COMMIT,
        SET_HEARTBEAT,       SET_TASK_LAUNCH,       SET_REDUCE_DELAY,
        SET_SHUFFLE_STARTUP, SET_MAP_CONTENTION,    SET_REDUCE_CONTENTION};
    for (const SettingId *id = shown; id < shown + G_N_ELEMENTS(shown); id++)
        if (!isnan(fit_setting(fit, *id)))
            print_row(stream, SETTINGS[*id].name, "%s",
                      units_format(fit_setting(fit, *id), SETTINGS[*id].kind).text);
    print_row(stream, "Task scatter", "%.0f%%", 100 * fit->scatter);
}

/* On one line, in a column; a long one loses its middle. */
static void print_name(const char *name, FILE *stream)
{
    g_autofree char *valid = g_utf8_make_valid(name ? name : "", -1);
    g_autoptr(GRegex) blanks = g_regex_new("[\\s\\p{Cc}]+", 0, 0, NULL);
    g_autofree char *line = g_regex_replace_literal(blanks, valid, -1, 0, " ", 0, NULL);
    const int length = (int)g_utf8_strlen(line, -1), head = (NAME_WIDTH - 3) / 2;
    if (length <= NAME_WIDTH)
        fprintf(stream, "%s%*s", line, NAME_WIDTH - length, "");
    else
        fprintf(stream, "%.*s...%s", (int)(g_utf8_offset_to_pointer(line, head) - line), line,
                g_utf8_offset_to_pointer(line, length - (NAME_WIDTH - 3 - head)));
}

static void print_rest(int rows, FILE *stream)
{
    if (rows > MOST_ROWS)
        fprintf(stream, "and %d more, which --json lists\n", rows - MOST_ROWS);
}

static void print_programs(const Fit *fit, FILE *stream)
{
    fprintf(stream, "\n%-*s %5s %22s %22s\n", NAME_WIDTH, "Program", "Jobs", "A map, alone",
            "A reduce, alone");
    for (int i = 0; i < MIN((int)fit->programs->len, MOST_ROWS); i++) {
        const Program *program = fit_program(fit, i);
        print_name(program->example->record->name, stream);
        fprintf(stream, " %5d", program->jobs);
        for (int phase = 0; phase < SLOTSIM_PHASES && program->example->tasks[phase] > 0; phase++) {
            g_autofree char *cost =
                g_strdup_printf("%.1f s + %.3g s/MB", program->costs[phase].fixed_s,
                                program->costs[phase].s_per_byte * 1e6);
            fprintf(stream, " %22s", cost);
        }
        fputc('\n', stream);
    }
    print_rest((int)fit->programs->len, stream);
}

static void print_cases(const Cases *cases, const char *heading, FILE *stream)
{
    const int jobs = (int)cases->evidence->jobs->len;
    if (jobs == 0)
        return;
    fprintf(stream, "\n%-*s %5s %7s %9s %9s %9s %7s\n", NAME_WIDTH, heading, "Maps", "Reduces",
            "Slowstart", "Recorded", "Simulated", "Error");
    for (int id = 0; id < MIN(jobs, MOST_ROWS); id++) {
        const SeenJob *job = evidence_job(cases->evidence, id);
        const Recording *recording = evidence_recording(cases->evidence, job->recording);
        g_autofree char *file = g_path_get_basename(recording->name);
        print_name(recording->job_count == 1 ? file : job->record->id, stream);
        fprintf(stream, " %5d %7d %9.2g %7.1f s %7.1f s %+6.1f%%\n", job->tasks[SLOTSIM_MAP],
                job->tasks[SLOTSIM_REDUCE], cases->slowstart[id], recorded_time(job),
                cases->simulated_s[id], 100 * error_of(cases, id));
    }
    print_rest(jobs, stream);
    fprintf(stream, "Mean absolute error %.1f%%\n", 100 * mean_error(cases));
}

void calibration_print(const Calibration *calibration, FILE *stream)
{
    print_hosts(calibration->fit, stream);
    print_overheads(calibration->fit, stream);
    print_programs(calibration->fit, stream);
    print_cases(&calibration->cases[CASES_FITTED], "Job that was fitted", stream);
    print_cases(&calibration->cases[CASES_PREDICTED], "Job that was predicted", stream);
}
