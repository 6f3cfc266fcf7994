/* Streaming XML for every reader: checked against a small grammar, with no entity, DTD or network
 * ever read. */
#ifndef FORMATS_XML_H
#define FORMATS_XML_H

#include <slotsim/parameter.h>

#include "formats/source.h"

/* Lists of names are separated by spaces. */
typedef struct {
    const char *name;     /* NULL ends a grammar */
    const char *parents;  /* "" for the root */
    const char *required; /* attributes */
    const char *optional;
    bool has_text;
} XmlRule;

enum { XML_MOST_ATTRIBUTES = 32 };

typedef struct {
    const char *name;
    int rule; /* its position in the grammar, or -1 without a grammar */
    int depth;
    Origin origin;
    int attribute_count;
    const char *keys[XML_MOST_ATTRIBUTES], *values[XML_MOST_ATTRIBUTES];
} XmlElement;

typedef struct {
    const XmlRule *grammar; /* NULL accepts anything */
    /* Returning false ends the walk: with an error if one is set, or else quietly. */
    bool (*start)(void *self, const XmlElement *element, GError **error);
    /* Optional. `text` is what stands in the element after its last child; no attribute is set. */
    bool (*end)(void *self, const XmlElement *element, const char *text, GError **error);
} XmlHandler;

extern const char XML_TEXT_BEFORE_ROOT[];

bool xml_walk(const Source *source, const XmlHandler *handler, void *self, GError **error);

/* Whether a list, separated by spaces, has the name. */
bool xml_lists(const char *list, const char *name);

/* By its name in any letter case, unless a grammar insists on one. NULL if absent. */
const char *xml_attribute(const XmlElement *element, const char *name);
/* The same, with an error if it is absent. */
const char *xml_require(const XmlElement *element, const char *name, GError **error);

/* Whether the attribute is there and is that word, in any letter case. */
bool xml_says(const XmlElement *element, const char *key, const char *word);

/* Reads the attribute named like the parameter. An absent one leaves `value` as it is. */
bool xml_quantity(const XmlElement *element, const slotsim_parameter *parameter, double *value,
                  GError **error);

#endif
