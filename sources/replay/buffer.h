/* A log in memory, each frame with its time, for playing and seeking. */
#ifndef FRAMETAIL_SOURCES_REPLAY_BUFFER_H
#define FRAMETAIL_SOURCES_REPLAY_BUFFER_H

#include "core/monitor.h"
#include "sources/replay/store.h"

struct replay_event {
    size_t before_frame;
    struct log_event event; /* with strings of its own */
};

/* How many frames and events lie before it. */
struct replay_place {
    size_t frames, events;
};

struct replay_buffer {
    struct monitor *whole; /* has seen everything on the buffer */
    struct store frames;
    struct stream_id *ids;
    size_t id_count, id_capacity;
    struct replay_place start;   /* what lies before it is forgotten */
    struct replay_event *events; /* from there on */
    size_t event_count, event_capacity, event_bytes;
    int64_t start_ns, end_ns; /* of the kept frames, on the log's clock */
    int64_t cause_delay_ns;   /* the longest from a hitch to its cause */
};

void replay_buffer_init(struct replay_buffer *buffer, struct measure_options measure,
                        const char *process);

/* What is sent here is put on the buffer. */
struct sink replay_buffer_sink(struct replay_buffer *buffer);

/* Add an event after the first so many frames, and measure the whole log again. */
void replay_buffer_insert(struct replay_buffer *buffer, size_t frames,
                          const struct log_event *event);

/* Move a place on until so many frames, and the events that follow them, have gone to the sink. */
void replay_buffer_feed(const struct replay_buffer *buffer, struct replay_place *place,
                        size_t frames, struct sink sink);

/* Whether the item at an index counts in a run of `whole`. If so, it is made as it counts there. */
bool replay_buffer_is_in_run(const struct replay_buffer *buffer, const struct run *run,
                             size_t index, struct replay_frame *item);

/* How a monitor measures that keeps up with the log's clocks and counts no frame. */
struct measure_options replay_buffer_skipping_measure(const struct replay_buffer *buffer);

/* The place after all that it holds. */
struct replay_place replay_buffer_end(const struct replay_buffer *buffer);

/* Forget what lies before a place, and the hitches of that time. */
void replay_buffer_forget(struct replay_buffer *buffer, struct replay_place place);

/* About how much memory the frames and events take. It is 0 once they are all forgotten. */
size_t replay_buffer_bytes(const struct replay_buffer *buffer);

void replay_buffer_free(struct replay_buffer *buffer);

#endif
