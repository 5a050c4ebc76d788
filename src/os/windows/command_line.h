/* Windows gives a program one line of text, which the program splits into arguments itself. */
#ifndef FRAMETAIL_OS_WINDOWS_COMMAND_LINE_H
#define FRAMETAIL_OS_WINDOWS_COMMAND_LINE_H

#include "base/lists.h"

struct command_line {
    char program[PATH_SIZE]; /* to start: for a batch file it is cmd.exe */
    char *text;              /* the caller frees it */
};

/*
 * The line from which a program gets exactly these arguments, which end with NULL. What follows
 * "/s /c" for cmd.exe is a command in its own language, and is left as it is.
 */
bool command_line_make(struct command_line *line, const char *program, char *const *arguments,
                       struct error *error);

/* The path of the system's cmd.exe. */
void command_line_shell(char path[PATH_SIZE]);

#endif
