/* What can log frames on this machine, what is in the way, and what to do next. */
#ifndef FRAMETAIL_LAUNCH_DIAGNOSIS_H
#define FRAMETAIL_LAUNCH_DIAGNOSIS_H

#include "launch/loggers/logger_setup.h"

enum obstacle_reach {
    OBSTACLE_NOT_FOR_RUN,  /* `run` makes up for it */
    OBSTACLE_ALSO_FOR_RUN, /* for the programs that the user has named */
    OBSTACLE_STOPS_RUN,
};

/* One of the user's settings that keeps frames from being logged. */
struct obstacle {
    char setting[120];
    char place[PATH_SIZE]; /* a file, a variable, or "the environment" */
    const char *effect;
    enum obstacle_reach reach;
};

struct diagnosis {
    struct mangohud_install mangohud;
    char mesa_layer[PATH_SIZE]; /* the Vulkan layer's manifest; empty if there is none */
    enum logger_kind chosen;    /* by `run` */
    bool is_under_gamescope;
    struct obstacle *obstacles;
    size_t obstacle_count, obstacle_capacity;
    struct strings folders; /* that a bare `frametail` watches */
    char next_step[PATH_SIZE + 300];
};

void diagnosis_make(struct diagnosis *diagnosis);
void diagnosis_free(struct diagnosis *diagnosis);

#endif
