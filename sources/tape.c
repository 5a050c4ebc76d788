#include "sources/tape.h"

#include <stdlib.h>

#include "core/text.h"

void tape_init(struct tape *tape, struct measuring measuring, const char *process)
{
    measuring.window_ns = 0;
    *tape = (struct tape){.whole = monitor_new(&measuring, process), .start_ns = INT64_MAX};
}

static uint32_t index_of(struct tape *tape, const struct stream_id *id)
{
    /* Looking no further back keeps a log of countless streams from taking quadratic time. */
    for (size_t i = tape->id_count; i > 0 && tape->id_count - i < (size_t)4 * STREAMS_MAX; i--)
        if (tape->ids[i - 1].key == id->key)
            return (uint32_t)(i - 1);
    tape->ids = memory_grow(tape->ids, tape->id_count, &tape->id_capacity, sizeof *id);
    tape->ids[tape->id_count] = *id;
    return (uint32_t)tape->id_count++;
}

static uint64_t hitch_count(const struct stream *stream, enum series_kind kind)
{
    return stream != NULL && stream->series[kind] != NULL ? stream->series[kind]->hitches.count : 0;
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct tape *tape = context;
    const struct roster *roster = &tape->whole->roster;
    const struct stream *stream = roster_find(roster, id->key);
    const uint64_t kept_before = stream != NULL ? stream->kept_rows : 0;
    const int64_t before_ns = roster->clock_ns;
    uint64_t hitches_before[SERIES_COUNT];

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        hitches_before[kind] = hitch_count(stream, kind);
    monitor_add(tape->whole, id, frame);
    stream = roster->streams[roster->latest];

    struct tape_frame item = {*frame,
                              roster->clock_ns,
                              stream->axis.now_ns,
                              index_of(tape, id),
                              0,
                              stream->kept_rows > kept_before};
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        item.begins_hitch |= (uint8_t)((hitch_count(stream, kind) > hitches_before[kind]) << kind);
    if (item.is_kept) {
        tape->start_ns = MIN(tape->start_ns, before_ns);
        tape->end_ns = item.at_ns;
    }
    tape->frames = memory_grow(tape->frames, tape->count, &tape->capacity, sizeof item);
    tape->frames[tape->count++] = item;
}

static void on_event(void *context, const struct log_event *event)
{
    struct tape *tape = context;
    struct tape_event item = {tape->count, *event};

    monitor_event(tape->whole, event);
    if (event->kind == EVENT_RESTART)
        return;
    item.event.key = text_copy(event->key);
    item.event.text = text_copy(event->text);
    item.event.origin = text_copy(event->origin);
    tape->events = memory_grow(tape->events, tape->event_count, &tape->event_capacity, sizeof item);
    tape->events[tape->event_count++] = item;
}

struct sink tape_sink(struct tape *tape)
{
    return (struct sink){tape, on_frame, on_event};
}

size_t tape_count_until(const struct tape *tape, int64_t at_ns)
{
    size_t low = 0;
    size_t high = tape->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (tape->frames[middle].at_ns <= at_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void tape_free(struct tape *tape)
{
    for (size_t i = 0; i < tape->event_count; i++) {
        free((void *)tape->events[i].event.key);
        free((void *)tape->events[i].event.text);
        free((void *)tape->events[i].event.origin);
    }
    free(tape->events);
    free(tape->frames);
    free(tape->ids);
    monitor_free(tape->whole);
}
