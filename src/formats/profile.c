#include "formats/profile.h"

#include <math.h>
#include <string.h>

#include "formats/source.h"
#include "model/limits.h"
#include "model/parameters.h"
#include "model/units.h"

static const slotsim_parameter TIME = {"time", SLOTSIM_SECONDS, .max = MOST_SECONDS};
static const slotsim_parameter VALUE = {"value", SLOTSIM_NUMBER, .max = MOST_FLOP};

enum { MOST_WORDS = 6 };

/* SimGrid's distributions, for a profile that starts with STOCHASTIC. */
static const slotsim_parameter LAW = {
    "distribution", SLOTSIM_CHOICE,
    .choices = "DET EXP EXPONENTIAL UNIF UNIFORM NORM NORMAL GAUSS GAUSSIAN"};
enum { FIRST_LAW_OF_TWO_NUMBERS = 3 };

typedef struct {
    GString *out;
    int points;
    double last_time, period, pause, peak;
    bool loops, stochastic;
} Cleaner;

static void append_number(GString *out, double value, char after)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_c(g_string_append(out, g_ascii_dtostr(digits, sizeof digits, value)), after);
}

/* Copies a distribution and moves past it. `scale` grows by its numbers. */
static bool copy_law(Cleaner *cleaner, char ***words, double *scale, char after, GError **error)
{
    double law = 0, number = 0;
    if (**words && !parameter_parse(&LAW, *(*words)++, &law, error))
        return false;
    g_autofree char *name = parameter_choice(&LAW, law);
    g_string_append_printf(cleaner->out, "%s ", name);
    for (int left = law < FIRST_LAW_OF_TWO_NUMBERS ? 1 : 2; left > 0; left--) {
        if (!**words)
            return fail(error, FAULT_INPUT,
                        "expected a delay's and a value's distribution, as in 'DET 10 UNIF 0.5 1'");
        if (!parameter_parse(&VALUE, *(*words)++, &number, error))
            return false;
        append_number(cleaner->out, number, left > 1 ? ' ' : after);
        *scale += number;
    }
    return true;
}

static bool clean_random_point(Cleaner *cleaner, char **words, GError **error)
{
    cleaner->points++;
    cleaner->peak = NAN;
    return copy_law(cleaner, &words, &cleaner->last_time, ' ', error) &&
           copy_law(cleaner, &words, &cleaner->peak, '\n', error) &&
           (!*words || fail(error, FAULT_INPUT, "'%.30s' is one word too many; remove it", *words));
}

static bool clean_point(Cleaner *cleaner, char **words, GError **error)
{
    double time = 0, value = 0;
    if (!parameter_parse(&TIME, words[0], &time, error) ||
        !parameter_parse(&VALUE, words[1], &value, error))
        return false;
    if (time < cleaner->last_time)
        return fail(error, FAULT_INPUT, "time %s is before the line above; sort by time", words[0]);
    cleaner->last_time = time;
    cleaner->peak = fmax(cleaner->peak, value);
    cleaner->points++;
    append_number(cleaner->out, time, ' ');
    append_number(cleaner->out, value, '\n');
    return true;
}

static bool check_heading(char **words, GError **error)
{
    for (; *words; words++)
        if (units_named_in(*words))
            return fail(error, FAULT_INPUT,
                        "'%.30s' states another unit; write seconds, and a fraction of the speed "
                        "or bytes per second",
                        *words);
    return true;
}

static bool clean_line(Cleaner *cleaner, char *line, GError **error)
{
    char *words[MOST_WORDS + 2] = {0}, *rest = NULL;
    int count = 0;
    while (count <= MOST_WORDS && (words[count] = strtok_r(count ? NULL : line, " \t,;\"", &rest)))
        count++;
    if (count == 0)
        return true;
    if (cleaner->points == 0 && g_ascii_strcasecmp(words[0], "STOCHASTIC") == 0) {
        const bool loops = count > 1 && g_ascii_strcasecmp(words[1], "LOOP") == 0;
        g_string_append(cleaner->out, loops ? "STOCHASTIC LOOP\n" : "STOCHASTIC\n");
        cleaner->stochastic = true;
        cleaner->loops |= loops;
        return true;
    }
    if (cleaner->points == 0 && g_ascii_strncasecmp(words[0], "time", 4) == 0)
        return check_heading(words, error);

    if (cleaner->points > MOST_PROFILE_POINTS)
        return fail(error, FAULT_INPUT, "more than %d points; thin them out", MOST_PROFILE_POINTS);

    const bool is_period = g_ascii_strcasecmp(words[0], "PERIODICITY") == 0;
    const bool repeats = is_period || g_ascii_strcasecmp(words[0], "LOOPAFTER") == 0;
    if (cleaner->stochastic && !repeats)
        return clean_random_point(cleaner, words, error);
    if (count != 2)
        return fail(error, FAULT_INPUT, "expected a time and a value, as in '10 0.5'");
    if (!repeats)
        return clean_point(cleaner, words, error);
    cleaner->loops = true;
    return parameter_parse(&TIME, words[1], is_period ? &cleaner->period : &cleaner->pause, error);
}

static bool finish(Cleaner *cleaner, GError **error)
{
    if (cleaner->points == 0)
        return fail(error, FAULT_INPUT, "the profile is empty; add lines such as '10 0.5'");
    if (!cleaner->loops)
        return true;
    if (cleaner->period > 0 && (cleaner->pause > 0 || cleaner->stochastic))
        return fail(error, FAULT_INPUT, "PERIODICITY cannot go with %s; keep only LOOPAFTER",
                    cleaner->stochastic ? "STOCHASTIC" : "LOOPAFTER");
    const double pause =
        cleaner->period > 0 ? cleaner->period - cleaner->last_time : cleaner->pause;
    if (pause < 0 || cleaner->last_time + pause < 1e-6)
        return fail(error, FAULT_INPUT,
                    "the profile repeats before it has ended; raise PERIODICITY or LOOPAFTER");
    if (pause > 0 || !cleaner->stochastic)
        append_number(g_string_append(cleaner->out, "LOOPAFTER "), pause, '\n');
    return true;
}

bool profile_parse(const char *text, Origin origin, Profile *profile, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    Cleaner cleaner = {.out = out};
    Lines lines = {text, origin.line - 1};
    bool sound = true;
    while (sound && lines_next(&lines, line)) {
        char *content = g_strstrip(line->str);
        sound = *content == '#' || *content == '%' || clean_line(&cleaner, content, error);
    }
    if (!sound || !finish(&cleaner, error))
        return fail_within(error, (Origin){origin.file, lines.number});
    profile->text = g_strdup(out->str);
    profile->points = cleaner.points;
    profile->peak = cleaner.peak;
    return true;
}

bool profile_read(const char *name, Origin origin, Profile *profile, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(origin.file);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    const bool as_named = g_path_is_absolute(name) || (!g_file_test(beside, G_FILE_TEST_EXISTS) &&
                                                       g_file_test(name, G_FILE_TEST_EXISTS));
    g_autoptr(Source) source = source_read(as_named ? name : beside, error);
    if (!source)
        return fail_within(error, origin);
    if (!profile_parse(source->text, (Origin){source->file, 1}, profile, error))
        return false;
    profile->file = source->file;
    profile->sha256 = source_sha256(source);
    return true;
}
