#include "os/directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW)

static int is_real_name(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

bool directory_visit(const char *path, directory_visitor *visit, void *context)
{
    DIR *folder = opendir(path);

    if (folder == NULL)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (is_real_name(entry))
            visit(context, entry->d_name, entry->d_ino);
    closedir(folder);
    return true;
}

bool directory_list(const char *path, struct strings *paths)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_real_name, versionsort);
    char inner[PATH_SIZE];

    for (int i = 0; i < count; i++) {
        text_join_path(inner, sizeof inner, path, entries[i]->d_name);
        strings_add(paths, inner);
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

void directory_match(const char *pattern, struct strings *paths)
{
    glob_t found;

    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        strings_add(paths, found.gl_pathv[i]);
    globfree(&found);
}

bool directory_is_readable(const char *path)
{
    return access(path, R_OK | X_OK) == 0;
}

bool directory_make(const char *path)
{
    return mkdir(path, 0700) == 0;
}

/* The descriptor is left open on purpose: children inherit it, and with it the lock. */
bool directory_keep_in_use(const char *path)
{
    const int fd = open(path, FOLDER_FLAGS);

    if (fd >= 0)
        flock(fd, LOCK_SH);
    return fd >= 0;
}

bool directory_is_in_use(const char *path)
{
    const int fd = open(path, FOLDER_FLAGS | O_CLOEXEC);

    if (fd < 0)
        return false;

    const bool is_locked = flock(fd, LOCK_EX | LOCK_NB) != 0;
    close(fd);
    return is_locked;
}

bool directory_remove(const char *path)
{
    return rmdir(path) == 0;
}
