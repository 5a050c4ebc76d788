#include "sources/replay/checkpoints.h"

#define LEAST_SPACING_FRAMES 2048
#define NEAR_FRAMES ((size_t)50000)

static void follow_model(struct checkpoints *checkpoints, const struct replay_buffer *buffer,
                         const struct monitor *model)
{
    const struct monitor *scout = checkpoints->scout.monitor;

    /* The pick decides which stream gets a cause or a mark. */
    if (scout != NULL && scout->measure.window_ns >= model->measure.window_ns &&
        scout->picked_key == model->picked_key)
        return;
    checkpoints_free(checkpoints);
    checkpoints->scout =
        (struct checkpoint){monitor_new(&model->measure, model->wanted), buffer->start};
    if (checkpoints->origin != NULL)
        monitor_restore(checkpoints->scout.monitor, checkpoints->origin->monitor);
    monitor_pick(checkpoints->scout.monitor, model->picked_key);
    checkpoints->items[checkpoints->count++] =
        (struct checkpoint){monitor_copy(checkpoints->scout.monitor), buffer->start};
    checkpoints->spacing_frames = MAX(
        (buffer->frames.count - buffer->start.frames) / CHECKPOINTS_MAX + 1, LEAST_SPACING_FRAMES);
}

static size_t bytes_held(const struct checkpoints *checkpoints)
{
    size_t bytes = 0;

    for (size_t i = 0; i < checkpoints->count; i++)
        bytes += monitor_bytes(checkpoints->items[i].monitor);
    return bytes;
}

static void thin_out(struct checkpoints *checkpoints)
{
    for (size_t i = 1; i < checkpoints->count; i++)
        if (i % 2 == 1)
            monitor_free(checkpoints->items[i].monitor);
        else
            checkpoints->items[i / 2] = checkpoints->items[i];
    checkpoints->count = (checkpoints->count + 1) / 2;
    checkpoints->spacing_frames *= 2;
}

static size_t next_due(const struct checkpoints *checkpoints)
{
    return checkpoints->items[0].place.frames + checkpoints->count * checkpoints->spacing_frames;
}

/* Feed the scout up to the place of the next one, and make that if there is room. */
static void make_next(struct checkpoints *checkpoints, const struct replay_buffer *buffer)
{
    struct checkpoint *scout = &checkpoints->scout;
    const size_t most_bytes =
        checkpoints->most_bytes > 0 ? checkpoints->most_bytes : CHECKPOINTS_MAX_BYTES;

    replay_buffer_feed(buffer, &scout->place, next_due(checkpoints), monitor_sink(scout->monitor));
    if (checkpoints->count == CHECKPOINTS_MAX ||
        bytes_held(checkpoints) + monitor_bytes(scout->monitor) > most_bytes)
        thin_out(checkpoints);
    else
        checkpoints->items[checkpoints->count++] =
            (struct checkpoint){monitor_copy(scout->monitor), scout->place};
}

const struct checkpoint *checkpoints_reach(struct checkpoints *checkpoints,
                                           const struct replay_buffer *buffer,
                                           const struct monitor *model, size_t frames)
{
    frames = MAX(frames, buffer->start.frames);
    follow_model(checkpoints, buffer, model);
    while (next_due(checkpoints) <= frames)
        make_next(checkpoints, buffer);
    return &checkpoints->items[(frames - buffer->start.frames) / checkpoints->spacing_frames];
}

const struct checkpoint *checkpoints_approach(struct checkpoints *checkpoints,
                                              const struct replay_buffer *buffer,
                                              const struct monitor *model, size_t frames)
{
    const struct checkpoint *found = checkpoints_reach(checkpoints, buffer, model, frames);
    struct checkpoint *nearby = &checkpoints->nearby;

    if (nearby->place.frames > found->place.frames && nearby->place.frames <= frames)
        found = nearby;
    if (frames <= found->place.frames + 2 * NEAR_FRAMES)
        return found;
    if (found != nearby) {
        monitor_free(nearby->monitor);
        *nearby = (struct checkpoint){monitor_copy(found->monitor), found->place};
    }
    replay_buffer_feed(buffer, &nearby->place, frames - NEAR_FRAMES, monitor_sink(nearby->monitor));
    return nearby;
}

void checkpoints_prepare(struct checkpoints *checkpoints, const struct replay_buffer *buffer,
                         const struct monitor *model, size_t more_frames)
{
    struct checkpoint *scout = &checkpoints->scout;

    follow_model(checkpoints, buffer, model);

    const size_t goal = MIN(scout->place.frames + more_frames, buffer->frames.count);
    checkpoints_reach(checkpoints, buffer, model, goal);
    if (next_due(checkpoints) <= buffer->frames.count)
        replay_buffer_feed(buffer, &scout->place, goal, monitor_sink(scout->monitor));
}

void checkpoints_free(struct checkpoints *checkpoints)
{
    for (size_t i = 0; i < checkpoints->count; i++)
        monitor_free(checkpoints->items[i].monitor);
    monitor_free(checkpoints->nearby.monitor);
    monitor_free(checkpoints->scout.monitor);
    *checkpoints =
        (struct checkpoints){.origin = checkpoints->origin, .most_bytes = checkpoints->most_bytes};
}
