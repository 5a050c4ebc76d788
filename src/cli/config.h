/* The configuration file: preferences, as one long option a line. */
#ifndef FRAMETAIL_CLI_CONFIG_H
#define FRAMETAIL_CLI_CONFIG_H

#include "base/lists.h"
#include "cli/option_parser.h"

#define CONFIG_MAX_BYTES 65536

struct config {
    const struct command *const *commands; /* all of them, ending with NULL */
    char path[PATH_SIZE];
    struct messages mistakes; /* each names the file; the caller frees them */
};

/* One line's option, without its dashes, its value and the comment after it. Each may be empty. */
struct config_setting {
    char name[64];
    char value[PATH_SIZE];
    struct span comment;
};

/* The line has no blanks around it. */
bool config_split_line(struct span line, struct config_setting *setting, struct error *error);
/* Where the user's own file is, or would be. */
void config_find_path(char path[PATH_SIZE]);
/*
 * Give a parsed invocation the preferences that its command line left open. A line with a mistake
 * changes nothing.
 */
void config_apply(struct config *config, struct span bytes, struct invocation *invocation);
/* The same with the user's own file, if there is one. It sets the path. */
void config_load(struct config *config, struct invocation *invocation);
/* Whether a mistake in the file is a reason not to run. */
bool config_mistakes_stop(const struct invocation *invocation);

#endif
