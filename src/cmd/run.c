/* frametail run: start a game with logging set up. */

#include <stdlib.h>
#include <string.h>

#include "cli/option_values.h"
#include "cmd/commands.h"
#include "core/run/command_note.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "launch/sandbox.h"
#include "os/trace.h"
#include "session/launching.h"

struct run_options {
    bool prints_config;
};

static const struct run_options defaults = {0};

#define OWN(member) offsetof(struct run_options, member)

static const struct option options[] = {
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

    command_append_quoted(quoted, size, word);
    printf("%s ", quoted);
    free(quoted);
}

/* The settings name folders and programs that a sandbox does not see. */
static void print_sandboxes(void)
{
    struct steam_setup setup;

    for (enum steam_kind kind = 0; kind < STEAM_KIND_COUNT; kind++) {
        if (kind == STEAM_NATIVE || kind == sandbox_around_us() ||
            !sandbox_steam_is_installed(kind))
            continue;
        sandbox_steam_setup(kind, &setup);
        printf("\n# None of this works in %s.\n", steam_info[kind].title);
        if (setup.copy[0] != '\0')
            printf("# Copy the static frametail to %s.\n", setup.copy);
        printf("# Its launch option is: %s\n", setup.launch_option);
    }
}

static void print_setup(const struct logger *logger, const struct logger_setup *setup,
                        const char *log_dir)
{
    puts("# As a Steam launch option. Elsewhere, put the game in place of %command%.");
    for (size_t i = 0; i < setup->count; i++) {
        printf("%s=", setup->variables[i].name);
        print_quoted(setup->variables[i].value);
    }
    if (setup->wrapper != NULL)
        print_quoted(setup->wrapper);
    puts("%command%");
    if (logger->print_other_ways != NULL)
        logger->print_other_ways(log_dir);
    print_sandboxes();
}

/* The pasted settings are of one logger. */
static enum status print_config(const struct launch_options *launch)
{
    struct logger_install install;
    struct logger_setup setup = {0};
    char log_dir[PATH_SIZE];
    struct error error;

    logger_find(&install, launch->logger, NULL);
    install.has_layer = false;
    if (install.logger == &logger_layer && !install.is_usable)
        return complain_unusable(&install.trouble);

    const bool is_set_up =
        log_dir_find(log_dir, install.logger, &error) && log_dir_make(log_dir, &error) &&
        logger_set_up(&setup, &install,
                      &(struct logger_request){.folder = log_dir, .times_gpu = launch->times_gpu},
                      &error);
    if (is_set_up)
        print_setup(install.logger, &setup, log_dir);
    logger_setup_free(&setup);
    return is_set_up ? STATUS_OK : complain_unusable(&error);
}

static enum status run(const struct common_options *common, void *own_options)
{
    const struct run_options *own = own_options;

    if (common->operand_count == 0 && !own->prints_config)
        return command_misused(&command_run,
                               "run needs a game to start, as in: frametail run -- vkcube");
    if (system_has_event_tracing() && own->prints_config)
        return command_misused(&command_run, "--print-config is for Linux's loggers; "
                                             "on Windows, PresentMon captures the frames");
    if (own->prints_config)
        return print_config(&common->launch);
    return launching_run(&common->session, &common->launch, common->operands,
                         game_in_command(common->operands));
}

const struct command command_run = {
    .name = "run",
    .synopsis = "-- COMMAND...",
    .summary = "start a game with per-frame logging set up, and watch it",
    .operands_are = OPERANDS_COMMAND,
    .survives_config_mistakes = true,
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_measure, options_column, options_view, options_json,
                       options_following, options_probe, options_session, options_gate,
                       options_each_section, options_launching, options_presentmon},
    .run = run,
};
