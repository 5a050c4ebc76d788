#include "sources/launch_folder.h"

#include <string.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "layer/log_format.h"
#include "os/file.h"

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
    const struct span name = log_name_unpacked(launch_folder_log_name(log_path));

    text_format(path, PATH_SIZE, "%.*s%s%04u-%.*s", (int)(text_base_name(log_path) - log_path),
                log_path, prefix, number, (int)name.length, name.text);
}

bool launch_folder_has_log(const char *path)
{
    char packed[PATH_SIZE];

    text_format(packed, sizeof packed, "%s" LOG_NAME_GZIP_ENDING, path);
    return file_is(path, FILE_REGULAR) || file_is(packed, FILE_REGULAR);
}

unsigned launch_folder_log_number(const char *path)
{
    char kept[PATH_SIZE];
    unsigned number = 0;

    do
        launch_folder_numbered_file(path, LAUNCH_KEPT_PREFIX, ++number, kept);
    while (!span_equals(span_of(kept), log_name_unpacked(path)) && launch_folder_has_log(kept));
    return number;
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
