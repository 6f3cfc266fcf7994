#include "formats/words.h"

#include <string.h>

#include "model/parameters.h"

Words words_open(const Source *source, const char *separators)
{
    return (Words){{source->file, 0}, separators, {source->text}, g_string_new(NULL)};
}

void words_close(Words *words)
{
    g_string_free(words->line, true);
}

bool words_next_line(Words *words)
{
    while (lines_next(&words->lines, words->line)) {
        g_string_truncate(words->line, strcspn(words->line->str, "#"));
        words->origin.line = words->lines.number;
        words->rest = words->line->str + strspn(words->line->str, words->separators);
        if (*words->rest)
            return true;
    }
    return false;
}

char *words_next(Words *words)
{
    return strtok_r(words->rest, words->separators, &words->rest);
}

bool words_number(Words *words, const slotsim_parameter *parameter, double *value, GError **error)
{
    const char *word = words_next(words);
    if (!word)
        return fail_at(error, words->origin,
                       "the line ends with no value for %s; complete it, or get the file again if "
                       "it is truncated",
                       parameter->name);
    return parameter_parse(parameter, word, value, error) || fail_within(error, words->origin);
}
