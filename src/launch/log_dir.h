/* The folder in which `run` keeps its logs, one folder inside it for each launch. */
#ifndef FRAMETAIL_LAUNCH_LOG_DIR_H
#define FRAMETAIL_LAUNCH_LOG_DIR_H

#include <time.h>

#include "launch/loggers/logger.h"
#include "os/directory.h"

/* What follows the program in the name of a launch or a MangoHud log. Each 0 is any digit. */
#define DATE_SHAPE "_0000-00-00_00-00-00"
#define GAME_OUTPUT_NAME "game.out"

/* The folder "frametail" in the user's folder for state. False if that is not known. */
bool log_dir_state_folder(char path[PATH_SIZE], struct error *error);
/* The folder "logs" in it. */
void log_dir_path(char path[PATH_SIZE]);

/* Make the log_dir, and whatever is missing above it. */
bool log_dir_make(const char *path, struct error *error);

/* Give the path, and say whether it is known, and short and plain enough for a logger to write to
 * a launch's folder in it. */
bool log_dir_find(char path[PATH_SIZE], const struct logger *logger, struct error *error);
/* Whether a launch could be made there, as far as that shows without making anything. */
bool log_dir_is_writable(const char *path, struct error *error);
/* Make a launch's folder and its record, in one that suits. The program's name is cut to fit
 * LOGGER_FOLDER_MAX_BYTES. The launch is placed after `latest_place_s`, whatever the clock says. */
bool log_dir_add_launch(const char *path, const char *program, int64_t latest_place_s,
                        char folder[PATH_SIZE], struct directory_use *use, struct error *error);

/* Whether a name has a shape, in which each 0 is any digit, and a leading * is anything. */
bool log_dir_name_fits(const char *name, const char *shape);
/* Whether a launch or a logger gives a file such a name. */
bool log_dir_is_own_name(const char *name);

/* Whether a process was started by the launch with this folder. */
bool log_dir_has_started(const char *folder, int64_t pid);
/* Whether a process has one of the folder's logs open, and is not keeping its journal. */
bool log_dir_is_logged_to_by(const char *folder, int64_t pid);
/* Whether either holds for any process. */
bool log_dir_has_processes(const char *folder);
/* Whether the second holds for any. */
bool log_dir_has_loggers(const char *folder);

#endif
