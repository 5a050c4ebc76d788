#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *system_variable(const char *name)
{
    const char *value = getenv(name);

    return value != NULL ? value : "";
}

/* Writing to a device or a FIFO overwrites nothing. */
static bool is_stream(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode));
}

bool system_may_create(const char *path, bool force, struct error *error)
{
    return force || access(path, F_OK) != 0 || is_stream(path) ||
           error_set(error, "%s: it already exists; give --force to overwrite it, or another name",
                     path);
}

int system_create(const char *path, bool force, struct error *error)
{
    if (!system_may_create(path, force, error))
        return -1;

    const int fd = open(path,
                        O_WRONLY | O_CLOEXEC | O_NOCTTY |
                            (is_stream(path) ? 0 : O_CREAT | (force ? O_TRUNC : O_EXCL)),
                        0666);
    if (fd < 0)
        error_set(error, "%s: cannot be written: %s", path, strerror(errno));
    return fd;
}

bool system_same_file(const char *a, const char *b)
{
    struct stat first, second;

    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
