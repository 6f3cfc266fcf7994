/* Changes whole values and lines half of the time. Changed bytes seldom get past the syntax. */
#include <glib.h>
#include <stdint.h>
#include <string.h>

/* Weak, since the replay test links without libFuzzer. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static const char *const VALUES[] = {
    "",           "0",          "-1",   "1",    "2",    "0.5",  "1e-320", "1e-9",
    "100",        "1e6",        "1e9",  "1e13", "1e15", "1e18", "1e308",  "-1e308",
    "2147483647", "4294967296", "null", "true", "[]",   "{}",   "a",
};

/* The stretch around a random place that has none of the delimiters. */
static size_t pick(GRand *random, const GString *text, const char *delimiters, size_t *length)
{
    size_t start = (size_t)g_rand_int_range(random, 0, (int)text->len);
    while (start > 0 && !strchr(delimiters, text->str[start - 1]))
        start--;
    *length = strcspn(text->str + start, delimiters);
    return start;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    enum { EXTREME, OTHER_WORD, OTHER_LINE };
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    if (size == 0 || g_rand_boolean(random))
        return LLVMFuzzerMutate(bytes, size, room);
    g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)size);
    const int kind = g_rand_int_range(random, EXTREME, OTHER_LINE + 1);
    const char *delimiters = kind == OTHER_LINE ? "\n" : " \t\n\"'<>[]{},:;=";
    size_t length = 0, start = pick(random, text, delimiters, &length);
    g_autofree char *other = g_strndup(text->str + start, length);
    start = pick(random, text, delimiters, &length);
    for (int tries = 5; kind == EXTREME && tries > 0 && !g_ascii_isdigit(text->str[start]); tries--)
        start = pick(random, text, delimiters, &length);
    g_string_erase(text, (gssize)start, (gssize)length);
    g_string_insert(text, (gssize)start,
                    kind == EXTREME ? VALUES[g_rand_int_range(random, 0, G_N_ELEMENTS(VALUES))]
                                    : other);
    memcpy(bytes, text->str, MIN(text->len, room));
    return MIN(text->len, room);
}
