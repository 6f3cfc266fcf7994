/* Our readers, each behind one function that takes any bytes. */
#ifndef FUZZ_READERS_H
#define FUZZ_READERS_H

#include "model/error.h"

typedef struct {
    const char *name; /* NULL ends the list */
    /* Aborts if what it read is unsound. The file is alone in a scratch folder. */
    bool (*read)(const char *file, GError **error);
} FuzzReader;

extern const FuzzReader FUZZ_READERS[];

/* Whether the reader accepts the bytes. Aborts if it refuses them without naming the file. */
bool fuzz_feed(const FuzzReader *reader, const void *bytes, size_t size);

#endif
