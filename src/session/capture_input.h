/* The input that runs PresentMon, and follows the launch's folder that its rows are copied to. */
#ifndef FRAMETAIL_SESSION_CAPTURE_INPUT_H
#define FRAMETAIL_SESSION_CAPTURE_INPUT_H

#include "launch/loggers/capture.h"
#include "session/input.h"

/* All of it outlives the input. */
struct capture_plan {
    const struct presentmon_install *install;
    const char *folder;
    const struct metadata *notes; /* of the launch; NULL if another input sends them */
    /* It has been started by the first tick. NULL is for whichever game is in front. */
    const struct process_group *game;
};

struct input input_of_capture(struct capture_plan plan);

#endif
