/* Synthetic files of YARN's Scheduler Load Simulator: classes of jobs, from which jobs are drawn.
 * The distributions are SLS's, but the random numbers are not Java's. */
#include <math.h>

#include "formats/records.h"
#include "formats/trace_jobs.h"
#include "model/limits.h"
#include "model/parameters.h"
#include "model/random.h"

typedef struct {
    const Import *into;
    Random random;
    double tasks;
    GError *error; /* the first; a draw after it gives NaN */
} Drawer;

static double amount_of(const Record *object, const char *key)
{
    return record_number(object, &(slotsim_parameter){key, SLOTSIM_NUMBER, .max = 1e15});
}

static double amount_in(Drawer *drawer, const Record *item)
{
    const slotsim_parameter range = {item->key, SLOTSIM_NUMBER, .max = 1e15};
    double amount = NAN;
    if (!drawer->error &&
        !parameter_parse(&range, item->text ? item->text : "", &amount, &drawer->error))
        fail_within(&drawer->error, record_origin(item));
    return amount;
}

static double lacks(Drawer *drawer, const Record *object, const char *what)
{
    if (!drawer->error)
        fail_at(&drawer->error, record_origin(object), "this object lacks %s; add that", what);
    return NAN;
}

/* An item's weight is its member `key`, or with no key the item itself. */
static double weight_of(Drawer *drawer, const Record *item, const char *key)
{
    return fmax(key ? amount_of(item, key) : amount_in(drawer, item), 0);
}

/* NULL if no item has a weight. */
static const Record *draw_item(Drawer *drawer, const Record *list, const char *key)
{
    const Record *chosen = NULL;
    double sum = 0;
    FOR_EACH_RECORD (item, list) {
        const double weight = weight_of(drawer, item, key);
        sum += weight;
        if (random_unit(&drawer->random) * sum < weight)
            chosen = item;
    }
    return chosen;
}

static double draw_discrete(Drawer *drawer, const Record *sample, const Record *values)
{
    const Record *weights = record_holder(sample, "weights", RECORD_LIST);
    const Record *chosen = weights ? draw_item(drawer, weights, NULL) : NULL;
    const int count = values->span - 1;
    if (count == 0 || (weights && (!chosen || weights->span != values->span)))
        return lacks(drawer, sample, "\"discrete\" values, each with one of the \"weights\"");
    return amount_in(
        drawer, values + (chosen ? chosen - weights : 1 + random_below(&drawer->random, count)));
}

static double draw_around(Drawer *drawer, double mean, double deviation, bool normal)
{
    if (!(deviation > 0) || (mean == 0 && !normal))
        return mean;
    return normal ? fmax(0, mean + deviation * random_normal(&drawer->random))
                  : mean * random_log_normal(&drawer->random, deviation / mean);
}

/* Of a member such as {"val": 30, "std": 5}. NaN if it is absent. */
static double draw_sample(Drawer *drawer, const Record *object, const char *key)
{
    const Record *sample = record_holder(object, key, RECORD_OBJECT);
    const Record *values = record_holder(sample, "discrete", RECORD_LIST);
    if (!sample || values)
        return sample ? draw_discrete(drawer, sample, values) : NAN;
    static const slotsim_parameter shape = {"dist", SLOTSIM_CHOICE, .choices = "LOGNORM NORM"};
    const double mean = amount_of(sample, "val");
    if (isnan(mean))
        return lacks(drawer, sample, "\"val\" or \"discrete\"");
    return draw_around(drawer, mean, amount_of(sample, "std"), record_number(sample, &shape) == 1);
}

/* Of the older layout's pair of members, such as mtime_avg and mtime_stddev. */
static double draw_pair(Drawer *drawer, const Record *object, const char *stem)
{
    char mean[40], deviation[40];
    g_snprintf(mean, sizeof mean, "%s_avg", stem);
    g_snprintf(deviation, sizeof deviation, "%s_stddev", stem);
    const double value = amount_of(object, mean);
    return isnan(value) ? NAN : draw_around(drawer, value, amount_of(object, deviation), false);
}

/* `group` is an entry of a class's "tasks", or in the older layout the class itself. */
static void add_tasks(Drawer *drawer, const Record *group, bool older, slotsim_phase phase,
                      Job *job)
{
    static const char *const counts[] = {"mtasks", "rtasks"}, *const times[] = {"mtime", "rtime"};
    double count =
        older ? draw_pair(drawer, group, counts[phase]) : draw_sample(drawer, group, "count");
    if (isnan(count) && !(older && phase == SLOTSIM_REDUCE))
        lacks(drawer, group, older ? "\"tasks\" or \"mtasks_avg\"" : "\"count\"");
    count = fmax(round(count), phase == SLOTSIM_MAP && job->phases[phase].tasks == 0);
    drawer->tasks += count;
    if (drawer->error || !trace_check_task_count(drawer->tasks, job->origin, &drawer->error))
        return;
    for (int i = 0; i < (int)count && !drawer->error; i++) {
        const double seconds = older ? draw_pair(drawer, group, times[phase])
                                     : draw_sample(drawer, group, "time") / 1000;
        if (isnan(seconds))
            lacks(drawer, group, older ? "\"mtime_avg\" or \"rtime_avg\"" : "\"time\"");
        trace_add_task(drawer->into, &job->phases[phase], job->origin.line)->work_flop =
            round(whole_milliseconds(seconds) * drawer->into->settings->value[SET_REFERENCE_SPEED]);
    }
}

/* A period is drawn by its weight, and then a whole second before the next period starts. */
static double draw_submit_s(Drawer *drawer, const Record *workload)
{
    static const slotsim_parameter time = {"time", SLOTSIM_COUNT, .max = G_MAXINT};
    const Record *periods = record_holder(workload, "time_distribution", RECORD_LIST);
    const Record *period = draw_item(drawer, periods, "weight");
    const double start_s = record_number(period, &time);
    if (isnan(start_s))
        return lacks(drawer, workload, "a \"time_distribution\" with a \"time\" and a \"weight\"");
    const double length_s = fmax(record_number(record_next(periods, period), &time) - start_s, 0);
    return start_s + random_below(&drawer->random, (int)length_s);
}

/* SLS gives a deadline to the jobs for which it makes a reservation. NaN for the others. */
static double draw_allowed_s(Drawer *drawer, const Record *class, bool older)
{
    const double chance = older ? amount_of(class, "chance_of_reservation")
                                : draw_sample(drawer, class, "reservation");
    if (!(random_unit(&drawer->random) < chance))
        return NAN;
    const double duration_s =
        older ? draw_pair(drawer, class, "dur") : draw_sample(drawer, class, "duration");
    const double factor = older ? draw_pair(drawer, class, "deadline_factor")
                                : draw_sample(drawer, class, "deadline_factor");
    const double allowed_s = whole_milliseconds(round(duration_s) * factor);
    return allowed_s <= MOST_SECONDS ? allowed_s : NAN;
}

static void draw_job(Drawer *drawer, const Record *root, int number)
{
    const Record *mix =
        draw_item(drawer, record_holder(root, "workloads", RECORD_LIST), "workload_weight");
    const Record *class =
        draw_item(drawer, record_holder(mix, "job_classes", RECORD_LIST), "class_weight");
    if (!class) {
        lacks(drawer, mix ? mix : root,
              mix ? "\"job_classes\" with a \"class_weight\" above 0"
                  : "\"workloads\" with a \"workload_weight\" above 0");
        return;
    }
    const slotsim_workflow labels = {.user = record_text(class, "user_name"),
                                     .queue = record_text(mix, "queue_name"),
                                     .submit_s = draw_submit_s(drawer, mix)};
    const char *class_name = record_text(class, "class_name");
    g_autofree char *name = g_strdup_printf("%s_%06d", class_name ? class_name : "job", number);
    Job *job = drawer->error ? NULL
                             : trace_begin_job(drawer->into, name, record_origin(class), &labels,
                                               &drawer->error);
    if (!job)
        return;
    const Record *groups = record_holder(class, "tasks", RECORD_LIST);
    const double allowed_s = draw_allowed_s(drawer, class, !groups);
    if (!isnan(allowed_s))
        workload_workflow(drawer->into->workload, job->workflow)->view.deadline_s =
            labels.submit_s + allowed_s;
    for (slotsim_phase phase = SLOTSIM_MAP; !groups && phase <= SLOTSIM_REDUCE; phase++)
        add_tasks(drawer, class, true, phase, job);
    FOR_EACH_RECORD (group, groups) {
        slotsim_phase phase = SLOTSIM_MAP;
        if (!drawer->error &&
            trace_read_phase(record_text(group, "type"), job->origin, &phase, &drawer->error))
            add_tasks(drawer, group, false, phase, job);
    }
    if (job->phases[SLOTSIM_MAP].tasks == 0)
        lacks(drawer, class, "\"tasks\" of type map");
    if (!drawer->error)
        workload_end_workflow(drawer->into->workload, NULL, &drawer->error);
}

static bool draw_jobs(void *self, const Record *root, GError **error)
{
    static const slotsim_parameter count = {"num_jobs", SLOTSIM_COUNT, .min = 1, .max = MOST_JOBS};
    static const slotsim_parameter seed = {"rand_seed", SLOTSIM_COUNT, .min = -0x1p63,
                                           .max = 0x1p63};
    Drawer *drawer = self;
    const double jobs = record_number(root, &count);
    const uint32_t key = (uint32_t)fmod(fmax(fabs(record_number(root, &seed)), 0), 0x1p32);
    if (isnan(jobs))
        lacks(drawer, root, "\"num_jobs\"");
    for (int number = 0; number < jobs && !drawer->error; number++) {
        drawer->random = random_stream(key, RANDOM_IMPORT, number, 0, 0);
        draw_job(drawer, root, number);
    }
    if (!drawer->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&drawer->error));
    return false;
}

bool sls_synthetic_recognise(const Source *source)
{
    return source_has_key(source, "job_classes");
}

bool sls_synthetic_import(const Source *source, const Import *into, GError **error)
{
    static const RecordHandler handler = {draw_jobs};
    Drawer drawer = {into};
    if (!records_walk(source, 0, &handler, &drawer, error))
        return false;
    notice(into->notices,
           "%s: the jobs are drawn from the file's classes by its rand_seed, and differ from those "
           "that SLS draws%s",
           source->file,
           source_has_key(source, "mtime_avg") ? "; mtime and rtime are taken for seconds" : "");
    return true;
}
