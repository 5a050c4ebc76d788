#include "launch/loggers/mangohud_launch.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/log_dir.h"
#include "launch/loggers/mangohud_settings.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/process_table.h"
#include "os/socket.h"
#include "os/system.h"

#define STEP_NS (250 * NS_PER_MS)
#define STEPS_PER_SEARCH 8 /* for the launch's processes, once the one that started it has gone */
#define CONTROL_NAME_SIZE 108

/* One MangoHud's control socket. */
struct control {
    char name[CONTROL_NAME_SIZE];
    evutil_socket_t connection; /* NO_SOCKET once it has been dealt with */
    int64_t pid;
};

struct launch {
    const char *folder;
    bool uses_file;
    struct mangohud_program program;      /* whose settings are in force */
    int64_t program_pid;                  /* 0 until it has drawn */
    uint64_t settings_hash;               /* of the user's, as they were last written out */
    unsigned revision;                    /* of the file */
    char control_name[CONTROL_NAME_SIZE]; /* "%p" in it stands for a PID */

    struct control *controls;
    size_t control_count, control_capacity;
};

/* Add the launch's settings to the user's. A reload cannot listen under the same name again. */
static void add_logging(struct launch *launch, struct strings *settings)
{
    const char *own_control = mangohud_setting(settings, "control");
    char setting[PATH_SIZE];

    if (own_control != NULL) {
        text_format(launch->control_name, CONTROL_NAME_SIZE, "%s", own_control);
    } else {
        text_format(launch->control_name, CONTROL_NAME_SIZE, "frametail-%" PRIx64 "-%u-%%p",
                    span_hash(span_of(launch->folder), 0), launch->revision++);
        text_format(setting, sizeof setting, "control=%s", launch->control_name);
        strings_add(settings, setting);
    }
    text_format(setting, sizeof setting, "output_folder=%s", launch->folder);
    strings_add(settings, setting);
    strings_add(settings, "autostart_log=1");
    strings_add(settings, "log_interval=0");
    strings_add(settings, "log_duration=0");
}

/* `start`, and then the settings from the one at `first`, with a separator before each. */
static char *join(const char *start, const struct strings *settings, size_t first, char separator)
{
    size_t size = strlen(start) + 1;

    for (size_t i = first; i < settings->count; i++)
        size += strlen(settings->items[i]) + 1;

    char *text = memory_new(size, 1);
    text_format(text, size, "%s", start);
    for (size_t i = first; i < settings->count; i++)
        text_append(text, size, "%c%s", separator, settings->items[i]);
    return text;
}

/* Write the file if the user's settings have changed. Every MangoHud that has read it reloads. */
static bool update_file(struct launch *launch)
{
    struct strings settings = {0};
    char path[PATH_SIZE];
    uint64_t hash = 1;
    bool is_written = true;

    mangohud_find_settings(&launch->program, path);
    mangohud_read_file(path, &settings);
    mangohud_read_variable(&settings);
    for (size_t i = 0; i < settings.count; i++)
        hash = span_hash(span_of(settings.items[i]), hash);
    if (hash != launch->settings_hash) {
        add_logging(launch, &settings);

        char *text = join("# Your MangoHud settings, and then frametail's.", &settings, 0, '\n');
        text_join_path(path, sizeof path, launch->folder, MANGOHUD_SETTINGS_NAME);
        is_written = file_replace(path, text, strlen(text));
        launch->settings_hash = hash;
        free(text);
    }
    strings_free(&settings);
    return is_written;
}

static struct mangohud_program program_of_process(int64_t pid)
{
    struct strings arguments = {0};
    char executable[PATH_SIZE];

    process_executable(pid, executable);
    /* Wine shows the Windows program as the first argument. */
    if (span_starts_with(span_of(text_base_name(executable)), "wine"))
        process_arguments(pid, &arguments);

    char *const first[] = {arguments.count > 0 ? arguments.items[0] : NULL, NULL};
    const struct mangohud_program program = mangohud_program_of(executable, first);
    strings_free(&arguments);
    return program;
}

/* All share the file, so one that draws beside the game takes it only for settings of its own. */
static void follow_newcomer(struct launch *launch, int64_t pid)
{
    const struct mangohud_program program = program_of_process(pid);
    char path[PATH_SIZE];

    if (program.executable[0] == '\0' ||
        (!mangohud_find_settings(&program, path) && launch->program_pid != 0 &&
         process_is_alive(launch->program_pid)))
        return;
    launch->program = program;
    launch->program_pid = pid;
    update_file(launch);
}

static bool is_control_name(const char *name, const char *shape)
{
    const char *pid = strstr(shape, "%p");

    if (pid == NULL || strcmp(name, shape) == 0)
        return strcmp(name, shape) == 0;
    if (strncmp(name, shape, (size_t)(pid - shape)) != 0)
        return false;
    name += pid - shape;
    return is_digit(*name) && strcmp(name + strspn(name, "0123456789"), pid + 2) == 0;
}

static bool is_known(const struct launch *launch, const char *name)
{
    for (size_t i = 0; i < launch->control_count; i++)
        if (strcmp(launch->controls[i].name, name) == 0)
            return true;
    return false;
}

static void hang_up(struct control *control)
{
    if (control->connection != NO_SOCKET)
        evutil_closesocket(control->connection);
    control->connection = NO_SOCKET;
}

/* A lone semicolon is no command. A name of the user's may belong to a game of another launch. */
static void connect_to(struct launch *launch, const char *name)
{
    struct control control = {.connection = socket_send_locally(name, span_of(";"))};

    if (control.connection == NO_SOCKET)
        return;
    text_format(control.name, sizeof control.name, "%s", name);
    control.pid = process_at_other_end(control.connection);
    if (!span_starts_with(span_of(name), "frametail-") &&
        !log_dir_has_started(launch->folder, control.pid))
        hang_up(&control);
    launch->controls = memory_grow(launch->controls, launch->control_count,
                                   &launch->control_capacity, sizeof control);
    launch->controls[launch->control_count++] = control;
}

/* Forget the sockets that have closed, so that their names can be used again, and find new ones. */
static void update_controls(struct launch *launch)
{
    struct strings names = {0};
    size_t kept = 0;

    process_listening_names(&names);
    for (size_t i = 0; i < launch->control_count; i++) {
        bool is_open = false;

        for (size_t name = 0; name < names.count; name++)
            is_open |= strcmp(names.items[name], launch->controls[i].name) == 0;
        if (is_open)
            launch->controls[kept++] = launch->controls[i];
        else
            hang_up(&launch->controls[i]);
    }
    launch->control_count = kept;
    for (size_t i = 0; i < names.count; i++)
        if (is_control_name(names.items[i], launch->control_name) &&
            !is_known(launch, names.items[i]))
            connect_to(launch, names.items[i]);
    strings_free(&names);
}

static bool has_drawn_before(const struct launch *launch, const struct control *control)
{
    for (size_t i = 0; i < launch->control_count; i++)
        if (launch->controls[i].pid == control->pid && launch->controls[i].connection == NO_SOCKET)
            return true;
    return false;
}

/* MangoHud greets with its next frame, so an answer shows that the process draws. */
static void start_if_drawing(struct launch *launch, struct control *control)
{
    static const char command[] = ":logging=1;";
    char greeting[512];

    if (control->connection == NO_SOCKET || !socket_has_answer(control->connection))
        return;
    if (file_read(control->connection, greeting, sizeof greeting, 0) > 0) {
        if (launch->uses_file && !has_drawn_before(launch, control))
            follow_newcomer(launch, control->pid);
        /* If the name has changed, a reload is under way and would stop the log at once. */
        if (is_control_name(control->name, launch->control_name))
            file_write(control->connection, command, sizeof command - 1);
    }
    hang_up(control);
}

static void help(const void *context, int64_t owner)
{
    struct launch launch = *(const struct launch *)context;

    for (int64_t step = 0; file_is(launch.folder, FILE_FOLDER); step++) {
        if (process_is_alive(owner))
            step = -1;
        else if (step % STEPS_PER_SEARCH == 0 && !log_dir_has_processes(launch.folder))
            break;
        if (launch.uses_file)
            update_file(&launch);
        update_controls(&launch);
        clock_sleep(STEP_NS);
        for (size_t i = 0; i < launch.control_count; i++)
            start_if_drawing(&launch, &launch.controls[i]);
    }
    free(launch.controls);
}

/* The user's variable holds all of their settings, and MangoHud reads it once. */
static char *extend_variable(struct launch *launch)
{
    struct strings settings = {0};

    mangohud_read_variable(&settings);

    const size_t users_count = settings.count;
    add_logging(launch, &settings);

    char *value = join(system_variable("MANGOHUD_CONFIG"), &settings, users_count, ',');
    strings_free(&settings);
    return value;
}

/* The program whose settings MangoHud is given until one is seen to draw. */
static struct mangohud_program expected_program(const struct logger_request *request)
{
    /* A Windows program is not what the system runs, so MangoHud looks for nothing beside it. */
    const bool is_windows_program = span_ends_with(span_of(request->game), ".exe");
    char executable[PATH_SIZE];
    struct error error;

    if (!process_resolve_command(is_windows_program ? request->command[0] : request->game,
                                 executable, &error))
        executable[0] = '\0';
    return mangohud_program_of(executable, request->command);
}

bool mangohud_launch_prepare(struct logger_setup *setup, const struct logger_request *request,
                             struct error *error)
{
    struct launch launch = {.folder = request->folder,
                            .uses_file = mangohud_reads_a_file(),
                            .program = expected_program(request)};
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, launch.folder, MANGOHUD_SETTINGS_NAME);
    if (launch.uses_file && !update_file(&launch))
        return error_set(error, "%s: cannot be written: %s", path, strerror(errno));

    char *variable = launch.uses_file ? NULL : extend_variable(&launch);
    /* The helper keeps the user's own environment, in which to look for their settings. */
    if (!process_run_apart(help, &launch, sizeof launch)) {
        error_set(error, "MangoHud's helper cannot be started: %s", strerror(errno));
        free(variable);
        return false;
    }
    if (launch.uses_file)
        logger_setup_set(setup, "MANGOHUD_CONFIGFILE", path);
    logger_setup_set(setup, "MANGOHUD_CONFIG", variable);
    free(variable);
    return true;
}
