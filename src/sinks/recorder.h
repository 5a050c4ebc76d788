/* Writes frames and events to a recording. A slow reader does not hold up the event loop.
 * A failure is kept, and stops nothing else. */
#ifndef FRAMETAIL_SINKS_RECORDER_H
#define FRAMETAIL_SINKS_RECORDER_H

#include <event2/event.h>
#include <stdio.h>

#include "core/sink.h"
#include "sources/replay/buffer.h"

struct recorder;

/* NULL if the path cannot or may not be written. The file is only touched at the first frame. */
struct recorder *recorder_open(struct event_base *base, const char *path, bool force,
                               struct error *error);
struct recorder *recorder_of_standard_output(struct event_base *base);

struct sink recorder_sink(struct recorder *recorder);

/* Hand what has gathered to the kernel, where it outlives the process, as far as there is room. */
void recorder_flush(struct recorder *recorder);

/* How much its reader has yet to take. */
size_t recorder_queued_bytes(const struct recorder *recorder);

/* What went wrong, or NULL. */
const char *recorder_failure(const struct recorder *recorder);

/* It waits a few seconds at most for the reader. False if anything went wrong, at any time. */
bool recorder_close(struct recorder *recorder, struct error *error);

/* Write all of a buffer as a recording, with no event loop, and only the columns that it fills. */
void recorder_print(FILE *out, const struct replay_buffer *buffer);

/* Writes the first frame, and the events as a recording has them, to the debug log. All zeros has
 * seen nothing. */
struct debug_sink {
    uint64_t frames, events;
};

struct sink debug_sink_of(struct debug_sink *state);

#endif
