/* Splits the lines of a text into words, passing over blank lines and remarks after #. */
#ifndef FORMATS_WORDS_H
#define FORMATS_WORDS_H

#include <slotsim/parameter.h>

#include "formats/source.h"

typedef struct {
    Origin origin; /* of the current line */
    const char *separators;
    Lines lines;
    GString *line;
    char *rest;
} Words;

Words words_open(const Source *source, const char *separators);
void words_close(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_close)

/* Moves to the next line that has a word. False at the end of the text. */
bool words_next_line(Words *words);
/* NULL at the end of the line. */
char *words_next(Words *words);
/* Reads the line's next word as this parameter. */
bool words_number(Words *words, const slotsim_parameter *parameter, double *value, GError **error);

#endif
