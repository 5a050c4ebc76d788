/* The part of os/file.h that is the same on every system. */
#include "os/file.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"
#include "os/directory.h"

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

static bool is_locked(const char *path)
{
    const int fd = file_is(path, FILE_REGULAR) ? file_open(path) : -1;
    const bool is_taken = fd >= 0 && !file_try_lock(fd);

    file_close(fd);
    return is_taken;
}

static bool refuse_locked(const char *path, struct error *error)
{
    return error_set(error, "%s: another frametail is recording into it; give another name", path);
}

static bool refuse_unwritable(const char *path, struct error *error)
{
    return error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}

static bool is_named_as_compressed(const char *path)
{
    static const char *const endings[] = {".gz", ".tgz", ".svgz", ".bz2", ".xz", ".zst", ".zip"};

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends_with(span_of(path), endings[i]))
            return true;
    return false;
}

bool file_may_create(const char *path, bool force, struct error *error)
{
    struct file_status status;

    if (is_named_as_compressed(path) && !is_stream(path))
        return error_set(error,
                         "%s: frametail writes no compressed files; give a name without that "
                         "ending, and run gzip on the file afterwards",
                         path);
    if (!force && file_status_of_entry(path, &status) && !is_stream(path))
        return error_set(
            error, "%s: it already exists; give --force to overwrite it, or another name", path);
    if (is_locked(path))
        return refuse_locked(path, error);
    return is_writable(path) || refuse_unwritable(path, error);
}

int file_create(const char *path, bool force, struct error *error)
{
    if (!file_may_create(path, force, error))
        return -1;

    const enum file_opening opening = force ? OPENING_ANY : OPENING_NEW;
    const int fd = file_open_to_write(path, is_stream(path) ? OPENING_EXISTING : opening);
    if (fd >= 0 && is_stream(path))
        return fd;
    if (fd >= 0 && !file_try_lock(fd))
        refuse_locked(path, error);
    else if (fd < 0 || !file_replace_ending(fd, 0, span_of("")))
        refuse_unwritable(path, error);
    else
        return fd;
    file_close(fd);
    return -1;
}

/* Write all through a descriptor, which it closes. After a failure, errno says why. */
static bool print_to(int fd, void (*print)(void *context, FILE *out), void *context)
{
    FILE *out = file_stream(fd, "w");

    if (out == NULL)
        return false;
    print(context, out);

    const bool had_failed = ferror(out) != 0;
    return fclose(out) == 0 && !had_failed;
}

static bool is_standard_output(const char *path)
{
    struct file_status output, named;

    return strcmp(path, "-") == 0 ||
           (span_starts_with(span_of(path), "/dev/") && file_status_of(path, &named) &&
            file_status_of_open(STANDARD_OUTPUT, &output) && file_id_equals(output.id, named.id));
}

bool file_export(const char *path, bool force, void (*print)(void *context, FILE *out),
                 void *context, struct error *error)
{
    char target[PATH_SIZE], draft[PATH_SIZE];

    if (is_standard_output(path))
        return (fflush(stdout) == 0 && print_to(file_duplicate(STANDARD_OUTPUT), print, context)) ||
               refuse_unwritable(path, error);
    if (!file_may_create(path, force, error))
        return false;
    if (is_stream(path))
        return print_to(file_open_to_write(path, OPENING_EXISTING), print, context) ||
               refuse_unwritable(path, error);
    file_follow_links(path, target);

    const int fd = file_open_draft(target, draft);
    if (fd < 0)
        return refuse_unwritable(path, error);
    file_take_permissions(fd, target);
    if (print_to(fd, print, context) && file_rename(draft, target))
        return true;
    refuse_unwritable(path, error);
    file_remove(draft);
    return false;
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

char *file_read_start(const char *path, int64_t most_bytes)
{
    struct file_status status;

    if (!file_status_of(path, &status) || status.kind != FILE_REGULAR)
        return NULL;

    const size_t size = (size_t)MIN(status.size_bytes, most_bytes);
    const int fd = file_open(path);
    if (fd < 0)
        return NULL;

    char *text = memory_new(size + 1, 1);
    file_read_at(fd, text, size, 0);
    file_close(fd);
    return text;
}

bool directory_make_path(const char *path, bool (*make)(const char *path), char failed[PATH_SIZE])
{
    for (size_t end = 1; path[end - 1] != '\0'; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        text_format(failed, PATH_SIZE, "%.*s", (int)end, path);
        if (!make(failed) && errno != EEXIST)
            return false;
    }
    return true;
}
