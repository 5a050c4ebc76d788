/* The last hour of a live input: a buffer that forgets its oldest frames as new ones come. */
#ifndef FRAMETAIL_SOURCES_REPLAY_RECENT_H
#define FRAMETAIL_SOURCES_REPLAY_RECENT_H

#include "sources/replay/checkpoints.h"

struct recent_limits {
    int64_t length_ns;
    size_t bytes;
};

/* What has been forgotten, as monitors that were fed it. Playing and measuring start from these. */
struct recent {
    struct replay_buffer *buffer;
    struct checkpoint played, skipped;
};

/* The buffer must be empty. The monitors measure as `model` does. */
struct recent recent_start(struct replay_buffer *buffer, const struct monitor *model);
bool recent_exceeds(const struct recent *recent, struct recent_limits limits);
/* Forget the oldest frames and events, until the rest is within the limits. */
void recent_trim(struct recent *recent, struct recent_limits limits);
void recent_free(struct recent *recent);

#endif
