/* Streaming JSON for traces: one object is in memory at a time, and each value knows its line. */
#ifndef FORMATS_RECORDS_H
#define FORMATS_RECORDS_H

#include <slotsim/parameter.h>

#include "formats/source.h"

typedef enum { RECORD_NULL, RECORD_SCALAR, RECORD_OBJECT, RECORD_LIST } RecordType;

typedef struct RecordWalk RecordWalk;

/* A JSON value. What it holds follows it in memory. */
typedef struct {
    RecordType type;
    int span;         /* itself and all that it holds */
    const char *key;  /* its own, or that of its list; "" at the top */
    const char *text; /* of a string, number or truth value; otherwise NULL */
    size_t offset;
    RecordWalk *walk;
} Record;

typedef struct {
    /* Gets each object at the top of the file, or in a list there. */
    bool (*take)(void *self, const Record *object, GError **error);
    /* Optional: the keys, NULL-terminated, of lists in such an object that may be long. Their
     * objects go to `take_part` as they are read, and are not kept. */
    const char *const *long_lists;
    bool (*take_part)(void *self, const Record *object, GError **error);
} RecordHandler;

/* Reads the source's text from byte `from` on. */
bool records_walk(const Source *source, size_t from, const RecordHandler *handler, void *self,
                  GError **error);

Origin record_origin(const Record *record);

/* In what follows, a NULL record is an empty one, and a null value an absent one. Keys match in
 * any letter case. A value of the wrong type also counts as absent. That, or a key that is given
 * twice, fails the walk when the handler returns. */

const Record *record_member(const Record *object, const char *key);
const Record *record_holder(const Record *object, const char *key, RecordType type);
const char *record_text(const Record *object, const char *key);
/* The member named like the parameter, with or without quotes; or NaN. */
double record_number(const Record *object, const slotsim_parameter *parameter);
/* The value after `previous` in an object or list, the first after NULL, or NULL at the end. */
const Record *record_next(const Record *holder, const Record *previous);

#define FOR_EACH_RECORD(item, holder)                                                        \
    for (const Record *item##_holder = (holder), *(item) = record_next(item##_holder, NULL); \
         (item); (item) = record_next(item##_holder, item))

#endif
