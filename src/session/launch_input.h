/* The input that starts a game, and follows the folder that it logs to. */
#ifndef FRAMETAIL_SESSION_LAUNCH_INPUT_H
#define FRAMETAIL_SESSION_LAUNCH_INPUT_H

#include "launch/loggers/presentmon_install.h"
#include "session/input.h"

/* All of it outlives the input. */
struct launch_plan {
    char *const *arguments;
    const char *folder;           /* where the logs go; it is removed if the game is not started */
    const struct metadata *notes; /* its date, command and logger, and the user's own */
    const char *advice;           /* it ends the sentence "Check that ..., and " */
    const struct presentmon_install *presentmon; /* NULL if the game loads a logger itself */
};

struct input input_of_launch(struct launch_plan plan);

#endif
