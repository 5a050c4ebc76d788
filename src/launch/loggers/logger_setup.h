/* Choosing a frame logger for a game, and the environment that turns it on. */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_LOGGER_SETUP_H
#define FRAMETAIL_LAUNCH_LOGGERS_LOGGER_SETUP_H

#include "base/lists.h"

#define LOGGER_VARIABLES_MAX 8

enum logger_kind { LOGGER_MANGOHUD, LOGGER_MESA, LOGGER_AUTOMATIC };

/* As --with takes it. */
const char *logger_name(unsigned kind);

/* The installed MangoHud. */
struct mangohud_install {
    char launcher[PATH_SIZE]; /* empty if it is not on the PATH */
    int version;              /* 10000 * major + 100 * minor + patch; 0 if unknown */
};

struct mangohud_install mangohud_find(void);

/* Before 0.6.9 it writes nothing until logging stops. */
bool mangohud_logs_live(const struct mangohud_install *install);

/* Such as "MangoHud 0.8.2", or the name alone if the version is unknown. */
void mangohud_describe(const struct mangohud_install *install, char *text, size_t size);

struct logger_setup {
    struct variable {
        const char *name;
        char *value;
    } variables[LOGGER_VARIABLES_MAX];
    size_t count;
};

/*
 * The variables that make a logger write every frame into a folder, added to what the environment
 * has. MangoHud also needs its settings: from the function below, or mangohud_launch_prepare.
 */
bool logger_set_up(struct logger_setup *setup, enum logger_kind kind, const char *folder,
                   struct error *error);
/* Add MangoHud's settings as one more variable. It stops after `stop_after_s`, or never for 0. */
void logger_add_mangohud_settings(struct logger_setup *setup, const char *folder, int stop_after_s);

void logger_free(struct logger_setup *setup);

#endif
