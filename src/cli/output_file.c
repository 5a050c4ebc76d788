#include "cli/output_file.h"

#include <errno.h>
#include <string.h>

#include "sources/loader.h"

bool output_file_is_standard(const char *path)
{
    return path != NULL && strcmp(path, "-") == 0;
}

static void folder_of(const char *path, char folder[PATH_SIZE])
{
    text_format(folder, PATH_SIZE, "%.*s.", (int)(text_base_name(path) - path), path);
}

bool output_file_is_same(const char *path, const char *other)
{
    char folder[PATH_SIZE], other_folder[PATH_SIZE];

    if (path == NULL || other == NULL)
        return false;
    if (output_file_is_standard(path) || output_file_is_standard(other))
        return strcmp(path, other) == 0;
    folder_of(path, folder);
    folder_of(other, other_folder);
    return path_is_file(path, STANDARD_OUTPUT, other) ||
           (strcmp(text_base_name(path), text_base_name(other)) == 0 &&
            (strcmp(folder, other_folder) == 0 ||
             path_is_file(folder, STANDARD_OUTPUT, other_folder)));
}

bool output_file_check(const char *path, const char *option, bool force,
                       const struct strings *inputs, struct error *error)
{
    if (path == NULL || output_file_is_standard(path))
        return true;
    for (size_t i = 0; i < inputs->count; i++)
        if (path_is_file(inputs->items[i], STANDARD_INPUT, path))
            return error_set(error,
                             "%s: --%s names one of the logs; give the output a name of its own",
                             path, option);
    return file_may_create(path, force, error);
}

FILE *output_file_open(const char *path, bool force, struct error *error)
{
    const int fd = output_file_is_standard(path) ? file_duplicate(STANDARD_OUTPUT)
                                                 : file_create(path, force, error);
    FILE *file = fd >= 0 ? file_stream(fd, "w") : NULL;

    if (file == NULL && (fd >= 0 || output_file_is_standard(path)))
        error_set(error, "%s: cannot be written: %s", path, strerror(errno));
    return file;
}

bool output_file_close(FILE *file, const char *path, struct error *error)
{
    const bool had_failed = ferror(file) != 0;

    return (fclose(file) == 0 && !had_failed) ||
           error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}
