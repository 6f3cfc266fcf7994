/* GLib is given a line at a time: of a whole file it tells no line numbers, and lets a repeated key
 * replace the first without a word. */
#include "experiment/sweep/ini.h"

#include <string.h>

#include "model/limits.h"

enum { MOST_KEYS = 1000 }; /* in a section */

static void free_entry(void *entry)
{
    g_strfreev(((IniEntry *)entry)->words);
    g_free(entry);
}

static void free_section(void *self)
{
    IniSection *section = self;
    g_free(section->name);
    g_ptr_array_unref(section->entries);
    g_free(section);
}

static bool read_heading(GPtrArray *sections, const char *line, Origin origin, GError **error)
{
    g_autoptr(GKeyFile) parsed = g_key_file_new();
    if (!g_key_file_load_from_data(parsed, line, strlen(line), G_KEY_FILE_NONE, NULL))
        return fail_at(error, origin, "cannot read this heading; write [NAME] alone on its line");
    IniSection *section = g_new(IniSection, 1);
    *section = (IniSection){g_strstrip(g_key_file_get_start_group(parsed)),
                            g_ptr_array_new_with_free_func(free_entry), origin};
    g_ptr_array_add(sections, section);
    return true;
}

/* People put commas or semicolons between the items of a list as well as spaces. */
static char **split_words(const char *value)
{
    g_autofree char *line = g_strconcat(value, "\n", NULL);
    g_autoptr(GError) cause = NULL;
    char **words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, &cause))
        return cause->code == G_SHELL_ERROR_EMPTY_STRING ? g_new0(char *, 1) : NULL;
    char **kept = words;
    for (char **word = words; *word; word++) {
        if (g_str_has_suffix(*word, ",") || g_str_has_suffix(*word, ";"))
            (*word)[strlen(*word) - 1] = '\0';
        if (**word)
            *kept++ = *word;
        else
            g_free(*word);
    }
    *kept = NULL;
    return words;
}

static bool read_entry(IniSection *section, const char *line, Origin origin, GError **error)
{
    g_autoptr(GKeyFile) parsed = g_key_file_new();
    g_autofree char *text = g_strconcat("[line]\n", line, NULL);
    g_key_file_load_from_data(parsed, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, NULL);
    g_auto(GStrv) keys = g_key_file_get_keys(parsed, "line", NULL, NULL);
    if (!keys || !keys[0])
        return fail_at(error, origin,
                       "cannot read this line; write KEY = VALUE, or start a comment with #");
    g_autofree char *lower = g_ascii_strdown(keys[0], -1);
    const char *key = g_intern_string(lower);
    if (section->entries->len == MOST_KEYS)
        return fail_at(error, origin, "a section holds at most %d keys; remove some", MOST_KEYS);
    for (guint i = 0; i < section->entries->len; i++) {
        const IniEntry *earlier = section->entries->pdata[i];
        if (earlier->key == key)
            return fail_at(error, origin, "%s is also on line %d; keep one", key,
                           earlier->origin.line);
    }
    g_autofree char *value = g_key_file_get_value(parsed, "line", keys[0], NULL);
    const IniEntry entry = {key, split_words(value), origin};
    if (!entry.words)
        return fail_at(error, origin, "a quote is left open; close it");
    g_ptr_array_add(section->entries, g_memdup2(&entry, sizeof entry));
    return true;
}

static bool read_line(GPtrArray *sections, const char *line, Origin origin, GError **error)
{
    if (strchr("#;", *line)) /* or empty */
        return true;
    if (!g_utf8_validate(line, -1, NULL))
        return fail_at(error, origin, "this line is not UTF-8; save the file as UTF-8");
    if (*line == '[')
        return read_heading(sections, line, origin, error);
    if (sections->len == 0)
        return fail_at(error, origin,
                       "this line is in no section; begin with [experiment], and comments with #");
    return read_entry(sections->pdata[sections->len - 1], line, origin, error);
}

GPtrArray *ini_read(const Source *source, GError **error)
{
    if (!source_check_size(source, MOST_EXPERIMENT_BYTES, "an experiment", error))
        return NULL;
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(free_section);
    g_autoptr(GString) line = g_string_new(NULL);
    for (Lines lines = {source->text}; lines_next(&lines, line);) {
        g_string_replace(line, "\u00a0", " ", 0); /* which text copied from a page may hold */
        if (!read_line(sections, g_strstrip(line->str), (Origin){source->file, lines.number},
                       error))
            return NULL;
    }
    return g_steal_pointer(&sections);
}
