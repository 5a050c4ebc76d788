/* AMD Adrenalin's .FrameTime file: the title "Frame Time", and one frame a line in microseconds. */
#include "core/run/log_name.h"
#include "sources/formats/formats.h"

#define TITLE "Frame Time"
/* Anyone may put that title over milliseconds, so most numbers must be too large for those. */
#define TITLED_LEAST_US 1000
#define NAMED_LEAST_US 125 /* 8,000 FPS */

struct adrenalin {
    uint64_t small_numbers;
};

static bool is_named(const struct reader *reader)
{
    return span_ends_with(span_of(reader->file_name), LOG_NAME_ADRENALIN_ENDING);
}

static double least_us(const struct reader *reader)
{
    return is_named(reader) ? NAMED_LEAST_US : TITLED_LEAST_US;
}

/* The first title is left to the decoder, since the numbers under it may be another tool's. */
static enum row_result read_preamble(struct reader *reader, struct span text, struct span line,
                                     struct row *row)
{
    (void)line, (void)row;
    if (!span_equals_ignoring_case(span_trim(text), TITLE))
        return ROW_DAMAGED;
    reader->clues.preamble_of = &log_format_adrenalin;
    reader->clues.titles = 0;
    return reader->header_was_implied ? ROW_TAKEN : ROW_DAMAGED;
}

static const char *imply_header(const struct reader *reader, const struct row *row)
{
    const bool is_announced =
        is_named(reader) || reader->clues.preamble_of == &log_format_adrenalin;

    if (!is_announced || column_choice_is_given(&reader->choice))
        return NULL;

    /* A 0 is no frame in any unit. */
    const double first = row_filled(row) == 1 ? row_number(row, 0) : -1;
    return first >= least_us(reader) || (first == 0 && is_named(reader)) ? TITLE : NULL;
}

static void start(struct reader *reader, const struct header *header)
{
    (void)header;
    reader_check_separators(reader, 0, SCALE_MICROSECONDS);
    if (reader->clues.preamble_of != &log_format_adrenalin)
        return;
    for (unsigned title = 1; title < reader->clues.titles; title++)
        reader_skip(reader, 0, "a line under the title is no frame time");
}

static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct adrenalin *state = reader->state;

    if (!reader_fits(reader, row))
        return ROW_DAMAGED;

    const double frame_us = row_number(row, 0);
    const struct frame frame = {.interval_ns[SERIES_PRESENTED] = interval_from_ms(frame_us / 1000)};
    if (frame.interval_ns[SERIES_PRESENTED] == 0)
        return reader_bad_interval(reader, row_cell(row, 0));
    if (frame_us < least_us(reader) && 2 * ++state->small_numbers > reader->frames + 1)
        return reader_refuse(reader, "the first number looks like microseconds, and most others "
                                     "like milliseconds; give --unit");
    return reader_emit(reader, &frame);
}

const struct log_format log_format_adrenalin = {
    .name = "Adrenalin",
    .state_size = sizeof(struct adrenalin),
    .read_preamble = read_preamble,
    .imply_header = imply_header,
    .start = start,
    .read = read_row,
    .needs_majority = true,
};
