#include "history/finder.h"

#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/directory.h"
#include "sources/launch_folder.h"
#include "sources/launch_logs.h"
#include "sources/launch_record.h"

static void take_launch(struct history_row *row, const struct past_launch *launch)
{
    row->is_launch = true;
    row->is_protected = launch->is_protected;
    if (launch->started == -1)
        return;
    row->date_s = launch->started;
    row->place_s = launch->place_s;
    row->date_source = launch->is_dated_by_name ? DATE_OF_NAME : DATE_OF_LAUNCH;
}

static void add_launch(struct history_finder *finder, const struct past_launch *launch,
                       const char *path, const char *name)
{
    struct history_row *row = history_add(finder->history, path, name);

    take_launch(row, launch);
    row->number = (unsigned)(launch - finder->launches.items) + 1;
    text_clean(row->process, sizeof row->process, span_of(launch->program));
}

/* The date in a name such as MangoHud gives, which is in local time. */
static bool read_date(const char *name, int64_t *date_s)
{
    char program[NAME_SIZE], unpacked[PATH_SIZE];

    if (!log_name_program(name, program) && !log_name_launched(name, program))
        return false;
    log_name_write_unpacked(unpacked, sizeof unpacked, name);
    *date_s = launches_date_in_name(unpacked);
    return *date_s != -1;
}

static const char *name_under(const char *folder, const char *path)
{
    const char *rest = path + MIN(strlen(folder), strlen(path));

    rest += strspn(rest, "/");
    return *rest != '\0' ? rest : path;
}

static struct history_row *add_found(struct history_finder *finder, const char *path)
{
    struct history_row *row = history_add(finder->history, path, name_under(finder->folder, path));
    struct file_status status;

    if (!log_name_launched(path, row->process))
        log_name_program(path, row->process);
    if (!read_date(text_base_name(path), &row->date_s))
        row->date_source = DATE_OF_FILE;
    if (row->date_source == DATE_OF_FILE &&
        (file_status_of(path, &status) || file_status_of_entry(path, &status)))
        row->date_s = status.written_ns / NS_PER_S;
    row->place_s = row->date_s;
    return row;
}

static void add_found_launch(struct history_finder *finder, const char *path)
{
    for (size_t i = 0; i < finder->launches.count; i++) {
        const struct past_launch *launch = &finder->launches.items[i];

        if (strcmp(text_base_name(launch->folder), text_base_name(path)) == 0 &&
            path_is_file(launch->folder, STANDARD_INPUT, path)) {
            add_launch(finder, launch, path, name_under(finder->folder, path));
            return;
        }
    }

    const struct past_launch launch = launches_describe(path);
    take_launch(add_found(finder, path), &launch);
}

static bool is_users_log(const char *folder, const char *path)
{
    const char *name = text_base_name(path);

    return name[0] != '.' && file_is(path, FILE_REGULAR) &&
           (launch_file_is_recording(path) ||
            (log_name_is_packed(name) && launch_notes_are_packed(folder)) ||
            (log_name_is_plausible(name) && !launch_record_owns(folder, name)));
}

/* A user's log in a launch's folder is a run of its own, and may be all that is left there. */
static void visit_folder(struct history_finder *finder, const char *path)
{
    const bool is_launch = launch_folder_is(path);
    const size_t before = finder->unvisited.count;
    struct strings entries = {0}, logs = {0};
    struct error error;

    if (!directory_list(path, &entries)) {
        path_error(&error, path);
        history_row_refuse(add_found(finder, path), error.message);
        return;
    }
    for (size_t i = entries.count; i-- > 0;)
        if (!is_launch || is_users_log(path, entries.items[i]))
            strings_add(&finder->unvisited, entries.items[i]);
    if (is_launch && (finder->unvisited.count == before || launch_logs_list(path, &logs) > 0))
        add_found_launch(finder, path);
    strings_free(&entries);
    strings_free(&logs);
}

/* Of the links to folders, only the one that was named is followed, so no circle is possible. */
static void visit(struct history_finder *finder, const char *path)
{
    const bool is_root = strcmp(path, finder->folder) == 0;
    struct file_status status;

    if (!is_root && text_base_name(path)[0] == '.')
        return;
    if (is_root || (file_status_of_entry(path, &status) && status.kind == FILE_FOLDER))
        visit_folder(finder, path);
    else if (loader_may_be_log(path, finder->column))
        add_found(finder, path);
}

void history_finder_open(struct history_finder *finder, struct history *history, const char *folder,
                         struct column_choice column)
{
    char path[PATH_SIZE];

    log_dir_path(path);
    *history = (struct history){.is_listed = folder == NULL, .listed_s = clock_date_before(0)};
    *finder = (struct history_finder){
        .history = history, .folder = folder, .column = column, .launches = launches_list(path)};
    if (folder != NULL) {
        text_clean(path, sizeof path, span_of(folder));
        history->folder = text_copy(path);
        strings_add(&finder->unvisited, folder);
    }
    for (size_t i = 0; folder == NULL && i < finder->launches.count; i++) {
        const struct past_launch *launch = &finder->launches.items[i];

        add_launch(finder, launch, launch->folder, text_base_name(launch->folder));
    }
}

void history_finder_work(struct history_finder *finder, int64_t until_ns)
{
    do {
        char *path = finder->unvisited.items[--finder->unvisited.count];

        visit(finder, path);
        free(path);
        finder->history->is_listed = finder->unvisited.count == 0;
    } while (!finder->history->is_listed && clock_now_ns() < until_ns);
}

void history_finder_close(struct history_finder *finder)
{
    past_launches_free(&finder->launches);
    strings_free(&finder->unvisited);
}
