/* frametail run: start a game with logging set up. */

#include <stdlib.h>
#include <string.h>

#include "cli/launching.h"
#include "cli/option_values.h"
#include "cmd/commands.h"
#include "history/launches.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "launch/loggers/logger_setup.h"
#include "launch/loggers/mangohud_launch.h"
#include "os/file.h"
#include "os/system.h"
#include "os/trace.h"
#include "session/launch_input.h"
#include "session/session.h"
#include "session/unwatched.h"

/* An old MangoHud starts after a second, and must have stopped and written before the end. */
#define OLD_MANGOHUD_MARGIN_S 3
#define DECK_OVERLAY_LEVELS 4

struct run_options {
    enum logger_kind logger;
    bool prints_config;
};

static const struct run_options defaults = {.logger = LOGGER_AUTOMATIC};

#define OWN(member) offsetof(struct run_options, member)

static const struct option options[] = {
    {.name = "with",
     .help = "the logger to use",
     .parse = parse_choice,
     .offset = OWN(logger),
     .choice_name = logger_name,
     .choice_count = LOGGER_AUTOMATIC},
    {.name = "print-config",
     .help = "print its settings, and start nothing",
     .parse = parse_flag,
     .offset = OWN(prints_config)},
    {0},
};

static void print_quoted(const char *word)
{
    const size_t size = strlen(word) * strlen("'\\''") + sizeof "''";
    char *quoted = memory_new(size, 1);

    launching_append_quoted(quoted, size, word);
    printf("%s ", quoted);
    free(quoted);
}

static void print_mangohud_files(const char *log_dir)
{
    static const char logging[] = "autostart_log=1\nlog_interval=0\nlog_duration=0\n";

    printf("# With no_display or preset=0, press Shift+F2 in the game to start the log.\n"
           "\n# Or in MangoHud.conf, which gamescope --mangoapp also reads:\noutput_folder=%s\n%s"
           "\n# The Steam Deck's Game Mode does not read that file. Put these in\n"
           "# ~/.config/MangoHud/presets.conf, and turn the performance overlay on:\n",
           log_dir, logging);
    for (int level = 1; level <= DECK_OVERLAY_LEVELS; level++)
        printf("[preset %d]\ninherit\noutput_folder=%s\n%s", level, log_dir, logging);
    puts("\n# With the overlay off, this starts a log in the home folder:\n"
         "# mangohudctl set log_session true");
}

static enum status print_config(const struct run_options *own, const char *log_dir)
{
    struct logger_setup setup;
    struct error error;

    if (!logger_set_up(&setup, own->logger, log_dir, &error))
        return complain_unusable(&error);
    if (own->logger == LOGGER_MANGOHUD)
        logger_add_mangohud_settings(&setup, log_dir, 0);
    puts("# As a Steam launch option. Elsewhere, put the game in place of %command%.");
    for (size_t i = 0; i < setup.count; i++) {
        printf("%s=", setup.variables[i].name);
        print_quoted(setup.variables[i].value);
    }
    puts(own->logger == LOGGER_MANGOHUD ? "mangohud %command%" : "%command%");
    if (own->logger == LOGGER_MANGOHUD)
        print_mangohud_files(log_dir);
    fputs("\n# Flatpak's Steam must be let into the folder, once:\n# flatpak override --user "
          "--filesystem=",
          stdout);
    print_quoted(log_dir);
    puts("com.valvesoftware.Steam");
    logger_free(&setup);
    return STATUS_OK;
}

static bool wants_watching(const struct common_options *common)
{
    return file_is_terminal(STANDARD_OUTPUT) || common->session.json ||
           common->session.gate.count > 0 || common->session.duration_ns > 0 ||
           common->session.record_path != NULL || common->session.metrics_address != NULL;
}

static enum status become_game(const struct common_options *common, char *const *arguments,
                               const char *folder)
{
    struct error error;

    unwatched_start(folder, &common->session);
    game_become(arguments, &error);
    launches_remove(folder);
    return complain_unusable(&error);
}

static enum status watch_game(const struct common_options *common, const struct run_options *own,
                              char *const *arguments, const char *folder,
                              const struct mangohud_install *mangohud, const struct metadata *notes)
{
    const char *advice =
        own->logger == LOGGER_MESA
            ? "that it draws with Vulkan or with Mesa's OpenGL, and that Mesa's overlay layer is "
              "installed (mesa-vulkan-drivers); or try --with mangohud"
        : mangohud_logs_live(mangohud) ? "that MangoHud shows in it (a 32-bit game needs the "
                                         "32-bit MangoHud); or try --with mesa"
                                       : "that logging has stopped (Shift+F2), since MangoHud "
                                         "before 0.6.9 writes only then; or try --with mesa";

    return session_run(
        &common->session,
        input_of_launch((struct launch_plan){
            .arguments = arguments, .folder = folder, .notes = notes, .advice = advice}));
}

/* The program whose settings MangoHud is given until one is seen to draw. */
static struct mangohud_program expected_program(const struct common_options *common)
{
    const char *game = launching_game(common);
    char executable[PATH_SIZE];
    struct error error;

    /* A Windows program is not what the system runs, so MangoHud looks for nothing beside it. */
    if (!game_find(span_ends_with(span_of(game), ".exe") ? common->operands[0] : game, executable,
                   &error))
        executable[0] = '\0';
    return mangohud_program_of(executable, (const char *const *)common->operands,
                               common->operand_count);
}

/* Set the environment that the game will inherit. */
static bool turn_logger_on(const struct common_options *common, enum logger_kind logger,
                           const struct mangohud_install *mangohud, const char *folder,
                           struct error *error)
{
    const int64_t duration_ns = common->session.duration_ns;
    const bool is_live_mangohud = logger == LOGGER_MANGOHUD && mangohud_logs_live(mangohud);
    struct logger_setup setup;

    if (!logger_set_up(&setup, logger, folder, error))
        return false;
    if (logger == LOGGER_MANGOHUD && !is_live_mangohud)
        logger_add_mangohud_settings(
            &setup, folder,
            duration_ns > 0 ? (int)MAX(duration_ns / NS_PER_S - OLD_MANGOHUD_MARGIN_S, 1) : 0);
    for (size_t i = 0; i < setup.count; i++)
        system_set_variable(setup.variables[i].name, setup.variables[i].value);
    logger_free(&setup);
    if (!is_live_mangohud)
        return true;

    const struct mangohud_program expected = expected_program(common);
    return mangohud_launch_prepare(folder, &expected, error);
}

static enum status start_game(const struct common_options *common, const struct run_options *own,
                              const char *log_dir, struct mangohud_install *mangohud)
{
    char executable[PATH_SIZE], folder[PATH_SIZE];
    struct error error;

    if (own->logger == LOGGER_MANGOHUD && mangohud->launcher[0] == '\0') {
        complain("--with mangohud: mangohud is not on the PATH; install it, or use --with mesa");
        return STATUS_UNUSABLE;
    }
    /* MangoHud's launcher would start well, and only then fail to find the game. */
    if (!game_find(common->operands[0], executable, &error))
        return complain_unusable(&error);
    if (!launching_add_folder(common, log_dir, folder, &error))
        return complain_unusable(&error);
    if (!turn_logger_on(common, own->logger, mangohud, folder, &error)) {
        launches_remove(folder);
        return complain_unusable(&error);
    }

    char logger[32] = "Mesa";
    if (own->logger == LOGGER_MANGOHUD)
        mangohud_describe(mangohud, logger, sizeof logger);

    struct metadata notes = launching_begin_journal(common, folder, logger);
    char **arguments = memory_new(common->operand_count + 2, sizeof *arguments);
    arguments[0] = mangohud->launcher;
    memcpy(arguments + 1, common->operands, common->operand_count * sizeof *arguments);

    char *const *command = arguments + (own->logger != LOGGER_MANGOHUD);
    const enum status status = wants_watching(common)
                                   ? watch_game(common, own, command, folder, mangohud, &notes)
                                   : become_game(common, command, folder);
    free(arguments);
    metadata_free(&notes);
    launching_prune(common, log_dir);
    return status;
}

static enum status run(const struct common_options *common, void *own_options)
{
    struct run_options *own = own_options;
    struct mangohud_install mangohud =
        own->logger == LOGGER_MESA ? (struct mangohud_install){0} : mangohud_find();
    char log_dir[PATH_SIZE];
    struct error error;

    if (common->operand_count == 0 && !own->prints_config)
        return command_misused(&command_run,
                               "run needs a game to start, as in: frametail run -- vkcube");
    if (system_has_event_tracing() && (own->logger != LOGGER_AUTOMATIC || own->prints_config))
        return command_misused(&command_run, "--with and --print-config are for Linux's loggers; "
                                             "on Windows, PresentMon captures the frames");
    if (system_has_event_tracing())
        return launching_with_presentmon(common);
    if (own->logger == LOGGER_AUTOMATIC)
        own->logger = mangohud_logs_live(&mangohud) ? LOGGER_MANGOHUD : LOGGER_MESA;
    log_dir_path(log_dir);
    if (!log_dir_has_room(log_dir, &error) || !log_dir_make(log_dir, &error))
        return complain_unusable(&error);
    return own->prints_config ? print_config(own, log_dir)
                              : start_game(common, own, log_dir, &mangohud);
}

const struct command command_run = {
    .name = "run",
    .synopsis = "-- COMMAND...",
    .summary = "start a game with per-frame logging set up, and watch it",
    .operands_are = OPERANDS_COMMAND,
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_measure, options_column, options_view, options_json,
                       options_following, options_probe, options_session, options_gate,
                       options_launching, options_presentmon},
    .run = run,
};
