/* A whole run in a fixed number of slices, which double in length as the run grows. */
#ifndef FRAMETAIL_CORE_TIMELINE_H
#define FRAMETAIL_CORE_TIMELINE_H

#include "base/base.h"

#define TIMELINE_SLICES 2048

struct slice {
    int64_t sum_ns;
    int64_t worst_ns;
    uint32_t frames;
    uint32_t hitches;
};

/* All zeros is an empty timeline. */
struct timeline {
    int doublings;
    struct slice slices[TIMELINE_SLICES];
};

void timeline_add(struct timeline *timeline, int64_t interval_ns, int64_t end_ns);

/* Make its slices twice as long. */
void timeline_halve(struct timeline *timeline);

/* Change the number of hitches that begin with the frame that ended then. */
void timeline_count_hitch(struct timeline *timeline, int64_t end_ns, int by);

/*
 * Cut the time between two moments into equal columns. A column in which no frame ended lies
 * inside the next frame, and takes that frame's time.
 */
void timeline_columns(const struct timeline *timeline, int64_t from_ns, int64_t to_ns,
                      struct slice *columns, size_t count);

/* The average frame time of a slice; NAN when it is empty. */
double slice_mean_ms(const struct slice *slice);

#endif
