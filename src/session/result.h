/* What a session comes to in the end. */
#ifndef FRAMETAIL_SESSION_RESULT_H
#define FRAMETAIL_SESSION_RESULT_H

#include "history/last_run.h"
#include "session/input.h"

struct session_end {
    const struct session_options *options;
    struct snapshot snapshot; /* of the game, with the course of the session */
    struct last_run *last_run;
    struct input_status status;
    struct input_state input;
    bool can_print; /* the terminal has not gone */
};

/* Judge the requirements, print the last figures, and give the exit status. */
enum status result_conclude(struct session_end *end);

#endif
