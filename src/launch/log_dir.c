#include "launch/log_dir.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "os/clock.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/process_table.h"
#include "os/system.h"
#include "os/trace.h"
#include "sources/launch_folder.h"
#include "sources/launch_record.h"

#define SAME_SECOND_TRIES 100
#define FREE_LEAST_BYTES (64 << 10)
#define CHOOSE_ANOTHER "; set %s to a folder that you can write to"

static const char *state_variable(void)
{
    return system_user_folder_variable(USER_STATE);
}

bool log_dir_state_folder(char path[PATH_SIZE], struct error *error)
{
    const bool is_known = system_user_folder(USER_STATE, path);

    text_append(path, PATH_SIZE, "/frametail");
    return is_known || error_set(error, "there is no folder for logs: set %s%s to a full path",
                                 system_has_event_tracing() ? "" : "HOME or ", state_variable());
}

void log_dir_path(char path[PATH_SIZE])
{
    struct error error;

    log_dir_state_folder(path, &error);
    text_append(path, PATH_SIZE, "/logs");
}

bool log_dir_make(const char *path, struct error *error)
{
    char part[PATH_SIZE];

    return directory_make_path(path, directory_make, part) ||
           error_set(error, "%s: cannot make the log folder: %s" CHOOSE_ANOTHER, part,
                     strerror(errno), state_variable());
}

static size_t bytes_without_program(const char *path)
{
    return strlen(path) + strlen("/" DATE_SHAPE RUN_FOLDER_SUFFIX);
}

bool log_dir_find(char path[PATH_SIZE], const struct logger *logger, struct error *error)
{
    const bool is_known = log_dir_state_folder(path, error);

    log_dir_path(path);
    if (!is_known)
        return false;

    const char *unfit = strpbrk(path, logger->unfit_characters);
    if (unfit != NULL)
        return error_set(error,
                         "%s: the logger's settings cannot hold a path with \"%c\" in it; set "
                         "%s to a plainer one",
                         path, *unfit, state_variable());
    return bytes_without_program(path) < LOGGER_FOLDER_MAX_BYTES ||
           error_set(error,
                     "the log folder's path is too long for the loggers; set %s so that this is at "
                     "most %zu bytes: %s",
                     state_variable(), LOGGER_FOLDER_MAX_BYTES - bytes_without_program("") - 1,
                     path);
}

bool log_dir_is_writable(const char *path, struct error *error)
{
    char nearest[PATH_SIZE];
    struct file_status status;

    text_format(nearest, sizeof nearest, "%s", path);
    for (char *slash; !file_status_of_entry(nearest, &status) && strlen(nearest) > 1 &&
                      (slash = strrchr(nearest, '/')) != NULL;)
        slash[slash == nearest] = '\0';
    if (!file_is(nearest, FILE_FOLDER))
        return error_set(error, "%s: not a folder, so no log can be kept in it" CHOOSE_ANOTHER,
                         nearest, state_variable());
    if (!file_has_access_to_write(nearest))
        return error_set(error, "%s: no log can be written there: %s" CHOOSE_ANOTHER, nearest,
                         strerror(errno), state_variable());
    return directory_free_bytes(nearest) >= FREE_LEAST_BYTES ||
           error_set(error, "%s: its disk is full, so no log can be written there; make room",
                     nearest);
}

static bool begin_launch(const char *folder, int64_t started_s, int64_t place_s,
                         struct directory_use *use, struct error *error)
{
    if (directory_keep_in_use(folder, use) && launch_record_begin(folder, started_s, place_s))
        return true;
    error_set(error, "%s: cannot be written: %s", folder, strerror(errno));
    directory_remove(folder);
    return false;
}

bool log_dir_add_launch(const char *path, const char *program, int64_t latest_place_s,
                        char folder[PATH_SIZE], struct directory_use *use, struct error *error)
{
    const time_t now = time(NULL);
    char name[RUN_FOLDER_PROGRAM_SIZE], date[32];
    struct tm local;

    ASSERT(bytes_without_program(path) < LOGGER_FOLDER_MAX_BYTES);
    /* The path goes into comma-separated settings, so the name keeps to plain characters. */
    text_format(name, MIN(sizeof name, LOGGER_FOLDER_MAX_BYTES - bytes_without_program(path) + 1),
                "%s", program);
    for (char *c = name; *c != '\0'; c++)
        if (!is_digit(*c) && (to_lower(*c) < 'a' || to_lower(*c) > 'z') && *c != '-' &&
            (*c != '.' || c == name))
            *c = '_';
    for (int tries = 0; tries < SAME_SECOND_TRIES && clock_local_date(now + tries, &local);
         tries++) {
        strftime(date, sizeof date, "%Y-%m-%d_%H-%M-%S", &local);
        text_format(folder, PATH_SIZE, "%s/%s_%s%s", path, name, date, RUN_FOLDER_SUFFIX);
        if (directory_make(folder))
            return begin_launch(folder, now, MAX(now, latest_place_s + 1), use, error);
        if (errno != EEXIST)
            break;
    }
    return error_set(error, "%s: cannot make the log folder: %s", folder, strerror(errno));
}

bool log_dir_name_fits(const char *name, const char *shape)
{
    if (*shape == '*') {
        shape++;
        name += strlen(name) - MIN(strlen(shape), strlen(name));
    }
    for (; *shape != '\0'; name++, shape++)
        if (*shape == '0' ? !is_digit(*name) : *name != *shape)
            return false;
    return *name == '\0';
}

static bool is_log_name(const char *name)
{
    for (const struct logger *const *logger = loggers; *logger != NULL; logger++)
        for (size_t i = 0; i < COUNT_OF((*logger)->log_shapes); i++)
            if ((*logger)->log_shapes[i] != NULL &&
                log_dir_name_fits(name, (*logger)->log_shapes[i]))
                return true;
    return false;
}

bool log_dir_is_own_name(const char *name)
{
    for (const struct logger *const *logger = loggers; *logger != NULL; logger++)
        if ((*logger)->settings_name != NULL && strcmp(name, (*logger)->settings_name) == 0)
            return true;
    return is_log_name(name) || strcmp(name, GAME_OUTPUT_NAME) == 0;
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

/* A container may have the folder at a path that does not exist here. Then its name must do. */
static bool lies_in(const char *path, const char *folder)
{
    char ending[PATH_SIZE], parent[PATH_SIZE];
    struct file_status own, other;

    text_format(ending, sizeof ending, "/%s/%s", text_base_name(folder), text_base_name(path));
    text_format(parent, sizeof parent, "%.*s", (int)(text_base_name(path) - path), path);
    return span_ends_with(span_of(path), ending) &&
           (!file_status_of(parent, &other) || !file_status_of(folder, &own) ||
            file_id_equals(own.id, other.id));
}

bool log_dir_is_logged_to_by(const char *folder, int64_t pid)
{
    struct strings files = {0};
    bool is_logged_to = false, is_watcher = false;

    process_open_files(pid, &files);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = text_base_name(files.items[i]);

        if (!lies_in(files.items[i], folder))
            continue;
        is_logged_to |= is_log_name(name);
        is_watcher |= strcmp(name, LAUNCH_JOURNAL_NAME) == 0;
    }
    strings_free(&files);
    return is_logged_to && !is_watcher;
}

static bool has_any_process(const char *folder, bool needs_log)
{
    struct process_table table = process_table_of_all();
    bool has_any = false;

    for (size_t i = 0; i < table.count && !has_any; i++)
        has_any = (!needs_log && log_dir_has_started(folder, table.rows[i].pid)) ||
                  log_dir_is_logged_to_by(folder, table.rows[i].pid);
    free(table.rows);
    return has_any;
}

bool log_dir_has_processes(const char *folder)
{
    return has_any_process(folder, false);
}

bool log_dir_has_loggers(const char *folder)
{
    return has_any_process(folder, true);
}
