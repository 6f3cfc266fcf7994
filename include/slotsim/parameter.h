/* A parameter is declared once; parsing, range checks and help all follow from the declaration. */
#ifndef SLOTSIM_PARAMETER_H
#define SLOTSIM_PARAMETER_H

typedef enum slotsim_kind {
    SLOTSIM_COUNT,     /* a whole number */
    SLOTSIM_NUMBER,    /* a number without a unit */
    SLOTSIM_SECONDS,   /* 3s, 10min */
    SLOTSIM_BYTES,     /* 64MiB */
    SLOTSIM_FLOP,      /* 30Gf; also speeds, per second */
    SLOTSIM_BYTE_RATE, /* 125MBps, 1Gbps */
    SLOTSIM_CHOICE,    /* one word of `choices`; the value is its position */
    /* Paths. A scheduler may have one: its value is NaN, and its content is in slotsim_get_queue.
     */
    SLOTSIM_FAIR_FILE,
    SLOTSIM_CAPACITY_FILE,
    SLOTSIM_WATTS,  /* 100W */
    SLOTSIM_JOULES, /* 2.5MJ */
} slotsim_kind;

typedef struct slotsim_parameter {
    const char *name; /* NULL ends a list of parameters */
    slotsim_kind kind;
    const char *fallback; /* the default, as a user would type it; NULL makes it NaN */
    double min, max;      /* inclusive, in base units */
    const char *help;
    const char *choices; /* separated by spaces */
} slotsim_parameter;

#endif
