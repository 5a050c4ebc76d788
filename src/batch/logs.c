#include "batch/logs.h"

#include <stdlib.h>
#include <string.h>

#include "batch/bench_folder.h"
#include "core/run/log_name.h"
#include "history/launches.h"
#include "launch/log_dir.h"
#include "os/directory.h"
#include "session/console.h"
#include "sources/launch_folder.h"

/* A folder may hold notes beside its logs. Only a CSV or JSON file must prove to be one. */
static bool is_log(const char *path, struct column_choice column)
{
    struct error error;

    if (!log_name_is_plausible(text_base_name(path)) || !file_is(path, FILE_REGULAR))
        return false;
    return span_ends_with(span_of(path), ".csv") || span_ends_with(span_of(path), ".json") ||
           loader_sniff(path, (struct column_choice){0}, &error) == SNIFF_LOG ||
           (column_choice_is_given(&column) && loader_sniff(path, column, &error) == SNIFF_LOG);
}

static bool has_launched_logs(const char *folder)
{
    return launch_folder_is(folder) && launch_folder_bytes(folder) > 0;
}

/* A launch that was pruned has no journal, and one that holds a recording has that for its log. */
static bool is_empty_launch(const char *folder)
{
    struct strings entries = {0};
    char journal[PATH_SIZE];

    text_join_path(journal, sizeof journal, folder, LAUNCH_JOURNAL_NAME);

    bool is_empty = file_is(journal, FILE_REGULAR) && !has_launched_logs(folder) &&
                    directory_list(folder, &entries);
    for (size_t i = 0; is_empty && i < entries.count; i++)
        is_empty = text_base_name(entries.items[i])[0] == '.' ||
                   !file_is(entries.items[i], FILE_REGULAR) ||
                   !launch_folder_is_recording(entries.items[i]);
    strings_free(&entries);
    return is_empty;
}

static void add_empty_launch(struct strings *paths, const char *folder, struct log_search search)
{
    if (search.is_for_gate)
        strings_add(paths, folder);
    else
        complain("passed over %s: the game logged no frames", folder);
}

static void add_launches(struct strings *paths, const char *folder, struct log_search search)
{
    struct past_launches launches = launches_list(folder);

    for (size_t i = launches.count; i-- > 0;)
        if (has_launched_logs(launches.items[i].folder))
            strings_add(paths, launches.items[i].folder);
        else if (is_empty_launch(launches.items[i].folder))
            add_empty_launch(paths, launches.items[i].folder, search);
    past_launches_free(&launches);
}

bool logs_find(struct strings *paths, const char *name, struct log_search search,
               struct error *error)
{
    const size_t before = paths->count;
    struct strings entries = {0};
    char path[PATH_SIZE], log_dir[PATH_SIZE];

    if (!launches_resolve(name, path, error))
        return false;
    if (strcmp(path, "-") == 0 || !file_is(path, FILE_FOLDER) || has_launched_logs(path)) {
        strings_add(paths, path);
        return true;
    }
    if (!directory_list(path, &entries))
        return path_error(error, path);
    for (size_t i = 0; i < entries.count; i++)
        if (bench_folder_is_lost_run(entries.items[i]))
            strings_add(search.lost_runs, entries.items[i]);
        else if (is_log(entries.items[i], search.column))
            strings_add(paths, entries.items[i]);
    strings_free(&entries);
    log_dir_path(log_dir);
    if (paths->count == before || path_is_file(path, STANDARD_INPUT, log_dir))
        add_launches(paths, path, search);
    return paths->count > before || error_set(error, "%s: the folder has no logs in it", path);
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

/* In the order of the names, with each folder's logs in its place. */
static bool descend(struct strings *paths, const char *top, struct log_search search,
                    struct error *error)
{
    struct strings pending = {0}; /* the last is next */
    bool is_whole = true;

    for (strings_add(&pending, top); is_whole && pending.count > 0;) {
        char *path = pending.items[--pending.count];
        const bool is_top = strcmp(path, top) == 0, is_folder = file_is(path, FILE_FOLDER);
        struct strings entries = {0};

        if (bench_folder_is_lost_run(path))
            strings_add(search.lost_runs, path);
        else if (is_folder ? has_launched_logs(path) : is_log(path, search.column))
            strings_add(paths, path);
        else if (!is_top && is_empty_launch(path))
            add_empty_launch(paths, path, search);
        else if (is_top || (is_folder && text_base_name(path)[0] != '.' &&
                            !leads_back(path, strlen(top) - 1)))
            is_whole = directory_list(path, &entries) || path_error(error, path);
        for (size_t i = entries.count; i-- > 0;)
            strings_add(&pending, entries.items[i]);
        strings_free(&entries);
        free(path);
    }
    strings_free(&pending);
    return is_whole;
}

bool logs_find_below(struct strings *paths, const char *name, struct log_search search,
                     struct error *error)
{
    const size_t before = paths->count;

    if (strcmp(name, "-") == 0 || !file_is(name, FILE_FOLDER) || has_launched_logs(name))
        return logs_find(paths, name, search, error);
    return descend(paths, name, search, error) &&
           (paths->count > before || error_set(error, "%s: the folder has no logs in it", name));
}
