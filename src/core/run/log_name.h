/* What the names of log files and folders tell. */
#ifndef FRAMETAIL_CORE_RUN_LOG_NAME_H
#define FRAMETAIL_CORE_RUN_LOG_NAME_H

#include "core/frame.h"

/* `run` keeps each launch's logs in a folder of their own, whose name ends so. */
#define RUN_FOLDER_SUFFIX ".run"
/* The program in that name is cut to this size. */
#define RUN_FOLDER_PROGRAM_SIZE 64

#define LOG_NAME_GZIP_ENDING ".gz"
#define LOG_NAME_ADRENALIN_ENDING ".FrameTime"

/* A name or a path without the ending that gzip adds. A log's name tells the same with it. */
struct span log_name_unpacked(const char *name);
void log_name_write_unpacked(char *unpacked, size_t size, const char *name);
bool log_name_is_packed(const char *name);

/* Whether a file is named as one of those that AMD Adrenalin fills with polls. */
bool log_name_is_adrenalin_polls(const char *name);

/* The program in MangoHud's "PROGRAM_YYYY-MM-DD_HH-MM-SS.csv", or in a run's folder. False if none.
 */
bool log_name_program(const char *path, char program[NAME_SIZE]);
/* The program in the name of a launch's folder. False if the folder is not named as one. */
bool log_name_launched(const char *folder, char program[NAME_SIZE]);

/* Whether a folder's entry is worth opening: not hidden, no summary, and no other kind of file. */
bool log_name_is_plausible(const char *name);

/* A log's origin starts with its file name, cut so as to leave room for a number. */
#define LOG_NAME_ORIGIN_SIZE (ORIGIN_SIZE - 8)
/* What precedes the number of the second and later logs of one name. */
#define LOG_NAME_NUMBER_PREFIX " #"

/* Whether an origin is that of a file with this name, given with or without its extension. */
bool log_name_is_origin(const char *name, const char *origin);

/* Whether a log is named as MangoHud names one, so that no later log takes its name. */
bool log_name_is_dated(const char *path);

#endif
