#include "model/history.h"

#include <math.h>

History *history_new(void)
{
    History *history = g_new(History, 1);
    *history = (History){
        .epoch_ms = NAN,
        .jobs = g_array_new(false, false, sizeof(RecordedJob)),
        .tasks = g_array_new(false, false, sizeof(RecordedTask)),
        .attempts = g_array_new(false, false, sizeof(RecordedAttempt)),
        .hosts = g_array_new(false, false, sizeof(RecordedHost)),
        .split_hosts = g_array_new(false, false, sizeof(int)),
        .host_index = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(1 << 16),
    };
    return history;
}

void history_free(History *history)
{
    if (!history)
        return;
    g_array_unref(history->jobs);
    g_array_unref(history->tasks);
    g_array_unref(history->attempts);
    g_array_unref(history->hosts);
    g_array_unref(history->split_hosts);
    g_hash_table_unref(history->host_index);
    g_string_chunk_free(history->strings);
    g_free(history);
}
