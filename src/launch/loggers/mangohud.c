/* MangoHud: which version is installed, which of the user's settings are in its way, and turning it
 * on. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/diagnosis.h"
#include "launch/log_dir.h"
#include "launch/loggers/mangohud_launch.h"
#include "launch/loggers/mangohud_settings.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/process.h"
#include "os/system.h"

/* An old MangoHud starts after a second, and must have stopped and written before the end. */
#define STOP_MARGIN_S 3
#define DECK_OVERLAY_LEVELS 4
/* A hidden mangoapp reads the GPU no more, and logs its last readings again and again. */
#define TURN_OVERLAY_ON "Turn the performance overlay on"
#define START_OVERLAY_LOG "mangohudctl set log_session true"
#define FIRST_LIVE_VERSION 609
#define FIRST_SYSTEM_FILE_VERSION 700
#define LIBRARY_MAX_BYTES (64 << 20)

/* A version is 10000 * major + 100 * minor + patch, or 0 if it is not known. */
static int parse_version(const char *text)
{
    int version = 0;

    for (int part = 0; part < 3; part++) {
        char *end = NULL;
        const long number = is_digit(*text) ? strtol(text, &end, 10) : -1;
        if (number < 0 || number > 99 || (part < 2 && *end != '.'))
            return 0;
        version = version * 100 + (int)number;
        text = end + 1;
    }
    return version;
}

/* The version that follows a prefix in a file of text or code; 0 if there is none. */
static int version_in(const char *path, const char *prefix)
{
    FILE *file = file_stream(file_open(path), "r");
    char after[16];
    size_t matched = 0;
    int version = 0;

    if (file == NULL)
        return 0;
    for (int c, count = 0; version == 0 && count < LIBRARY_MAX_BYTES && (c = getc(file)) != EOF;
         count++) {
        matched = c == prefix[matched] ? matched + 1 : c == prefix[0];
        if (prefix[matched] != '\0')
            continue;

        const size_t length = fread(after, 1, sizeof after - 1, file);
        after[length] = '\0';
        version = parse_version(after);
        fseek(file, -(long)length, SEEK_CUR);
        matched = 0;
    }
    fclose(file);
    return version;
}

/* Old launchers have no --version. The library beside them holds the version as text. */
static int library_version(struct span bin)
{
    static const char *const places[] = {"lib*/mangohud", "lib/*/mangohud", "lib/mangohud/lib*",
                                         "lib*"};
    char pattern[PATH_SIZE];
    int version = 0;

    for (size_t i = 0; version == 0 && i < COUNT_OF(places); i++) {
        struct strings found = {0};

        text_format(pattern, sizeof pattern, "%.*s../%s/libMangoHud.so", (int)bin.length, bin.text,
                    places[i]);
        directory_match(pattern, &found);
        if (found.count > 0)
            version = version_in(found.items[0], "MangoHud v");
        if (found.count > 0 && version == 0)
            version = version_in(found.items[0], "MangoHud ");
        strings_free(&found);
    }
    return version;
}

static int installed_version(const char *launcher)
{
    /* Later launchers are scripts that answer --version with an echo. */
    int version = version_in(launcher, "echo v");

    if (version == 0)
        version = version_in(launcher, "echo ");
    if (version == 0)
        version =
            library_version((struct span){launcher, (size_t)(text_base_name(launcher) - launcher)});
    return version;
}

static bool find(struct logger_install *install, const char *asked_path, struct error *error)
{
    const bool is_found = process_find_program("mangohud", install->path);
    const int version = is_found ? installed_version(install->path) : 0;
    const char *state =
        is_found ? "its version is unknown, so it may not log live" : "not on the PATH";

    (void)asked_path;
    install->advice = "that logging has stopped (Shift+F2), since MangoHud before 0.6.9 writes "
                      "only then; or try --with mesa";
    if (version >= FIRST_LIVE_VERSION) {
        install->timing = LOG_TIMING_LIVE;
        install->advice = "that MangoHud shows in it (a 32-bit game needs the 32-bit MangoHud); or "
                          "try --with mesa";
        if (install->has_layer)
            install->advice = "that it draws with Vulkan, or else that MangoHud shows in it (a "
                              "32-bit game needs the 32-bit MangoHud)";
        state = "logs live";
    } else if (version > 0) {
        install->timing = LOG_TIMING_AT_STOP;
        state = "writes only when logging stops; 0.6.9 and later log live";
    }
    if (version >= FIRST_SYSTEM_FILE_VERSION)
        install->abilities = MANGOHUD_READS_SYSTEM_FILE;
    if (version > 0)
        text_format(install->version, sizeof install->version, "%d.%d.%d", version / 10000,
                    version / 100 % 100, version % 100);
    text_format(install->summary, sizeof install->summary, "MangoHud%s%s: %s",
                version > 0 ? " " : "", install->version, state);
    return is_found ||
           error_set(
               error,
               "--with mangohud: mangohud is not on the PATH; install it, or use --with mesa");
}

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

/* It frees the settings. Of a list such as preset=0,1 the first is in force at the start. */
static void check_settings(struct diagnosis *diagnosis, struct strings *settings, const char *place)
{
    for (size_t i = 0; i < COUNT_OF(troublesome_settings); i++) {
        const char *key = troublesome_settings[i].key, *bad = troublesome_settings[i].value;
        const char *value = mangohud_setting(settings, key);

        if (value == NULL)
            continue;

        const struct span first = {value, strcspn(value, ",+")};
        if (bad != NULL ? span_equals_ignoring_case(first, bad) : strcmp(value, "0") != 0)
            diagnosis_add_obstacle(diagnosis, key, value, place, troublesome_settings[i].effect,
                                   troublesome_settings[i].reach);
    }
    strings_free(settings);
    *settings = (struct strings){0};
}

static void find_obstacles(const struct logger_install *install, struct diagnosis *diagnosis)
{
    struct strings settings = {0}, files = {0};
    char folder[PATH_SIZE];

    if (strcmp(system_variable("DISABLE_MANGOHUD"), "1") == 0)
        diagnosis_add_obstacle(diagnosis, "DISABLE_MANGOHUD", "1", "the environment",
                               "MangoHud sees no Vulkan game", OBSTACLE_STOPS_RUN);
    if (strcmp(system_variable("MANGOHUD_DLSYM"), "0") == 0)
        diagnosis_add_obstacle(diagnosis, "MANGOHUD_DLSYM", "0", "the environment",
                               "MangoHud sees no OpenGL game on SDL or GLFW", OBSTACLE_STOPS_RUN);
    mangohud_read_variable(&settings);
    check_settings(diagnosis, &settings, "MANGOHUD_CONFIG");
    if (!mangohud_reads_a_file())
        return;
    mangohud_settings_folder(folder);
    if (system_variable("MANGOHUD_CONFIGFILE")[0] != '\0') {
        strings_add(&files, system_variable("MANGOHUD_CONFIGFILE"));
    } else {
        if ((install->abilities & MANGOHUD_READS_SYSTEM_FILE) != 0)
            strings_add(&files, MANGOHUD_SYSTEM_FILE);
        directory_list(folder, &files);
    }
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

/*
 * A login over SSH has none of the session's variables, but can see gamescope's overlay running.
 * Only with our home does that read our presets, and write logs where we look.
 */
static bool is_under_gamescope(void)
{
    return system_variable("GAMESCOPE_WAYLAND_DISPLAY")[0] != '\0' ||
           span_equals_ignoring_case(span_of(system_variable("XDG_CURRENT_DESKTOP")),
                                     "gamescope") ||
           mangohud_overlay_shares("HOME");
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
    if (presets_log)
        return TURN_OVERLAY_ON ", start the game, and run \"frametail\".";
    return TURN_OVERLAY_ON ", start the game, and run \"" START_OVERLAY_LOG "\" and then "
                           "\"frametail\". Changing the overlay's level ends that log.";
}

static void diagnose(const struct logger_install *install, struct diagnosis *diagnosis)
{
    find_obstacles(install, diagnosis);
    diagnosis->is_under_gamescope = is_under_gamescope();
    for (size_t i = 0; diagnosis->chosen == install->logger && i < diagnosis->obstacle_count; i++) {
        const struct obstacle *obstacle = &diagnosis->obstacles[i];

        if (obstacle->reach == OBSTACLE_STOPS_RUN)
            diagnosis_advise(diagnosis, "Remove %s from %s.", obstacle->setting, obstacle->place);
    }
    /* mangoapp is part of MangoHud, but needs no launcher on the PATH. */
    if (diagnosis->is_under_gamescope && install->timing != LOG_TIMING_AT_STOP)
        diagnosis_advise(diagnosis, "%s", step_under_gamescope());
}

static bool set_up(struct logger_setup *setup, const struct logger_install *install,
                   const struct logger_request *request, struct error *error)
{
    const int stop_after_s =
        request->duration_ns > 0 ? (int)MAX(request->duration_ns / NS_PER_S - STOP_MARGIN_S, 1) : 0;
    char settings[PATH_SIZE + 200];

    setup->wrapper = request->command != NULL ? install->path : "mangohud";
    logger_setup_set(setup, "MANGOHUD", "1");
    /* As --dlsym does. Before 0.8, OpenGL that is loaded with dlopen is not seen without it. */
    if (system_variable("MANGOHUD_DLSYM")[0] == '\0')
        logger_setup_set(setup, "MANGOHUD_DLSYM", "1");
    if (request->command != NULL && install->timing == LOG_TIMING_LIVE)
        return mangohud_launch_prepare(setup, install, request, error);
    text_format(settings, sizeof settings,
                "output_folder=%s,autostart_log=1,log_interval=0,log_duration=%d", request->folder,
                stop_after_s);
    /* Without read_cfg, the variable would replace the user's own file. */
    logger_setup_append(setup, "MANGOHUD_CONFIG", "read_cfg", ',', settings);
    return true;
}

static void print_other_ways(const char *folder)
{
    static const char logging[] = "autostart_log=1\nlog_interval=0\nlog_duration=0\n";

    printf("# With no_display or preset=0, press Shift+F2 in the game to start the log.\n"
           "\n# Or in MangoHud.conf, which gamescope --mangoapp also reads:\noutput_folder=%s\n%s"
           "\n# The Steam Deck's Game Mode does not read that file. Put these in\n"
           "# ~/.config/MangoHud/presets.conf, and turn the performance overlay on:\n",
           folder, logging);
    for (int level = 1; level <= DECK_OVERLAY_LEVELS; level++)
        printf("[preset %d]\ninherit\noutput_folder=%s\n%s", level, folder, logging);
    puts("\n# Or turn the overlay on, and then start one log in the home folder. It ends\n"
         "# when the overlay's level is changed:\n# " START_OVERLAY_LOG);
}

const struct logger logger_mangohud = {
    .name = "mangohud",
    .title = "MangoHud",
    .unfit_characters = ",:;=#",
    .log_shapes = {"*" DATE_SHAPE ".csv", "*" DATE_SHAPE "_summary.csv"},
    .settings_name = MANGOHUD_SETTINGS_NAME,
    .find = find,
    .diagnose = diagnose,
    .set_up = set_up,
    .print_other_ways = print_other_ways,
};
