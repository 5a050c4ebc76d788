/* The folder in which `run` keeps its logs, one folder inside it for each launch. */
#ifndef FRAMETAIL_LAUNCH_LOG_DIR_H
#define FRAMETAIL_LAUNCH_LOG_DIR_H

#include <time.h>

#include "base/lists.h"
#include "core/frame.h"

#define LOG_DIR_DEFAULT_BYTES (UINT64_C(1) << 30)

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

struct past_launch {
    char *folder;
    char program[NAME_SIZE];
    time_t started;
    int64_t written_ns; /* when the last of its own files was written */
    uint64_t bytes;     /* of those */
};

struct past_launches {
    struct past_launch *items;
    size_t count;
};

/* $XDG_STATE_HOME/frametail/logs, by default under ~/.local/state. */
void log_dir_path(char path[PATH_SIZE]);

/* Make the log_dir, and whatever is missing above it. */
bool log_dir_make(const char *path, struct error *error);

/* The launches in a folder, newest first: items[0] is @1. None if it cannot be read. */
struct past_launches log_dir_list(const char *path);
void past_launches_free(struct past_launches *launches);

/* Whether the path is short enough for a launch's folder to be made in it. */
bool log_dir_has_room(const char *path, struct error *error);
/* Make a launch's folder. The program's name in it is cut to fit LOGGER_FOLDER_MAX_BYTES. */
bool log_dir_add_run(const char *path, const char *program, char folder[PATH_SIZE],
                     struct error *error);
/* Remove the files that a launch and its logger made, and the folder if no others are in it. */
void log_dir_remove_run(const char *folder);
/* The same at the user's wish. It refuses a link, any other folder, and a launch that goes on.
 * If files of the user's keep the folder there, that is no failure. */
bool log_dir_remove_launch(const char *folder, struct error *error);
/* Remove the oldest finished launches until the rest fit. It follows no link. */
void log_dir_prune(const char *path, uint64_t keep_bytes);

/* Whether a process was started by the launch with this folder. */
bool log_dir_has_started(const char *folder, int64_t pid);
/* Whether a process has one of the folder's logs open, and is not keeping its journal. */
bool log_dir_is_logged_to_by(const char *folder, int64_t pid);
/* Whether either holds for any process. */
bool log_dir_has_processes(const char *folder);
/* Whether anything of the launch still runs. */
bool log_dir_is_in_use(const char *folder);

/* The local time in a name that log_name_program or log_name_launched accepts; -1 if it is none. */
time_t log_dir_date_in_name(const char *name);

#endif
