/* What can log frames on this machine, what is in the way, and what to do next. */
#ifndef FRAMETAIL_LAUNCH_DIAGNOSIS_H
#define FRAMETAIL_LAUNCH_DIAGNOSIS_H

#include "launch/loggers/logger.h"
#include "launch/sandbox.h"
#include "launch/unlogged.h"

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
    struct logger_install installs[LOGGERS_MAX]; /* of this system's loggers */
    size_t install_count;
    const struct logger *chosen; /* by `run` */
    bool uses_layer;             /* beside that */
    bool is_under_gamescope;
    struct steam_setup steams[STEAM_KIND_COUNT]; /* that are installed */
    size_t steam_count;
    struct obstacle *obstacles;
    size_t obstacle_count, obstacle_capacity;
    struct strings folders; /* that a bare `frametail` watches */
    /* The logs straight in the log folder, which belong to no launch and are never removed. */
    uint64_t loose_count, loose_bytes;
    struct unlogged_launch unlogged;
    char next_step[PATH_SIZE + 300];
};

/* `asked_path` is where the user says that a logger is, or NULL. */
void diagnosis_make(struct diagnosis *diagnosis, const char *asked_path);
void diagnosis_free(struct diagnosis *diagnosis);

void diagnosis_add_obstacle(struct diagnosis *diagnosis, const char *key, const char *value,
                            const char *place, const char *effect, enum obstacle_reach reach);
/* Set the next step, unless there is one already. */
void diagnosis_advise(struct diagnosis *diagnosis, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
