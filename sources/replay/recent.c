#include "sources/replay/recent.h"

/* Forgetting moves all that stays, so it is not done for a few frames. */
#define STEP_FRAMES ((size_t)8 * STORE_BLOCK_FRAMES)
#define STEPS_OF_BYTES 256

struct recent recent_start(struct replay_buffer *buffer, const struct monitor *model)
{
    const struct measure_options skipping = replay_buffer_skipping_measure(buffer);
    const struct recent recent = {.buffer = buffer,
                                  .played.monitor = monitor_new(&model->measure, model->wanted),
                                  .skipped.monitor = monitor_new(&skipping, model->wanted)};

    ASSERT(buffer->frames.count == 0);
    buffer->whole->launched = model->launched;
    recent.played.monitor->launched = recent.skipped.monitor->launched = model->launched;
    return recent;
}

/* The frames that ended longer ago than that. */
static size_t count_old(const struct replay_buffer *buffer, int64_t length_ns)
{
    const int64_t until_ns = buffer->whole->streams.clock_ns - length_ns;

    return until_ns > 0 ? store_count_until(&buffer->frames, until_ns) : 0;
}

bool recent_exceeds(const struct recent *recent, struct recent_limits limits)
{
    const struct replay_buffer *buffer = recent->buffer;

    return replay_buffer_bytes(buffer) > limits.bytes ||
           count_old(buffer, limits.length_ns) >= buffer->start.frames + STEP_FRAMES;
}

static void forget_before(struct recent *recent, size_t frames)
{
    struct replay_buffer *buffer = recent->buffer;
    struct checkpoint *const origins[] = {&recent->played, &recent->skipped};

    for (size_t i = 0; i < COUNT_OF(origins); i++)
        replay_buffer_feed(buffer, &origins[i]->place, frames, monitor_sink(origins[i]->monitor));
    replay_buffer_forget(buffer, recent->played.place);
}

void recent_trim(struct recent *recent, struct recent_limits limits)
{
    const struct replay_buffer *buffer = recent->buffer;
    const size_t count = buffer->frames.count;

    forget_before(recent, MAX(count_old(buffer, limits.length_ns), buffer->start.frames));
    while (replay_buffer_bytes(buffer) > limits.bytes) {
        const size_t step = MAX((count - buffer->start.frames) / STEPS_OF_BYTES, STEP_FRAMES);

        forget_before(recent, MIN(buffer->start.frames + step, count));
    }
}

void recent_free(struct recent *recent)
{
    monitor_free(recent->played.monitor);
    monitor_free(recent->skipped.monitor);
}
