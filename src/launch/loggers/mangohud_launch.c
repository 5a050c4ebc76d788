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
#include "os/proc.h"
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
    unsigned revision; /* of the settings, when it was found */
};

struct launch {
    const char *folder;
    bool uses_file;
    bool reads_system_file;          /* this version of MangoHud does */
    bool hides_hud;                  /* since mangoapp draws the same one */
    struct mangohud_program program; /* whose settings are in force */
    int64_t program_pid;             /* 0 until it has drawn */
    uint64_t settings_hash;          /* of the user's, as they were last written out */
    unsigned revision;               /* it counts the changes of those */
    /* Names for control sockets, in which "%p" stands for a PID. The user's may be empty. */
    char own_name[CONTROL_NAME_SIZE], users_name[CONTROL_NAME_SIZE];
    bool gives_users_name; /* to the next MangoHud that starts */
    int *old_files;        /* that MangoHuds still watch */
    size_t old_count, old_capacity;

    struct control *controls;
    size_t control_count, control_capacity;
};

/* A reload cannot listen under the same name again. */
static void begin_revision(struct launch *launch, const struct strings *settings)
{
    const char *users_name = mangohud_setting(settings, "control");

    text_format(launch->own_name, CONTROL_NAME_SIZE, "frametail-%" PRIx64 "-%u-%%p",
                span_hash(span_of(launch->folder), 0), ++launch->revision);
    text_format(launch->users_name, CONTROL_NAME_SIZE, "%s", users_name != NULL ? users_name : "");
}

static bool is_free_name(const char *name)
{
    struct strings names = {0};

    process_listening_names(&names);

    const bool is_free = strings_find(&names, name) == names.count;
    strings_free(&names);
    return is_free;
}

/* Add the launch's settings to the user's. */
static void add_logging(const struct launch *launch, struct strings *settings)
{
    char setting[PATH_SIZE];

    text_format(setting, sizeof setting, "control=%s",
                launch->gives_users_name ? launch->users_name : launch->own_name);
    strings_add(settings, setting);
    if (launch->hides_hud)
        strings_add(settings, "no_display=1");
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

/* MangoHud reloads when the file that it has read is gone, which an open one is not. */
static void put_off_reload(struct launch *launch, const char *path)
{
    launch->old_files = memory_grow(launch->old_files, launch->old_count, &launch->old_capacity,
                                    sizeof *launch->old_files);
    launch->old_files[launch->old_count++] = file_open(path);
}

static void close_old_files(struct launch *launch)
{
    while (launch->old_count > 0)
        file_close(launch->old_files[--launch->old_count]);
}

/*
 * Write the file if the user's settings have changed, so that every MangoHud reloads. Write it
 * also, for those that start later, when the user's control name has been taken or given up.
 */
static bool update_file(struct launch *launch)
{
    struct strings settings = {0};
    char path[PATH_SIZE];
    uint64_t hash = 1;
    bool is_written = true;

    mangohud_find_settings(&launch->program, path);
    if (mangohud_reads_a_file())
        mangohud_read_file(path, &settings);
    mangohud_read_variable(&settings);
    for (size_t i = 0; i < settings.count; i++)
        hash = span_hash(span_of(settings.items[i]), hash);

    const bool has_changed = hash != launch->settings_hash;
    if (has_changed)
        begin_revision(launch, &settings);

    const bool is_free = launch->users_name[0] != '\0' && is_free_name(launch->users_name);
    if (has_changed || is_free != launch->gives_users_name) {
        launch->settings_hash = hash;
        launch->gives_users_name = is_free;
        add_logging(launch, &settings);

        char *text = join("# Your MangoHud settings, and then frametail's.", &settings, 0, '\n');
        text_join_path(path, sizeof path, launch->folder, MANGOHUD_SETTINGS_NAME);
        if (!has_changed)
            put_off_reload(launch, path);
        is_written = file_replace(path, text, strlen(text));
        free(text);
    }
    if (has_changed)
        close_old_files(launch);
    strings_free(&settings);
    return is_written;
}

/* A process in a container has an /etc of its own. */
static bool sees_system_file(const char *process)
{
    const int fd = proc_open("/proc/%s/root" MANGOHUD_SYSTEM_FILE, process);

    file_close(fd);
    return fd >= 0;
}

static struct mangohud_program program_of_process(const struct launch *launch, int64_t pid)
{
    struct strings arguments = {0};
    char executable[PATH_SIZE], process[32];

    process_executable(pid, executable);
    /* Wine shows the Windows program as the first argument. */
    if (span_starts_with(span_of(text_base_name(executable)), "wine"))
        process_arguments(pid, &arguments);

    char *const first[] = {arguments.count > 0 ? arguments.items[0] : NULL, NULL};
    struct mangohud_program program = mangohud_program_of(executable, first);
    text_format(process, sizeof process, "%" PRId64, pid);
    program.has_system_file = launch->reads_system_file && sees_system_file(process);
    strings_free(&arguments);
    return program;
}

/* All share the file, so one that draws beside the game takes it only for settings of its own. */
static void follow_newcomer(struct launch *launch, int64_t pid)
{
    const struct mangohud_program program = program_of_process(launch, pid);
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

/* A process of the launch may also have inherited the socket of one that is not. */
static bool is_held_by_launch(const struct launch *launch, const char *name)
{
    const struct proc_ids holders = proc_list_listeners(name);
    bool is_ours = holders.count > 0;

    for (size_t i = 0; i < holders.count && is_ours; i++)
        is_ours = log_dir_has_started(launch->folder, holders.items[i]);
    free(holders.items);
    return is_ours;
}

/* The user's name may be mangoapp's, or another launch's. Such a socket is only remembered. */
static void add_control(struct launch *launch, const char *name)
{
    struct control control = {.connection = NO_SOCKET, .revision = launch->revision};

    text_format(control.name, sizeof control.name, "%s", name);
    if (is_control_name(name, launch->own_name) || is_held_by_launch(launch, name)) {
        /* A lone semicolon is no command. */
        control.connection = socket_send_locally(name, span_of(";"));
        if (control.connection == NO_SOCKET)
            return;
        control.pid = process_at_other_end(control.connection);
    }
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
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];

        if ((is_control_name(name, launch->own_name) ||
             (launch->users_name[0] != '\0' && is_control_name(name, launch->users_name))) &&
            !is_known(launch, name))
            add_control(launch, name);
    }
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
        /* A reload that is under way would stop the log at once. */
        if (control->revision == launch->revision)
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
    close_old_files(&launch);
    free(launch.old_files);
    free(launch.controls);
}

/* Only a file lets the control name change after the start. */
static bool needs_file(void)
{
    struct strings settings = {0};

    mangohud_read_variable(&settings);

    const bool names_control = mangohud_setting(&settings, "control") != NULL;
    strings_free(&settings);
    return names_control || mangohud_reads_a_file();
}

/* The user's variable holds all of their settings, and MangoHud reads it once. */
static char *extend_variable(struct launch *launch)
{
    struct strings settings = {0};

    mangohud_read_variable(&settings);

    const size_t users_count = settings.count;
    begin_revision(launch, &settings);
    add_logging(launch, &settings);

    char *value = join(system_variable("MANGOHUD_CONFIG"), &settings, users_count, ',');
    strings_free(&settings);
    return value;
}

static bool starts_steams_container(char *const *command)
{
    for (size_t i = 0; command[i] != NULL; i++)
        if (strstr(command[i], "/SteamLinuxRuntime") != NULL)
            return true;
    return false;
}

/* The program whose settings MangoHud is given until one is seen to draw. */
static struct mangohud_program expected_program(const struct launch *launch,
                                                const struct logger_request *request)
{
    /* A Windows program is not what the system runs, so MangoHud looks for nothing beside it. */
    const bool is_windows_program = span_ends_with(span_of(request->game), ".exe");
    char executable[PATH_SIZE];
    struct error error;

    if (!process_resolve_command(is_windows_program ? request->command[0] : request->game,
                                 executable, &error))
        executable[0] = '\0';

    struct mangohud_program program = mangohud_program_of(executable, request->command);
    program.has_system_file = launch->reads_system_file && sees_system_file("self") &&
                              !starts_steams_container(request->command);
    return program;
}

bool mangohud_launch_prepare(struct logger_setup *setup, const struct logger_install *install,
                             const struct logger_request *request, struct error *error)
{
    struct launch launch = {
        .folder = request->folder,
        .uses_file = needs_file(),
        .hides_hud = mangohud_reads_a_file() && mangohud_overlay_shares("MANGOHUD_CONFIGFILE"),
        .reads_system_file = (install->abilities & MANGOHUD_READS_SYSTEM_FILE) != 0};
    char path[PATH_SIZE];

    launch.program = expected_program(&launch, request);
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
