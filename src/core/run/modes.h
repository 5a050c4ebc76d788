/* The present modes that a log gives frame by frame, as far as each lasted. */
#ifndef FRAMETAIL_CORE_RUN_MODES_H
#define FRAMETAIL_CORE_RUN_MODES_H

#include "core/frame.h"
#include "core/run/picture.h"

/* A real capture begins with 134 ms of composed frames. In another, a window came over the game for
 * 264 to 300 ms at a time, and made it hitch. */
#define MODE_HOLDS_NS (200 * NS_PER_MS)

/* All zeros has seen nothing. */
struct mode_follower {
    enum present_mode latest, held;
    int64_t latest_from_ns;
    struct picture_history history; /* of those that have held */
};

void mode_follower_settle(struct mode_follower *follower, const struct timed_frame *row);

static inline void mode_follower_add(struct mode_follower *follower, const struct timed_frame *row)
{
    if (row->frame.mode != follower->latest || follower->latest != follower->held)
        mode_follower_settle(follower, row);
}

#endif
