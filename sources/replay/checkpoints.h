/* Copies of a monitor at even steps through a buffer, so that playing can start near any frame. */
#ifndef FRAMETAIL_SOURCES_REPLAY_CHECKPOINTS_H
#define FRAMETAIL_SOURCES_REPLAY_CHECKPOINTS_H

#include "sources/replay/buffer.h"

/* Past either limit every other one is dropped. */
#define CHECKPOINTS_MAX 64
#define CHECKPOINTS_MAX_BYTES ((size_t)32 << 20) /* unless less is asked for */

struct checkpoint {
    struct monitor *monitor;
    struct replay_place place; /* it has been fed everything before this */
};

/* All zeros is none. */
struct checkpoints {
    const struct checkpoint *origin;          /* of a buffer that forgets: the state at its start */
    size_t most_bytes;                        /* 0 for the usual limit */
    struct checkpoint items[CHECKPOINTS_MAX]; /* the first is of the start */
    size_t count, spacing_frames;
    struct checkpoint nearby; /* one more, a little before the last long seek; or all zeros */
    struct checkpoint scout;  /* the monitor that they are copied from */
};

/*
 * Make those that lie within the first so many frames, and return the last of these. They measure
 * as `model` does, and are made afresh if its pick has changed or its window has grown.
 */
const struct checkpoint *checkpoints_reach(struct checkpoints *checkpoints,
                                           const struct replay_buffer *buffer,
                                           const struct monitor *model, size_t frames);

/* The same, or a later one. Where they lie far apart, one is made a little before those frames,
 * since the next seek is likely to be near. */
const struct checkpoint *checkpoints_approach(struct checkpoints *checkpoints,
                                              const struct replay_buffer *buffer,
                                              const struct monitor *model, size_t frames);

/* Make those of so many more frames, before they are needed. */
void checkpoints_prepare(struct checkpoints *checkpoints, const struct replay_buffer *buffer,
                         const struct monitor *model, size_t more_frames);

/* They are made afresh when they are needed again. */
void checkpoints_free(struct checkpoints *checkpoints);

#endif
