/* Fraps's frametimes.csv, which despite its name holds the time at which each frame ended. */
#include <math.h>

#include "sources/decode/reader.h"

enum field { FRAME, TIME };

static const struct column_name column_names[] = {{"Frame", FRAME}, {"Time (ms)", TIME}};

struct fraps {
    double last_frame, last_ms;
    uint64_t steps_back;
};

static bool recognises(const struct header *header)
{
    return header_has(header, "Frame") && header_has(header, "Time (ms)");
}

static void start(struct reader *reader, const struct header *header)
{
    (void)header;
    reader_check_separators(reader, reader->column_of[TIME], SCALE_UNITS);
}

static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct fraps *state = reader->state;
    struct frame frame = {0};

    if (!reader_fits(reader, row))
        return ROW_DAMAGED;
    const double number = row_number(row, reader->column_of[FRAME]);
    const double time_ms = row_number(row, reader->column_of[TIME]);
    if (isnan(time_ms))
        return reader_bad_interval(reader, row_cell(row, reader->column_of[TIME]));
    const bool is_next = number == state->last_frame + 1;
    const double interval_ms = time_ms - state->last_ms;
    state->last_frame = number;
    state->last_ms = time_ms;
    if (reader->is_first_row)
        return ROW_TAKEN;
    /* Across a missing row the difference would be two frames, and look like a hitch. */
    if (!is_next)
        return reader_damaged(reader, "the frame before this one is missing");
    frame.interval_ns[SERIES_PRESENTED] = interval_from_ms(interval_ms);
    if (frame.interval_ns[SERIES_PRESENTED] > 0)
        return reader_emit(reader, &frame);
    state->last_frame = NAN;
    reader_damaged(reader, "Time (ms) does not rise, as a running total would; if it holds each "
                           "frame's own time, name it frametime_ms");
    return ++state->steps_back >= 3 && state->steps_back * 10 > reader->frames ? ROW_REFUSED
                                                                               : ROW_DAMAGED;
}

const struct log_format log_format_fraps = {
    .name = "Fraps",
    .state_size = sizeof(struct fraps),
    .column_names = column_names,
    .column_name_count = COUNT_OF(column_names),
    .recognises = recognises,
    .start = start,
    .read = read_row,
};
