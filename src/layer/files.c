#include "layer/files.h"

#include <fcntl.h>
#include <unistd.h>

#include "layer/settings.h"

bool status_of_path(const char *path, struct statx *status)
{
    return statx(AT_FDCWD, path, AT_STATX_DONT_SYNC, STATX_BASIC_STATS, status) == 0;
}

bool status_of_descriptor(int fd, struct statx *status)
{
    return statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_BASIC_STATS, status) == 0;
}

bool is_same_file(const struct statx *a, const struct statx *b)
{
    return a->stx_ino == b->stx_ino && a->stx_dev_major == b->stx_dev_major &&
           a->stx_dev_minor == b->stx_dev_minor;
}

int64_t modified_ns(const struct statx *status)
{
    return status->stx_mtime.tv_sec * NS_PER_S + status->stx_mtime.tv_nsec;
}

void read_start_of_file(const char *path, char *text, size_t size)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);

    text[0] = '\0';
    if (fd < 0)
        return;

    const ssize_t length = read(fd, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    close(fd);
}
