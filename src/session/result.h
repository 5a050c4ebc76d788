/* What a session comes to in the end. */
#ifndef FRAMETAIL_SESSION_RESULT_H
#define FRAMETAIL_SESSION_RESULT_H

#include "core/gate/gate_sink.h"
#include "history/last_run.h"
#include "session/input.h"

struct session_end {
    const struct session_options *options;
    struct snapshot snapshot; /* of the main stream */
    struct gate_sink *test;   /* NULL without requirements */
    int64_t ended_ns;         /* when the input ended in order, or else the session */
    struct last_run *last_run;
    struct input_status status;
    struct input_state input;
    bool time_is_up;
    bool can_print; /* the terminal has not gone */
};

/* Why a live test with requirements lacked frames, or NULL. */
const char *result_shortfall(const struct session_end *end);
/* Judge the requirements, print the last figures, and give the exit status. */
enum status result_conclude(const struct session_end *end);

#endif
