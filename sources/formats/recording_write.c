#include "sources/formats/recording_write.h"

#include <string.h>

#include "base/text.h"
#include "sources/formats/recording_probe.h"

const char *const recording_directives[EVENT_COUNT] = {
    [EVENT_NOTE] = "#note",      [EVENT_SKIPPED] = "#skipped", [EVENT_LOST] = "#lost",
    [EVENT_HOLE] = "#truncated", [EVENT_RUN] = "#run",         [EVENT_RESTART] = "#restart",
    [EVENT_MARK] = "#mark",      [EVENT_LIMITS] = "#limits",   [EVENT_CAUSE] = "#cause",
    [EVENT_LOAD] = "#load",      [EVENT_GAP] = "#gap",
};

static char *put_raw(char *out, const char *text)
{
    const size_t length = strlen(text);

    memcpy(out, text, length + 1);
    return out + length;
}

const char *recording_column_name(enum recording_column column)
{
    static const char *const names[RECORDING_FIRST_VALUE] = {
        "process",      "pid",          "swap_chain", "source", "format",      "rendered_ms",
        "presented_ms", "displayed_ms", "elapsed_ms", "flags",  "present_mode"};

    return column < RECORDING_FIRST_VALUE ? names[column]
                                          : value_info[column - RECORDING_FIRST_VALUE].key;
}

uint64_t recording_columns_of(const struct frame *frame)
{
    uint64_t columns = (uint64_t)frame->known << RECORDING_FIRST_VALUE & RECORDING_ALL_COLUMNS;

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        columns |= (uint64_t)(frame->interval_ns[kind] > 0) << (RECORDING_FIRST_INTERVAL + kind);
    columns |= (uint64_t)((frame->flags & FRAME_HAS_ELAPSED) != 0) << RECORDING_ELAPSED;
    columns |= (uint64_t)((frame->flags & ~FRAME_HAS_ELAPSED) != 0) << RECORDING_FLAGS;
    return columns | (uint64_t)(frame->mode != MODE_UNKNOWN) << RECORDING_MODE;
}

/* An integer with so many of its digits after the point, less any trailing zeros. */
static char *put_fixed(char *out, int64_t scaled, int decimals)
{
    uint64_t size = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    char reversed[32];
    int count = 0;

    for (; decimals > 0 && size % 10 == 0; decimals--)
        size /= 10;
    for (; size > 0 || count <= decimals; size /= 10)
        reversed[count++] = (char)('0' + size % 10);
    if (scaled < 0)
        *out++ = '-';
    while (count > 0) {
        if (count == decimals)
            *out++ = '.';
        *out++ = reversed[--count];
    }
    return out;
}

static char *put_address(char *out, uint64_t address)
{
    out = put_raw(out, "0x");
    for (int shift = (63 - __builtin_clzll(address | 1)) & ~3; shift >= 0; shift -= 4)
        *out++ = "0123456789ABCDEF"[address >> shift & 15];
    return out;
}

static char *put_text(char *out, const char *text, size_t size)
{
    return out + csv_cell(out, size, text);
}

static char *put_stream_cell(char *out, enum recording_column column, const struct stream_id *id)
{
    if (column == RECORDING_PID)
        return id->pid != PID_UNKNOWN ? put_fixed(out, id->pid, 0) : out;
    if (column == RECORDING_SWAP_CHAIN)
        return id->has_swap_chain ? put_address(out, id->swap_chain) : out;
    if (column == RECORDING_PROCESS)
        return put_text(out, id->process, CSV_CELL_SIZE(sizeof id->process));
    return put_text(out, column == RECORDING_ORIGIN ? id->origin : id->format,
                    CSV_CELL_SIZE(sizeof id->origin));
}

static char *put_frame_cell(char *out, enum recording_column column, const struct frame *frame)
{
    if (column >= RECORDING_FIRST_VALUE)
        return put_fixed(out, frame->thousandths[column - RECORDING_FIRST_VALUE], 3);
    if (column == RECORDING_MODE)
        return put_fixed(out, frame->mode, 0);
    if (column != RECORDING_FLAGS)
        return put_fixed(out,
                         column == RECORDING_ELAPSED
                             ? frame->elapsed_ns
                             : frame->interval_ns[column - RECORDING_FIRST_INTERVAL],
                         6);
    for (size_t bit = 0; bit < sizeof RECORDING_FLAG_LETTERS - 1; bit++)
        if ((frame->flags >> bit & 1) && RECORDING_FLAG_LETTERS[bit] != ' ')
            *out++ = RECORDING_FLAG_LETTERS[bit];
    return out;
}

/* Every cell was followed by a comma; the last one becomes the line end. */
static size_t end_line(const char *line, char *end)
{
    end[-1] = '\n';
    return (size_t)(end - line);
}

size_t recording_write_header(char *out, uint64_t columns)
{
    char *at = out;

    for (; columns != 0; columns &= columns - 1)
        at = put_raw(
            put_raw(at, recording_column_name((enum recording_column)__builtin_ctzll(columns))),
            ",");
    return end_line(out, at);
}

size_t recording_write_row(char *out, uint64_t columns, const struct stream_id *id,
                           const struct frame *frame)
{
    const uint64_t filled = recording_columns_of(frame);
    char *at = out;

    for (; columns != 0; columns &= columns - 1) {
        const enum recording_column column = (enum recording_column)__builtin_ctzll(columns);
        if (column < RECORDING_FIRST_INTERVAL)
            at = put_stream_cell(at, column, id);
        else if (filled >> column & 1)
            at = put_frame_cell(at, column, frame);
        *at++ = ',';
    }
    return end_line(out, at);
}

size_t recording_write_stream(char *out, const struct stream_id *id)
{
    char *at = put_raw(out, STREAM_DIRECTIVE ",");

    for (enum recording_column column = 0; column < RECORDING_FIRST_INTERVAL; column++)
        at = put_raw(put_stream_cell(at, column, id), ",");
    return end_line(out, at);
}

size_t recording_write_event(char *out, const struct log_event *event)
{
    if (recording_directives[event->kind] == NULL)
        return 0;

    char *at = put_raw(put_raw(out, recording_directives[event->kind]), ",");

    if (event->kind == EVENT_SKIPPED || event->kind == EVENT_LOST || event->kind == EVENT_GAP)
        at = put_raw(put_fixed(at, (int64_t)event->count, 0), ",");
    if (event->kind == EVENT_SKIPPED)
        at = put_raw(put_fixed(at, (int64_t)event->line, 0), ",");
    if (event->kind == EVENT_NOTE)
        at = put_raw(put_text(at, event->key, 100), ",");
    if (event->kind == EVENT_NOTE || event->kind == EVENT_SKIPPED)
        at = put_raw(put_text(at, event->text, 410), ",");
    if (event->kind == EVENT_NOTE)
        at = put_raw(put_text(at, event->origin, CSV_CELL_SIZE(ORIGIN_SIZE)), ",");
    /* The number comes last: an unknown line that ends in "!" is taken for a spreadsheet's error.
     */
    if (event->kind == EVENT_MARK) {
        at = put_raw(put_text(at, event->text, 410), ",");
        at = put_raw(put_text(at, event->origin, CSV_CELL_SIZE(ORIGIN_SIZE)), ",");
        at = put_raw(put_fixed(at, (int64_t)event->count, 0), ",");
    }
    if (event->kind == EVENT_CAUSE || event->kind == EVENT_LOAD)
        at += recording_write_probe(at, RECORDING_LINE_SIZE - (size_t)(at - out), event);
    if (event->kind == EVENT_LIMITS) {
        at = put_raw(put_fixed(at, event->limits.skip_ns, 6), ",");
        at = put_raw(put_fixed(at, event->limits.until_ns, 6), ",");
    }
    return end_line(out, at);
}
