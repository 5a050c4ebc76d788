/* The user's own MangoHud settings, found and read as MangoHud does. */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_MANGOHUD_SETTINGS_H
#define FRAMETAIL_LAUNCH_LOGGERS_MANGOHUD_SETTINGS_H

#include "base/lists.h"

#define MANGOHUD_SYSTEM_FILE "/etc/MangoHud.conf"

/* For a logger_install. */
enum { MANGOHUD_READS_SYSTEM_FILE = 1 };

/* What MangoHud goes by when it looks for a program's settings. Either may be empty. */
struct mangohud_program {
    char executable[PATH_SIZE];
    char wine_name[256];  /* of the Windows program, without ".exe" */
    bool has_system_file; /* its MangoHud looks for that, and can read it */
};

/* The Windows program is the last of the arguments that names one. */
struct mangohud_program mangohud_program_of(const char *executable, char *const *arguments);

/* MangoHud's folder among the user's settings. */
void mangohud_settings_folder(char path[PATH_SIZE]);
/* Whether MANGOHUD_CONFIG lets MangoHud read a file: it is empty, or has read_cfg. */
bool mangohud_reads_a_file(void);
/* The file that MangoHud would read, which may not exist. True if it is that program's alone. */
bool mangohud_find_settings(const struct mangohud_program *program, char path[PATH_SIZE]);

/* Whether gamescope's overlay, mangoapp, runs with the value that a variable has here. */
bool mangohud_overlay_shares(const char *variable);

/* Add settings as "key=value", in their order: those of a file, or of MANGOHUD_CONFIG. */
void mangohud_read_file(const char *path, struct strings *settings);
void mangohud_read_variable(struct strings *settings);
/* The value that is in force, which is the last; NULL if there is none. */
const char *mangohud_setting(const struct strings *settings, const char *key);
/* Whether it is there, and not 0. */
bool mangohud_setting_is_on(const struct strings *settings, const char *key);

#endif
