/* The part of os/file.h that is the same on every system. */
#include "os/file.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"

bool file_is(const char *path, enum file_kind kind)
{
    struct file_status status;

    return file_status_of(path, &status) && status.kind == kind;
}

FILE *file_stream(int fd, const char *mode)
{
    FILE *stream = fd >= 0 ? fdopen(fd, mode) : NULL;

    if (fd >= 0 && stream == NULL)
        file_close(fd);
    return stream;
}

/* Writing to a device or a FIFO overwrites nothing. */
static bool is_stream(const char *path)
{
    return file_is(path, FILE_DEVICE) || file_is(path, FILE_PIPE);
}

/* Whether a file that is not there could be made. If not, errno says why. */
static bool has_writable_folder(const char *path)
{
    const char *name = text_base_name(path);
    char folder[PATH_SIZE];

    text_format(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    return name[0] != '\0' && file_has_access_to_write(folder);
}

static bool is_writable(const char *path)
{
    if (file_is(path, FILE_FOLDER)) {
        errno = EISDIR;
        return false;
    }
    return file_has_access_to_write(path) || (errno == ENOENT && has_writable_folder(path));
}

bool file_may_create(const char *path, bool force, struct error *error)
{
    struct file_status status;

    if (!force && file_status_of_entry(path, &status) && !is_stream(path))
        return error_set(
            error, "%s: it already exists; give --force to overwrite it, or another name", path);
    return is_writable(path) ||
           error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}

int file_create(const char *path, bool force, struct error *error)
{
    if (!file_may_create(path, force, error))
        return -1;

    const enum file_opening opening = force ? OPENING_REPLACING : OPENING_NEW;
    const int fd = file_open_to_write(path, is_stream(path) ? OPENING_EXISTING : opening);
    if (fd < 0)
        error_set(error, "%s: cannot be written: %s", path, strerror(errno));
    return fd;
}

bool file_replace(const char *path, const char *text, size_t length)
{
    char draft[PATH_SIZE];
    const int fd = file_open_draft(path, draft);

    if (fd < 0)
        return false;

    const bool is_written = file_write(fd, text, length);
    if (file_close(fd) && is_written && file_rename(draft, path))
        return true;

    const int fault = errno;
    file_remove(draft);
    errno = fault;
    return false;
}
