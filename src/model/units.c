#include "model/units.h"

#include <math.h>
#include <string.h>

#include "model/error.h"

typedef struct {
    const char *name;
    double scale;
} Unit;

static const Unit TIMES[] = {
    {"s", 1},  {"sec", 1},  {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9},  {"ps", 1e-12},
    {"m", 60}, {"min", 60}, {"h", 3600},  {"d", 86400}, {"w", 604800}, {NULL, 0},
};

static const Unit PREFIXES[] = {
    {"", 1},        {"k", 1e3},     {"M", 1e6},     {"G", 1e9},     {"T", 1e12},    {"P", 1e15},
    {"E", 1e18},    {"Z", 1e21},    {"Y", 1e24},    {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30},
    {"Ti", 0x1p40}, {"Pi", 0x1p50}, {"Ei", 0x1p60}, {"kilo", 1e3},  {"mega", 1e6},  {"giga", 1e9},
    {"tera", 1e12}, {"peta", 1e15}, {"exa", 1e18},  {NULL, 0},
};

static const char *const EXAMPLES[] = {
    [SLOTSIM_COUNT] = "a whole number such as 20",
    [SLOTSIM_NUMBER] = "a number such as 0.5",
    [SLOTSIM_SECONDS] = "a time such as 30s, 500ms, 10min or 2h",
    [SLOTSIM_BYTES] = "a size such as 64MiB or 1GB (B is bytes, b is bits)",
    [SLOTSIM_FLOP] = "flop such as 500Mf or 30Gf",
    [SLOTSIM_BYTE_RATE] = "a rate such as 125MBps or 1Gbps (B is bytes, b is bits)",
    [SLOTSIM_WATTS] = "a power such as 100W or 1.2kW",
    [SLOTSIM_JOULES] = "an energy such as 500J or 2.5MJ",
};

static double time_scale(const char *unit)
{
    for (const Unit *time = TIMES; time->name; time++)
        if (g_ascii_strcasecmp(unit, time->name) == 0)
            return time->scale;
    return NAN;
}

/* Letter case is free, except that it tells bytes from bits. Bits must therefore be spelt exactly:
 * whoever types "64mb" probably means bytes. */
static double prefixed_scale(const char *unit, const char *base, double scale)
{
    const size_t length = strlen(unit), base_length = strlen(base);
    if (length < base_length)
        return NAN;
    const size_t prefix_length = length - base_length;
    const char *ending = unit + prefix_length;
    if (g_ascii_strcasecmp(ending, base) != 0 ||
        (g_ascii_tolower(base[0]) == 'b' && ending[0] != base[0]))
        return NAN;
    int (*const compare)(const char *, const char *, size_t) =
        base[0] == 'b' ? strncmp : g_ascii_strncasecmp;
    for (const Unit *prefix = PREFIXES; prefix->name; prefix++)
        if (strlen(prefix->name) == prefix_length &&
            compare(unit, prefix->name, prefix_length) == 0)
            return prefix->scale * scale;
    return NAN;
}

/* NaN for an unknown unit; fmax picks whichever spelling matched. */
static double unit_scale(const char *unit, slotsim_kind kind)
{
    if (!*unit)
        return 1;
    switch (kind) {
    case SLOTSIM_SECONDS:
        return time_scale(unit);
    case SLOTSIM_BYTES:
        return fmax(prefixed_scale(unit, "B", 1), prefixed_scale(unit, "b", 0.125));
    case SLOTSIM_BYTE_RATE:
        return fmax(prefixed_scale(unit, "Bps", 1), prefixed_scale(unit, "bps", 0.125));
    case SLOTSIM_FLOP:
        return fmax(prefixed_scale(unit, "f", 1), prefixed_scale(unit, "flops", 1));
    case SLOTSIM_WATTS:
        return prefixed_scale(unit, "W", 1);
    case SLOTSIM_JOULES:
        return prefixed_scale(unit, "J", 1);
    default:
        return NAN;
    }
}

/* "700.000" is 700 to some and 700000 to others. */
static bool may_be_grouped(const char *text, const char *end)
{
    text += strspn(text, " +-");
    const size_t whole = strspn(text, "0123456789");
    return *text != '0' && whole >= 1 && whole <= 3 && text[whole] == '.' &&
           strspn(text + whole + 1, "0123456789") == 3 && end == text + whole + 4;
}

bool units_parse(const char *text, slotsim_kind kind, double *value, GError **error)
{
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    const bool hexadecimal = strcspn(text, "xX") < (size_t)(end - text);
    if (end == text || hexadecimal || !isfinite(number))
        return fail(error, FAULT_INPUT, "not a number; write %s", EXAMPLES[kind]);
    const char *rest = end;
    while (*rest && g_unichar_isspace(g_utf8_get_char_validated(rest, -1)))
        rest = g_utf8_next_char(rest);
    if (*rest && strchr(",.'0123456789", *rest))
        return fail(error, FAULT_INPUT,
                    "not a number; use a decimal point and no grouping, and write %s",
                    EXAMPLES[kind]);

    char unit[16];
    g_strlcpy(unit, rest, sizeof unit);
    const double scale = unit_scale(g_strchomp(unit), kind);
    if (isnan(scale))
        return fail(error, FAULT_INPUT, "unknown unit '%s'; write %s", unit, EXAMPLES[kind]);
    if (kind == SLOTSIM_COUNT && may_be_grouped(text, end))
        return fail(error, FAULT_INPUT, "the point may group thousands; write plain digits");
    if (kind == SLOTSIM_COUNT && number != floor(number))
        return fail(error, FAULT_INPUT, "has a fraction; write %s", EXAMPLES[kind]);
    *value = number * scale + 0.0; /* adding zero turns -0 into 0 */
    return true;
}

bool units_named_in(const char *title)
{
    g_autofree char *valid = g_utf8_make_valid(title, -1);
    return g_regex_match_simple(
        "%|(?<![a-z])([kmgt]i?b(ps|its?)?|(kilo|mega|giga|tera)b[a-z]+|bits?|"
        "[mun]s|(milli|micro|nano)[a-z]*|min(ute)?s?|hours?|days?|percent)"
        "(?![a-z])",
        valid, G_REGEX_CASELESS, 0);
}

static Readable format_scaled(double value, double step, const char *const *units)
{
    for (; fabs(value) >= step && units[1]; units++)
        value /= step;
    Readable out;
    g_snprintf(out.text, sizeof out.text, "%.4g %s", value, *units);
    return out;
}

static Readable format_count(double value)
{
    Readable digits, out = {{0}};
    if (fabs(value) >= 1e15) {
        g_snprintf(out.text, sizeof out.text, "%.4g", value);
        return out;
    }
    const int length = g_snprintf(digits.text, sizeof digits.text, "%.0f", value);
    for (int i = 0, at = 0; i < length; i++) {
        if (i > (value < 0) && (length - i) % 3 == 0)
            out.text[at++] = ',';
        out.text[at++] = digits.text[i];
    }
    return out;
}

static Readable format_time(double seconds)
{
    Readable out;
    const double whole = round(seconds), minutes = round(seconds / 60);
    if (seconds > 0 && seconds < 1)
        g_snprintf(out.text, sizeof out.text, "%.4g ms", seconds * 1e3);
    else if (whole < 120)
        g_snprintf(out.text, sizeof out.text, "%.4g s", seconds);
    else if (whole < 3600)
        g_snprintf(out.text, sizeof out.text, "%.0f min %02.0f s", floor(whole / 60),
                   fmod(whole, 60));
    else if (minutes < 100 * 60)
        g_snprintf(out.text, sizeof out.text, "%.0f h %02.0f min", floor(minutes / 60),
                   fmod(minutes, 60));
    else
        g_snprintf(out.text, sizeof out.text, "%.4g d", seconds / 86400);
    return out;
}

Readable units_format(double value, slotsim_kind kind)
{
    static const char *const sizes[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL};
    static const char *const flop[] = {"f", "kf", "Mf", "Gf", "Tf", "Pf", "Ef", "Zf", NULL};
    static const char *const rates[] = {"Bps", "kBps", "MBps", "GBps", "TBps", "PBps", NULL};
    static const char *const watts[] = {"W", "kW", "MW", "GW", NULL};
    static const char *const joules[] = {"J", "kJ", "MJ", "GJ", "TJ", "PJ", NULL};
    switch (kind) {
    case SLOTSIM_SECONDS:
        return format_time(value);
    case SLOTSIM_BYTES:
        return format_scaled(value, 1024, sizes);
    case SLOTSIM_FLOP:
        return format_scaled(value, 1000, flop);
    case SLOTSIM_BYTE_RATE:
        return format_scaled(value, 1000, rates);
    case SLOTSIM_WATTS:
        return format_scaled(value, 1000, watts);
    case SLOTSIM_JOULES:
        return format_scaled(value, 1000, joules);
    default:
        break;
    }
    if (kind == SLOTSIM_COUNT || fabs(value) >= 1000)
        return format_count(value);
    Readable out;
    g_snprintf(out.text, sizeof out.text, "%.4g", value);
    return out;
}
