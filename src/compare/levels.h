/* One figure of successive builds: its noise, its bad nights, and where it stepped to a new level.
 * The build is the unit, since the runs of one night share that night's conditions. */
#ifndef FRAMETAIL_COMPARE_LEVELS_H
#define FRAMETAIL_COMPARE_LEVELS_H

#include "base/base.h"

#define LEVEL_LEAST_BUILDS 3
/* Fewer show no step, and tell too little of the noise for a gate. */
#define HISTORY_LEAST_BUILDS ((size_t)2 * LEVEL_LEAST_BUILDS)
/* The other metrics must be surer, or each would add as many false alarms as the average has. */
#define AVERAGE_MOST_P 0.01
#define OTHERS_MOST_P 0.002

struct level_terms {
    bool can_be_zero; /* so it goes by differences, and not by ratios */
    bool lower_is_better;
    double most_p;   /* of a step */
    size_t accepted; /* a level begins with this build whatever the figures say; or 0 */
};

struct level {
    size_t first; /* of the builds */
    double median;
    double p; /* of the step into it; NAN for the first, and for an accepted one */
};

struct levels {
    struct level *items;
    size_t count;
    double noise;     /* one standard deviation: a share, or for what can be zero an amount */
    bool *is_outlier; /* for each build: it lies far from its level */
};

/* There must be at least one value. The same values always give the same levels. */
struct levels levels_find(const double *values, size_t count, struct level_terms terms);
/* The index of the level that a build belongs to. */
size_t levels_index_at(const struct levels *levels, size_t build);
/* Whether a level is as far from the one before it as a step must be. */
bool levels_differ(const struct levels *levels, size_t index, struct level_terms terms);
void levels_free(struct levels *levels);

/* The newest build against the level before it. */
struct level_check {
    enum status status;
    struct level level;
    size_t loss_first; /* the build from which later levels are worse than allowed; else 0 */
    double noise;      /* as in struct levels */
};

/* The last value is the newest, and HISTORY_LEAST_BUILDS must come before it. It passes if it is
 * within what is allowed by at least the noise, and fails if it is beyond that and also twice the
 * noise from the level. */
struct level_check levels_check_newest(const double *values, size_t count, struct level_terms terms,
                                       double allowed_pct);

#endif
