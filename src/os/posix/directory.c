#include "os/directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/text.h"
#include "os/system.h"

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

bool directory_make_usual(const char *path)
{
    return mkdir(path, 0777) == 0;
}

/* In a shared folder, another user may have taken the name first, or put a link there. */
static void add_if_private(const char *path, struct strings *paths)
{
    struct stat status;

    if (path[0] == '/' && lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
        status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0)
        strings_add(paths, path);
}

void directory_list_private(bool may_make, struct strings *paths)
{
    const char *shared = system_variable("TMPDIR");
    char path[PATH_SIZE];

    add_if_private(system_variable("XDG_RUNTIME_DIR"), paths);
    if (shared[0] != '/' || access(shared, W_OK) != 0)
        shared = "/tmp";
    text_format(path, sizeof path, "%s/frametail-%ju", shared, (uintmax_t)geteuid());
    if (may_make)
        directory_make(path);
    add_if_private(path, paths);
}

/* The descriptor is left open on purpose: children inherit it, and with it the lock. */
bool directory_keep_in_use(const char *path, struct directory_use *use)
{
    const int fd = open(path, FOLDER_FLAGS);

    if (fd >= 0)
        flock(fd, LOCK_SH);
    use->handle = fd;
    return fd >= 0;
}

void directory_end_use(struct directory_use use)
{
    close((int)use.handle);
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

uint64_t directory_free_bytes(const char *path)
{
    struct statvfs disk;

    if (statvfs(path, &disk) != 0 || disk.f_blocks == 0)
        return UINT64_MAX;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}

void directory_disk_of(const char *path, char disk[PATH_SIZE])
{
    char *above = realpath(path, NULL);
    struct stat own, other;

    text_format(disk, PATH_SIZE, "%s", above != NULL ? above : path);
    while (above != NULL && strcmp(above, "/") != 0 && stat(disk, &own) == 0) {
        char *slash = strrchr(above, '/');

        slash[slash == above] = '\0';
        if (stat(above, &other) != 0 || other.st_dev != own.st_dev)
            break;
        text_format(disk, PATH_SIZE, "%s", above);
    }
    free(above);
}

int directory_watch_closing(const char *path)
{
    const int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);

    if (fd >= 0 && inotify_add_watch(fd, path, IN_CLOSE_WRITE) < 0) {
        close(fd);
        return -1;
    }
    return fd;
}

bool directory_has_closed_files(int fd)
{
    char events[4096];
    bool has_any = false;

    while (read(fd, events, sizeof events) > 0)
        has_any = true;
    return has_any;
}
