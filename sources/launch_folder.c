#include "sources/launch_folder.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "layer/log_format.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/twin.h"

bool launch_folder_is(const char *path)
{
    char journal[PATH_SIZE], program[NAME_SIZE];

    text_join_path(journal, sizeof journal, path, LAUNCH_JOURNAL_NAME);
    return strcmp(path, "-") != 0 && file_is(path, FILE_FOLDER) &&
           (log_name_launched(path, program) || file_is(journal, FILE_REGULAR));
}

bool launch_folder_of(const char *file, char folder[PATH_SIZE])
{
    const int length = (int)(text_base_name(file) - file);

    text_format(folder, PATH_SIZE, "%.*s", length > 0 ? MAX(length - 1, 1) : 1,
                length > 0 ? file : ".");
    return launch_folder_is(folder);
}

const char *launch_folder_log_name(const char *path)
{
    const char *name = text_base_name(path);
    const char *dash = span_starts_with(span_of(name), LAUNCH_KEPT_PREFIX)
                           ? strchr(name + strlen(LAUNCH_KEPT_PREFIX), '-')
                           : NULL;

    return dash != NULL ? dash + 1 : name;
}

bool launch_folder_log_is_layers(const char *path)
{
    return span_starts_with(span_of(launch_folder_log_name(path)), LAYER_LOG_PREFIX);
}

void launch_folder_numbered_file(const char *log_path, const char *prefix, unsigned number,
                                 char path[PATH_SIZE])
{
    text_format(path, PATH_SIZE, "%.*s%s%04u-%s", (int)(text_base_name(log_path) - log_path),
                log_path, prefix, number, launch_folder_log_name(log_path));
}

unsigned launch_folder_log_number(const char *path)
{
    char kept[PATH_SIZE];
    unsigned number = 0;

    do
        launch_folder_numbered_file(path, LAUNCH_KEPT_PREFIX, ++number, kept);
    while (strcmp(kept, path) != 0 && file_is(kept, FILE_REGULAR));
    return number;
}

/* Whether a file is one that the launch's frames are read from. */
static bool is_read(const char *folder, const char *path)
{
    const char *name = text_base_name(path);
    char last_copy[PATH_SIZE];

    if (twin_only_repeats(path))
        return false;
    if (launch_folder_log_name(path) != name)
        return !span_starts_with(span_of(name), LAUNCH_KEPT_PREFIX KEPT_UNFINISHED);
    text_format(last_copy, sizeof last_copy, "%s/" LAUNCH_KEPT_PREFIX KEPT_LAST "-%s", folder,
                name);
    return log_name_is_plausible(name) && !file_is(last_copy, FILE_REGULAR) &&
           launch_record_owns(folder, name);
}

struct dated_log {
    const char *path;
    int64_t written_ns;
};

static int oldest_first(const void *left, const void *right)
{
    const struct dated_log *a = left, *b = right;

    if (a->written_ns != b->written_ns)
        return a->written_ns > b->written_ns ? 1 : -1;
    return strcmp(a->path, b->path);
}

uint64_t launch_folder_logs(const char *folder, struct strings *logs)
{
    struct strings entries = {0};
    struct file_status status;
    uint64_t bytes = 0;
    size_t count = 0;

    directory_list(folder, &entries);

    struct dated_log *found = memory_new(entries.count, sizeof *found);
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];

        if (!is_read(folder, path) || !file_status_of(path, &status) ||
            status.kind != FILE_REGULAR || status.size_bytes == 0 || launch_file_is_recording(path))
            continue;
        found[count++] = (struct dated_log){path, status.written_ns};
        bytes += (uint64_t)status.size_bytes;
    }
    qsort(found, count, sizeof *found, oldest_first);
    for (size_t i = 0; i < count; i++)
        strings_add(logs, found[i].path);
    free(found);
    strings_free(&entries);
    return bytes;
}

uint64_t launch_folder_bytes(const char *folder)
{
    struct strings logs = {0};
    const uint64_t bytes = launch_folder_logs(folder, &logs);

    strings_free(&logs);
    return bytes;
}

bool launch_folder_append(const char *folder, const char *name, const char *signature,
                          const char *line)
{
    char path[PATH_SIZE];
    struct file_status status;

    text_join_path(path, sizeof path, folder, name);

    const bool is_new = !file_status_of_entry(path, &status);
    const int fd = is_new || status.kind == FILE_REGULAR ? file_open_to_append(path) : -1;
    if (fd < 0)
        return false;

    const bool is_written = (!is_new || file_write(fd, signature, strlen(signature))) &&
                            file_write(fd, line, strlen(line));
    return file_close(fd) && is_written;
}
