#include "sources/replay/pacer.h"

#define SHORT_FEED_FRAMES 4096 /* these cost about as much as a copy of a monitor */

struct pacer pacer_start(const struct replay_buffer *buffer, struct sink sink, double speed)
{
    return (struct pacer){.buffer = buffer,
                          .sink = sink,
                          .speed = speed,
                          .position_ns = MIN(buffer->start_ns, buffer->end_ns)};
}

static size_t frames_due(const struct pacer *pacer)
{
    const struct store *frames = &pacer->buffer->frames;

    if (pacer_is_at_end(pacer))
        return frames->count;
    return MAX(store_count_until(frames, pacer->position_ns), pacer->buffer->start.frames);
}

/* Go to the best place from which to feed up to so many frames. */
static void jump(struct pacer *pacer, size_t due, bool starts_afresh)
{
    ASSERT(pacer->checkpoints != NULL || !starts_afresh);
    if (pacer->checkpoints == NULL ||
        (!starts_afresh && due - pacer->fed.frames <= SHORT_FEED_FRAMES))
        return;

    const struct checkpoint *nearest =
        checkpoints_approach(pacer->checkpoints, pacer->buffer, pacer->monitor, due);
    if (starts_afresh || nearest->place.frames > pacer->fed.frames) {
        monitor_restore(pacer->monitor, nearest->monitor);
        pacer->fed = nearest->place;
    }
}

static void feed(struct pacer *pacer, bool starts_afresh)
{
    const size_t due = frames_due(pacer);

    jump(pacer, due, starts_afresh || due < pacer->fed.frames);
    replay_buffer_feed(pacer->buffer, &pacer->fed, due, pacer->sink);
}

void pacer_refeed(struct pacer *pacer)
{
    feed(pacer, true);
}

void pacer_seek(struct pacer *pacer, int64_t position_ns)
{
    pacer->position_ns = MIN(MAX(position_ns, pacer->buffer->start_ns), pacer->buffer->end_ns);
    feed(pacer, false);
}

void pacer_run(struct pacer *pacer, int64_t clock_step_ns)
{
    const double step_ns = MIN((double)clock_step_ns * pacer->speed,
                               (double)(pacer->buffer->end_ns - pacer->position_ns));

    pacer_seek(pacer, pacer->position_ns + round_to_int64(step_ns));
}
