/* Threads for a policy's search. */
#include <math.h>
#include <stdatomic.h>

#include "model/cores.h"
#include "sim/state.h"

typedef struct {
    void (*work)(void *data, int piece);
    void *data;
    int count;
    atomic_int next;
} Pieces;

static void *take_pieces(void *shared)
{
    Pieces *pieces = shared;
    for (int piece = pieces->next++; piece < pieces->count; piece = pieces->next++)
        pieces->work(pieces->data, piece);
    return NULL;
}

void slotsim_parallel(const slotsim_context *sim, int count, void (*work)(void *data, int piece),
                      void *data)
{
    const double stated = sim_setting(sim, SET_THREADS);
    const int wanted = MIN(count, isnan(stated) ? usable_cores() : (int)stated);
    Pieces pieces = {work, data, count};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (int running = 1; running < wanted; running++) {
        GThread *thread = g_thread_try_new("search", take_pieces, &pieces, NULL);
        if (!thread) /* the others do its share */
            break;
        g_ptr_array_add(threads, thread);
    }
    take_pieces(&pieces);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}
