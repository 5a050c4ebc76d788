/* One number a line, as the Gallium HUD writes; or one column of any table. */
#include <math.h>
#include <string.h>

#include "core/unit_doubt.h"
#include "sources/formats/formats.h"

#define GALLIUM_LOG_NAME "frametime_(ms)"
#define TITLES_MAX 4
#define POLL_LEAST_MS 50
#define STEPS_BACK_TO_REFUSE 3
/* As nanoseconds this is 3,333 FPS. */
#define FIVE_MINUTES_NS (300 * NS_PER_S)
#define MINUTES_LONG_TO_REFUSE 16
#define CLOCK_READING_LEAST_NS (250 * NS_PER_MS)

struct plain {
    int column;
    enum column_unit unit;
    uint64_t minutes_long, steps_back;
    struct unit_signs signs;
    bool has_reading; /* of a running clock */
    double reading;   /* NAN after a damaged row */
};

static int find_column(const struct header *header)
{
    const int column = column_choice_find(header->choice, header);

    if (column != NO_COLUMN || column_choice_is_given(header->choice) ||
        formats_refusal_of_header(header) != NULL)
        return column;
    return column_find_clocked_rate(header);
}

static bool recognises(const struct header *header)
{
    return find_column(header) != NO_COLUMN;
}

static bool has_comma(struct span cell)
{
    return memchr(cell.text, ',', cell.length) != NULL;
}

static bool says_ms(struct span cell)
{
    return span_ends_with(span_trim(cell), "ms");
}

/* `is_ms` is set if the cell itself says so. */
static double read_number(const struct row *row, int column, bool *is_ms)
{
    struct span cell = row_cell(row, column);
    const double number = row_number(row, column);

    *is_ms = isnan(number) && says_ms(cell);
    if (!*is_ms)
        return number;
    cell = span_trim(cell);
    return number_parse((struct span){cell.text, cell.length - 2}, row->decimal_separator);
}

static const char *imply_header(const struct reader *reader, const struct row *row)
{
    const struct clues *clues = &reader->clues;
    bool is_ms = false;
    const bool is_plain = row_filled(row) == 1 && !isnan(read_number(row, 0, &is_ms)) &&
                          clues->titles <= TITLES_MAX && !clues->names_other_unit &&
                          !(clues->names_two_columns && has_comma(row_cell(row, 0)));

    return is_plain ? "number" : NULL;
}

static enum column_scale scale_of(enum column_unit unit)
{
    if (unit == COLUMN_US)
        return SCALE_MICROSECONDS;
    return unit == COLUMN_NS ? SCALE_NANOSECONDS : SCALE_UNITS;
}

static void start(struct reader *reader, const struct header *header)
{
    struct plain *state = reader->state;

    if (header->is_by_place) {
        state->column = column_choice_place(&reader->choice);
        state->unit = column_unit_of(row_cell(header->row, state->column));
    } else if (reader->header_was_implied) {
        const bool is_ms =
            reader->clues.names_ms || strcmp(reader->file_name, GALLIUM_LOG_NAME) == 0;

        state->unit = is_ms ? COLUMN_MS : COLUMN_UNSTATED;
    } else {
        state->column = find_column(header);
        state->unit = column_unit_of(row_cell(header->row, state->column));
    }
    if (reader->choice.unit != COLUMN_UNSTATED)
        state->unit = reader->choice.unit;

    const bool needs_clock = state->unit == COLUMN_FPS && reader->choice.unit != COLUMN_FPS;
    if (strcmp(reader->file_name, GALLIUM_LOG_NAME) != 0)
        reader_check_separators(reader, state->column, scale_of(state->unit));
    if (reader->choice.is_cumulative || (reader->columns == 1 && !needs_clock))
        return;
    sample_check_start(&reader->samples, header, state->column);
    if (needs_clock)
        sample_check_expect_rates(&reader->samples);
    /* The user may have chosen a part of each frame, such as the GPU's time. */
    if (state->unit != COLUMN_FPS && reader->choice.name != NULL &&
        !span_contains(row_cell(header->row, state->column), "frame"))
        reader->samples.least_step_ms = POLL_LEAST_MS;
}

/* With no other field to count, the end of a number that was cut would pass for a frame. */
static bool may_be_tail(struct span cell)
{
    return !is_digit(cell.text[0]) ||
           (memchr(cell.text, '.', cell.length) == NULL && !has_comma(cell));
}

static enum row_result take_interval(struct reader *reader, struct span cell, double number,
                                     enum column_unit unit)
{
    struct plain *state = reader->state;
    const double ms = column_unit_to_ms(unit, number);
    const int64_t interval_ns = interval_from_ms(ms);
    struct frame frame = {.interval_ns[SERIES_PRESENTED] = interval_ns};

    if (interval_ns == 0) {
        reader_bad_interval(reader, cell);
        if (ms > 0)
            column_choice_advise(&reader->choice, "; ", false, &reader->why);
        return ROW_DAMAGED;
    }
    unit_signs_add(&state->signs, interval_ns);
    const bool is_clock =
        interval_ns >= CLOCK_READING_LEAST_NS && unit_doubt_of(&state->signs) == UNIT_CLOCK;
    state->minutes_long += interval_ns >= FIVE_MINUTES_NS;
    if (unit == COLUMN_UNSTATED && !is_clock && state->minutes_long == MINUTES_LONG_TO_REFUSE &&
        state->minutes_long == state->signs.numbers)
        return reader_refuse(reader,
                             "as milliseconds, every frame would last minutes; if the numbers "
                             "are nanoseconds, give --unit ns");
    /* A stated unit does not say that the numbers are intervals. */
    if (unit == COLUMN_UNSTATED || is_clock)
        frame.flags |= FRAME_UNIT_ASSUMED;
    return reader_emit(reader, &frame);
}

static enum row_result take_reading(struct reader *reader, struct span cell, double reading,
                                    enum column_unit unit)
{
    struct plain *state = reader->state;
    const double step = reading - state->reading;
    const bool is_first = !state->has_reading;

    state->has_reading = true;
    state->reading = reading;
    if (is_first)
        return ROW_TAKEN;
    /* Across a damaged row the difference would be two frames, and look like a hitch. */
    if (isnan(step))
        return reader_damaged(reader, "the clock's reading before this one is missing");
    if (step > 0)
        return take_interval(reader, cell, step, unit);
    if (step == 0)
        return reader_damaged(reader, "the clock has not moved since the row before");
    state->reading = NAN;
    if (++state->steps_back >= STEPS_BACK_TO_REFUSE && state->steps_back * 10 > reader->frames)
        return reader_refuse(reader,
                             "the numbers do not rise as a running clock would; if each is one "
                             "frame's time, leave out --cumulative");
    return reader_damaged(reader, "the clock goes back");
}

/* Pass on the verdict on a row that has no number. Blank rows and comments stand for no frame. */
static enum row_result lose_reading(struct plain *state, const struct row *row)
{
    const struct span first = row_cell(row, 0);
    const bool is_comment = span_starts_with(first, "//") ||
                            (span_starts_with(first, "#") && !span_ends_with(first, "!") &&
                             !span_equals_ignoring_case(first, "#N/A"));

    if (row_filled(row) > 0 && !is_comment)
        state->reading = NAN;
    return ROW_DAMAGED;
}

static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct plain *state = reader->state;
    const struct span cell = row_cell(row, state->column);
    bool is_ms = false;

    if (!reader_fits(reader, row))
        return lose_reading(state, row);
    const double number = read_number(row, state->column, &is_ms);
    if (isnan(number)) {
        reader_bad_interval(reader, cell);
        return lose_reading(state, row);
    }
    if (reader->follows_hole)
        state->reading = NAN;
    if (reader->follows_hole && reader->columns == 1 && may_be_tail(cell)) {
        reader->follows_hole = false;
        return reader_damaged(reader, CUT_BY_TRUNCATION);
    }
    if (state->unit == COLUMN_FPS && reader->choice.is_cumulative)
        return reader_refuse(reader, "the column holds rates, not a clock; leave out --cumulative");
    if (is_ms && state->unit != COLUMN_UNSTATED && state->unit != COLUMN_MS)
        return reader_refuse(reader,
                             "the cell says ms, and --unit or the column's name another unit");

    const enum column_unit unit = is_ms ? COLUMN_MS : state->unit;
    const enum row_result result = reader->choice.is_cumulative
                                       ? take_reading(reader, cell, number, unit)
                                       : take_interval(reader, cell, number, unit);
    reader->follows_hole &= !reader->choice.is_cumulative;
    return result;
}

const struct log_format log_format_plain = {
    .name = "frame times",
    .state_size = sizeof(struct plain),
    .recognises = recognises,
    .imply_header = imply_header,
    .start = start,
    .read = read_row,
    .needs_majority = true,
    .takes_column_choice = true,
};
