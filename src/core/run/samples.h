/*
 * A log that holds the latest frame every so often, and not every frame. While the game is frozen
 * its last row is repeated, and the long frame itself is seldom among the samples.
 */
#ifndef FRAMETAIL_CORE_RUN_SAMPLES_H
#define FRAMETAIL_CORE_RUN_SAMPLES_H

#include "core/frame.h"

/* All zeros has seen nothing. */
struct repeats {
    int64_t interval_ns;     /* of the latest row */
    int64_t before_ns;       /* the one before that which differed from it */
    uint64_t changes;        /* rows that differed from the one before */
    uint64_t chances;        /* those that only happened not to */
    uint64_t returns;        /* changes back to `before_ns` */
    uint64_t held_rows;      /* repeats that are not explained yet */
    struct timed_frame held; /* the latest of those, with the steps of them all */
};

typedef void frame_taker(void *context, const struct timed_frame *row);

/* Pass a row on, or hold it back if it is a repeat. A freeze is passed on as one long frame. */
void repeats_add(struct repeats *repeats, const struct timed_frame *row, frame_taker *take,
                 void *context);
/* Pass on what is held, unless it may be a freeze. */
void repeats_release(struct repeats *repeats, frame_taker *take, void *context);
/* No more samples follow, so pass on what is held. */
void repeats_finish(struct repeats *repeats, frame_taker *take, void *context);

/* About how many frames there were in the time that samples stand for. All zeros is none. */
struct sample_sums {
    double frames;
    /* The latest short ones, whose mean frame time is not yet applied to their time. */
    uint64_t open_count;
    int64_t open_intervals_ns, open_steps_ns;
};

void sample_sums_add(struct sample_sums *sums, int64_t interval_ns, int64_t step_ns);
/* Add those that come next, at much the same pace. */
void sample_sums_extend(struct sample_sums *sums, const struct sample_sums *more);
double sample_sums_frames(const struct sample_sums *sums);

#endif
