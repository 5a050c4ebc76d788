#include "launch/unlogged.h"

#include <string.h>

#include "launch/sandbox.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/system.h"

#define NOTE_NAME "frametail-unlogged"

/*
 * The note is kept in each temporary folder, since Steam and a terminal may not have the same. Of a
 * sandbox's folders, only its home is seen from outside.
 */
static struct strings note_paths(bool is_to_write)
{
    struct strings folders = {0}, paths = {0};
    char path[PATH_SIZE];

    directory_list_private(is_to_write, &folders);
    if (sandbox_around_us() != STEAM_NATIVE && system_variable("HOME")[0] == '/')
        strings_add(&folders, system_variable("HOME"));
    else if (!is_to_write)
        usual_sandbox_folders("", &folders);
    for (size_t i = 0; i < folders.count; i++) {
        text_join_path(path, sizeof path, folders.items[i], NOTE_NAME);
        strings_add(&paths, path);
    }
    strings_free(&folders);
    return paths;
}

void unlogged_remember(const struct error *reason)
{
    struct strings paths = note_paths(true);

    for (size_t i = 0; i < paths.count; i++)
        file_replace(paths.items[i], reason->message, strlen(reason->message));
    strings_free(&paths);
}

void unlogged_forget(void)
{
    struct strings paths = note_paths(false);

    for (size_t i = 0; i < paths.count; i++)
        file_remove(paths.items[i]);
    strings_free(&paths);
}

static void take_if_later(struct unlogged_launch *launch, const char *path)
{
    char text[sizeof launch->reason];
    struct file_status status;

    if (!file_status_of_entry(path, &status) || status.kind != FILE_REGULAR ||
        status.written_ns / NS_PER_S <= launch->date_s)
        return;

    const int fd = file_open(path);
    const int64_t got = fd >= 0 ? file_read_at(fd, text, sizeof text, 0) : 0;
    file_close(fd);
    if (got <= 0)
        return;
    launch->date_s = status.written_ns / NS_PER_S;
    text_clean(launch->reason, sizeof launch->reason, (struct span){text, (size_t)got});
}

struct unlogged_launch unlogged_recall(void)
{
    struct unlogged_launch launch = {0};
    struct strings paths = note_paths(false);

    for (size_t i = 0; i < paths.count; i++)
        take_if_later(&launch, paths.items[i]);
    strings_free(&paths);
    return launch;
}
