#include <jansson.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/config.h"
#include "cli/config_saving.h"
#include "cmd/commands.h"
#include "os/allocation.h"
#include "os/debug_log.h"
#include "os/system.h"

static const struct command *command_named(const char *name)
{
    for (size_t i = 0; commands[i] != NULL; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static bool takes_value(const char *argument)
{
    for (size_t i = 0; commands[i] != NULL; i++) {
        const struct option *option = option_find(commands[i], argument, NULL);

        if (option != NULL && option_takes_value(option) && strchr(argument, '=') == NULL)
            return true;
    }
    return false;
}

/* If the first word that is no option names a command, take it out of the arguments. */
static const struct command *take_command(char **arguments)
{
    while (*arguments != NULL && (*arguments)[0] == '-' && strcmp(*arguments, "--") != 0)
        arguments += takes_value(*arguments) && arguments[1] != NULL ? 2 : 1;

    const struct command *command = *arguments != NULL ? command_named(*arguments) : NULL;
    for (; command != NULL && *arguments != NULL; arguments++)
        arguments[0] = arguments[1];
    return command;
}

static void print_overview(void)
{
    puts("frametail: a live frame-time monitor for the terminal\n\nUsage: frametail [COMMAND] "
         "[OPTION]... [OPERAND]...\n\nCommands:");
    for (size_t i = 0; commands[i] != NULL; i++)
        printf("  %-10s%s\n", commands[i]->name, commands[i]->summary);
    puts("\nWith no command it watches. \"frametail COMMAND --help\" lists the options,\nand "
         "frametail(1) is the manual.\n");
    command_print_help(commands[0]);
}

static enum status print_help(const struct command *named)
{
    if (named != NULL)
        command_print_help(named);
    else
        print_overview();
    return STATUS_OK;
}

/* False if a mistake in the configuration file stops the command. */
static bool take_preferences(struct invocation *invocation)
{
    struct config config = {.commands = commands};

    config_load(&config, invocation);

    const bool has_mistakes = config.mistakes.count > 0;
    const bool stops = has_mistakes && config_mistakes_stop(invocation);
    for (size_t i = 0; i < config.mistakes.count; i++)
        complain("%s%s", config.mistakes.items[i].text, stops ? "" : " (passed over)");
    if (stops)
        complain("correct the file, or give --no-config");
    /* A line that could not be read may have asked to keep more. */
    if (has_mistakes)
        invocation->common.launch.keep_bytes = LAUNCH_KEEP_ALL;
    messages_free(&config.mistakes);
    return !stops;
}

/* A game's arguments may be secret. A shell command can have them in its options' values too. */
static void log_arguments(const struct invocation *invocation, char *const *arguments)
{
    const struct command *command = invocation->command;
    size_t count = 0;

    while (arguments[count] != NULL)
        count++;
    if (command->operands_are == OPERANDS_COMMAND)
        count -= invocation->common.operand_count;
    debug_log("argument: %s", command->name);
    for (size_t i = 0; i < count; i++) {
        const struct option *option = option_find(command, arguments[i], NULL);

        if (command->operands_are != OPERANDS_SHELL_COMMANDS)
            debug_log("argument: %s", arguments[i]);
        else if (option != NULL)
            debug_log("argument: --%s", option->name);
    }
}

/* `named` is NULL when no command was. */
static enum status run(struct invocation *invocation, const struct command *named, char **arguments)
{
    const struct command *command = named != NULL ? named : commands[0];
    struct error error;

    switch (options_parse(invocation, command, arguments, &error)) {
    case PARSED_MISTAKE:
        return command_misused(command, "%s", error.message);
    case PARSED_VERSION:
        puts("frametail " PACKAGE_VERSION);
        return STATUS_OK;
    case PARSED_HELP:
        return print_help(named);
    case PARSED_OPTIONS:
        break;
    }
    if (named == NULL && invocation->common.operand_count > 1)
        return command_misused(NULL, "\"%s\" is not a command, and watch takes one source",
                               invocation->common.operands[0]);
    log_arguments(invocation, arguments);
    if (!invocation->common.ignores_config && !take_preferences(invocation))
        return STATUS_USAGE;
    if (!invocation->common.ignores_config)
        invocation->common.session.save_view = config_save_view;
    invocation->common.session.is_scripted = invocation->is_scripted;
    return command->run(&invocation->common, invocation->own);
}

static enum status dispatch(char **arguments)
{
    struct invocation invocation;

    if (arguments[0] != NULL && strcmp(arguments[0], "help") == 0)
        return print_help(take_command(arguments + 1));

    const enum status status = run(&invocation, take_command(arguments), arguments);
    invocation_free(&invocation);
    return status;
}

static void start_debug_log(void)
{
    const char *path = system_variable("FRAMETAIL_DEBUG");
    struct error error;

    if (path[0] != '\0' && !debug_log_open(path, &error))
        complain("FRAMETAIL_DEBUG: %s", error.message);
    debug_log("frametail %s; TERM is \"%s\", and the locale %s", PACKAGE_VERSION,
              system_variable("TERM"), setlocale(LC_CTYPE, NULL));
}

int main(int argc, char **argv)
{
    system_prepare();
    /* Only the character set follows the locale. Numbers never do. */
    setlocale(LC_CTYPE, "");
    /* Before any thread runs. With this, the reader of JSON captures survives a lack of memory. */
    json_set_alloc_funcs(allocation_or_leave, free);
    start_debug_log();

    enum status status = dispatch(argv + (argc > 0));
    if (!console_flush())
        status = status_graver(status, console_failure());
    debug_log("exit status %d", (int)status);
    if (argc <= 1 || status == STATUS_USAGE || status == STATUS_UNUSABLE)
        system_keep_window_open();
    return (int)status;
}
