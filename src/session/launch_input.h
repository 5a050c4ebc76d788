/* The input that follows a new launch's folder. It starts the game, and a logger that traces. */
#ifndef FRAMETAIL_SESSION_LAUNCH_INPUT_H
#define FRAMETAIL_SESSION_LAUNCH_INPUT_H

#include "launch/loggers/logger.h"
#include "session/input.h"

/* All of it outlives the input. */
struct launch_plan {
    char *const *command; /* empty to trace whichever game is in front */
    const char *folder; /* where the logs go; it is removed if it gets neither a game nor frames */
    const struct metadata *notes; /* its date, command and logger, and the user's own */
    const struct logger_install *install;
};

struct input input_of_launch(struct launch_plan plan);

#endif
