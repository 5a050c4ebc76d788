#include "sources/replay/buffer.h"

#include <stdlib.h>

#include "base/text.h"

void replay_buffer_init(struct replay_buffer *buffer, struct measure_options measure,
                        const char *process)
{
    measure.window_ns = 0;
    measure.keeps_hitches = measure.keeps_parts = true;
    *buffer =
        (struct replay_buffer){.whole = monitor_new(&measure, process), .start_ns = INT64_MAX};
}

static uint32_t index_of(struct replay_buffer *buffer, const struct stream_id *id)
{
    /* Looking no further back keeps a log of countless streams from taking quadratic time. */
    for (size_t i = buffer->id_count; i > 0 && buffer->id_count - i < (size_t)4 * STREAMS_MAX; i--)
        if (buffer->ids[i - 1].key == id->key)
            return (uint32_t)(i - 1);
    buffer->ids = memory_grow(buffer->ids, buffer->id_count, &buffer->id_capacity, sizeof *id);
    buffer->ids[buffer->id_count] = *id;
    return (uint32_t)buffer->id_count++;
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct replay_buffer *buffer = context;
    const struct streams *streams = &buffer->whole->streams;
    const struct stream *stream = streams_find(streams, id->key);
    const uint64_t kept_before = stream != NULL ? stream->kept_rows : 0;
    const int64_t before_ns = streams->clock_ns;

    monitor_add(buffer->whole, id, frame);
    stream = streams->items[buffer->whole->latest];

    struct replay_frame item = {streams->clock_ns, stream->run->axis.now_ns, index_of(buffer, id),
                                stream->kept_rows > kept_before, *frame};
    if (item.is_kept) {
        buffer->start_ns = MIN(buffer->start_ns, before_ns);
        buffer->end_ns = item.at_ns;
    }
    store_add(&buffer->frames, &item);
}

static void on_event(void *context, const struct log_event *event)
{
    struct replay_buffer *buffer = context;
    struct replay_event item = {buffer->frames.count, *event};

    monitor_event(buffer->whole, event);
    if (event->kind == EVENT_RESTART)
        return;
    if (event->kind == EVENT_CAUSE)
        buffer->cause_delay_ns =
            MAX(buffer->cause_delay_ns, event->cause->ago_ns + event->cause->frame_ns);
    item.event.cause = memory_copy(event->cause, 1, sizeof *event->cause);
    item.event.load = memory_copy(event->load, 1, sizeof *event->load);
    item.event.key = text_copy(event->key);
    item.event.text = text_copy(event->text);
    item.event.origin = text_copy(event->origin);
    buffer->events =
        memory_grow(buffer->events, buffer->event_count, &buffer->event_capacity, sizeof item);
    buffer->events[buffer->event_count++] = item;
}

struct sink replay_buffer_sink(struct replay_buffer *buffer)
{
    return (struct sink){buffer, on_frame, on_event};
}

void replay_buffer_feed(const struct replay_buffer *buffer, struct replay_place *place,
                        size_t frames, struct sink sink)
{
    struct store_reader reader = {.store = &buffer->frames};

    for (;;) {
        while (place->events < buffer->event_count &&
               buffer->events[place->events].before_frame <= place->frames)
            sink_event(&sink, buffer->events[place->events++].event);
        if (place->frames >= frames)
            return;

        const struct replay_frame *item = store_read(&reader, place->frames++);
        sink_frame(&sink, &buffer->ids[item->stream], &item->frame);
    }
}

bool replay_buffer_is_in_run(const struct replay_buffer *buffer, const struct run *run,
                             size_t index, struct replay_frame *item)
{
    const struct run_part *part = run_part_at(run, index + 1);

    if (part == NULL || !item->is_kept || part->stream_key != buffer->ids[item->stream].key)
        return false;
    if (part->first_turn == index + 1)
        frame_shorten(&item->frame, part->overlap_ns);
    return true;
}

void replay_buffer_free(struct replay_buffer *buffer)
{
    for (size_t i = 0; i < buffer->event_count; i++) {
        free((void *)buffer->events[i].event.cause);
        free((void *)buffer->events[i].event.load);
        free((void *)buffer->events[i].event.key);
        free((void *)buffer->events[i].event.text);
        free((void *)buffer->events[i].event.origin);
    }
    free(buffer->events);
    store_free(&buffer->frames);
    free(buffer->ids);
    monitor_free(buffer->whole);
}
