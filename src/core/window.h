/* The latest frames of one series, oldest first, with their histogram. */
#ifndef FRAMETAIL_CORE_WINDOW_H
#define FRAMETAIL_CORE_WINDOW_H

#include "core/figures.h"

#define WINDOW_EXCESS_BITS 21
#define WINDOW_BLOCK_FRAMES 16

struct window_entry {
    int64_t end_ns;
    uint64_t interval_ns
        : HISTOGRAM_RANGE_BITS; /* 0 for a displayed frame that the log did not time */
    uint64_t excess_share : WINDOW_EXCESS_BITS; /* of a hitch frame's time; else 0 */
    uint64_t begins_hitch : 1;
};

/* So many places of the ring together, so that a graph need not read every frame. */
struct window_block {
    int64_t end_ns;
    uint64_t longest_ns;
};

/* All zeros is an empty window. */
struct window {
    struct window_entry *entries; /* a ring whose capacity is a power of two */
    struct window_block *blocks;
    size_t capacity, first, count;
    struct pacing_sums sums;
    struct histogram histogram;
};

/* The frames that end after one moment, and by another. */
struct period {
    int64_t from_ns, to_ns;
};

static inline const struct window_entry *window_at(const struct window *window, size_t index)
{
    return &window->entries[(window->first + index) & (window->capacity - 1)];
}

void window_push(struct window *window, int64_t interval_ns, int64_t end_ns);

/* Set the verdict on a frame, if it is still in the window. An excess of 0 is no hitch. */
void window_set_hitch(struct window *window, int64_t end_ns, int64_t interval_ns, int64_t excess_ns,
                      bool begins_hitch);
/* Forget the oldest frame. */
void window_pop(struct window *window);

/* Forget the frames that ended at or before this time. */
void window_trim(struct window *window, int64_t before_ns);

/* The index of the first frame that ended after this time. */
size_t window_find(const struct window *window, int64_t after_ns);

/* The longest of the frames from `*next` on that end by this time, or 0. `*next` moves past them.
 */
uint64_t window_longest_until(const struct window *window, size_t *next, int64_t end_ns);

/* The figures of its frames, but for those in some periods, which are in order and apart. */
struct figures window_figures(const struct window *window, const struct period *left_out,
                              size_t count);

/* The average rate of the frames that ended after this time; NAN when there are none. */
double window_rate_fps(const struct window *window, int64_t after_ns);

/* Give a struct that was copied by assignment its own memory. */
void window_unshare(struct window *window);

void window_free(struct window *window);

#endif
