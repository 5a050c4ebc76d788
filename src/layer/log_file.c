#include "layer/log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "layer/files.h"
#include "layer/log_format.h"
#include "layer/settings.h"

#define OPEN_FLAGS (O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW)
#define MOST_LOGS 1000000
#define BLOCK_BYTES 4096

static struct {
    bool is_made;
    char path[PATH_MAX + NAME_MAX];
    struct statx identity;
    off_t set_aside_bytes;
    bool is_torn; /* part of a failed write is still there, after `whole_bytes` */
    off_t whole_bytes;
} file;
static _Atomic int descriptor = -1;

/* A game that has closed its standard output would otherwise print into the log. */
static int open_above_standard_files(int flags)
{
    const int fd = open(file.path, OPEN_FLAGS | flags, 0666);

    if (fd < 0 || fd > STDERR_FILENO)
        return fd;

    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (moved < 0)
        return fd;
    close(fd);
    return moved;
}

static bool make_file(void)
{
    for (int number = 1; number < MOST_LOGS; number++) {
        snprintf(file.path, sizeof file.path, "%s/" LAYER_LOG_PREFIX "%04d" LAYER_LOG_SUFFIX,
                 settings_get()->folder, number);

        const int fd = open_above_standard_files(O_CREAT | O_EXCL);
        if (fd >= 0) {
            file.is_made = true;
            status_of_descriptor(fd, &file.identity);
            descriptor = fd;
            return true;
        }
        if (errno != EEXIST)
            break;
    }
    return false;
}

static bool is_the_log(int fd, struct statx *status)
{
    return fd >= 0 && status_of_descriptor(fd, status) && is_same_file(status, &file.identity);
}

/* A game may close descriptors that are not its own, and then open a file of its own there. */
static bool find_file(struct statx *status)
{
    if (!file.is_made && !make_file())
        return false;
    if (is_the_log(descriptor, status))
        return true;
    descriptor = -1;

    const int fd = open_above_standard_files(O_NONBLOCK);
    if (is_the_log(fd, status)) {
        descriptor = fd;
        return true;
    }
    if (fd >= 0)
        close(fd);
    return false;
}

/* A write that is known to fit cannot be cut short, so no reader sees the file shrink. */
static bool make_room(off_t size_bytes, off_t wanted_bytes)
{
    const off_t rounded_bytes = (wanted_bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    struct rlimit limit;

    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)wanted_bytes > limit.rlim_cur)
        return false;
    if (wanted_bytes <= file.set_aside_bytes)
        return true;
    if (fallocate(descriptor, FALLOC_FL_KEEP_SIZE, size_bytes, rounded_bytes - size_bytes) != 0)
        return errno != ENOSPC && errno != EDQUOT;
    file.set_aside_bytes = rounded_bytes;
    return true;
}

static bool cut_torn_text(void)
{
    file.is_torn = ftruncate(descriptor, file.whole_bytes) != 0;
    file.set_aside_bytes = 0;
    return !file.is_torn;
}

bool log_file_append(const char *text, size_t length, size_t spare_bytes)
{
    struct statx status;

    if (!find_file(&status))
        return false;
    if (!file.is_torn)
        file.whole_bytes = (off_t)status.stx_size;
    else if (!cut_torn_text())
        return false;
    if (!make_room(file.whole_bytes, file.whole_bytes + (off_t)(length + spare_bytes)))
        return false;
    for (size_t done = 0; done < length;) {
        const ssize_t wrote = write(descriptor, text + done, length - done);

        if (wrote > 0) {
            done += (size_t)wrote;
        } else if (wrote == 0 || errno != EINTR) {
            if (done > 0)
                cut_torn_text();
            return false;
        }
    }
    return true;
}

void log_file_forget(void)
{
    struct statx status;
    const int fd = atomic_exchange(&descriptor, -1);

    if (is_the_log(fd, &status))
        close(fd);
    file.is_made = false;
    file.is_torn = false;
    file.set_aside_bytes = 0;
}
