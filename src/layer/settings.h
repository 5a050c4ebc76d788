/* What is fixed when the layer is loaded: the launch's settings, and the start of the clock. */
#ifndef FRAMETAIL_LAYER_SETTINGS_H
#define FRAMETAIL_LAYER_SETTINGS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "layer/each_frame.h"

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define UNKNOWN_NS INT64_C(-1)

struct settings {
    bool is_logging; /* if not, the layer hooks only what it needs to pass calls on */
    bool times_gpu;
    int64_t origin_ns;  /* on CLOCK_MONOTONIC */
    const char *folder; /* shorter than PATH_MAX - NAME_MAX */
};

const struct settings *settings_get(void);
/* Read the environment and start the clock. Without `can_log`, nothing will be logged. */
void settings_read(bool can_log);
/* CLOCK_MONOTONIC, since the settings were read. */
RUNS_EACH_FRAME int64_t now_ns(void);
/* CLOCK_REALTIME, which the times of files are on. */
int64_t calendar_ns(void);

#endif
