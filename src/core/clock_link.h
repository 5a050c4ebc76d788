/* From the clock of a live stream's frames to the clock of whoever reads them. */
#ifndef FRAMETAIL_CORE_CLOCK_LINK_H
#define FRAMETAIL_CORE_CLOCK_LINK_H

#include "core/frame.h"

/*
 * A row is read after it is written, so the least difference between the clocks is right. Lost rows
 * shift it, so only the last few seconds count. All zeros has seen nothing.
 */
struct clock_link {
    struct axis axis;
    int64_t offsets_ns[2], until_ns;
    bool is_known;
};

#define CLOCK_LINK_SPAN_NS (5 * NS_PER_S)

/* The frames that have moved its axis had all been read by this time. */
static inline void clock_link_read(struct clock_link *link, int64_t read_ns)
{
    const int64_t offset_ns = read_ns - link->axis.now_ns;

    if (!link->is_known || read_ns >= link->until_ns) {
        link->offsets_ns[1] = link->is_known ? link->offsets_ns[0] : offset_ns;
        link->offsets_ns[0] = offset_ns;
        link->until_ns = read_ns + CLOCK_LINK_SPAN_NS;
    }
    link->offsets_ns[0] = MIN(link->offsets_ns[0], offset_ns);
    link->is_known = true;
}

/* The last of them is known to have ended at this time. */
static inline void clock_link_set(struct clock_link *link, int64_t end_ns)
{
    link->offsets_ns[0] = link->offsets_ns[1] = end_ns - link->axis.now_ns;
    link->is_known = true;
}

/* What to add to a moment of the axis. */
static inline int64_t clock_link_offset_ns(const struct clock_link *link)
{
    return MIN(link->offsets_ns[0], link->offsets_ns[1]);
}

#endif
