#include "core/run/modes.h"

SELDOM_CALLED void mode_follower_settle(struct mode_follower *follower,
                                        const struct timed_frame *row)
{
    ASSERT(row->frame.mode < MODE_COUNT);
    if (row->frame.mode != follower->latest) {
        follower->latest = row->frame.mode;
        follower->latest_from_ns = row->end_ns - row->step_ns;
    }
    if (row->end_ns - follower->latest_from_ns < MODE_HOLDS_NS)
        return;
    follower->held = follower->latest;
    picture_history_set(&follower->history, follower->latest_from_ns,
                        present_mode_names[follower->held]);
}
