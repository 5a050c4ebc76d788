/* The folder of one launch: how to tell it from any other, and which logs it has. */
#ifndef FRAMETAIL_SOURCES_LAUNCH_FOLDER_H
#define FRAMETAIL_SOURCES_LAUNCH_FOLDER_H

#include "base/lists.h"

/* Hidden, so that no reader of folders takes it for a log. */
#define LAUNCH_JOURNAL_NAME ".journal"

/* Whether a path is a folder that is named as a launch's is, or has a launch's journal. */
bool launch_folder_is(const char *path);
/* Give the folder that a file lies in, and say whether it is a launch's. */
bool launch_folder_of(const char *file, char folder[PATH_SIZE]);
/* Whether a file is a recording, which is the user's whatever it is called. */
bool launch_folder_is_recording(const char *file);
/* Add its logs that are not empty, in the order in which they ended, and return their bytes. */
uint64_t launch_folder_logs(const char *folder, struct strings *logs);
/* Only their bytes. */
uint64_t launch_folder_bytes(const char *folder);

#endif
