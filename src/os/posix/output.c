#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#define TERMINAL_PIECE_BYTES 256

int output_open_pipe(const char *path)
{
    const int fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);

    if (fd >= 0)
        return fd;
    return errno == ENXIO ? FILE_NOT_READY : FILE_FAILED;
}

size_t output_piece_bytes(int fd)
{
    struct file_status status;

    if (file_status_of_open(fd, &status) && status.kind == FILE_REGULAR)
        return SIZE_MAX;
    return file_is_terminal(fd) ? TERMINAL_PIECE_BYTES : PIPE_BUF;
}

int64_t output_write(int fd, const char *bytes, size_t size, int wait_ms)
{
    if (poll(&(struct pollfd){fd, POLLOUT, 0}, 1, wait_ms) <= 0)
        return FILE_NOT_READY;

    const ssize_t wrote = write(fd, bytes, size);
    if (wrote >= 0)
        return wrote;
    return errno == EAGAIN || errno == EINTR ? FILE_NOT_READY : FILE_FAILED;
}

static void interrupt(int number)
{
    (void)number;
}

void output_limit_waits(int wait_ms)
{
    const struct timeval period = {.tv_sec = wait_ms / 1000, .tv_usec = wait_ms % 1000 * 1000L};

    /* Without SA_RESTART, the signal ends the write. */
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

int output_fault(void)
{
    return errno;
}

void output_give_up(void)
{
    /* output_limit_waits holds for every write here. */
}
