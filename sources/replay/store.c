/*
 * A block is a table with a column for each member of a frame. Each cell is stored as its
 * difference from a guess, in the largest unit that its column allows. Runs of zeros are counted.
 */
#include "sources/replay/store.h"

#include <stdlib.h>
#include <string.h>

#define NUMBER_MAX_BYTES 10
#define COLUMN_MAX_BYTES ((STORE_BLOCK_FRAMES + 1) * NUMBER_MAX_BYTES)
#define BLOCK_OVERHEAD_BYTES (sizeof(struct store_block) + 16)
/* How far back a stream's last frame is looked for. */
#define STREAMS_INTERLEAVED 8

/* A guess may use the columns before its own. */
enum column {
    COLUMN_STREAM,
    COLUMN_FLAGS, /* with the mode, and whether it is kept */
    COLUMN_KNOWN,
    COLUMN_PRESENTED,
    COLUMN_RENDERED,
    COLUMN_DISPLAYED,
    COLUMN_ELAPSED,
    COLUMN_RUN,
    COLUMN_AT,
    COLUMN_FIRST_VALUE,
    COLUMN_COUNT = COLUMN_FIRST_VALUE + VALUE_COUNT
};

/* Frames lie in the rows from 1 on, and row 0 is zeros. Sums wrap around, and so lose nothing. */
struct table {
    uint64_t cells[COLUMN_COUNT][STORE_BLOCK_FRAMES + 1];
    uint8_t before[STORE_BLOCK_FRAMES + 1]; /* the last row of the same stream, or else any */
};

static void put_row(struct table *table, size_t row, const struct replay_frame *item)
{
    const struct frame *frame = &item->frame;

    table->cells[COLUMN_STREAM][row] = item->stream;
    table->cells[COLUMN_FLAGS][row] =
        frame->flags | (uint64_t)frame->mode << 16 | (uint64_t)item->is_kept << 24;
    table->cells[COLUMN_KNOWN][row] = frame->known;
    table->cells[COLUMN_PRESENTED][row] = (uint64_t)frame->interval_ns[SERIES_PRESENTED];
    table->cells[COLUMN_RENDERED][row] = (uint64_t)frame->interval_ns[SERIES_RENDERED];
    table->cells[COLUMN_DISPLAYED][row] = (uint64_t)frame->interval_ns[SERIES_DISPLAYED];
    table->cells[COLUMN_ELAPSED][row] = (uint64_t)frame->elapsed_ns;
    table->cells[COLUMN_RUN][row] = (uint64_t)item->run_ns;
    table->cells[COLUMN_AT][row] = (uint64_t)item->at_ns;
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        table->cells[COLUMN_FIRST_VALUE + kind][row] = (uint64_t)frame->thousandths[kind];
}

static void take_row(const struct table *table, size_t row, struct replay_frame *item)
{
    struct frame *frame = &item->frame;

    item->stream = (uint32_t)table->cells[COLUMN_STREAM][row];
    frame->flags = (uint16_t)table->cells[COLUMN_FLAGS][row];
    frame->mode = (uint8_t)(table->cells[COLUMN_FLAGS][row] >> 16);
    item->is_kept = table->cells[COLUMN_FLAGS][row] >> 24;
    frame->known = (uint32_t)table->cells[COLUMN_KNOWN][row];
    frame->interval_ns[SERIES_PRESENTED] = (int64_t)table->cells[COLUMN_PRESENTED][row];
    frame->interval_ns[SERIES_RENDERED] = (int64_t)table->cells[COLUMN_RENDERED][row];
    frame->interval_ns[SERIES_DISPLAYED] = (int64_t)table->cells[COLUMN_DISPLAYED][row];
    frame->elapsed_ns = (int64_t)table->cells[COLUMN_ELAPSED][row];
    item->run_ns = (int64_t)table->cells[COLUMN_RUN][row];
    item->at_ns = (int64_t)table->cells[COLUMN_AT][row];
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        frame->thousandths[kind] = (int32_t)table->cells[COLUMN_FIRST_VALUE + kind][row];
}

static void link_rows(struct table *table)
{
    const uint64_t *streams = table->cells[COLUMN_STREAM];

    for (size_t row = 1; row <= STORE_BLOCK_FRAMES; row++) {
        size_t before = row - 1;

        while (before > 0 && streams[before] != streams[row] && row - before < STREAMS_INTERLEAVED)
            before--;
        table->before[row] = (uint8_t)before;
    }
}

static uint64_t growth(const struct table *table, enum column column, size_t row)
{
    return table->cells[column][row] - table->cells[column][table->before[row]];
}

static inline uint64_t guess(const struct table *table, enum column column, size_t row)
{
    const uint64_t *presented = table->cells[COLUMN_PRESENTED];

    if (column == COLUMN_STREAM)
        return table->cells[column][row - 1];

    const uint64_t last = table->cells[column][table->before[row]];
    switch (column) {
    case COLUMN_RENDERED:
    case COLUMN_DISPLAYED:
        return last != 0 && last == presented[table->before[row]] ? presented[row] : last;
    case COLUMN_ELAPSED:
        return last != 0 ? last + presented[row] : 0;
    case COLUMN_RUN:
        return last + (table->cells[COLUMN_ELAPSED][row] != 0 ? growth(table, COLUMN_ELAPSED, row)
                                                              : presented[row]);
    case COLUMN_AT:
        return MAX(last + growth(table, COLUMN_RUN, row), table->cells[column][row - 1]);
    default:
        return last;
    }
}

/* Seven bits to a byte. */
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

static uint64_t size_of(uint64_t difference)
{
    return difference >> 63 ? 0 - difference : difference;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b != 0 && a != 1) {
        const uint64_t rest = a % b;

        a = b;
        b = rest;
    }
    return a;
}

/* The unit, which is 0 for a column of zeros; then each difference, or 0 and a count of zeros. */
static uint8_t *pack_column(uint8_t *out, const struct table *table, enum column column)
{
    uint64_t differences[STORE_BLOCK_FRAMES], unit = 0;

    for (size_t i = 0; i < STORE_BLOCK_FRAMES; i++) {
        differences[i] = table->cells[column][i + 1] - guess(table, column, i + 1);
        unit = common_divisor(unit, size_of(differences[i]));
    }
    out = put_number(out, unit);
    for (size_t i = 0; unit != 0 && i < STORE_BLOCK_FRAMES;) {
        const size_t first = i;

        while (i < STORE_BLOCK_FRAMES && differences[i] == 0)
            i++;
        if (i > first) {
            out = put_number(put_number(out, 0), i - first);
        } else {
            /* The sign goes in the lowest bit, so that a small step down is a small number too. */
            out = put_number(out, 2 * (size_of(differences[i]) / unit) - (differences[i] >> 63));
            i++;
        }
    }
    return out;
}

static void unpack_column(const uint8_t **in, struct table *table, enum column column)
{
    const uint64_t unit = take_number(in);
    uint64_t zeros = unit == 0 ? STORE_BLOCK_FRAMES : 0;

    if (unit == 0 && column >= COLUMN_FIRST_VALUE)
        return;
    for (size_t row = 1; row <= STORE_BLOCK_FRAMES; row++) {
        const uint64_t number = zeros == 0 ? take_number(in) : 0;

        if (zeros == 0 && number == 0)
            zeros = take_number(in);
        zeros -= number == 0;
        table->cells[column][row] =
            guess(table, column, row) + (number >> 1 ^ (0 - (number & 1))) * unit;
    }
}

static struct store_block pack(const struct replay_frame *frames)
{
    uint8_t bytes[COLUMN_COUNT * COLUMN_MAX_BYTES], *out = bytes;
    struct table table = {0};

    for (size_t i = 0; i < STORE_BLOCK_FRAMES; i++)
        put_row(&table, i + 1, &frames[i]);
    link_rows(&table);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        out = pack_column(out, &table, column);

    const size_t size = (size_t)(out - bytes);
    return (struct store_block){frames[STORE_BLOCK_FRAMES - 1].at_ns, memory_copy(bytes, size, 1),
                                size};
}

static void unpack(const uint8_t *in, struct replay_frame *frames)
{
    struct table table = {0};

    unpack_column(&in, &table, COLUMN_STREAM);
    link_rows(&table);
    for (enum column column = COLUMN_STREAM + 1; column < COLUMN_COUNT; column++)
        unpack_column(&in, &table, column);
    for (size_t i = 0; i < STORE_BLOCK_FRAMES; i++)
        take_row(&table, i + 1, &frames[i]);
}

static size_t count_blocks(const struct store *store)
{
    return store->count / STORE_BLOCK_FRAMES - store->forgotten_blocks;
}

void store_add(struct store *store, const struct replay_frame *item)
{
    const size_t block = count_blocks(store);

    store->open[store->count++ % STORE_BLOCK_FRAMES] = *item;
    if (store->count % STORE_BLOCK_FRAMES != 0)
        return;
    store->blocks =
        memory_grow(store->blocks, block, &store->block_capacity, sizeof *store->blocks);
    store->blocks[block] = pack(store->open);
    store->bytes += store->blocks[block].size + BLOCK_OVERHEAD_BYTES;
}

const struct replay_frame *store_read(struct store_reader *reader, size_t index)
{
    const struct store *store = reader->store;
    const size_t block = index / STORE_BLOCK_FRAMES, end = (block + 1) * STORE_BLOCK_FRAMES;

    ASSERT(index < store->count && block >= store->forgotten_blocks);
    if (end > store->count)
        return &store->open[index % STORE_BLOCK_FRAMES];
    if (reader->end != end)
        unpack(store->blocks[block - store->forgotten_blocks].bytes, reader->frames);
    reader->end = end;
    return &reader->frames[index % STORE_BLOCK_FRAMES];
}

size_t store_count_until(const struct store *store, int64_t at_ns)
{
    struct store_reader reader = {.store = store};
    size_t low = 0, high = count_blocks(store);

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (store->blocks[middle].last_ns <= at_ns)
            low = middle + 1;
        else
            high = middle;
    }

    size_t count = (store->forgotten_blocks + low) * STORE_BLOCK_FRAMES;
    while (count < store->count && store_read(&reader, count)->at_ns <= at_ns)
        count++;
    return count;
}

void store_forget(struct store *store, size_t index)
{
    const size_t count = index / STORE_BLOCK_FRAMES - store->forgotten_blocks;

    ASSERT(count <= count_blocks(store));
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        store->bytes -= store->blocks[i].size + BLOCK_OVERHEAD_BYTES;
        free(store->blocks[i].bytes);
    }
    store->forgotten_blocks += count;
    memmove(store->blocks, store->blocks + count, count_blocks(store) * sizeof *store->blocks);
}

void store_free(struct store *store)
{
    store_forget(store, store->count);
    free(store->blocks);
}
