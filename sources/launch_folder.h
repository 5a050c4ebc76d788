/* The folder of one launch: how to tell it from any other, and how its files are named. */
#ifndef FRAMETAIL_SOURCES_LAUNCH_FOLDER_H
#define FRAMETAIL_SOURCES_LAUNCH_FOLDER_H

#include "base/lists.h"
#include "sources/launch_record.h"

/* The copy of an erased log is named LAUNCH_KEPT_PREFIX, a number or one of these words, "-" and
 * the name of the log. */
#define KEPT_UNFINISHED "open" /* it is being made, and is not read */
#define KEPT_LAST "last"       /* it is read in place of the log itself */

/* Whether a path is a folder that is named as a launch's is, or has a launch's journal. */
bool launch_folder_is(const char *path);
/* Give the folder that a file lies in, and say whether it is a launch's. */
bool launch_folder_of(const char *file, char folder[PATH_SIZE]);
/* The file name that the logger gave a log, or the log that this is a copy of. */
const char *launch_folder_log_name(const char *path);
/* Whether it is named as the Vulkan layer names its logs. */
bool launch_folder_log_is_layers(const char *path);
/* A file beside a log or its copy, named by the prefix, the number, "-" and the log's name. */
void launch_folder_numbered_file(const char *log_path, const char *prefix, unsigned number,
                                 char path[PATH_SIZE]);
/* Whether a log is there, under this path or compressed. */
bool launch_folder_has_log(const char *path);
/* Which of the logs of its name this is, from 1. The copies of erased ones come first. */
unsigned launch_folder_log_number(const char *path);
/* Add a line to one of its hidden files in one write. A new file begins with the signature. */
bool launch_folder_append(const char *folder, const char *name, const char *signature,
                          const char *line);

#endif
