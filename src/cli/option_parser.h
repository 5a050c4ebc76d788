/* Reading a command's options. Names are never abbreviated, so none can clash later. */
#ifndef FRAMETAIL_CLI_OPTION_PARSER_H
#define FRAMETAIL_CLI_OPTION_PARSER_H

#include "base/lists.h"
#include "cli/command.h"

enum parsed { PARSED_OPTIONS, PARSED_HELP, PARSED_VERSION, PARSED_MISTAKE };

/* A command with what its command line said. */
struct invocation {
    const struct command *command;
    struct common_options common;
    void *own;
    struct strings operands;
    struct strings texts;         /* values that are not among the arguments as they stand */
    bool is_scripted;             /* it has a requirement, or gives figures to a program */
    const void **preferences_set; /* the targets of the preferences on the command line */
    size_t preference_count;
};

/* The option of this name, without dashes, or NULL. `is_own` may be NULL. */
const struct option *option_named(const struct command *command, struct span name, bool *is_own);
/* The option that "--name" or "--name=value" stands for, or NULL. `is_own` may be NULL. */
const struct option *option_find(const struct command *command, const char *argument, bool *is_own);
/* It may change the arguments. Free the invocation whatever the result. */
enum parsed options_parse(struct invocation *invocation, const struct command *command,
                          char **arguments, struct error *error);
/* What one of its command's options sets. */
void *invocation_target(struct invocation *invocation, const struct option *option, bool is_own);
/* Whether the command line set the preference that has this target. */
bool invocation_has_set(const struct invocation *invocation, const void *target);
void invocation_free(struct invocation *invocation);

#endif
