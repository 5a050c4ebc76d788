/* Commands in the language of the system's shell: sh, or on Windows cmd.exe. */
#ifndef FRAMETAIL_OS_SHELL_H
#define FRAMETAIL_OS_SHELL_H

#include "base/lists.h"

#define SHELL_COMMAND_SIZE (8 * PATH_SIZE)

/*
 * Make a command from pieces that are by turns shell text and a value, with text first and last.
 * Each value arrives as it is, in or out of quotes, and an empty one adds nothing. The command may
 * need environment variables, whose values are added to `variables`; one list serves many commands.
 */
bool shell_join(const struct strings *pieces, char command[SHELL_COMMAND_SIZE],
                struct strings *variables, struct error *error);
/* Set those variables in this process's environment. */
void shell_set_variables(const struct strings *variables);

/* Add a command's words without their quotes, and SHELL_SEPARATOR between its simple commands.
 * Nothing is expanded. */
#define SHELL_SEPARATOR "\n"
void shell_split(const char *command, struct strings *words);

#endif
