/* A whole log in memory, each frame with its time, for playing and seeking. */
#ifndef FRAMETAIL_SOURCES_REPLAY_BUFFER_H
#define FRAMETAIL_SOURCES_REPLAY_BUFFER_H

#include "core/monitor.h"

#define STORE_BLOCK_FRAMES 128

struct replay_frame {
    int64_t at_ns;   /* when it ends, on the log's clock; never less than the frame before */
    int64_t run_ns;  /* the same on its run's clock */
    uint32_t stream; /* an index into the ids */
    bool is_kept;    /* between --skip and --until */
    struct frame frame;
};

struct store_block {
    int64_t last_ns; /* the at_ns of its last frame */
    uint8_t *bytes;
};

/* Frames packed in blocks. Each takes room only for what differs from the one before it, and comes
 * back bit for bit. All zeros is an empty store. */
struct store {
    size_t count;
    struct store_block *blocks; /* the full ones */
    size_t block_capacity;
    struct replay_frame open[STORE_BLOCK_FRAMES]; /* the frames after those */
};

/* It holds one block unpacked, so reading near the last frame is cheap in both directions. Set
 * `store`, and leave the rest zero. */
struct store_reader {
    const struct store *store;
    size_t end; /* the index after the frames that it holds */
    struct replay_frame frames[STORE_BLOCK_FRAMES];
};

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

void store_add(struct store *store, const struct replay_frame *item);

/* The frame holds until the reader's next use. */
const struct replay_frame *store_read(struct store_reader *reader, size_t index);

/* How many frames have ended by this time. */
size_t store_count_until(const struct store *store, int64_t at_ns);

void store_free(struct store *store);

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

void replay_buffer_free(struct replay_buffer *buffer);

#endif
