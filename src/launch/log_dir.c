#include "launch/log_dir.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "os/clock.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/process_table.h"
#include "os/system.h"
#include "sources/launch_folder.h"

#define SAME_SECOND_TRIES 100
/* What follows the program in the name of a launch or a MangoHud log. Each 0 is any digit. */
#define DATE_SHAPE "_0000-00-00_00-00-00"

void log_dir_path(char path[PATH_SIZE])
{
    system_state_folder(path);
    text_append(path, PATH_SIZE, "/frametail/logs");
}

bool log_dir_make(const char *path, struct error *error)
{
    char part[PATH_SIZE];

    for (size_t end = 1; path[end - 1] != '\0'; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        text_format(part, sizeof part, "%.*s", (int)end, path);
        if (!directory_make(part) && errno != EEXIST)
            return error_set(error,
                             "%s: cannot make the log folder: %s; set XDG_STATE_HOME to a folder "
                             "that you can write to",
                             part, strerror(errno));
    }
    return true;
}

static size_t bytes_without_program(const char *path)
{
    return strlen(path) + strlen("/" DATE_SHAPE RUN_FOLDER_SUFFIX);
}

bool log_dir_has_room(const char *path, struct error *error)
{
    return bytes_without_program(path) < LOGGER_FOLDER_MAX_BYTES ||
           error_set(error,
                     "the log folder's path is too long for the loggers, which would crash the "
                     "game; set XDG_STATE_HOME so that this is at most %zu bytes: %s",
                     LOGGER_FOLDER_MAX_BYTES - bytes_without_program("") - 1, path);
}

/* Names alone give the order of launches, so two within a second get successive dates. */
static time_t free_second(const char *path)
{
    struct past_launches launches = log_dir_list(path);
    const time_t now = time(NULL);
    time_t when = now;

    for (size_t i = 0; i < launches.count; i++)
        if (launches.items[i].started < now + SAME_SECOND_TRIES)
            when = MAX(when, launches.items[i].started + 1);
    past_launches_free(&launches);
    return when;
}

bool log_dir_add_run(const char *path, const char *program, char folder[PATH_SIZE],
                     struct error *error)
{
    char name[64], date[32];
    struct tm local;
    time_t when = free_second(path);

    if (!log_dir_has_room(path, error))
        return false;
    /* The path goes into comma-separated settings, so the name keeps to plain characters. */
    text_format(name, MIN(sizeof name, LOGGER_FOLDER_MAX_BYTES - bytes_without_program(path) + 1),
                "%s", program);
    for (char *c = name; *c != '\0'; c++)
        if (!is_digit(*c) && (to_lower(*c) < 'a' || to_lower(*c) > 'z') && *c != '-' &&
            (*c != '.' || c == name))
            *c = '_';
    for (int tries = 0; tries < SAME_SECOND_TRIES && clock_local_date(when, &local);
         tries++, when++) {
        strftime(date, sizeof date, "%Y-%m-%d_%H-%M-%S", &local);
        text_format(folder, PATH_SIZE, "%s/%s_%s%s", path, name, date, RUN_FOLDER_SUFFIX);
        if (directory_make(folder) && directory_keep_in_use(folder))
            return true;
        if (errno != EEXIST)
            break;
    }
    return error_set(error, "%s: cannot make the log folder: %s", folder, strerror(errno));
}

static bool ends_in_shape(const char *name, const char *shape)
{
    const size_t length = strlen(name), shape_length = strlen(shape);

    if (length < shape_length)
        return false;
    for (name += length - shape_length; *shape != '\0'; name++, shape++)
        if (*shape == '0' ? !is_digit(*name) : *name != *shape)
            return false;
    return true;
}

static bool is_log_name(const char *name)
{
    return strcmp(name, MESA_LOG_NAME) == 0 || strcmp(name, PRESENTMON_LOG_NAME) == 0 ||
           strcmp(name, "frametime_(ms)") == 0 || ends_in_shape(name, DATE_SHAPE ".csv") ||
           ends_in_shape(name, DATE_SHAPE "_summary.csv");
}

/* Whether a launch or its logger made an entry of the launch's folder. */
static bool is_own_file(const char *path, struct file_status *status)
{
    const char *name = text_base_name(path);
    const bool is_side_file =
        strcmp(name, LAUNCH_JOURNAL_NAME) == 0 || strcmp(name, LAUNCH_FIGURES_NAME) == 0;

    return (is_side_file || is_log_name(name) || strcmp(name, GAME_OUTPUT_NAME) == 0 ||
            strcmp(name, MANGOHUD_SETTINGS_NAME) == 0) &&
           file_status_of_entry(path, status) && status->kind == FILE_REGULAR &&
           (is_side_file || !launch_folder_is_recording(path));
}

void log_dir_remove_run(const char *folder)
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

bool log_dir_has_started(const char *folder, int64_t pid)
{
    struct strings variables = {0};
    bool has_started = false;

    process_environment(pid, &variables);
    for (size_t i = 0; i < variables.count; i++)
        has_started |= span_starts_with(span_of(variables.items[i]), SHARED_FOLDERS_VARIABLE "=") &&
                       strstr(variables.items[i], folder) != NULL;
    strings_free(&variables);
    return has_started;
}

/* The system gives paths with their links followed, so only the folder's own name is compared. */
bool log_dir_is_logged_to_by(const char *folder, int64_t pid)
{
    struct strings files = {0};
    char ending[PATH_SIZE];
    bool is_logged_to = false, is_watcher = false;

    process_open_files(pid, &files);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = text_base_name(files.items[i]);

        text_format(ending, sizeof ending, "/%s/%s", text_base_name(folder), name);
        if (!span_ends_with(span_of(files.items[i]), ending))
            continue;
        is_logged_to |= is_log_name(name);
        is_watcher |= strcmp(name, LAUNCH_JOURNAL_NAME) == 0;
    }
    strings_free(&files);
    return is_logged_to && !is_watcher;
}

bool log_dir_has_processes(const char *folder)
{
    struct process_table table = process_table_of_all();
    bool has_any = false;

    for (size_t i = 0; i < table.count && !has_any; i++)
        has_any = log_dir_has_started(folder, table.rows[i].pid) ||
                  log_dir_is_logged_to_by(folder, table.rows[i].pid);
    process_table_free(&table);
    return has_any;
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
        if (strcmp(text_base_name(files.items[i]), LAUNCH_FIGURES_NAME) != 0)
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
    return ends_in_shape(path, DATE_SHAPE RUN_FOLDER_SUFFIX) && is_real_folder(path);
}

/* The number after the next separator. */
static int take_number(const char **text)
{
    int number = 0;

    for (++*text; is_digit(**text); ++*text)
        number = 10 * number + (**text - '0');
    return number;
}

time_t log_dir_date_in_name(const char *name)
{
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

    return a->written_ns != b->written_ns ? (a->written_ns > b->written_ns ? 1 : -1)
                                          : strcmp(a->folder, b->folder);
}

static int newest_first(const void *left, const void *right)
{
    const struct past_launch *a = left, *b = right;

    return a->started != b->started ? (a->started < b->started ? 1 : -1) : by_last_write(b, a);
}

struct past_launches log_dir_list(const char *path)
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
        launch.started = log_dir_date_in_name(folder);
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

/* The mark alone is not enough: a game may close the descriptor that holds it. */
bool log_dir_is_in_use(const char *folder)
{
    return directory_is_in_use(folder) || log_dir_has_processes(folder);
}

bool log_dir_remove_launch(const char *folder, struct error *error)
{
    struct past_launch left = {0};

    if (!is_launch_entry(folder))
        return error_set(error, "%s: not a launch's folder, so it is left alone", folder);
    if (log_dir_is_in_use(folder))
        return error_set(error, "%s: the game is still running", folder);
    log_dir_remove_run(folder);
    return !is_real_folder(folder) || !weigh(folder, &left) ||
           error_set(error, "%s: cannot be removed; check its permissions", folder);
}

void log_dir_prune(const char *path, uint64_t keep_bytes)
{
    if (!is_real_folder(path))
        return;

    struct past_launches launches = log_dir_list(path);
    uint64_t total_bytes = 0;

    for (size_t i = 0; i < launches.count; i++)
        total_bytes += launches.items[i].bytes;
    qsort(launches.items, launches.count, sizeof *launches.items, by_last_write);
    for (size_t i = 0; i < launches.count && total_bytes > keep_bytes; i++) {
        if (log_dir_is_in_use(launches.items[i].folder))
            continue;
        log_dir_remove_run(launches.items[i].folder);
        total_bytes -= launches.items[i].bytes;
    }
    past_launches_free(&launches);
}
