/*
 * A frame is taken as a row of 32-bit words. It is packed as a mask of the words that differ from
 * those of the frame before, and then their differences, all in seven bits to a byte.
 */
#include "sources/replay/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/base.h"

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
