#include "experiment/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool fail_to_start(int cause, GError **error)
{
    return fail(error, FAULT_RUN, "cannot start the simulation: %s", g_strerror(cause));
}

bool child_start(Child *child, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_to_start(errno, error);
    fflush(NULL); /* SimGrid may call exit, which would write our buffers a second time */
    const pid_t parent = getpid(), id = fork();
    const int cause = errno;
    *child = (Child){id, ends[id == 0]};
    close(ends[id != 0]);
    if (id < 0) {
        close(child->channel);
        return fail_to_start(cause, error);
    }
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(1);
    }
    return true;
}

int child_finish(const Child *child, double *peak_bytes)
{
    close(child->channel);
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child->id, &status, 0, &usage) < 0 && errno == EINTR)
        ;
    if (peak_bytes)
        *peak_bytes = 1024 * (double)usage.ru_maxrss;
    return status;
}

void *child_share_memory(size_t size, GError **error)
{
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED)
        return memory;
    fail_to_start(errno, error);
    return NULL;
}
