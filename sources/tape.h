/* A whole log in memory, each frame with its time, for playing and seeking. */
#ifndef FRAMETAIL_SOURCES_TAPE_H
#define FRAMETAIL_SOURCES_TAPE_H

#include "core/monitor.h"

struct tape_frame {
    struct frame frame;
    int64_t at_ns;        /* when it ends, on the log's clock; never less than the frame before */
    int64_t stream_ns;    /* the same on its stream's time axis */
    uint32_t stream;      /* an index into the ids */
    uint8_t begins_hitch; /* a bit for each series */
    bool is_kept;         /* between --skip and --until */
};

struct tape_event {
    size_t before_frame;
    struct log_event event; /* with strings of its own */
};

struct tape {
    struct monitor *whole; /* has seen everything on the tape */
    struct tape_frame *frames;
    size_t count, capacity;
    struct stream_id *ids;
    size_t id_count, id_capacity;
    struct tape_event *events;
    size_t event_count, event_capacity;
    int64_t start_ns, end_ns; /* of the kept frames, on the log's clock */
};

void tape_init(struct tape *tape, struct measuring measuring, const char *process);

/* What is sent here is put on the tape. */
struct sink tape_sink(struct tape *tape);

/* How many frames have ended by this time. */
size_t tape_count_until(const struct tape *tape, int64_t at_ns);

void tape_free(struct tape *tape);

#endif
