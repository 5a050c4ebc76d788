/* One row of the table of commands, and its help. */
#ifndef FRAMETAIL_CLI_COMMAND_H
#define FRAMETAIL_CLI_COMMAND_H

#include "cli/common_options.h"
#include "session/console.h"

#define OPTION_GROUPS_MAX 15

enum operands_are {
    OPERANDS_NAMES, /* of files, folders or addresses */
    OPERANDS_SHELL_COMMANDS,
    OPERANDS_QUANTITIES, /* a unit may stand apart from its number */
    OPERANDS_COMMAND,    /* the first ends the options */
};

struct command {
    const char *name;
    const char *synopsis;
    const char *summary;
    const char *examples; /* or NULL */
    enum operands_are operands_are;
    bool survives_config_mistakes; /* though it has preferences */
    bool checks_junit_file;        /* whether it may replace one that is there */
    /* The options that it alone has, if any, and the struct that they are for. */
    const struct option *own_options;
    const void *own_defaults;
    size_t own_size;
    const struct option *common_options[OPTION_GROUPS_MAX];
    enum status (*run)(const struct common_options *common, void *own);
};

struct option_value_name {
    char text[128];
};

/* "TIME", or its choices with a separator between them; empty for a flag. */
struct option_value_name option_value_name(const struct option *option, const char *separator);

/* Its options in the order of its help; NULL past the last. `is_own` may be NULL. */
const struct option *command_option(const struct command *command, size_t index, bool *is_own);
void command_print_help(const struct command *command);
/* Complain, point to the help, and return STATUS_USAGE. The command may be NULL. */
enum status command_misused(const struct command *command, const char *format, ...)
    PRINTF_LIKE(2, 3);

#endif
