#include "output/workload_writer.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    double scale;
} Unit;

/* Largest first, down to the one of scale 1. */
static const Unit PLAIN[] = {{"", 1}};
static const Unit SECONDS[] = {{"s", 1}};
static const Unit BYTES[] = {{"GiB", 0x1p30}, {"MiB", 0x1p20}, {"MB", 1e6}, {"B", 1}};
static const Unit RATES[] = {{"GBps", 1e9}, {"MBps", 1e6}, {"Bps", 1}};
static const Unit FLOP[] = {{"Gf", 1e9}, {"Mf", 1e6}, {"f", 1}};

static void open_attribute(GString *xml, const char *key)
{
    g_string_append_c(xml, ' ');
    g_string_append(xml, key);
    g_string_append(xml, "=\"");
}

/* g_markup_escape_text leaves tabs and line ends, which a parser turns into spaces, and writes
 * references to control characters, which XML forbids. */
static void append_escaped(GString *xml, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<\"\t\n\r", *text))
            g_string_append_printf(xml, "&#%d;", *text);
        else
            g_string_append_c(xml, (unsigned char)*text < ' ' ? '?' : *text);
    }
}

static void add_text(GString *xml, const char *key, const char *text)
{
    open_attribute(xml, key);
    append_escaped(xml, text);
    g_string_append_c(xml, '"');
}

static void add_digits(GString *xml, const char *key, const char *digits, const Unit *unit)
{
    open_attribute(xml, key);
    g_string_append(xml, digits);
    g_string_append(xml, unit->name);
    g_string_append_c(xml, '"');
}

/* Prints a number, and returns what a reader makes of it. */
static double print_digits(char *digits, double number, int precision)
{
    if (number == floor(number) && fabs(number) < 1e15) { /* several times faster than %g */
        g_snprintf(digits, G_ASCII_DTOSTR_BUF_SIZE, "%lld", (long long)number);
        return number;
    }
    const char format[] = {'%', '.', '0' + precision / 10, '0' + precision % 10, 'g', '\0'};
    return g_ascii_strtod(g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, format, number), NULL);
}

/* In the largest unit that gives the value back from a few digits. NaN is left out. */
static void add_quantity(GString *xml, const char *key, double value, const Unit *unit)
{
    enum { FEW_DIGITS = 7 };
    if (isnan(value))
        return;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (; unit->scale > 1; unit++)
        if (value >= unit->scale &&
            print_digits(digits, value / unit->scale, FEW_DIGITS) * unit->scale == value)
            break;
    for (int precision = DBL_DIG; unit->scale == 1 && precision <= DBL_DECIMAL_DIG; precision++)
        if (print_digits(digits, value, precision) == value)
            break;
    add_digits(xml, key, digits, unit);
}

static void add_unless_zero(GString *xml, const char *key, double value, const Unit *units)
{
    if (value != 0)
        add_quantity(xml, key, value, units);
}

/* The reader adds the submission time, so it is the sum that has to come back. */
static void add_deadline(GString *xml, const slotsim_workflow *workflow)
{
    const double allowed_s = workflow->deadline_s - workflow->submit_s;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    /* With fewer digits than its whole part has, a number would get an exponent. */
    for (int precision = (int)fmin(log10(fmax(allowed_s, 1)) + 1, DBL_DIG);
         precision <= DBL_DECIMAL_DIG; precision++)
        if (print_digits(digits, allowed_s, precision) + workflow->submit_s == workflow->deadline_s)
            break;
    add_digits(xml, "deadline", digits, SECONDS);
}

static void write_task(GString *xml, const Workload *workload, const TaskDetail *detail,
                       int implied_index)
{
    g_string_append(xml, "        <task");
    if (detail->task != implied_index)
        add_quantity(xml, "index", detail->task, PLAIN);
    add_quantity(xml, "input", detail->input_bytes, BYTES);
    add_quantity(xml, "share", detail->share, PLAIN);
    add_quantity(xml, "work", detail->work_flop, FLOP);
    add_quantity(xml, "output", detail->output_bytes, BYTES);
    g_string_append(xml, detail->replica_count > 0 ? ">" : "/>\n");
    for (int i = 0; i < detail->replica_count; i++) {
        g_string_append(xml, "<replica");
        add_text(xml, "host", workload->replica_hosts->pdata[detail->first_replica + i]);
        g_string_append(xml, i + 1 < detail->replica_count ? "/>" : "/></task>\n");
    }
}

static void write_phase(GString *xml, const Workload *workload, const Phase *phase,
                        slotsim_phase id)
{
    g_string_append(xml, "      <");
    g_string_append(xml, PHASE_NAMES[id]);
    add_quantity(xml, "tasks", phase->tasks, PLAIN);
    add_unless_zero(xml, id == SLOTSIM_MAP ? "input" : "chunk", phase->input_bytes, BYTES);
    add_unless_zero(xml, "work", phase->work_flop, FLOP);
    add_unless_zero(xml, "work-per-byte", phase->work_per_byte, FLOP);
    add_unless_zero(xml, "setup", phase->setup_flop, FLOP);
    add_quantity(xml, "output", phase->output_bytes, BYTES);
    if (isnan(phase->output_bytes) && phase->output_ratio != 1)
        add_quantity(xml, "output-ratio", phase->output_ratio, PLAIN);
    add_unless_zero(xml, "skew", phase->skew, PLAIN);
    if (phase->vm)
        add_text(xml, "vm", phase->vm->view.name);
    g_string_append(xml, phase->details ? ">\n" : "/>\n");
    if (!phase->details)
        return;
    const TaskDetail *details = (const TaskDetail *)phase->details->data;
    for (guint i = 0; i < phase->details->len; i++)
        write_task(xml, workload, &details[i], i > 0 ? details[i - 1].task + 1 : 0);
    g_string_append_printf(xml, "      </%s>\n", PHASE_NAMES[id]);
}

/* `after` can hold neither data nor a name with a space. */
static bool needs_edges(const Workload *workload, const Job *job)
{
    const int *before = workload_neighbours(workload, job->first_predecessor);
    for (int i = 0; i < job->predecessor_count; i++)
        if (job->edge_bytes || strchr(workload_job(workload, before[i])->name, ' '))
            return true;
    return false;
}

static void write_edges(GString *xml, const Workload *workload, const Job *job)
{
    const int *before = workload_neighbours(workload, job->first_predecessor);
    for (int i = 0; i < job->predecessor_count; i++) {
        g_string_append(xml, "    <edge");
        add_text(xml, "from", workload_job(workload, before[i])->name);
        add_text(xml, "to", job->name);
        add_unless_zero(xml, "data", job->edge_bytes ? job->edge_bytes[i] : 0, BYTES);
        g_string_append(xml, "/>\n");
    }
}

static void add_after(GString *xml, const Workload *workload, const Job *job)
{
    open_attribute(xml, "after");
    const int *before = workload_neighbours(workload, job->first_predecessor);
    for (int i = 0; i < job->predecessor_count; i++) {
        append_escaped(xml, workload_job(workload, before[i])->name);
        g_string_append_c(xml, i + 1 < job->predecessor_count ? ' ' : '"');
    }
}

static void write_job(GString *xml, const Workload *workload, const Job *job)
{
    const bool by_edges = needs_edges(workload, job);
    if (by_edges)
        write_edges(xml, workload, job);
    g_string_append(xml, "    <job");
    add_text(xml, "id", job->name);
    if (!by_edges && job->predecessor_count > 0)
        add_after(xml, workload, job);
    g_string_append(xml, ">\n");
    for (slotsim_phase phase = SLOTSIM_MAP; phase <= job_last_phase(job); phase++)
        write_phase(xml, workload, &job->phases[phase], phase);
    g_string_append(xml, "    </job>\n");
}

static void write_workflow(GString *xml, const Workload *workload, const Workflow *workflow)
{
    const slotsim_workflow *view = &workflow->view;
    g_string_append(xml, "  <workflow");
    add_text(xml, "id", view->name);
    add_unless_zero(xml, "submit", view->submit_s, SECONDS);
    if (isfinite(view->deadline_s))
        add_deadline(xml, view);
    if (workflow->priced) /* even a profit of zero marks the workflow as priced */
        add_quantity(xml, "profit", view->profit, PLAIN);
    add_unless_zero(xml, "penalty", view->penalty_per_s, PLAIN);
    if (!g_str_equal(view->user, "default"))
        add_text(xml, "user", view->user);
    if (!g_str_equal(view->queue, "default"))
        add_text(xml, "queue", view->queue);
    add_unless_zero(xml, "priority", view->priority, PLAIN);
    g_string_append(xml, ">\n");
    for (int i = 0; i < view->job_count; i++)
        write_job(xml, workload, workload_job(workload, view->first_job + i));
    g_string_append(xml, "  </workflow>\n");
}

static void write_vm_type(GString *xml, const VmType *type)
{
    g_string_append(xml, "  <vm-type");
    add_text(xml, "id", type->view.name);
    add_quantity(xml, "cpu", type->view.cpu, PLAIN);
    add_unless_zero(xml, "memory", type->view.memory, BYTES);
    g_string_append(xml, "/>\n");
}

static void write_traffic(GString *xml, const Traffic *traffic)
{
    g_string_append(xml, "  <traffic");
    add_text(xml, "from", traffic->from);
    add_text(xml, "to", traffic->to);
    add_quantity(xml, "rate", traffic->rate, RATES);
    add_unless_zero(xml, "start", traffic->start_s, SECONDS);
    if (isfinite(traffic->end_s))
        add_quantity(xml, "end", traffic->end_s, SECONDS);
    add_unless_zero(xml, "on", traffic->mean_on_s, SECONDS);
    add_unless_zero(xml, "off", traffic->mean_off_s, SECONDS);
    g_string_append(xml, "/>\n");
}

/* XML has no escapes inside a comment, and forbids "--" there. */
static void write_comment(GString *xml, const char *comment)
{
    g_autofree char *valid = g_utf8_make_valid(comment, -1);
    g_string_append(xml, "<!-- ");
    for (const char *at = valid; *at; at++) {
        g_string_append_c(xml, g_ascii_iscntrl(*at) && *at != '\n' ? ' ' : *at);
        if (at[0] == '-' && at[1] == '-')
            g_string_append_c(xml, ' ');
    }
    g_string_append(xml, " -->\n");
}

GString *workload_to_xml(const Workload *workload, const char *comment)
{
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    if (comment)
        write_comment(xml, comment);
    g_string_append(xml, "<workload version=\"1\">\n");
    for (guint i = 0; i < workload->vm_types->len; i++)
        write_vm_type(xml, workload->vm_types->pdata[i]);
    for (int id = 0; id < (int)workload->workflows->len; id++)
        write_workflow(xml, workload, workload_workflow(workload, id));
    for (guint i = 0; i < workload->traffic->len; i++)
        write_traffic(xml, &g_array_index(workload->traffic, Traffic, i));
    return g_string_append(xml, "</workload>\n");
}
