/* Writes a comparison for people: a column for each scheduler, two lines for each figure. */
#include <math.h>

#include "output/comparison.h"
#include "output/text.h"

enum { PAGE_WIDTH = 100, GAP = 3, LINES_PER_FIGURE = 2 };

static const Figure SHOWN[] = {FIGURE_MAKESPAN,
                               FIGURE_MAKESPAN_BOUND,
                               FIGURE_MEAN_JOB_TIME,
                               FIGURE_P95_JOB_TIME,
                               FIGURE_ON_TIME_RATIO,
                               FIGURE_PROFIT,
                               FIGURE_LOCAL_MAP_RATIO,
                               FIGURE_CROSS_SITE_BYTES,
                               FIGURE_SLOT_UTILISATION,
                               FIGURE_PREEMPTIONS,
                               FIGURE_BACKUPS,
                               FIGURE_WASTED_SLOT_TIME,
                               FIGURE_USER_FAIRNESS,
                               FIGURE_QUEUE_FAIRNESS,
                               FIGURE_ENERGY,
                               FIGURE_ALWAYS_ON_ENERGY,
                               FIGURE_COST};

/* Values stand flush right and their intervals flush left, so that the ± signs line up. */
typedef struct {
    Readable value, interval;
} Cell;

typedef struct {
    const char *heading;
    Cell cells[G_N_ELEMENTS(SHOWN)][LINES_PER_FIGURE];
    int value_width, width;
} Column;

static bool is_fairness(Figure figure)
{
    return figure == FIGURE_USER_FAIRNESS || figure == FIGURE_QUEUE_FAIRNESS;
}

static bool is_shown(const Comparison *comparison, Figure figure)
{
    for (int scheduler = 0; scheduler < comparison->schedulers; scheduler++)
        if (form_is_telling(&FIGURES[figure], comparison_mean(comparison, scheduler, figure).mean))
            return true;
    return false;
}

static int width_of(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

static G_GNUC_PRINTF(1, 2) Readable phrase(const char *format, ...)
{
    Readable out;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(out.text, sizeof out.text, format, arguments);
    va_end(arguments);
    return out;
}

static Readable format_value(Figure figure, double value)
{
    if (is_fairness(figure))
        return phrase("%.3f", value);
    return FIGURES[figure].share ? phrase("%.1f%%", 100 * value) : figure_format(figure, value);
}

/* Two or three digits say all there is to say about an uncertainty. */
static Readable format_interval(Readable size)
{
    char *unit = NULL;
    const double number = g_ascii_strtod(size.text, &unit);
    if (*unit == '%' || g_str_equal(unit, " pt") || number >= 1000 ||
        g_str_equal(size.text, "0.000"))
        return phrase(" ± %s", size.text);
    return phrase(number < 10 ? " ± %.2g%s" : " ± %.0f%s", number, unit);
}

static Cell mean_cell(const Comparison *comparison, int scheduler, Figure figure)
{
    const Estimate own = comparison_mean(comparison, scheduler, figure);
    if (own.runs == 0)
        return (Cell){phrase("%s", comparison_failures(comparison, scheduler) == comparison->seeds
                                       ? "failed"
                                       : "-")};
    Cell cell = {format_value(figure, own.mean)};
    const bool in_seconds =
        FIGURES[figure].kind == SLOTSIM_SECONDS && own.mean >= 1 && own.ci95 < 1;
    if (own.runs > 1)
        cell.interval = in_seconds ? phrase(" ± %.2f s", own.ci95)
                                   : format_interval(format_value(figure, own.ci95));
    return cell;
}

/* A percentage of a profit, which may be negative, or of nothing would mislead. */
static Readable format_change(Figure figure, double size, double baseline)
{
    if (FIGURES[figure].share)
        return phrase("%.1f pt", 100 * size);
    if (is_fairness(figure))
        return format_value(figure, size);
    if (figure == FIGURE_PROFIT || baseline <= 0)
        return figure_format(figure, size);
    return phrase("%.1f%%", 100 * size / baseline);
}

static Cell difference_cell(const Comparison *comparison, int scheduler, Figure figure)
{
    const Estimate change = comparison_difference(comparison, scheduler, figure);
    if (change.runs == 0)
        return (Cell){0};
    const double baseline = comparison_baseline(comparison, scheduler, figure);
    /* Sums taken in another order differ in their last digits, which is no finding. */
    const double rounding = 1e-12 * fabs(baseline), size = fabs(change.mean);
    if (size <= rounding && (change.runs == 1 || change.ci95 <= rounding))
        return (Cell){phrase("same")};
    Cell cell = {
        phrase("%c%s", change.mean < 0 ? '-' : '+', format_change(figure, size, baseline).text)};
    if (change.runs > 1)
        cell.interval =
            phrase("%s%s", format_interval(format_change(figure, change.ci95, baseline)).text,
                   size > change.ci95 ? " *" : "");
    return cell;
}

static void fill_column(Column *column, const Comparison *comparison, int scheduler)
{
    column->heading = comparison_label(comparison, scheduler);
    int interval_width = 0;
    for (size_t row = 0; row < G_N_ELEMENTS(SHOWN); row++) {
        if (!is_shown(comparison, SHOWN[row]))
            continue;
        Cell *cells = column->cells[row];
        cells[0] = mean_cell(comparison, scheduler, SHOWN[row]);
        if (SHOWN[row] == FIGURE_MAKESPAN_BOUND) /* a yardstick, and no outcome to test */
            cells[0].interval = (Readable){0};
        else
            cells[1] = difference_cell(comparison, scheduler, SHOWN[row]);
        for (int line = 0; line < LINES_PER_FIGURE; line++) {
            column->value_width = MAX(column->value_width, width_of(cells[line].value.text));
            interval_width = MAX(interval_width, width_of(cells[line].interval.text));
        }
    }
    column->value_width = MAX(column->value_width, width_of(column->heading) - interval_width);
    column->width = column->value_width + interval_width;
}

/* A long heading runs on over the intervals. */
static void append_cell(GString *line, const Column *column, const char *value, const char *rest)
{
    const int before = MAX(0, column->value_width - width_of(value));
    const int after = column->width - before - width_of(value) - width_of(rest);
    g_string_append_printf(line, "%*s%s%s%*s", before, "", value, rest, after + GAP, "");
}

/* In a run's summary, some labels lean on the row above; here that would be a difference. */
static const char *label_of(Figure figure)
{
    static const char *const own[FIGURE_COUNT] = {[FIGURE_CROSS_SITE_BYTES] = "Cross-site data",
                                                  [FIGURE_ALWAYS_ON_ENERGY] = "Always-on energy"};
    return own[figure] ? own[figure] : FIGURES[figure].label;
}

static void print_line(FILE *stream, const char *label, GString *line)
{
    if (*g_strchomp(line->str))
        print_row(stream, label, "%s", line->str);
    g_string_truncate(line, 0);
}

static void print_columns(const Comparison *comparison, const Column *columns, int count,
                          FILE *stream)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        append_cell(line, &columns[i], columns[i].heading, "");
    print_line(stream, "", line);
    for (size_t row = 0; row < G_N_ELEMENTS(SHOWN); row++) {
        const char *labels[LINES_PER_FIGURE] = {label_of(SHOWN[row]), "  difference"};
        for (int k = 0; k < LINES_PER_FIGURE && is_shown(comparison, SHOWN[row]); k++) {
            for (int i = 0; i < count; i++) {
                const Cell *cell = &columns[i].cells[row][k];
                append_cell(line, &columns[i], cell->value.text, cell->interval.text);
            }
            print_line(stream, labels[k], line);
        }
    }
    fputc('\n', stream);
}

/* Columns that the page cannot hold continue below. */
static void print_table(const Comparison *comparison, FILE *stream)
{
    const int count = comparison->schedulers;
    g_autofree Column *columns = g_new0(Column, count);
    for (int scheduler = 0; scheduler < count; scheduler++)
        fill_column(&columns[scheduler], comparison, scheduler);
    for (int first = 0, next = 1; first < count; first = next++) {
        int width = ROW_LABEL_WIDTH + 1 + columns[first].width;
        for (; next < count && width + GAP + columns[next].width <= PAGE_WIDTH; next++)
            width += GAP + columns[next].width;
        print_columns(comparison, &columns[first], next - first, stream);
    }
}

static void print_key(const Comparison *comparison, FILE *stream)
{
    const Scenario *first = &comparison->records[0].scenario;
    g_autofree char *model = parameter_choice(&MODEL_PARAMETER, first->model);
    if (comparison->seeds == 1)
        print_row(stream, "Seed", "%u, %s model; --seeds N adds 95%% intervals", first->seed,
                  model);
    else
        print_row(stream, "Seeds", "%u to %u, %s model; means ± their 95%% intervals", first->seed,
                  first->seed + (uint32_t)(comparison->seeds - 1), model);
    if (comparison->schedulers > 1)
        print_row(stream, "Differences", "from %s%s", first->scheduler->label,
                  comparison->seeds > 1 ? ", seed by seed; * where the interval excludes zero"
                                        : "");
}

static void print_own_figures(const Comparison *comparison, int scheduler, FILE *stream)
{
    const slotsim_scheduler *policy = comparison_policy(comparison, scheduler);
    for (int figure = FIGURE_COUNT; figure < figure_count(policy); figure++) {
        const FigureForm form = figure_form(policy, figure);
        const double mean = comparison_mean(comparison, scheduler, figure).mean;
        if (form_is_telling(&form, mean))
            print_row(stream, form.label, "%s under %s", form_format(&form, mean).text,
                      comparison_label(comparison, scheduler));
    }
}

static void print_caveats(const Comparison *comparison, int scheduler, FILE *stream)
{
    const char *label = comparison_label(comparison, scheduler);
    const Estimate vanished = comparison_mean(comparison, scheduler, FIGURE_VANISHED_WORK_RATIO);
    if (vanished.runs > 0)
        print_row(stream, FIGURES[FIGURE_VANISHED_WORK_RATIO].label,
                  "%s left out %s of the work in %s, merging by the paper's accounting", label,
                  figure_format(FIGURE_VANISHED_WORK_RATIO, vanished.mean).text,
                  counted(vanished.runs, "run").text);
    const int failures = comparison_failures(comparison, scheduler);
    if (failures > 0)
        print_row(stream, "Failed", "%s in %d of %s%s", label, failures,
                  counted(comparison->seeds, "run").text,
                  failures < comparison->seeds ? "; its figures are of the others" : "");
}

void comparison_print(const Comparison *comparison, FILE *stream)
{
    if (comparison_has(comparison, FIGURE_MAKESPAN))
        print_table(comparison, stream);
    print_key(comparison, stream);
    for (int scheduler = 0; scheduler < comparison->schedulers; scheduler++) {
        print_own_figures(comparison, scheduler, stream);
        print_caveats(comparison, scheduler, stream);
    }
}
