/* Plays a buffer into a sink. It can go back only if it has checkpoints. */
#ifndef FRAMETAIL_SOURCES_REPLAY_PACER_H
#define FRAMETAIL_SOURCES_REPLAY_PACER_H

#include "sources/replay/checkpoints.h"

struct pacer {
    const struct replay_buffer *buffer;
    struct sink sink;
    double speed;
    int64_t position_ns;
    struct replay_place fed;
    /* Optional. A seek then sets the monitor that the sink leads to from the nearest checkpoint,
     * and the sink gets only what follows that. */
    struct checkpoints *checkpoints;
    struct monitor *monitor;
};

struct pacer pacer_start(const struct replay_buffer *buffer, struct sink sink, double speed);

/* Play on, for so much time on the clock. */
void pacer_run(struct pacer *pacer, int64_t clock_step_ns);

/* The position is held between the buffer's start and its end. */
void pacer_seek(struct pacer *pacer, int64_t position_ns);

/* Work out the figures at the position afresh, as a wider window needs. */
void pacer_refeed(struct pacer *pacer);

static inline bool pacer_is_at_end(const struct pacer *pacer)
{
    return pacer->position_ns >= pacer->buffer->end_ns;
}

#endif
