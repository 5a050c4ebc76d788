/* The table of loggers: the programs and libraries that write a game's frames into its launch's
 * folder. */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_LOGGER_H
#define FRAMETAIL_LAUNCH_LOGGERS_LOGGER_H

#include "base/lists.h"

#define LOGGERS_MAX 8
/* In place of a row's index: the Vulkan layer if it is usable, and with it the first of this
 * system's other loggers that logs live, or else the last. */
#define LOGGER_AUTOMATIC LOGGERS_MAX
#define LOGGER_VARIABLES_MAX 20
/* Where Vulkan looks for layers while XDG_DATA_DIRS is not set. */
#define SHARED_DATA_FOLDERS "/usr/local/share:/usr/share"

/* Loggers copy a setting into 256 bytes unchecked, so a log's path that is longer crashes the game.
 */
#define LOGGER_FOLDER_MAX_BYTES 238
/* A list of folders for Steam's container. Each process of a launch has that launch's folder in it.
 */
#define SHARED_FOLDERS_VARIABLE "PRESSURE_VESSEL_FILESYSTEMS_RW"

enum log_timing { LOG_TIMING_UNKNOWN, LOG_TIMING_LIVE, LOG_TIMING_AT_STOP };

/* A logger as it is on this machine. */
struct logger_install {
    const struct logger *logger;
    char path[PATH_SIZE]; /* empty if it was not found */
    char version[32];     /* empty if it is not known */
    enum log_timing timing;
    unsigned abilities;           /* of this version, as bits that its own file defines */
    char summary[PATH_SIZE + 80]; /* its line in `doctor` */
    const char *advice;           /* it ends the sentence "Check that the game starts, and " */
    bool is_built_in;             /* so it has no path */
    bool has_layer;               /* the Vulkan layer runs beside it, and leaves it only OpenGL */
    bool is_usable;
    struct error trouble; /* if it is not usable: why, and what to do */
};

/* What is to be logged. */
struct logger_request {
    const char *folder;
    char *const *command; /* NULL if the settings are for the user to paste */
    const char *game;     /* the word of the command that names it */
    int64_t duration_ns;  /* 0 if it is open */
    bool times_gpu;
};

/* What a game is started with, so that it loads a logger. */
struct logger_setup {
    struct variable {
        const char *name;
        char *value; /* NULL to remove it */
    } variables[LOGGER_VARIABLES_MAX];
    size_t count;
    const char *wrapper; /* a program that goes before the command, or NULL */
};

struct diagnosis;

struct logger {
    const char *name; /* for --with and JSON */
    const char *title;
    /* It runs beside the game and traces its frames, as on Windows. The others are loaded into it.
     */
    bool traces;
    const char *unfit_characters; /* that its settings cannot hold in a path */
    /* The files that it puts in a launch's folder: its logs, as shapes for log_dir_name_fits, and
     * its settings. Any may be NULL. */
    const char *log_shapes[3], *settings_name;

    /* Fill in the install, and return whether it is usable. `asked_path` is the user's, or NULL. */
    bool (*find)(struct logger_install *install, const char *asked_path, struct error *error);
    /* Add the user's settings that are in its way, and any next step. Optional. */
    void (*diagnose)(const struct logger_install *install, struct diagnosis *diagnosis);
    /* NULL for one that traces. */
    bool (*set_up)(struct logger_setup *setup, const struct logger_install *install,
                   const struct logger_request *request, struct error *error);
    /* Print ways to turn it on other than a launch option. Optional. */
    void (*print_other_ways)(const char *folder);
};

extern const struct logger logger_mangohud, logger_mesa, logger_layer, logger_presentmon;

/* In the order of preference. It ends with NULL. */
extern const struct logger *const loggers[LOGGERS_MAX + 1];

/* The name by which --with takes a row, or NULL. */
const char *logger_choice_name(unsigned index);
bool logger_is_for_this_system(const struct logger *logger);
void logger_find(struct logger_install *install, unsigned index, const char *asked_path);

/* For the note of a launch, such as "Vulkan layer and MangoHud 0.7.2". */
void logger_describe(const struct logger_install *install, char *text, size_t size);

/* Free the setup whatever the result. */
bool logger_set_up(struct logger_setup *setup, const struct logger_install *install,
                   const struct logger_request *request, struct error *error);
void logger_setup_set(struct logger_setup *setup, const char *name, const char *value);
/* Add to a list in the environment; `otherwise` stands in for one that is not there. */
void logger_setup_append(struct logger_setup *setup, const char *name, const char *otherwise,
                         char separator, const char *more);
void logger_setup_free(struct logger_setup *setup);

#endif
