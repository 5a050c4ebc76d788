#include "sources/replay/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define ALLOCATION_OVERHEAD_BYTES 16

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

static size_t text_bytes(const char *text)
{
    return text != NULL ? strlen(text) + 1 + ALLOCATION_OVERHEAD_BYTES : 0;
}

static size_t event_bytes(const struct log_event *event)
{
    return sizeof(struct replay_event) + (event->cause != NULL ? sizeof *event->cause : 0) +
           (event->load != NULL ? sizeof *event->load : 0) + text_bytes(event->key) +
           text_bytes(event->text) + text_bytes(event->origin);
}

static void add_event(struct replay_buffer *buffer, size_t frames, const struct log_event *event)
{
    const struct replay_event item = {frames, log_event_copy(event)};
    size_t place = buffer->event_count;

    buffer->events =
        memory_grow(buffer->events, buffer->event_count++, &buffer->event_capacity, sizeof item);
    for (; place > 0 && buffer->events[place - 1].before_frame > frames; place--)
        buffer->events[place] = buffer->events[place - 1];
    buffer->events[place] = item;
    buffer->event_bytes += event_bytes(event);
}

static void on_event(void *context, const struct log_event *event)
{
    struct replay_buffer *buffer = context;

    monitor_event(buffer->whole, event);
    if (event->kind == EVENT_CAUSE)
        buffer->cause_delay_ns =
            MAX(buffer->cause_delay_ns, event->cause->ago_ns + event->cause->frame_ns);
    add_event(buffer, buffer->frames.count, event);
}

void replay_buffer_insert(struct replay_buffer *buffer, size_t frames,
                          const struct log_event *event)
{
    struct monitor *empty = monitor_new(&buffer->whole->measure, buffer->whole->wanted);

    add_event(buffer, frames, event);
    monitor_restore(buffer->whole, empty);
    monitor_free(empty);
    replay_buffer_feed(buffer, &(struct replay_place){0}, buffer->frames.count,
                       monitor_sink(buffer->whole));
}

struct sink replay_buffer_sink(struct replay_buffer *buffer)
{
    return (struct sink){buffer, on_frame, on_event};
}

void replay_buffer_feed(const struct replay_buffer *buffer, struct replay_place *place,
                        size_t frames, struct sink sink)
{
    struct store_reader reader = {.store = &buffer->frames};

    ASSERT(place->frames >= buffer->start.frames && place->events >= buffer->start.events);
    for (;;) {
        for (size_t i = place->events - buffer->start.events;
             i < buffer->event_count && buffer->events[i].before_frame <= place->frames; i++) {
            place->events++;
            sink_event(&sink, buffer->events[i].event);
        }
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

struct measure_options replay_buffer_skipping_measure(const struct replay_buffer *buffer)
{
    struct measure_options measure = buffer->whole->measure;

    measure.keeps_hitches = measure.keeps_parts = false;
    measure.selection = (struct selection){{PICK_ALL}, 1};
    measure.has_skip = measure.has_until = true;
    measure.skip_ns = INT64_MAX;
    measure.until_ns = 0;
    return measure;
}

struct replay_place replay_buffer_end(const struct replay_buffer *buffer)
{
    return (struct replay_place){buffer->frames.count, buffer->start.events + buffer->event_count};
}

static void forget_events(struct replay_buffer *buffer, size_t count)
{
    if (count == 0)
        return;
    for (const struct replay_event *item = buffer->events; item < buffer->events + count; item++) {
        buffer->event_bytes -= event_bytes(&item->event);
        log_event_free(&item->event);
    }
    buffer->event_count -= count;
    memmove(buffer->events, buffer->events + count, buffer->event_count * sizeof *buffer->events);
}

/* Those from before a moment of the log's clock, once their sections have counted them. */
static void forget_hitches(const struct streams *streams, int64_t before_ns)
{
    for (size_t i = 0; i < streams->count; i++) {
        const struct stream *stream = streams->items[i];

        for (enum series_kind kind = 0; stream->run != NULL && kind < SERIES_COUNT; kind++) {
            struct series *series = stream->run->series[kind];

            if (series == NULL || series->finder.list.filed == 0)
                continue;
            hitch_finder_forget(
                &series->finder,
                MIN(hitch_list_find(&series->finder.list, before_ns - stream->activity.offset_ns),
                    series->finder.list.filed));
            stream->run->is_ending_fresh = false;
        }
    }
}

void replay_buffer_forget(struct replay_buffer *buffer, struct replay_place place)
{
    struct store_reader reader = {.store = &buffer->frames};

    if (place.frames > buffer->start.frames) {
        const int64_t until_ns = store_read(&reader, place.frames - 1)->at_ns;

        buffer->start_ns = MAX(buffer->start_ns, until_ns);
        forget_hitches(&buffer->whole->streams, until_ns);
    }
    forget_events(buffer, place.events - buffer->start.events);
    store_forget(&buffer->frames, place.frames);
    buffer->start = place;
    if (place.frames == buffer->frames.count)
        buffer->id_count = 0;
}

size_t replay_buffer_bytes(const struct replay_buffer *buffer)
{
    return buffer->frames.bytes + buffer->event_bytes + buffer->id_count * sizeof *buffer->ids;
}

void replay_buffer_free(struct replay_buffer *buffer)
{
    forget_events(buffer, buffer->event_count);
    free(buffer->events);
    store_free(&buffer->frames);
    free(buffer->ids);
    monitor_free(buffer->whole);
}
