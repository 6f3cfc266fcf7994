#include "report/page.h"

#include <string.h>

#include "output/whole_file.h"

extern const unsigned char REPORT_STYLE[]; /* from page/, which embed.cmake compiles in */

/* With no '<' in the data, no name can end the element that holds it. */
static int append_escaped(const char *text, size_t length, void *page)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '<')
            g_string_append(page, "\\u003c");
        else
            g_string_append_c((GString *)page, text[i]);
    }
    return 0;
}

/* Copies the template up to the marker, and returns what follows that. */
static const char *copy_until(GString *page, const char *template, const char *marker)
{
    const char *at = strstr(template, marker);
    g_assert(at);
    g_string_append_len(page, template, at - template);
    return at + strlen(marker);
}

static GString *compose(const unsigned char *template, const unsigned char *script,
                        const json_t *data)
{
    GString *page = g_string_new(NULL);
    const char *rest = copy_until(page, (const char *)template, "@STYLE@");
    g_string_append(page, (const char *)REPORT_STYLE);
    rest = copy_until(page, rest, "@DATA@");
    json_dump_callback(data, append_escaped, page, JSON_COMPACT | JSON_REAL_PRECISION(12));
    rest = copy_until(page, rest, "@SCRIPT@");
    g_string_append(page, (const char *)script);
    return g_string_append(page, rest);
}

bool page_write(const char *folder, const unsigned char *template, const unsigned char *script,
                const json_t *data, GError **error)
{
    g_autoptr(GString) page = compose(template, script, data);
    g_autofree char *path = g_build_filename(folder, "report.html", NULL);
    return write_whole_file(path, page->str, true, error);
}
