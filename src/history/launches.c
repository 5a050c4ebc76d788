#include "history/launches.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "launch/log_dir.h"
#include "os/directory.h"
#include "os/file.h"
#include "output/format.h"
#include "sources/launch_folder.h"
#include "sources/launch_record.h"
#include "sources/usual_folders.h"

#define PROTECTION_NAME ".protected"
#define REMOVAL_TRIES 4

/* Whether a file is of a kind that a launch or its logger makes. */
static bool is_like_own_file(const char *path, struct file_status *status)
{
    const char *name = text_base_name(path);
    const bool is_side_file = launch_record_is_side_file(name);

    return (is_side_file || log_dir_is_own_name(name)) && file_status_of_entry(path, status) &&
           status->kind == FILE_REGULAR && (is_side_file || !launch_file_is_recording(path));
}

/* What a launch's folder holds. */
struct contents {
    struct strings own; /* the paths of the files that are the launch's beyond doubt */
    uint64_t own_bytes;
    bool has_lookalikes; /* other files, with names such as a logger gives */
    bool is_launch;      /* it holds more than the user's files, or nothing */
};

static struct contents contents_of(const struct launch_record *record)
{
    struct contents contents = {0};
    struct strings files = {0};
    struct file_status status;

    directory_list(record->folder, &files);
    for (size_t i = 0; i < files.count; i++) {
        if (!is_like_own_file(files.items[i], &status))
            continue;
        if (launch_record_claim(record, text_base_name(files.items[i])) != CLAIM_OWN) {
            contents.has_lookalikes = true;
            continue;
        }
        strings_add(&contents.own, files.items[i]);
        contents.own_bytes += (uint64_t)status.size_bytes;
    }
    contents.is_launch = !record->is_removed &&
                         (contents.own.count > 0 || contents.has_lookalikes || files.count == 0);
    strings_free(&files);
    return contents;
}

/* False if one of its files stays. The record goes last, since it says whose the others are. */
static bool remove_own_files(const char *folder)
{
    struct launch_record record = launch_record_read(folder);
    struct contents contents = contents_of(&record);
    char record_path[PATH_SIZE];
    bool are_gone = true;

    text_join_path(record_path, sizeof record_path, folder, LAUNCH_RECORD_NAME);
    for (size_t i = 0; i < contents.own.count; i++)
        if (strcmp(contents.own.items[i], record_path) != 0)
            are_gone &= file_remove(contents.own.items[i]) || errno == ENOENT;
    if (are_gone && contents.has_lookalikes)
        launch_record_disown(folder);
    else if (are_gone)
        are_gone = file_remove(record_path) || errno == ENOENT;
    strings_free(&contents.own);
    launch_record_free(&record);
    directory_remove(folder);
    return are_gone;
}

/* The launch's helper may be starting, and make a file while the others are removed. */
void launches_remove(const char *folder)
{
    for (int tries = 0; tries < REMOVAL_TRIES && file_is(folder, FILE_FOLDER); tries++)
        remove_own_files(folder);
}

static bool is_protected(const char *folder)
{
    char path[PATH_SIZE];
    struct file_status status;

    text_join_path(path, sizeof path, folder, PROTECTION_NAME);
    return file_status_of_entry(path, &status);
}

bool launches_protect(const char *folder, bool is_to_be_protected, struct error *error)
{
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, folder, PROTECTION_NAME);
    if (is_protected(folder) == is_to_be_protected)
        return true;
    if (is_to_be_protected ? file_close(file_open_to_write(path, OPENING_NEW)) : file_remove(path))
        return true;
    return error_set(error, "%s: cannot be written: %s", folder, strerror(errno));
}

static bool is_launch_name(const char *path)
{
    return log_dir_name_fits(path, "*" DATE_SHAPE RUN_FOLDER_SUFFIX);
}

static bool is_launch_entry(const char *path)
{
    struct file_status status;

    return is_launch_name(path) && file_status_of_entry(path, &status) &&
           status.kind == FILE_FOLDER;
}

/* The number after the next separator. */
static int take_number(const char **text)
{
    int number = 0;

    for (++*text; is_digit(**text); ++*text)
        number = 10 * number + (**text - '0');
    return number;
}

time_t launches_date_in_name(const char *name)
{
    ASSERT(strlen(name) >= strlen(DATE_SHAPE RUN_FOLDER_SUFFIX));

    const char *text = name + strlen(name) - strlen(DATE_SHAPE RUN_FOLDER_SUFFIX);
    struct tm local = {.tm_isdst = -1};

    local.tm_year = take_number(&text) - 1900;
    local.tm_mon = take_number(&text) - 1;
    local.tm_mday = take_number(&text);
    local.tm_hour = take_number(&text);
    local.tm_min = take_number(&text);
    local.tm_sec = take_number(&text);
    return mktime(&local);
}

/* Launches of release 1.1.0 that started within one second have successive dates in their names. */
static int newest_first(const void *left, const void *right)
{
    const struct past_launch *a = left, *b = right;
    const size_t date_length = strlen(DATE_SHAPE RUN_FOLDER_SUFFIX);

    if (a->place_s != b->place_s)
        return a->place_s < b->place_s ? 1 : -1;

    const int by_date = strcmp(b->folder + strlen(b->folder) - date_length,
                               a->folder + strlen(a->folder) - date_length);
    return by_date != 0 ? by_date : strcmp(b->folder, a->folder);
}

static struct past_launch describe(const struct launch_record *record)
{
    struct past_launch launch = {.started = record->started_s,
                                 .is_dated_by_name = record->started_s == 0,
                                 .is_renamed = record->is_renamed,
                                 .is_protected = is_protected(record->folder)};

    log_name_launched(record->folder, launch.program);
    if (launch.is_dated_by_name)
        launch.started =
            is_launch_name(record->folder) ? launches_date_in_name(record->folder) : -1;
    launch.place_s = record->place_s != 0 ? record->place_s : launch.started;
    return launch;
}

struct past_launch launches_describe(const char *folder)
{
    struct launch_record record = launch_record_read(folder);
    const struct past_launch launch = describe(&record);

    launch_record_free(&record);
    return launch;
}

static void add_launch(struct past_launches *launches, const char *folder)
{
    struct launch_record record = launch_record_read(folder);
    struct contents contents = contents_of(&record);

    if (contents.is_launch) {
        struct past_launch *launch = &launches->items[launches->count++];

        *launch = describe(&record);
        launch->folder = text_copy(folder);
        launch->bytes = contents.own_bytes;
    }
    strings_free(&contents.own);
    launch_record_free(&record);
}

/* It frees the list of folders. */
static struct past_launches list_folders(struct strings *folders)
{
    struct strings entries = {0};

    for (size_t i = 0; i < folders->count; i++)
        directory_list(folders->items[i], &entries);
    strings_free(folders);

    struct past_launches launches = {memory_new(entries.count, sizeof *launches.items), 0};
    for (size_t i = 0; i < entries.count; i++)
        if (is_launch_entry(entries.items[i]))
            add_launch(&launches, entries.items[i]);
    qsort(launches.items, launches.count, sizeof *launches.items, newest_first);
    strings_free(&entries);
    return launches;
}

struct past_launches launches_in(const char *path)
{
    struct strings folders = {0};

    strings_add(&folders, path);
    return list_folders(&folders);
}

struct past_launches launches_list(const char *log_dir)
{
    struct strings folders = {0};

    strings_add(&folders, log_dir);
    usual_sandbox_folders(SANDBOX_LOG_FOLDER, &folders);
    return list_folders(&folders);
}

void past_launches_free(struct past_launches *launches)
{
    for (size_t i = 0; i < launches->count; i++)
        free(launches->items[i].folder);
    free(launches->items);
    *launches = (struct past_launches){0};
}

int64_t launches_latest_place(const char *log_dir)
{
    struct past_launches launches = launches_list(log_dir);
    const int64_t place_s = launches.count > 0 ? launches.items[0].place_s : 0;

    past_launches_free(&launches);
    return place_s;
}

static bool is_launch_number(const char *name)
{
    struct file_status status;

    return name[0] == '@' && name[1] != '\0' &&
           (strcmp(name, "@last") == 0 || name[1 + strspn(name + 1, "0123456789")] == '\0') &&
           !file_status_of_entry(name, &status);
}

bool launches_resolve(const char *name, char path[PATH_SIZE], struct error *error)
{
    char log_dir[PATH_SIZE];

    text_format(path, PATH_SIZE, "%s", name);
    if (!is_launch_number(name))
        return true;
    log_dir_path(log_dir);

    const uint64_t number = is_digit(name[1]) ? strtoull(name + 1, NULL, 10) : 1;
    struct past_launches launches = launches_list(log_dir);
    const size_t count = launches.count;

    if (number >= 1 && number <= count)
        text_format(path, PATH_SIZE, "%s", launches.items[number - 1].folder);
    past_launches_free(&launches);
    if (number == 0)
        return error_set(error, "%s: no such launch; the latest is @1", name);
    if (count == 0)
        return error_set(error,
                         "%s: there are no launches in %s; \"frametail run -- GAME\" makes one",
                         name, log_dir);
    return number <= count ||
           error_set(error, "%s: there %s only %zu launch%s; see \"frametail history\"", name,
                     count == 1 ? "is" : "are", count, count == 1 ? "" : "es");
}

/* The folder's lock alone is not enough: a game may close the descriptor that holds it. */
static bool is_in_use(const char *folder)
{
    return directory_is_in_use(folder) || log_dir_has_processes(folder);
}

bool launches_remove_finished(const char *folder, struct error *error)
{
    if (!is_launch_entry(folder))
        return error_set(error, "%s: not a launch's folder, so it is left alone", folder);
    if (is_protected(folder))
        return error_set(error, "%s: the launch is protected", folder);
    if (is_in_use(folder))
        return error_set(error, "%s: the game is still running", folder);
    return remove_own_files(folder) ||
           error_set(error, "%s: cannot be removed; check its permissions", folder);
}

static void prune(const struct past_launch *launch, uint64_t keep_bytes, struct messages *messages)
{
    const char *name = text_base_name(launch->folder);

    if (!remove_own_files(launch->folder))
        messages_add(messages, "prune", "the launch %s cannot be removed; check its permissions",
                     name);
    else
        messages_add(messages, "prune", "removed the launch %s (%s) to stay within --keep (%s)%s",
                     name, format_bytes(launch->bytes).text, format_bytes(keep_bytes).text,
                     file_is(launch->folder, FILE_FOLDER) ? "; other files keep its folder" : "");
}

void launches_prune(const char *path, uint64_t keep_bytes, struct messages *messages)
{
    struct past_launches launches = launches_in(path);
    uint64_t room_bytes = keep_bytes;

    for (size_t i = 0; i < launches.count; i++) {
        const struct past_launch *launch = &launches.items[i];

        if (launch->is_protected || launch->is_renamed)
            continue;
        if (launch->bytes <= room_bytes && room_bytes > 0)
            room_bytes -= launch->bytes;
        else if (i > 0 && !is_in_use(launch->folder))
            prune(launch, keep_bytes, messages);
    }
    past_launches_free(&launches);
}
