#include "experiment/isolate.h"

#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "experiment/child.h"
#include "experiment/memory.h"
#include "experiment/plugin_watch.h"
#include "model/interruption.h"
#include "sim/simulation.h"

enum { MOST_OUTPUT_BYTES = 1 << 16 };

typedef struct {
    Progress progress;
    bool returned; /* from the work, whether or not it succeeded */
    int fault;     /* 0 on success */
    char message[MOST_MESSAGE_BYTES];
    alignas(max_align_t) char result[];
} Shared;

static _Noreturn void be_child(const Scenario *scenario, const Isolated *job, Shared *shared,
                               int output)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* an abort is how SimGrid reports bad input */
    setlocale(LC_ALL, "C"); /* for threads too, which would take the program's own */
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0); /* a plug-in may print, and then crash */

    GError *error = NULL;
    if (!job->work(scenario, &shared->progress, shared->result, &error)) {
        shared->fault = error->code;
        g_strlcpy(shared->message, error->message, sizeof shared->message);
        g_error_free(error);
    }
#ifdef __SANITIZE_ADDRESS__
    if (!shared->fault) /* _exit would skip the check; SimGrid leaks what it fails to load */
        __lsan_do_leak_check();
#endif
    shared->returned = true;
    _exit(0);
}

/* Gathers the child's output until it ends. False if it must be stopped. */
static bool attend(const Child *child, const Scenario *scenario, const Shared *shared,
                   const Watcher *watcher, GString *output, GError **error)
{
    PluginWatch watch = {0};
    for (ssize_t got = -1; got != 0;) {
        char chunk[4096];
        const bool ready = poll(&(struct pollfd){child->channel, POLLIN}, 1, WATCH_INTERVAL_MS) > 0;
        got = ready ? read(child->channel, chunk, sizeof chunk) : -1;
        if (got != 0 && watcher && watcher->weigh)
            watcher->weigh(watcher->self, memory_held_bytes(child->id));
        if (got > 0 && scenario_has_plugin(scenario) && shared->progress.hook_calls > 0)
            fwrite(chunk, 1, (size_t)got, stderr); /* what its author prints to debug it */
        if (got > 0 && output->len < MOST_OUTPUT_BYTES)
            g_string_append_len(output, chunk, got);
        if (watcher && !watcher->keep_going(watcher->self, &shared->progress))
            return fail_as_interrupted(error);
        if (!plugin_watch(&watch, scenario, &shared->progress, error))
            return false;
    }
    return true;
}

static bool judge(const Scenario *scenario, const Shared *shared, int status, GString *output,
                  GError **error)
{
    if (shared->returned && shared->fault == 0)
        return true;
    if (shared->returned && shared->message[0])
        return fail(error, (Fault)shared->fault, "%s", shared->message);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return fail(error, FAULT_RUN, "the simulation was killed, perhaps for lack of memory");
    if (!plugin_is_innocent(scenario, &shared->progress, status, error))
        return false;
    if (WIFSIGNALED(status) && output->len == 0)
        g_string_assign(output, g_strsignal(WTERMSIG(status)));
    return simulation_fail_after_abort(scenario, &shared->progress, output->str, error);
}

static bool run_child(const Scenario *scenario, const Isolated *job, Shared *shared,
                      const Watcher *watcher, GError **error)
{
    Child child;
    if (!child_start(&child, error))
        return false;
    if (child.id == 0)
        be_child(scenario, job, shared, child.channel);
    g_autoptr(GString) output = g_string_new(NULL);
    const bool attended = attend(&child, scenario, shared, watcher, output, error);
    if (!attended)
        kill(child.id, SIGKILL);
    double peak_bytes = 0;
    const int status = child_finish(&child, &peak_bytes);
    if (watcher && watcher->weigh)
        watcher->weigh(watcher->self, peak_bytes);
    return attended && judge(scenario, shared, status, output, error);
}

static bool is_uninterrupted(void *self G_GNUC_UNUSED, const Progress *progress G_GNUC_UNUSED)
{
    return !interruption_waits();
}

const Watcher UNTIL_INTERRUPTED = {is_uninterrupted};

bool fail_as_interrupted(GError **error)
{
    return fail(error, FAULT_RUN, "interrupted; nothing was written");
}

bool isolate(const Scenario *scenario, const Isolated *job, const Watcher *watcher, GError **error)
{
    const size_t size = sizeof(Shared) + job->result_size;
    Shared *shared = child_share_memory(size, error);
    if (!shared)
        return false;
    if (job->result)
        memcpy(shared->result, job->result, job->result_size);
    const bool done = run_child(scenario, job, shared, watcher, error);
    if (job->result)
        memcpy(job->result, shared->result, job->result_size);
    munmap(shared, size);
    return done;
}
