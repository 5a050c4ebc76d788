#include "core/mark/trail.h"

#include <stdlib.h>
#include <string.h>

/* A second is cut short at this many frames, so that memory is bounded at any rate. */
#define SECOND_MOST_FRAMES (TRAIL_FRAMES / 4)
#define FORGOTTEN_AT_ONCE 8 /* seconds */

SELDOM_CALLED static void make_room(struct trail *trail)
{
    trail->frame_capacity += trail->frame_capacity / 2 + 256;
    trail->intervals_ms =
        memory_resize(trail->intervals_ms, trail->frame_capacity, sizeof *trail->intervals_ms);
}

SELDOM_CALLED static void close_second(struct trail *trail, int64_t end_ns)
{
    trail->seconds =
        memory_grow(trail->seconds, trail->count, &trail->capacity, sizeof *trail->seconds);
    trail->seconds[trail->count++] =
        (struct trail_second){trail->open_from_ns, end_ns, (uint32_t)trail->open_first,
                              (uint32_t)(trail->frames - trail->open_first), VERDICT_AWAITED};
    trail->open_first = trail->frames;
    trail->open_from_ns = end_ns;
}

/* True if the frame ends a second. */
static inline bool add(struct trail *trail, int64_t interval_ns, int64_t end_ns)
{
    if (trail->frames == trail->frame_capacity)
        make_room(trail);
    if (trail->frames == 0)
        trail->open_from_ns = end_ns - interval_ns;
    trail->intervals_ms[trail->frames++] = (float)interval_ns * 1e-6F;
    if (end_ns - trail->open_from_ns < NS_PER_S &&
        trail->frames - trail->open_first < SECOND_MOST_FRAMES)
        return false;
    close_second(trail, end_ns);
    return true;
}

/* Move the frames over those whose seconds have been forgotten. */
static void close_up(struct trail *trail)
{
    const uint32_t frames = trail->seconds[0].first;

    trail->frames -= frames;
    trail->open_first -= frames;
    memmove(trail->intervals_ms, trail->intervals_ms + frames,
            trail->frames * sizeof *trail->intervals_ms);
    for (size_t i = 0; i < trail->count; i++)
        trail->seconds[i].first -= frames;
}

SELDOM_CALLED static void forget_old_seconds(struct trail *trail)
{
    size_t old = 0;

    while (old + 1 < trail->count && (trail->open_from_ns - trail->seconds[old].to_ns > TRAIL_NS ||
                                      trail->frames - trail->seconds[old].first > TRAIL_FRAMES))
        old++;
    if (old < FORGOTTEN_AT_ONCE &&
        trail->seconds[old].first - trail->seconds[0].first < SECOND_MOST_FRAMES)
        return;
    trail->count -= old;
    memmove(trail->seconds, trail->seconds + old, trail->count * sizeof *trail->seconds);
    if (trail->seconds[0].first >= MIN(trail->frames / 2, SECOND_MOST_FRAMES))
        close_up(trail);
}

void trails_add(struct trails *trails, int64_t interval_ns, int64_t end_ns)
{
    if (add(&trails->recent, interval_ns, end_ns))
        forget_old_seconds(&trails->recent);
    if (trails->is_after_mark && add(&trails->marked, interval_ns, end_ns))
        trails->is_after_mark = end_ns - trails->mark_ns < TRAIL_NS &&
                                trails->marked.frames - trails->frames_at_mark < TRAIL_FRAMES;
}

static void unshare(struct trail *trail)
{
    trail->frame_capacity = trail->frames;
    trail->capacity = trail->count;
    trail->intervals_ms =
        memory_copy(trail->intervals_ms, trail->frames, sizeof *trail->intervals_ms);
    trail->seconds = memory_copy(trail->seconds, trail->count, sizeof *trail->seconds);
}

static void free_trail(struct trail *trail)
{
    free(trail->intervals_ms);
    free(trail->seconds);
}

void trails_mark(struct trails *trails, int64_t at_ns)
{
    free_trail(&trails->marked);
    trails->marked = trails->recent;
    unshare(&trails->marked);
    trails->mark_ns = at_ns;
    trails->frames_at_mark = trails->marked.frames;
    trails->is_after_mark = true;
}

static void set_verdict(struct trail *trail, int64_t at_ns, enum verdict verdict)
{
    for (size_t i = trail->count; i-- > 0 && trail->seconds[i].to_ns >= at_ns;)
        if (trail->seconds[i].from_ns < at_ns)
            trail->seconds[i].verdict = verdict;
}

void trails_set_verdict(struct trails *trails, int64_t at_ns, enum verdict verdict)
{
    set_verdict(&trails->recent, at_ns, verdict);
    set_verdict(&trails->marked, at_ns, verdict);
}

static size_t bytes_of(const struct trail *trail)
{
    return trail->frames * sizeof *trail->intervals_ms + trail->count * sizeof *trail->seconds;
}

size_t trails_bytes(const struct trails *trails)
{
    return bytes_of(&trails->recent) + bytes_of(&trails->marked);
}

void trails_unshare(struct trails *trails)
{
    unshare(&trails->recent);
    unshare(&trails->marked);
}

void trails_free(struct trails *trails)
{
    free_trail(&trails->recent);
    free_trail(&trails->marked);
}
