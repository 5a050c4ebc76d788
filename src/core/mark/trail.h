/* The latest minutes of a series, frame by frame, in seconds that can each be left out. */
#ifndef FRAMETAIL_CORE_MARK_TRAIL_H
#define FRAMETAIL_CORE_MARK_TRAIL_H

#include "core/limit/verdict.h"

/* How far a trail reaches back, and how far one goes on after a mark. */
#define TRAIL_NS (90 * NS_PER_S)
/* The same in frames. It shortens a trail from 730 FPS on. */
#define TRAIL_FRAMES 65536

#define VERDICT_AWAITED VERDICT_COUNT

/* The fewest frames that last a second. */
struct trail_second {
    int64_t from_ns, to_ns; /* on the run's clock */
    uint32_t first, frames; /* its place among the trail's intervals */
    enum verdict verdict;   /* on the stretch whose middle it holds, or VERDICT_AWAITED */
};

/* Oldest first. All zeros is an empty trail. */
struct trail {
    float *intervals_ms;
    size_t frames, frame_capacity;
    struct trail_second *seconds;
    size_t count, capacity;
    /* The second that is being filled. */
    size_t open_first;
    int64_t open_from_ns;
};

/* The latest frames, and those around the latest mark. All zeros has seen nothing. */
struct trails {
    struct trail recent;
    struct trail marked; /* empty without a mark */
    int64_t mark_ns;
    size_t frames_at_mark;
    bool is_after_mark; /* `marked` takes more frames */
};

void trails_add(struct trails *trails, int64_t interval_ns, int64_t end_ns);
/* Keep the frames around this moment, in place of those around an earlier one. */
void trails_mark(struct trails *trails, int64_t at_ns);
void trails_set_verdict(struct trails *trails, int64_t at_ns, enum verdict verdict);

/* The memory that they hold beside their struct. */
size_t trails_bytes(const struct trails *trails);
/* Give a struct that was copied by assignment its own memory. */
void trails_unshare(struct trails *trails);
void trails_free(struct trails *trails);

#endif
