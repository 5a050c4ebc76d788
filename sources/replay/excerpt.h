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

/* Stretches of a run's clock, in their order. All zeros is none. The caller frees the items. */
struct excerpt_parts {
    struct time_limits *items;
    size_t count, capacity;
};

/* One that starts where the last one ends is joined to that. */
void excerpt_parts_add(struct excerpt_parts *parts, int64_t from_ns, int64_t to_ns);

enum excerpt_clock {
    /* It is a log of its own, in which the parts follow each other. */
    EXCERPT_OWN_CLOCK,
    /* A frame's elapsed_ns is its end on the run's clock, and an EVENT_LIMITS starts each part. */
    EXCERPT_RUN_CLOCK,
};

/* As excerpt_send, for several parts in one pass. */
uint64_t excerpt_send_parts(const struct replay_buffer *buffer, const struct stream *stream,
                            const struct excerpt_parts *parts, enum excerpt_clock clock,
                            struct sink sink);

/* Where on the run's clock an excerpt that is asked for from this moment has its own 0. */
int64_t excerpt_zero_ns(const struct replay_buffer *buffer, const struct stream *stream,
                        int64_t from_ns);

/* The note by which an excerpt says that it starts so far into its run. */
void excerpt_send_note(int64_t from_ns, const struct sink *sink);

#endif
