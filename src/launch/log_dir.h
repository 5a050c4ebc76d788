/* The folder in which `run` keeps its logs, one folder inside it for each launch. */
#ifndef FRAMETAIL_LAUNCH_LOG_DIR_H
#define FRAMETAIL_LAUNCH_LOG_DIR_H

#include <time.h>

#include "base/lists.h"

/* What follows the program in the name of a launch or a MangoHud log. Each 0 is any digit. */
#define DATE_SHAPE "_0000-00-00_00-00-00"
#define SAME_SECOND_TRIES 100

/* The files that a launch makes in its folder, beside MangoHud's logs. */
#define GAME_OUTPUT_NAME "game.out"
#define MESA_LOG_NAME "mesa-overlay.csv"
#define PRESENTMON_LOG_NAME "presentmon-frames.csv"
#define MANGOHUD_SETTINGS_NAME ".mangohud.conf"

/* The loggers copy a setting into 256 bytes unchecked, so a longer path crashes the game. */
#define LOGGER_FOLDER_MAX_BYTES (255 - (sizeof "/" MESA_LOG_NAME - 1))

/* A list of folders for Steam's container. Each process of a launch has that launch's folder in it.
 */
#define SHARED_FOLDERS_VARIABLE "PRESSURE_VESSEL_FILESYSTEMS_RW"

/* $XDG_STATE_HOME/frametail/logs, by default under ~/.local/state. */
void log_dir_path(char path[PATH_SIZE]);

/* Make the log_dir, and whatever is missing above it. */
bool log_dir_make(const char *path, struct error *error);

/* Whether the path is short enough for a launch's folder to be made in it. */
bool log_dir_has_room(const char *path, struct error *error);
/* Make a launch's folder. The program's name in it is cut to fit LOGGER_FOLDER_MAX_BYTES. */
bool log_dir_add_run(const char *path, const char *program, time_t when, char folder[PATH_SIZE],
                     struct error *error);

/* Whether a name ends in a shape, in which each 0 is any digit. */
bool log_dir_name_ends_in(const char *name, const char *shape);
/* Whether a logger gives its files such a name. */
bool log_dir_is_log_name(const char *name);

/* Whether a process was started by the launch with this folder. */
bool log_dir_has_started(const char *folder, int64_t pid);
/* Whether a process has one of the folder's logs open, and is not keeping its journal. */
bool log_dir_is_logged_to_by(const char *folder, int64_t pid);
/* Whether either holds for any process. */
bool log_dir_has_processes(const char *folder);

#endif
