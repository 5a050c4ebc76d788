#include "sources/log_copy.h"

#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "sources/launch_folder.h"
#include "sources/launch_record.h"

#define COMPARED_BYTES (32 << 10)

struct log_copy {
    char log_path[PATH_SIZE];
    int fd; /* -1 until it has bytes */
    int64_t size_bytes;
    bool lacks_bytes;
};

static void name_copy(const struct log_copy *copy, const char *label, char path[PATH_SIZE])
{
    const char *name = text_base_name(copy->log_path);

    text_format(path, PATH_SIZE, "%.*s" LAUNCH_KEPT_PREFIX "%s-%s", (int)(name - copy->log_path),
                copy->log_path, label, name);
}

struct log_copy *log_copy_open(const char *log_path)
{
    struct log_copy *copy = memory_new(1, sizeof *copy);
    struct file_status status;
    char path[PATH_SIZE];

    text_format(copy->log_path, sizeof copy->log_path, "%s", log_path);
    name_copy(copy, KEPT_UNFINISHED, path);
    copy->fd = -1;
    copy->size_bytes = file_status_of(path, &status) ? status.size_bytes : 0;
    return copy;
}

void log_copy_add(struct log_copy *copy, int64_t offset, struct span bytes)
{
    char path[PATH_SIZE];

    if (copy->lacks_bytes || offset + (int64_t)bytes.length <= copy->size_bytes)
        return;
    ASSERT(offset <= copy->size_bytes);
    if (copy->fd < 0) {
        name_copy(copy, KEPT_UNFINISHED, path);
        copy->fd = file_open_to_append(path);
    }
    bytes = span_after(bytes, (size_t)(copy->size_bytes - offset));
    copy->lacks_bytes = copy->fd < 0 || !file_write(copy->fd, bytes.text, bytes.length);
    copy->size_bytes += (int64_t)bytes.length;
}

/* Give it a name under which it is read, or remove it for NULL, and start an empty one. */
static bool end_copy(struct log_copy *copy, const char *new_path)
{
    char path[PATH_SIZE];

    name_copy(copy, KEPT_UNFINISHED, path);
    file_close(copy->fd);

    const bool is_ended = new_path != NULL ? file_rename(path, new_path) : file_remove(path);
    const bool is_whole = new_path == NULL || (is_ended && !copy->lacks_bytes);
    copy->fd = -1;
    copy->size_bytes = 0;
    copy->lacks_bytes = false;
    return is_whole;
}

bool log_copy_keep(struct log_copy *copy)
{
    char path[PATH_SIZE];

    if (copy->size_bytes == 0)
        return true;
    launch_folder_numbered_file(copy->log_path, LAUNCH_KEPT_PREFIX,
                                launch_folder_log_number(copy->log_path), path);
    return end_copy(copy, path);
}

/* Whether the log still starts with all that the copy has. */
static bool is_in_log(const struct log_copy *copy)
{
    static char own[COMPARED_BYTES], logged[COMPARED_BYTES];
    char path[PATH_SIZE];
    int64_t offset = 0, got;

    name_copy(copy, KEPT_UNFINISHED, path);

    const int own_fd = file_open(path), log_fd = file_open(copy->log_path);
    while ((got = file_read_at(own_fd, own, sizeof own, offset)) > 0 &&
           file_read_at(log_fd, logged, (size_t)got, offset) == got &&
           memcmp(own, logged, (size_t)got) == 0)
        offset += got;
    file_close(own_fd);
    file_close(log_fd);
    return got <= 0;
}

bool log_copy_finish(struct log_copy *copy)
{
    char path[PATH_SIZE];

    name_copy(copy, KEPT_LAST, path);
    return end_copy(copy, is_in_log(copy) ? NULL : path);
}

void log_copy_close(struct log_copy *copy)
{
    if (copy != NULL)
        file_close(copy->fd);
    free(copy);
}

bool log_copy_fits_log(const struct log_copy *copy)
{
    return copy->size_bytes == 0 || is_in_log(copy);
}
