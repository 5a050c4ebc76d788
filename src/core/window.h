/* The latest frames of one series, oldest first, with their histogram. */
#ifndef FRAMETAIL_CORE_WINDOW_H
#define FRAMETAIL_CORE_WINDOW_H

#include "core/histogram.h"

struct window_entry {
    int64_t end_ns;
    uint64_t interval_ns : 62; /* 0 for a displayed frame whose interval the log lacks */
    uint64_t is_hitch : 1;
    uint64_t begins_hitch : 1;
};

/* All zeros is an empty window. */
struct window {
    struct window_entry *entries; /* a ring whose capacity is a power of two */
    size_t capacity, first, count;
    uint64_t hitches;
    int64_t hitch_ns; /* the time that their frames take */
    struct histogram histogram;
};

static inline const struct window_entry *window_at(const struct window *window, size_t index)
{
    return &window->entries[(window->first + index) & (window->capacity - 1)];
}

void window_push(struct window *window, struct window_entry entry);

/* Correct the judgement of the frame that ended then, if it is still in the window. */
void window_set_hitch(struct window *window, int64_t end_ns, bool is_hitch, bool begins_hitch);
/* Forget the oldest frame. */
void window_pop(struct window *window);

/* Forget the frames that ended at or before this time. */
void window_trim(struct window *window, int64_t before_ns);

/* The index of the first frame that ended after this time. */
size_t window_find(const struct window *window, int64_t after_ns);

int64_t window_max_ns(const struct window *window);

/* The average rate of the frames that ended after this time; NAN when there are none. */
double window_rate_fps(const struct window *window, int64_t after_ns);

/* Give a struct that was copied by assignment its own memory. */
void window_unshare(struct window *window);

void window_free(struct window *window);

#endif
