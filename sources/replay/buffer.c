#include "sources/replay/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/*
 * A frame is taken as a row of 32-bit words. It is packed as a mask of the words that differ from
 * those of the frame before, and then their differences, all in seven bits to a byte.
 */
#define WORDS (sizeof(struct replay_frame) / sizeof(uint32_t))
#define PACKED_FRAME_MAX_BYTES (10 + 5 * WORDS)

_Static_assert(WORDS <= 64, "the mask has one bit for each word of a frame");

static uint8_t *put_number(uint8_t *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static inline uint64_t take_number(const uint8_t **in)
{
    uint64_t number = 0;

    for (unsigned shift = 0;; shift += 7) {
        const uint8_t byte = *(*in)++;

        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

static uint8_t *pack(const struct replay_frame *frames)
{
    uint8_t bytes[STORE_BLOCK_FRAMES * PACKED_FRAME_MAX_BYTES], *out = bytes;
    uint32_t before[WORDS] = {0}, words[WORDS];

    for (size_t i = 0; i < STORE_BLOCK_FRAMES; i++) {
        uint64_t changed = 0;

        memcpy(words, &frames[i], sizeof words);
        for (size_t word = 0; word < WORDS; word++)
            changed |= (uint64_t)(words[word] != before[word]) << word;
        for (out = put_number(out, changed); changed != 0; changed &= changed - 1) {
            const int word = __builtin_ctzll(changed);
            const uint32_t step = words[word] - before[word];

            /* The sign goes in the lowest bit, so that a small step down is a small number too. */
            out = put_number(out, step << 1 ^ (0 - (step >> 31)));
            before[word] = words[word];
        }
    }
    return memory_copy(bytes, (size_t)(out - bytes), 1);
}

static void unpack(const uint8_t *in, struct replay_frame *frames)
{
    uint32_t words[WORDS] = {0};

    for (size_t i = 0; i < STORE_BLOCK_FRAMES; i++) {
        for (uint64_t changed = take_number(&in); changed != 0; changed &= changed - 1) {
            const uint32_t number = (uint32_t)take_number(&in);

            words[__builtin_ctzll(changed)] += number >> 1 ^ (0 - (number & 1));
        }
        memcpy(&frames[i], words, sizeof words);
    }
}

void store_add(struct store *store, const struct replay_frame *item)
{
    const size_t block = store->count / STORE_BLOCK_FRAMES;
    struct replay_frame *slot = &store->open[store->count++ % STORE_BLOCK_FRAMES];

    /* The padding is left out, since whatever it holds would be packed too. */
    memcpy(slot, item, offsetof(struct replay_frame, is_kept) + sizeof item->is_kept);
    memcpy(&slot->frame, &item->frame, offsetof(struct frame, mode) + sizeof item->frame.mode);
    if (store->count % STORE_BLOCK_FRAMES != 0)
        return;
    store->blocks =
        memory_grow(store->blocks, block, &store->block_capacity, sizeof *store->blocks);
    store->blocks[block] = (struct store_block){item->at_ns, pack(store->open)};
}

const struct replay_frame *store_read(struct store_reader *reader, size_t index)
{
    const struct store *store = reader->store;
    const size_t block = index / STORE_BLOCK_FRAMES, end = (block + 1) * STORE_BLOCK_FRAMES;

    ASSERT(index < store->count);
    if (end > store->count)
        return &store->open[index % STORE_BLOCK_FRAMES];
    if (reader->end != end)
        unpack(store->blocks[block].bytes, reader->frames);
    reader->end = end;
    return &reader->frames[index % STORE_BLOCK_FRAMES];
}

size_t store_count_until(const struct store *store, int64_t at_ns)
{
    struct store_reader reader = {.store = store};
    size_t low = 0, high = store->count / STORE_BLOCK_FRAMES;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (store->blocks[middle].last_ns <= at_ns)
            low = middle + 1;
        else
            high = middle;
    }

    size_t count = low * STORE_BLOCK_FRAMES;
    while (count < store->count && store_read(&reader, count)->at_ns <= at_ns)
        count++;
    return count;
}

void store_free(struct store *store)
{
    for (size_t i = 0; i < store->count / STORE_BLOCK_FRAMES; i++)
        free(store->blocks[i].bytes);
    free(store->blocks);
}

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

static void add_event(struct replay_buffer *buffer, size_t frames, const struct log_event *event)
{
    struct replay_event item = {frames, *event};
    size_t place = buffer->event_count;

    item.event.cause = memory_copy(event->cause, 1, sizeof *event->cause);
    item.event.load = memory_copy(event->load, 1, sizeof *event->load);
    item.event.key = text_copy(event->key);
    item.event.text = text_copy(event->text);
    item.event.origin = text_copy(event->origin);
    buffer->events =
        memory_grow(buffer->events, buffer->event_count++, &buffer->event_capacity, sizeof item);
    for (; place > 0 && buffer->events[place - 1].before_frame > frames; place--)
        buffer->events[place] = buffer->events[place - 1];
    buffer->events[place] = item;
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
