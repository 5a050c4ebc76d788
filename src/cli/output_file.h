/* A file that an option names for output. "-" is standard output. */
#ifndef FRAMETAIL_CLI_OUTPUT_FILE_H
#define FRAMETAIL_CLI_OUTPUT_FILE_H

#include <stdio.h>

#include "base/lists.h"

/* Before the work: false if it may not be written. It is never one of the logs. The path may be
 * NULL. */
bool output_file_check(const char *path, const char *option, bool force,
                       const struct strings *inputs, struct error *error);
FILE *output_file_open(const char *path, bool force, struct error *error);
bool output_file_close(FILE *file, const char *path, struct error *error);
bool output_file_is_standard(const char *path);
/* Whether two paths lead to one file, which need not exist yet. Either may be NULL. */
bool output_file_is_same(const char *path, const char *other);

#endif
