/* libFuzzer's entry points. SLOTSIM_READER names the reader to feed. */
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

#include "fuzz/readers.h"

static const FuzzReader *reader = FUZZ_READERS;

/* libFuzzer keeps the input after an abort, but not after the trap that ends g_error. */
static void abort_on(int number G_GNUC_UNUSED)
{
    abort();
}

int LLVMFuzzerInitialize(int *count G_GNUC_UNUSED, char ***arguments G_GNUC_UNUSED)
{
    while (reader->name && g_strcmp0(reader->name, g_getenv("SLOTSIM_READER")) != 0)
        reader++;
    if (!reader->name)
        g_error("SLOTSIM_READER names no reader of tests/fuzz/readers.c");
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    signal(SIGTRAP, abort_on);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_feed(reader, bytes, size);
    return 0;
}
