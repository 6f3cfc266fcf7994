#include "experiment/runner.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The answer follows, or the error's message if there is a fault. */
typedef struct {
    size_t fault, length;
} Reply;

typedef enum { SEND, RECEIVE } Direction;

/* False if the other end has gone. */
static bool transfer(int channel, Direction direction, void *data, size_t length)
{
    for (char *rest = data; length > 0;) {
        const ssize_t moved = direction == SEND ? send(channel, rest, length, MSG_NOSIGNAL)
                                                : recv(channel, rest, length, 0);
        if (moved == 0 || (moved < 0 && errno != EINTR))
            return false;
        rest += MAX(moved, 0);
        length -= (size_t)MAX(moved, 0);
    }
    return true;
}

static bool relay_progress(void *self, const Progress *progress)
{
    Gauges *gauges = self;
    gauges->progress = *progress;
    return !gauges->stop;
}

static void relay_memory(void *self, double bytes)
{
    Gauges *gauges = self;
    gauges->peak_bytes = fmax(gauges->peak_bytes, bytes);
}

static _Noreturn void be_runner(const Runner *runner, RunnerWork *work, void *self)
{
    const int channel = runner->process.channel;
    const Watcher watcher = {relay_progress, runner->gauges, relay_memory};
    for (int run = 0; transfer(channel, RECEIVE, &run, sizeof run);) {
        g_autoptr(GString) answer = g_string_new(NULL);
        g_autoptr(GError) error = NULL;
        if (!work(self, run, &watcher, answer, &error))
            g_string_assign(answer, error->message);
        Reply reply = {error ? (size_t)error->code : 0, answer->len};
        transfer(channel, SEND, &reply, sizeof reply);
        transfer(channel, SEND, answer->str, answer->len);
    }
    _exit(0);
}

bool runner_start(Runner *runner, RunnerWork *work, void *self, GError **error)
{
    Child process;
    if (!child_start(&process, error))
        return false;
    runner->process = process;
    if (process.id == 0)
        be_runner(runner, work, self);
    return true;
}

void runner_hand(const Runner *runner, int run)
{
    *runner->gauges = (Gauges){0};
    transfer(runner->process.channel, SEND, &run, sizeof run); /* a death shows in the answer */
}

static int finish(Runner *runner)
{
    /* Runners started later hold copies of this end, so closing it would tell this one nothing. */
    shutdown(runner->process.channel, SHUT_WR);
    const int status = child_finish(&runner->process, NULL);
    runner->process = (Child){0};
    return status;
}

bool runner_await(Runner *runner, GString *answer, GError **error)
{
    const int channel = runner->process.channel;
    Reply reply;
    if (transfer(channel, RECEIVE, &reply, sizeof reply) &&
        transfer(channel, RECEIVE, g_string_set_size(answer, reply.length)->str, reply.length))
        return reply.fault == 0 || fail(error, (Fault)reply.fault, "%s", answer->str);
    const int status = finish(runner);
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
        return fail(error, FAULT_RUN, "the process in charge of the simulation crashed: %s",
                    g_strsignal(WTERMSIG(status)));
    return fail(error, FAULT_RUN, "the process in charge of the simulation was killed");
}

void runner_end(Runner *runner)
{
    if (runner->process.id != 0)
        finish(runner);
}
