#include "cli/command.h"

#include <stdarg.h>

#define HELP_COLUMN 30

struct option_value_name option_value_name(const struct option *option, const char *separator)
{
    struct option_value_name name = {""};

    if (option->value != NULL)
        text_format(name.text, sizeof name.text, "%s", option->value);
    for (unsigned value = 0; value < option->choice_count; value++)
        if (option->choice_name(value) != NULL)
            text_append(name.text, sizeof name.text, "%s%s", name.text[0] != '\0' ? separator : "",
                        option->choice_name(value));
    return name;
}

/* Count the index down through a table, which may be NULL. */
static const struct option *take_from(const struct option *table, size_t *index)
{
    for (; table != NULL && table->name != NULL; table++, --*index)
        if (*index == 0)
            return table;
    return NULL;
}

const struct option *command_option(const struct command *command, size_t index, bool *is_own)
{
    const struct option *option = take_from(command->own_options, &index);

    if (is_own != NULL)
        *is_own = option != NULL;
    for (size_t group = 0; option == NULL && group < OPTION_GROUPS_MAX; group++)
        option = take_from(command->common_options[group], &index);
    return option != NULL ? option : take_from(options_everywhere, &index);
}

void command_print_help(const struct command *command)
{
    const struct option *option = NULL;

    printf("Usage: frametail %s [OPTION]...%s%s\n%c%s.\n\nOptions:\n", command->name,
           command->synopsis[0] != '\0' ? " " : "", command->synopsis,
           command->summary[0] - 'a' + 'A', command->summary + 1);
    for (size_t i = 0; (option = command_option(command, i, NULL)) != NULL; i++) {
        const int width = printf("  --%s%s%s", option->name, option_takes_value(option) ? " " : "",
                                 option_value_name(option, "|").text);
        const bool fits = width + 2 <= HELP_COLUMN;

        printf("%s%*s%s\n", fits ? "" : "\n", HELP_COLUMN - (fits ? width : 0), "", option->help);
    }
    printf("%-*sshow this help\n%-*sshow the version\n", HELP_COLUMN, "  --help", HELP_COLUMN,
           "  --version");
    if (command->examples != NULL)
        printf("\nExamples:\n%s", command->examples);
}

enum status command_misused(const struct command *command, const char *format, ...)
{
    char text[2 * sizeof(struct error)];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    complain("%s", text);
    fprintf(stderr, "See \"frametail %s%s--help\".\n", command != NULL ? command->name : "",
            command != NULL ? " " : "");
    return STATUS_USAGE;
}
