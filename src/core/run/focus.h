/*
 * Tells which live frames were drawn while another program's window was in front. A logger delivers
 * frames up to a second late, so each is held against the time at which it was drawn.
 */
#ifndef FRAMETAIL_CORE_RUN_FOCUS_H
#define FRAMETAIL_CORE_RUN_FOCUS_H

#include "core/clock_link.h"
#include "core/sink.h"

#define FOCUS_CHANGES_KEPT 32
#define FOCUS_STREAMS_KEPT 16

struct front_change {
    int64_t at_ns, pid;
};

struct focus_stream {
    uint64_t key, process;
    struct clock_link link;
    int64_t read_ns;
    bool was_in_front; /* a program that never is may have its window from another process */
    bool is_unfocused;
};

/* All zeros has seen nothing. */
struct focus {
    struct front_change changes[FOCUS_CHANGES_KEPT]; /* oldest first */
    size_t change_count;
    struct focus_stream streams[FOCUS_STREAMS_KEPT];
};

/* The window in front is now this process's. For 0, which is unknown, nothing changes. */
void focus_set_front(struct focus *focus, int64_t pid, int64_t now_ns);
/* Show it a frame that has just been read. True if `event` must be sent before the frame. */
bool focus_add_frame(struct focus *focus, const struct stream_id *id, const struct frame *frame,
                     int64_t now_ns, struct log_event *event);

#endif
