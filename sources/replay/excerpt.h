/* The part of one run in a buffer that --skip and --until would leave. */
#ifndef FRAMETAIL_SOURCES_REPLAY_EXCERPT_H
#define FRAMETAIL_SOURCES_REPLAY_EXCERPT_H

#include "sources/replay/checkpoints.h"

/*
 * A new monitor, which has read little of what lies around the part. `lead_ins` are checkpoints
 * that have skipped every frame; they start as all zeros and serve the next call too. The part must
 * have an end, and lie within the buffer's own limits. Every frame of it counts.
 */
struct monitor *excerpt_measure(const struct replay_buffer *buffer, struct checkpoints *lead_ins,
                                uint64_t run_key, struct time_limits part);

/* Send its frames as one stream, with the events that belong to them. Returns how many they are. */
uint64_t excerpt_send(const struct replay_buffer *buffer, const struct stream *stream,
                      struct time_limits part, struct sink sink);

#endif
