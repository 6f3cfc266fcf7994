#include "output/tables.h"

#include <math.h>

#include "output/csv_file.h"
#include "output/energy.h"
#include "output/site_traffic.h"
#include "output/summary.h"

enum { WORKFLOWS, JOBS, TASKS, RESERVATIONS, LINKS, LINK_USE, HOSTS, SITES, POWER, TABLE_COUNT };

static const struct {
    const char *name, *header;
} LAYOUTS[TABLE_COUNT] = {
    [WORKFLOWS] =
        {"workflows.csv",
         "workflow,submit_s,deadline_s,end_s,tardiness_s,penalty,profit,user,queue,planned_end_s,"
         "energy_j,cost"},
    [JOBS] = {"jobs.csv",
              "workflow,job,ready_s,start_s,end_s,maps,reduces,planned_end_s,predicted_end_s"},
    [TASKS] = {"tasks.csv", "workflow,job,phase,task,attempt,host,slot,start_s,input_end_s,"
                            "compute_end_s,end_s,outcome,locality"},
    [RESERVATIONS] = {"reservations.csv", "workflow,job,phase,task,attempt,from,to,bytes,bytes_per_"
                                          "s,start_s,quoted_end_s,end_s,overrun_s,outcome"},
    [LINKS] = {"links.csv", "link,bytes,reserved_bytes,background_bytes,utilisation"},
    [LINK_USE] = {"link_use.csv",
                  "link,start_s,end_s,utilisation,reserved_utilisation,background_utilisation"},
    [HOSTS] = {"hosts.csv",
               "host,rack,site,cores,map_slots,reduce_slots,containers,busy_s,energy_j,"
               "always_on_energy_j,cost"},
    [SITES] = {"sites.csv", "from_site,to_site,bytes"},
    [POWER] = {"power.csv", "start_s,end_s,power_w,always_on_power_w"},
};

struct Tables {
    const Scenario *scenario;
    CsvFile *files[TABLE_COUNT];
    SiteTraffic *sites;
    EnergyMeter *energy;
    PowerHistory power;
};

const char *const OUTCOME_NAMES[SLOTSIM_SUSPENDED + 1] = {
    [SLOTSIM_DONE] = "done", [SLOTSIM_KILLED] = "killed", [SLOTSIM_SUSPENDED] = "suspended"};

const char *reservation_outcome(const Reservation *reservation)
{
    return reservation->arrived ? "done" : "returned";
}

static CsvFile *begin_job_row(const Tables *tables, int table, const slotsim_job *job)
{
    CsvFile *file = tables->files[table];
    csv_file_text(file, workload_workflow(tables->scenario->workload, job->workflow)->view.name);
    csv_file_text(file, job->name);
    return file;
}

static CsvFile *begin_attempt_row(const Tables *tables, int table, const slotsim_job *job,
                                  const slotsim_attempt *attempt)
{
    CsvFile *file = begin_job_row(tables, table, job);
    csv_file_text(file, PHASE_NAMES[attempt->phase]);
    csv_file_integer(file, attempt->task);
    csv_file_integer(file, attempt->number);
    return file;
}

static void reservation_ended(void *self, const slotsim_job *job, const Reservation *reservation)
{
    const slotsim_worker *workers = ((const Tables *)self)->scenario->cluster->workers;
    const slotsim_quote *quote = &reservation->quote;
    CsvFile *file = begin_attempt_row(self, RESERVATIONS, job, reservation->attempt);
    csv_file_text(file, workers[quote->from].name);
    csv_file_text(file, workers[quote->to].name);
    csv_file_number(file, round(reservation->bytes));
    csv_file_number(file, round(quote->rate * 1e3) / 1e3);
    csv_file_number(file, quote->start_s);
    csv_file_number(file, quote->end_s);
    csv_file_number(file, reservation->end_s);
    csv_file_number(file, reservation->overrun_s);
    csv_file_text(file, reservation_outcome(reservation));
    csv_file_end_row(file);
}

static void link_used(void *self, const LinkUse *use)
{
    CsvFile *file = ((const Tables *)self)->files[LINKS];
    csv_file_text(file, use->name);
    csv_file_number(file, round(use->bytes));
    csv_file_number(file, round(use->reserved_bytes));
    csv_file_number(file, round(use->background_bytes));
    csv_file_number(file, link_utilisation(use));
    csv_file_end_row(file);
}

static void stay_ended(void *self, const slotsim_job *job, const slotsim_attempt *attempt)
{
    static const char *const localities[] = {[SLOTSIM_NO_SPLIT] = "",
                                             [SLOTSIM_NODE_LOCAL] = "node",
                                             [SLOTSIM_RACK_LOCAL] = "rack",
                                             [SLOTSIM_OFF_RACK] = "remote"};
    const Tables *tables = self;
    CsvFile *file = begin_attempt_row(tables, TASKS, job, attempt);
    csv_file_text(file, tables->scenario->cluster->workers[attempt->worker].name);
    csv_file_integer(file, attempt->slot);
    csv_file_number(file, attempt->start_s);
    csv_file_number(file, attempt->input_end_s);
    csv_file_number(file, attempt->compute_end_s);
    csv_file_number(file, attempt->end_s);
    csv_file_text(file, OUTCOME_NAMES[attempt->outcome]);
    csv_file_text(file, localities[attempt->locality]);
    csv_file_end_row(file);
}

static void job_ended(void *self, const slotsim_job *job)
{
    CsvFile *file = begin_job_row(self, JOBS, job);
    csv_file_number(file, job->ready_s);
    csv_file_number(file, job->start_s);
    csv_file_number(file, job->end_s);
    csv_file_integer(file, job->tasks[SLOTSIM_MAP]);
    csv_file_integer(file, job->tasks[SLOTSIM_REDUCE]);
    csv_file_number(file, job->planned_end_s);
    csv_file_number(file, job->predicted_end_s);
    csv_file_end_row(file);
}

static void workflow_ended(void *self, const WorkflowEnd *end)
{
    const Tables *tables = self;
    const Workload *workload = tables->scenario->workload;
    const slotsim_workflow *workflow = &workload_workflow(workload, end->workflow)->view;
    const Verdict verdict = workflow_verdict(workload, end);
    CsvFile *file = tables->files[WORKFLOWS];
    csv_file_text(file, workflow->name);
    csv_file_number(file, workflow->submit_s);
    csv_file_number(file, workflow->deadline_s);
    csv_file_number(file, end->rejected ? NAN : end->end_s);
    csv_file_number(file, verdict.tardiness_s);
    csv_file_number(file, verdict.penalty);
    csv_file_number(file, verdict.profit);
    csv_file_text(file, workflow->user);
    csv_file_text(file, workflow->queue);
    csv_file_number(file, end->planned_end_s);
    const Consumption used = energy_of_workflow(tables->energy, end->workflow);
    csv_file_number(file, used.energy_j);
    csv_file_number(file, used.cost);
    csv_file_end_row(file);
}

static void write_link_bin(void *file, const LinkBin *bin)
{
    csv_file_text(file, bin->link);
    csv_file_number(file, bin->start_s);
    csv_file_number(file, bin->end_s);
    csv_file_number(file, bin->utilisation);
    csv_file_number(file, bin->reserved);
    csv_file_number(file, bin->background);
    csv_file_end_row(file);
}

void tables_add_link_use(Tables *tables, const LinkHistory *history)
{
    link_history_visit(history, write_link_bin, tables->files[LINK_USE]);
}

static void write_site_pair(void *file, const char *from, const char *to, double bytes)
{
    csv_file_text(file, from);
    csv_file_text(file, to);
    csv_file_number(file, round(bytes));
    csv_file_end_row(file);
}

static void write_hosts(CsvFile *file, const Cluster *cluster, const EnergyMeter *energy)
{
    for (int number = 0; number < cluster->worker_count; number++) {
        const slotsim_worker *worker = &cluster->workers[number];
        csv_file_text(file, worker->name);
        csv_file_text(file, cluster_host(cluster, number)->rack);
        csv_file_text(file, cluster_host(cluster, number)->site);
        csv_file_integer(file, worker->cores);
        for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
            csv_file_integer(file, worker->shared_slots ? 0 : worker->slots[phase]);
        csv_file_integer(file, worker->shared_slots ? worker->slots[SLOTSIM_MAP] : 0);
        const Consumption used = energy_of_worker(energy, number);
        csv_file_number(file, used.busy_s);
        csv_file_number(file, used.energy_j);
        csv_file_number(file, used.always_on_energy_j);
        csv_file_number(file, used.cost);
        csv_file_end_row(file);
    }
}

static void write_power_bin(void *file, const PowerBin *bin)
{
    csv_file_number(file, bin->start_s);
    csv_file_number(file, bin->end_s);
    csv_file_number(file, bin->power_w);
    csv_file_number(file, bin->always_on_power_w);
    csv_file_end_row(file);
}

Tables *tables_open(const Scenario *scenario, const char *folder, Observers *observers,
                    GError **error)
{
    static const ObserverHooks hooks = {.stay_ended = stay_ended,
                                        .job_ended = job_ended,
                                        .workflow_ended = workflow_ended,
                                        .reservation_ended = reservation_ended,
                                        .link_used = link_used};
    Tables *tables = g_new0(Tables, 1);
    tables->scenario = scenario;
    for (int table = 0; table < TABLE_COUNT; table++) {
        tables->files[table] =
            csv_file_open(folder, LAYOUTS[table].name, LAYOUTS[table].header, error);
        if (!tables->files[table]) {
            tables_close(tables, NULL);
            return NULL;
        }
    }
    tables->energy = energy_meter_new(scenario, &tables->power, observers);
    tables->sites = site_traffic_new(scenario->cluster, observers);
    observers_add(observers, &hooks, tables);
    return tables;
}

bool tables_close(Tables *tables, GError **error)
{
    if (tables->sites) {
        site_traffic_finish(tables->sites, write_site_pair, tables->files[SITES]);
        write_hosts(tables->files[HOSTS], tables->scenario->cluster, tables->energy);
        power_history_visit(&tables->power, write_power_bin, tables->files[POWER]);
        energy_meter_free(tables->energy);
    }
    bool written = true;
    for (int table = 0; table < TABLE_COUNT && tables->files[table]; table++)
        written &= csv_file_close(tables->files[table], written ? error : NULL);
    g_free(tables);
    return written;
}
