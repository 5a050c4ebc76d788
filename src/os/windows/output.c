#include "os/output.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>

#include "os/file.h"
#include "os/windows/descriptor.h"

int output_open_pipe(const char *path)
{
    const int fd = file_open_to_write(path, OPENING_EXISTING);

    if (fd >= 0)
        return fd;
    return errno == ENOENT || errno == EBUSY ? FILE_NOT_READY : FILE_FAILED;
}

size_t output_piece_bytes(int fd)
{
    return descriptor_is_on_disk(fd) ? SIZE_MAX : PIPE_WRITER_BYTES;
}

int64_t output_write(int fd, const char *bytes, size_t size, int wait_ms)
{
    if (!descriptor_is_on_disk(fd))
        return descriptor_write_pipe(fd, bytes, size, wait_ms);
    return file_write(fd, bytes, size) ? (int64_t)size : FILE_FAILED;
}

static void CALLBACK interrupt(void *thread, BOOLEAN has_timed_out)
{
    (void)has_timed_out;
    CancelSynchronousIo(thread);
}

/* A console waits only while its user selects text, and a disk does not wait for a reader. */
void output_limit_waits(int wait_ms)
{
    static HANDLE timer, thread;

    if (timer != NULL)
        DeleteTimerQueueTimer(NULL, timer, INVALID_HANDLE_VALUE);
    timer = NULL;
    if (thread == NULL)
        thread = win32_duplicate(GetCurrentThread());
    if (wait_ms > 0 && descriptor_type(STANDARD_OUTPUT) == FILE_TYPE_PIPE)
        CreateTimerQueueTimer(&timer, NULL, interrupt, thread, (DWORD)wait_ms, (DWORD)wait_ms, 0);
}

void output_give_up(void)
{
    if (!descriptor_is_writing(STANDARD_OUTPUT))
        return;

    const int nothing = file_open_to_write("NUL", OPENING_EXISTING);
    descriptor_release(STANDARD_OUTPUT);
    _dup2(nothing, STANDARD_OUTPUT);
    file_close(nothing);
}

/* The C library reports a closed pipe and a cancelled write alike as EINVAL. */
int output_fault(void)
{
    if (errno == EINVAL)
        win32_fail_with(_doserrno);
    return errno;
}
