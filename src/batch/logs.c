#include "batch/logs.h"

#include <stdlib.h>
#include <string.h>

#include "base/text_index.h"
#include "batch/bench_folder.h"
#include "batch/log_reading.h"
#include "core/run/log_name.h"
#include "history/launches.h"
#include "os/directory.h"
#include "session/console.h"
#include "sources/launch_folder.h"
#include "sources/launch_logs.h"

/* A folder that is not searched is only looked into, since it may be a very large tree. */
#define GLANCED_FOLDERS_MAX 200

bool logs_proves_to_be_log(const char *path, struct column_choice column)
{
    const int fd = file_open(path);
    char first = 0;
    const bool has_bytes = fd >= 0 && file_read_at(fd, &first, 1, 0) > 0;
    struct error error;

    file_close(fd);
    /* The start of a JSON file does not tell a capture from a report. */
    return !has_bytes ||
           (!span_ends_with(log_name_unpacked(path), ".json") &&
            loader_sniff(path, column, &error) == SNIFF_LOG) ||
           log_load(path, column, sink_nowhere(), &error) == LOAD_DONE;
}

static bool has_launched_logs(const char *folder)
{
    return launch_folder_is(folder) && launch_logs_bytes(folder) > 0;
}

/* A launch that was pruned has no journal, and is a folder like any other. */
static bool is_launch(const char *folder)
{
    char journal[PATH_SIZE];

    text_join_path(journal, sizeof journal, folder, LAUNCH_JOURNAL_NAME);
    return file_is(journal, FILE_REGULAR) || has_launched_logs(folder);
}

static bool stands_for_launch(const char *path, struct column_choice column)
{
    if (log_name_is_packed(path))
        return loader_may_be_log(path, column);
    return text_base_name(path)[0] != '.' && file_is(path, FILE_REGULAR) &&
           launch_file_is_recording(path);
}

/* One without logs stands for the recordings and the compressed logs in it. */
static void add_launch(struct strings *paths, const char *folder, struct log_search search)
{
    const size_t before = paths->count;
    struct strings entries = {0};

    if (has_launched_logs(folder))
        strings_add(paths, folder);
    else
        directory_list(folder, &entries);
    for (size_t i = 0; i < entries.count; i++)
        if (stands_for_launch(entries.items[i], search.column))
            strings_add(paths, entries.items[i]);
    strings_free(&entries);
    if (paths->count > before)
        return;
    if (search.is_for_gate)
        strings_add(paths, folder);
    else
        complain("passed over %s: the game logged no frames", folder);
}

/* Those that the history does not list come last. */
static void add_launches(struct strings *paths, const char *folder, const struct strings *launches,
                         struct log_search search)
{
    struct past_launches listed = launches_in(folder);
    bool *is_added = memory_new(launches->count, sizeof *is_added);
    struct text_index found = {0};

    for (size_t i = 0; i < launches->count; i++)
        text_index_add(&found, launches->items[i]);
    for (size_t age = listed.count; age-- > 0;) {
        const size_t index = text_index_find(&found, listed.items[age].folder);

        if (index >= launches->count)
            continue;
        add_launch(paths, launches->items[index], search);
        is_added[index] = true;
    }
    text_index_free(&found);
    for (size_t i = 0; i < launches->count; i++)
        if (!is_added[i])
            add_launch(paths, launches->items[i], search);
    free(is_added);
    past_launches_free(&listed);
}

/* Whether a folder is, through a link, one of those on the way down to it. */
static bool leads_back(const char *folder, size_t top_length)
{
    struct file_status own, above;
    char path[PATH_SIZE];

    text_format(path, sizeof path, "%s", folder);
    for (size_t end = file_status_of(folder, &own) ? strlen(path) : 0; end-- > top_length;) {
        if (path[end] != '/')
            continue;
        path[end] = '\0';
        if (file_status_of(path, &above) && file_id_equals(above.id, own.id))
            return true;
    }
    return false;
}

/* A search of one folder and what is below it. */
struct walk {
    const char *top;
    struct log_search search;
};

/* The paths in one folder, by kind. */
struct contents {
    struct strings files, launches, folders, lacks;
    bool has_lost_run;
};

/* Free the contents whatever the result. */
static bool read_contents(const struct walk *walk, const char *folder, struct contents *contents)
{
    struct strings entries = {0};
    const bool is_read = directory_list(folder, &entries);

    *contents = (struct contents){0};
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];

        contents->has_lost_run |= bench_folder_is_lost_run(path);
        if (bench_folder_is_lost_run(path) || bench_folder_is_unfinished(path))
            strings_add(&contents->lacks, path);
        else if (loader_may_be_log(path, walk->search.column))
            strings_add(&contents->files, path);
        else if (text_base_name(path)[0] == '.' || !file_is(path, FILE_FOLDER))
            continue;
        else if (is_launch(path))
            strings_add(&contents->launches, path);
        else if (!leads_back(path, strlen(walk->top) - 1))
            strings_add(&contents->folders, path);
    }
    strings_free(&entries);
    return is_read;
}

static void contents_free(struct contents *contents)
{
    strings_free(&contents->files);
    strings_free(&contents->launches);
    strings_free(&contents->folders);
    strings_free(&contents->lacks);
}

static bool holds_logs(const struct walk *walk, const struct contents *contents)
{
    bool is_found = contents->launches.count > 0 || contents->has_lost_run;

    for (size_t i = 0; !is_found && i < contents->files.count; i++)
        is_found = logs_proves_to_be_log(contents->files.items[i], walk->search.column);
    return is_found;
}

/* Whether there are logs in a folder or in the nearest of those below it. */
static bool leads_to_logs(const struct walk *walk, const char *folder)
{
    struct strings folders = {0};
    bool is_found = false;

    strings_add(&folders, folder);
    for (size_t next = 0; !is_found && next < MIN(folders.count, GLANCED_FOLDERS_MAX); next++) {
        struct contents contents;

        read_contents(walk, folders.items[next], &contents);
        is_found = holds_logs(walk, &contents);
        for (size_t i = 0; i < contents.folders.count; i++)
            strings_add(&folders, contents.folders.items[i]);
        contents_free(&contents);
    }
    strings_free(&folders);
    return is_found;
}

static size_t depth_of(const struct walk *walk, const char *folder)
{
    size_t depth = 0;

    for (const char *at = folder + strlen(walk->top); *at != '\0'; at++)
        depth += *at != '/' && at[-1] == '/';
    return depth;
}

static void pass_over_folders(const struct walk *walk, const char *folder, struct strings *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        if (leads_to_logs(walk, folders->items[i]))
            complain("passed over %s: %s holds logs itself", folders->items[i], folder);
    strings_free(folders);
}

/* With no logs below them either, they stay, so that reading them says what is wrong. */
static void pass_over_files(const struct walk *walk, struct contents *contents)
{
    bool has_logs_below = false;

    for (size_t i = 0; contents->files.count > 0 && i < contents->folders.count; i++)
        has_logs_below = has_logs_below || leads_to_logs(walk, contents->folders.items[i]);
    if (!has_logs_below)
        return;
    for (size_t i = 0; i < contents->files.count; i++)
        complain("passed over %s: it is no log of frames", contents->files.items[i]);
    strings_free(&contents->files);
}

/* Add what a folder stands for to the paths, or to the folders that are pending. */
static bool visit(const struct walk *walk, const char *folder, struct strings *paths,
                  struct strings *pending, struct error *error)
{
    struct contents contents;
    const bool is_read = read_contents(walk, folder, &contents) || path_error(error, folder);

    if (contents.folders.count > 0 && depth_of(walk, folder) >= walk->search.least_depth) {
        if (holds_logs(walk, &contents))
            pass_over_folders(walk, folder, &contents.folders);
        else
            pass_over_files(walk, &contents);
    }
    for (size_t i = 0; i < contents.lacks.count; i++)
        strings_add(walk->search.lacks, contents.lacks.items[i]);
    for (size_t i = 0; i < contents.files.count; i++)
        strings_add(paths, contents.files.items[i]);
    if (contents.launches.count > 0)
        add_launches(paths, folder, &contents.launches, walk->search);
    for (size_t i = contents.folders.count; i-- > 0;)
        strings_add(pending, contents.folders.items[i]);
    contents_free(&contents);
    return is_read;
}

bool logs_find(struct strings *paths, const char *name, struct log_search search,
               struct error *error)
{
    const size_t before = paths->count;
    struct strings pending = {0}; /* the last is next */
    char top[PATH_SIZE];
    bool is_whole = true;

    if (!launches_resolve(name, top, error))
        return false;
    if (strcmp(top, "-") == 0 || !file_is(top, FILE_FOLDER) || has_launched_logs(top)) {
        strings_add(paths, top);
        return true;
    }
    for (strings_add(&pending, top); is_whole && pending.count > 0;) {
        char *folder = pending.items[--pending.count];

        is_whole = visit(&(struct walk){top, search}, folder, paths, &pending, error);
        free(folder);
    }
    strings_free(&pending);
    return is_whole &&
           (paths->count > before || error_set(error, "%s: the folder has no logs in it", top));
}
