#include "history/launches.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "launch/log_dir.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/launch_folder.h"

/* Release 1.1.0 stored a long launch's figures under this name, some time after the launch. */
#define OLD_FIGURES_NAME ".figures"

/* Whether a launch or its logger made an entry of the launch's folder. */
static bool is_own_file(const char *path, struct file_status *status)
{
    const char *name = text_base_name(path);
    const bool is_side_file =
        strcmp(name, LAUNCH_JOURNAL_NAME) == 0 || strcmp(name, OLD_FIGURES_NAME) == 0;

    return (is_side_file || log_dir_is_own_name(name)) && file_status_of_entry(path, status) &&
           status->kind == FILE_REGULAR && (is_side_file || !launch_folder_is_recording(path));
}

void launches_remove(const char *folder)
{
    struct strings files = {0};
    struct file_status status;

    directory_list(folder, &files);
    for (size_t i = 0; i < files.count; i++)
        if (is_own_file(files.items[i], &status))
            file_remove(files.items[i]);
    strings_free(&files);
    directory_remove(folder);
}

/* Add up the files that a launch made in its folder. False if there are only other people's. */
static bool weigh(const char *folder, struct past_launch *launch)
{
    struct strings files = {0};
    struct file_status status;
    size_t own = 0;

    directory_list(folder, &files);
    for (size_t i = 0; i < files.count; i++) {
        if (!is_own_file(files.items[i], &status))
            continue;
        own++;
        launch->bytes += (uint64_t)status.size_bytes;
        if (strcmp(text_base_name(files.items[i]), OLD_FIGURES_NAME) != 0)
            launch->written_ns = MAX(launch->written_ns, status.written_ns);
    }

    const bool is_launch = own > 0 || files.count == 0;
    strings_free(&files);
    return is_launch;
}

static bool is_real_folder(const char *path)
{
    struct file_status status;

    return file_status_of_entry(path, &status) && status.kind == FILE_FOLDER;
}

static bool is_launch_entry(const char *path)
{
    return log_dir_name_fits(path, "*" DATE_SHAPE RUN_FOLDER_SUFFIX) && is_real_folder(path);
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

static int by_last_write(const void *left, const void *right)
{
    const struct past_launch *a = left, *b = right;

    if (a->written_ns != b->written_ns)
        return a->written_ns > b->written_ns ? 1 : -1;
    return strcmp(a->folder, b->folder);
}

static int newest_first(const void *left, const void *right)
{
    const struct past_launch *a = left, *b = right;

    if (a->started != b->started)
        return a->started < b->started ? 1 : -1;
    return by_last_write(b, a);
}

struct past_launches launches_list(const char *path)
{
    struct strings entries = {0};

    directory_list(path, &entries);

    struct past_launches launches = {memory_new(entries.count, sizeof *launches.items), 0};
    for (size_t i = 0; i < entries.count; i++) {
        const char *folder = entries.items[i];
        struct past_launch launch = {0};

        if (!is_launch_entry(folder) || !weigh(folder, &launch))
            continue;
        log_name_launched(folder, launch.program);
        launch.started = launches_date_in_name(folder);
        launch.folder = text_copy(folder);
        launches.items[launches.count++] = launch;
    }
    qsort(launches.items, launches.count, sizeof *launches.items, newest_first);
    strings_free(&entries);
    return launches;
}

void past_launches_free(struct past_launches *launches)
{
    for (size_t i = 0; i < launches->count; i++)
        free(launches->items[i].folder);
    free(launches->items);
    *launches = (struct past_launches){0};
}

/* Names alone give the order of launches, so two within a second get successive dates. */
time_t launches_next_date(const char *path)
{
    struct past_launches launches = launches_list(path);
    const time_t now = time(NULL);
    time_t when = now;

    for (size_t i = 0; i < launches.count; i++)
        if (launches.items[i].started < now + SAME_SECOND_TRIES)
            when = MAX(when, launches.items[i].started + 1);
    past_launches_free(&launches);
    return when;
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
           error_set(error, "%s: there %s only %zu launch%s in %s", name, count == 1 ? "is" : "are",
                     count, count == 1 ? "" : "es", log_dir);
}

/* The folder's lock alone is not enough: a game may close the descriptor that holds it. */
static bool is_in_use(const char *folder)
{
    return directory_is_in_use(folder) || log_dir_has_processes(folder);
}

bool launches_remove_finished(const char *folder, struct error *error)
{
    struct past_launch left = {0};

    if (!is_launch_entry(folder))
        return error_set(error, "%s: not a launch's folder, so it is left alone", folder);
    if (is_in_use(folder))
        return error_set(error, "%s: the game is still running", folder);
    launches_remove(folder);
    return !is_real_folder(folder) || !weigh(folder, &left) ||
           error_set(error, "%s: cannot be removed; check its permissions", folder);
}

void launches_prune(const char *path, uint64_t keep_bytes)
{
    if (!is_real_folder(path))
        return;

    struct past_launches launches = launches_list(path);
    uint64_t total_bytes = 0;

    for (size_t i = 0; i < launches.count; i++)
        total_bytes += launches.items[i].bytes;
    qsort(launches.items, launches.count, sizeof *launches.items, by_last_write);
    for (size_t i = 0; i < launches.count && total_bytes > keep_bytes; i++) {
        if (is_in_use(launches.items[i].folder))
            continue;
        launches_remove(launches.items[i].folder);
        total_bytes -= launches.items[i].bytes;
    }
    past_launches_free(&launches);
}
