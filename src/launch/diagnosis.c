#include "launch/diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/log_dir.h"
#include "launch/loggers/mangohud_settings.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/process_table.h"
#include "os/system.h"
#include "sources/usual_folders.h"

#define HIDDEN "a hidden HUD does not start a log by itself"

static const struct {
    const char *key;
    const char *value; /* NULL for any but 0 */
    const char *effect;
    enum obstacle_reach reach;
} troublesome_settings[] = {
    {.key = "no_display", .effect = HIDDEN},
    {.key = "preset", .value = "0", .effect = HIDDEN},
    {.key = "log_interval", .effect = "the log holds samples, and not every frame"},
    {.key = "log_duration", .effect = "the log stops after that many seconds"},
    {.key = "blacklist", .effect = "those programs are not logged", .reach = OBSTACLE_ALSO_FOR_RUN},
};

static void add_obstacle(struct diagnosis *diagnosis, const char *key, const char *value,
                         const char *place, const char *effect, enum obstacle_reach reach)
{
    struct obstacle obstacle = {.effect = effect, .reach = reach};
    char setting[sizeof obstacle.setting];

    text_format(setting, sizeof setting, "%s=%s", key, value);
    text_clean(obstacle.setting, sizeof obstacle.setting, span_of(setting));
    text_clean(obstacle.place, sizeof obstacle.place, span_of(place));
    diagnosis->obstacles = memory_grow(diagnosis->obstacles, diagnosis->obstacle_count,
                                       &diagnosis->obstacle_capacity, sizeof obstacle);
    diagnosis->obstacles[diagnosis->obstacle_count++] = obstacle;
}

/* It frees the settings. Of a list such as preset=0,1 the first is in force at the start. */
static void check_settings(struct diagnosis *diagnosis, struct strings *settings, const char *place)
{
    for (size_t i = 0; i < COUNT_OF(troublesome_settings); i++) {
        const char *key = troublesome_settings[i].key, *bad = troublesome_settings[i].value;
        const char *value = mangohud_setting(settings, key);

        if (value != NULL && (bad != NULL ? span_equals_ignoring_case(
                                                (struct span){value, strcspn(value, ",+")}, bad)
                                          : mangohud_setting_is_on(settings, key)))
            add_obstacle(diagnosis, key, value, place, troublesome_settings[i].effect,
                         troublesome_settings[i].reach);
    }
    strings_free(settings);
    *settings = (struct strings){0};
}

static void check_mangohud(struct diagnosis *diagnosis)
{
    struct strings settings = {0}, files = {0};
    char folder[PATH_SIZE];

    if (strcmp(system_variable("DISABLE_MANGOHUD"), "1") == 0)
        add_obstacle(diagnosis, "DISABLE_MANGOHUD", "1", "the environment",
                     "MangoHud sees no Vulkan game", OBSTACLE_STOPS_RUN);
    if (strcmp(system_variable("MANGOHUD_DLSYM"), "0") == 0)
        add_obstacle(diagnosis, "MANGOHUD_DLSYM", "0", "the environment",
                     "MangoHud sees no OpenGL game on SDL or GLFW", OBSTACLE_STOPS_RUN);
    mangohud_read_variable(&settings);
    check_settings(diagnosis, &settings, "MANGOHUD_CONFIG");
    if (!mangohud_reads_a_file())
        return;
    mangohud_settings_folder(folder);
    if (system_variable("MANGOHUD_CONFIGFILE")[0] != '\0')
        strings_add(&files, system_variable("MANGOHUD_CONFIGFILE"));
    else
        directory_list(folder, &files);
    for (size_t i = 0; i < files.count; i++) {
        const bool is_read = system_variable("MANGOHUD_CONFIGFILE")[0] != '\0' ||
                             (span_ends_with(span_of(files.items[i]), ".conf") &&
                              strcmp(text_base_name(files.items[i]), "presets.conf") != 0);

        if (is_read)
            mangohud_read_file(files.items[i], &settings);
        check_settings(diagnosis, &settings, files.items[i]);
    }
    strings_free(&files);
}

/* In the folders where Vulkan looks for layers. */
static void find_mesa_layer(char path[PATH_SIZE])
{
    const char *shared = system_variable("XDG_DATA_DIRS");
    char folders[2 * PATH_SIZE];

    text_format(folders, sizeof folders, "/etc:%s/.local/share:%s", system_variable("HOME"),
                shared[0] != '\0' ? shared : "/usr/local/share:/usr/share");
    for (const char *rest = folders; *rest != '\0'; rest += *rest == ':') {
        const size_t length = strcspn(rest, ":");

        text_format(path, PATH_SIZE, "%.*s/vulkan/explicit_layer.d/VkLayer_MESA_overlay.json",
                    (int)length, rest);
        if (file_is(path, FILE_REGULAR))
            return;
        rest += length;
    }
    path[0] = '\0';
}

/* Only then does it read our presets, and write logs where we look. */
static bool shares_our_home(int64_t pid)
{
    struct strings variables = {0};
    char ours[PATH_SIZE];
    bool is_shared = false;

    text_format(ours, sizeof ours, "HOME=%s", system_variable("HOME"));
    process_environment(pid, &variables);
    for (size_t i = 0; i < variables.count && !is_shared; i++)
        is_shared = strcmp(variables.items[i], ours) == 0;
    strings_free(&variables);
    return is_shared;
}

/* A login over SSH has none of the session's variables, but can see gamescope's overlay running. */
static bool is_under_gamescope(void)
{
    struct process_table table = process_table_of_all();
    bool is_found =
        system_variable("GAMESCOPE_WAYLAND_DISPLAY")[0] != '\0' ||
        span_equals_ignoring_case(span_of(system_variable("XDG_CURRENT_DESKTOP")), "gamescope");

    for (size_t i = 0; i < table.count && !is_found; i++)
        is_found =
            strcmp(table.rows[i].name, "mangoapp") == 0 && shares_our_home(table.rows[i].pid);
    process_table_free(&table);
    return is_found;
}

static const char *step_under_gamescope(void)
{
    struct strings settings = {0};
    char path[PATH_SIZE];

    mangohud_settings_folder(path);
    text_append(path, sizeof path, "/presets.conf");
    mangohud_read_file(path, &settings);

    const bool presets_log = mangohud_setting_is_on(&settings, "autostart_log");
    strings_free(&settings);
    return presets_log ? "Turn the performance overlay on, start the game, and run \"frametail\"."
                       : "Put the presets that \"frametail run --with mangohud --print-config\" "
                         "prints in presets.conf, and turn the overlay on.";
}

static void choose_next_step(struct diagnosis *diagnosis, const char *log_dir)
{
    char *step = diagnosis->next_step;
    const size_t size = sizeof diagnosis->next_step;
    /* mangoapp is part of MangoHud, but needs no launcher on the PATH. */
    const bool mangohud_is_too_old =
        diagnosis->mangohud.version > 0 && !mangohud_logs_live(&diagnosis->mangohud);
    const struct obstacle *fatal = NULL;
    struct logger_setup setup;
    struct error error;

    for (size_t i = diagnosis->obstacle_count; i-- > 0;)
        if (diagnosis->obstacles[i].reach == OBSTACLE_STOPS_RUN &&
            diagnosis->chosen == LOGGER_MANGOHUD)
            fatal = &diagnosis->obstacles[i];

    if (!log_dir_has_room(log_dir, &error) ||
        !logger_set_up(&setup, diagnosis->chosen, log_dir, &error)) {
        text_clean(step, size, span_of(error.message));
        return;
    }
    logger_free(&setup);
    if (fatal != NULL)
        text_format(step, size, "Remove %s from %s.", fatal->setting, fatal->place);
    else if (diagnosis->is_under_gamescope && !mangohud_is_too_old)
        text_format(step, size, "%s", step_under_gamescope());
    else if (diagnosis->chosen == LOGGER_MESA && diagnosis->mesa_layer[0] == '\0')
        text_format(step, size,
                    "Install MangoHud 0.6.9 or later, or Mesa's overlay layer "
                    "(mesa-vulkan-drivers).");
    else
        text_format(step, size,
                    "Start the game with \"frametail run -- GAME\", or in Steam with "
                    "the launch option \"frametail run -- %%command%%\".");
}

void diagnosis_make(struct diagnosis *diagnosis)
{
    char log_dir[PATH_SIZE];

    *diagnosis =
        (struct diagnosis){.mangohud = mangohud_find(), .is_under_gamescope = is_under_gamescope()};
    diagnosis->chosen = mangohud_logs_live(&diagnosis->mangohud) ? LOGGER_MANGOHUD : LOGGER_MESA;
    find_mesa_layer(diagnosis->mesa_layer);
    check_mangohud(diagnosis);
    log_dir_path(log_dir);
    usual_folders(log_dir, &diagnosis->folders);
    choose_next_step(diagnosis, log_dir);
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    free(diagnosis->obstacles);
    strings_free(&diagnosis->folders);
}
