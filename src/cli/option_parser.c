#include "cli/option_parser.h"

#include <stdlib.h>
#include <string.h>

#include "cli/option_values.h"
#include "os/file.h"
#include "os/system.h"

#define JOINED_SIZE 64

const struct option *option_named(const struct command *command, struct span name, bool *is_own)
{
    const struct option *option = NULL;

    for (size_t i = 0; (option = command_option(command, i, is_own)) != NULL; i++)
        if (strlen(option->name) == name.length &&
            strncmp(option->name, name.text, name.length) == 0)
            break;
    return option;
}

const struct option *option_find(const struct command *command, const char *argument, bool *is_own)
{
    if (strncmp(argument, "--", 2) != 0)
        return NULL;
    return option_named(command, (struct span){argument + 2, strcspn(argument + 2, "=")}, is_own);
}

void *invocation_target(struct invocation *invocation, const struct option *option, bool is_own)
{
    return (char *)(is_own ? invocation->own : &invocation->common) + option->offset;
}

bool invocation_has_set(const struct invocation *invocation, const void *target)
{
    for (size_t i = 0; i < invocation->preference_count; i++)
        if (invocation->preferences_set[i] == target)
            return true;
    return false;
}

/* Make "60" "s" into "60s". */
static void join_units(char **arguments, struct strings *joined)
{
    size_t kept = 0;

    for (size_t i = 0; arguments[i] != NULL; i++) {
        const char *last = kept > 0 ? arguments[kept - 1] : "";
        const size_t length = strlen(last);
        char both[JOINED_SIZE];

        if (length > 0 && is_digit(last[length - 1]) && length < JOINED_SIZE / 2 &&
            quantity_is_unit(arguments[i])) {
            text_format(both, sizeof both, "%s%s", last, arguments[i]);
            strings_add(joined, both);
            arguments[kept - 1] = joined->items[joined->count - 1];
        } else {
            arguments[kept++] = arguments[i];
        }
    }
    arguments[kept] = NULL;
}

static bool refuse(const struct option *option, const char *text, const char *cause,
                   struct error *error)
{
    const char *space = text[0] != '\0' ? " " : "";

    if (option->example == NULL)
        return error_set(error, "--%s%s%s: %s; give one of %s", option->name, space, text, cause,
                         option_value_name(option, "|").text);
    return error_set(error, "--%s%s%s: %s; for example, --%s %s", option->name, space, text, cause,
                     option->name, option->example);
}

/* Take the option at the front, and its value. */
static bool take_option(struct invocation *invocation, char ***rest, struct error *error)
{
    char *word = *(*rest)++;
    bool is_own = false;
    const struct option *option = option_find(invocation->command, word, &is_own);
    char *text = strchr(word, '=');
    struct error cause;

    if (option == NULL)
        return error_set(error, "%s has no option %.*s", invocation->command->name,
                         (int)strcspn(word, "="), word);

    struct argument argument = {option, "", invocation_target(invocation, option, is_own),
                                invocation->common.operand_count};

    invocation->is_scripted |=
        option->role == ROLE_REQUIREMENT || option->role == ROLE_SCRIPT_OUTPUT;
    if (option_is_preference(option))
        invocation->preferences_set[invocation->preference_count++] = argument.target;
    if (!option_takes_value(option))
        return text == NULL ? option->parse(&argument, error)
                            : error_set(error, "--%s takes no value", option->name);
    if (text != NULL)
        text++;
    else if (**rest != NULL && strncmp(**rest, "--", 2) != 0)
        text = *(*rest)++;
    if (text == NULL || text[0] == '\0')
        return refuse(option, "", "the value is missing", error);
    if (option->is_path)
        system_take_path(text);
    argument.text = text;
    return option->parse(&argument, &cause) || refuse(option, argument.text, cause.message, error);
}

/* A pattern that matches nothing stays, so that the error names it. */
static void take_operand(struct invocation *invocation, char *word)
{
    struct strings *operands = &invocation->operands;
    const size_t before = operands->count;

    if (invocation->command->operands_are == OPERANDS_NAMES) {
        system_take_path(word);
        system_expand_wildcards(word, operands);
    }
    if (operands->count == before)
        strings_add(operands, word);
    invocation->common.operand_count = operands->count;
}

enum parsed options_parse(struct invocation *invocation, const struct command *command,
                          char **arguments, struct error *error)
{
    struct common_options *common = &invocation->common;
    bool has_options = true;
    size_t count = 0;

    while (arguments[count] != NULL)
        count++;
    *invocation =
        (struct invocation){.command = command,
                            .common = common_defaults,
                            .preferences_set = memory_new(count + 1, sizeof(const void *)),
                            .own = memory_copy(command->own_defaults, 1, command->own_size)};
    if (command->operands_are == OPERANDS_QUANTITIES)
        join_units(arguments, &invocation->texts);
    for (char **rest = arguments; *rest != NULL;) {
        const char *word = *rest;

        if (!has_options || word[0] != '-' || word[1] == '\0' || is_digit(word[1])) {
            take_operand(invocation, *rest++);
            has_options &= command->operands_are != OPERANDS_COMMAND;
        } else if (strcmp(word, "--") == 0) {
            has_options = false;
            rest++;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            return PARSED_HELP;
        } else if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0) {
            return PARSED_VERSION;
        } else if (!take_option(invocation, &rest, error)) {
            return PARSED_MISTAKE;
        }
    }
    common->operands = strings_as_arguments(&invocation->operands);
    if (!common_options_check(common, error))
        return PARSED_MISTAKE;
    if (common->session.junit_path != NULL && !command->checks_junit_file &&
        !file_may_create(common->session.junit_path, common->session.force, error))
        return PARSED_MISTAKE;
    return PARSED_OPTIONS;
}

void invocation_free(struct invocation *invocation)
{
    common_options_free(&invocation->common);
    strings_free(&invocation->operands);
    strings_free(&invocation->texts);
    free(invocation->preferences_set);
    free(invocation->own);
}
