/* A whole log in memory, each frame with its time, for playing and seeking. */
#ifndef FRAMETAIL_SOURCES_REPLAY_BUFFER_H
#define FRAMETAIL_SOURCES_REPLAY_BUFFER_H

#include "core/monitor.h"
#include "sources/replay/store.h"

struct replay_event {
    size_t before_frame;
    struct log_event event; /* with strings of its own */
};

struct replay_buffer {
    struct monitor *whole; /* has seen everything on the buffer */
    struct store frames;
    struct stream_id *ids;
    size_t id_count, id_capacity;
    struct replay_event *events;
    size_t event_count, event_capacity;
    int64_t start_ns, end_ns; /* of the kept frames, on the log's clock */
    int64_t cause_delay_ns;   /* the longest from a hitch to its cause */
};

/* How many frames and events lie before it. */
struct replay_place {
    size_t frames, events;
};

void replay_buffer_init(struct replay_buffer *buffer, struct measure_options measure,
                        const char *process);

/* What is sent here is put on the buffer. */
struct sink replay_buffer_sink(struct replay_buffer *buffer);

/* Move a place on until so many frames, and the events that follow them, have gone to the sink. */
void replay_buffer_feed(const struct replay_buffer *buffer, struct replay_place *place,
                        size_t frames, struct sink sink);

/* Whether the item at an index counts in a run of `whole`. If so, it is made as it counts there. */
bool replay_buffer_is_in_run(const struct replay_buffer *buffer, const struct run *run,
                             size_t index, struct replay_frame *item);

void replay_buffer_free(struct replay_buffer *buffer);

#endif
