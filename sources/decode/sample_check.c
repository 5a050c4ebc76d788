#include "sources/decode/sample_check.h"

#include <math.h>

#include "sources/decode/column_choice.h"

#define ROWS_CHECKED 4096
#define MOVES_TO_JUDGE 16
#define MOVES_TO_JUDGE_AT_END 2
#define MS_PER_SECOND 1000
#define MS_PER_NANOSECOND 1e-6
#define MS_PER_USUAL_TICK 1e-4
#define STEADY_SHARE 0.1
#define EQUAL_SHARE 0.002
#define AGREEING_SHARE 0.05
#define STALL_RATIO 2
#define STALL_SLACK_MS 4
#define LONG_RATIO 1.2
#define LONG_SLACK_MS 0.5
#define LONG_MOST_SHARE 0.005 /* of the steps; more would change the 1% low */
#define FINEST_RESOLUTION 1e-9
#define RATES "a list of rates"

static void add_clock(struct sample_check *check, int column, bool is_time_of_day,
                      double ms_per_unit)
{
    size_t place = 0;

    while (place < check->count && check->clocks[place].column != column)
        place++;
    if (place == SAMPLE_CLOCKS_MAX)
        return;
    check->count = MAX(check->count, place + 1);
    check->clocks[place] = (struct sample_clock){.column = column,
                                                 .is_time_of_day = is_time_of_day,
                                                 .ms_per_unit = ms_per_unit,
                                                 .resolution = 1e9,
                                                 .reading = NAN,
                                                 .frames_ms = NAN};
}

void sample_check_start(struct sample_check *check, const struct header *header, int frame_column)
{
    *check = (struct sample_check){.rows_left = ROWS_CHECKED, .least_ratio = SAMPLE_USUAL_RATIO};
    for (int column = 0; column < header->count; column++) {
        const struct span name = row_cell(header->row, column);
        const enum column_unit unit = column_unit_of(name);
        /* PresentMon's column of this name may hold milliseconds. */
        const bool states_unit =
            unit != COLUMN_UNSTATED && header_key(name) != header_key(span_of("TimeInSeconds"));

        if (column != frame_column && column_names_clock(name))
            add_clock(check, column, false, states_unit ? column_unit_to_ms(unit, 1) : 0);
    }
}

void sample_check_expect_rates(struct sample_check *check)
{
    check->has_rates = true;
    check->rows_left = UINT64_MAX;
}

static size_t count_digits(struct span text)
{
    size_t count = 0;

    while (count < text.length && is_digit(text.text[count]))
        count++;
    return count;
}

/* The seconds in "12:00:01.5" or "0:01.5", whatever date or zone stands beside it; else NAN. */
static double read_time_of_day_s(struct span cell)
{
    const char *colon = memchr(cell.text, ':', cell.length);
    size_t start = colon != NULL ? (size_t)(colon - cell.text) : 0;
    double seconds = 0;
    int parts = 0;

    while (start > 0 && is_digit(cell.text[start - 1]))
        start--;
    if (colon == NULL || cell.text + start == colon)
        return NAN;

    struct span rest = span_after(cell, start);
    for (bool has_more = true; has_more && parts < 3; parts++) {
        size_t length = count_digits(rest);

        if (parts > 0 && length != 2)
            return NAN;
        has_more = span_starts_with(span_after(rest, length), ":");
        if (length < rest.length && (rest.text[length] == '.' || rest.text[length] == ','))
            length += 1 + count_digits(span_after(rest, length + 1));
        seconds = 60 * seconds + number_parse((struct span){rest.text, length}, SEPARATOR_UNKNOWN);
        rest = span_after(rest, length + has_more);
    }
    /* After a date, two parts are hours and minutes. */
    return parts == 2 && span_trim((struct span){cell.text, start}).length > 1 ? 60 * seconds
                                                                               : seconds;
}

/* The stated unit, or the smallest in which the clock has had room for the frames; else 0. */
static double unit_of(const struct sample_clock *clock)
{
    static const double units_ms[] = {MS_PER_NANOSECOND, 1e-3, 1, MS_PER_SECOND};
    const double fitting = clock->covered_sum_ms / clock->steps;

    if (clock->ms_per_unit > 0)
        return clock->ms_per_unit;
    if (fabs(fitting / MS_PER_USUAL_TICK - 1) < STEADY_SHARE)
        return MS_PER_USUAL_TICK;
    for (size_t i = 0; i < COUNT_OF(units_ms); i++)
        if (units_ms[i] * SAMPLE_USUAL_RATIO >= fitting)
            return units_ms[i];
    return 0;
}

/* A clock of an unknown rate is a poller's if its steps are steady, and do not follow the frames.
 */
static bool is_pollers_step(const struct sample_clock *clock, double step, double covered_ms)
{
    const double change = fabs(step / clock->step - 1);
    const double change_against_frames =
        fabs(step / covered_ms * clock->covered_ms / clock->step - 1);

    return clock->moves == 0 || (change <= STEADY_SHARE && 4 * change_against_frames >= change);
}

static bool is_stall(double step_ms, double covered_ms)
{
    return step_ms > STALL_RATIO * covered_ms + STALL_SLACK_MS;
}

static bool is_long(const struct sample_clock *clock, double step_ms, double covered_ms)
{
    return step_ms > LONG_RATIO * covered_ms + LONG_SLACK_MS + clock->resolution * unit_of(clock);
}

static void take_step(const struct sample_check *check, struct sample_clock *clock, double step,
                      double covered_ms)
{
    clock->steps += step;
    clock->covered_sum_ms += covered_ms;

    const double step_ms = step * unit_of(clock);
    /* A clock that is read as a frame starts shows that frame a row later. */
    clock->sparse_moves += step_ms > check->least_ratio * fmax(covered_ms, clock->covered_ms) &&
                           step_ms >= check->least_step_ms &&
                           (clock->ms_per_unit > 0 || is_pollers_step(clock, step, covered_ms));
    clock->equal_moves += fabs(step - clock->step) <= EQUAL_SHARE * step;
    clock->steady_moves += is_pollers_step(clock, step, covered_ms);
    while (clock->resolution > FINEST_RESOLUTION &&
           fabs(remainder(step, clock->resolution)) > 1e-3 * fmin(step, clock->resolution))
        clock->resolution /= 10;
    clock->long_moves += is_long(clock, clock->long_ms, covered_ms);
    clock->has_lost_stall |= is_stall(clock->long_ms, fmax(covered_ms, clock->longest_ms));
    clock->longest_ms = fmax(covered_ms, clock->covered_ms);
    clock->long_ms = is_long(clock, step_ms, clock->longest_ms) ? step_ms : 0;
    clock->moves++;
    clock->step = step;
    clock->covered_ms = covered_ms;
}

static void follow(const struct sample_check *check, struct sample_clock *clock,
                   const struct row *row, double frames_ms)
{
    const double reading = clock->is_time_of_day ? read_time_of_day_s(row_cell(row, clock->column))
                                                 : row_number(row, clock->column);
    const double step = reading - clock->reading;

    if (isnan(reading) || step == 0)
        return;
    if (step > 0 && frames_ms > clock->frames_ms)
        take_step(check, clock, step, frames_ms - clock->frames_ms);
    clock->moves_back += step < 0;
    /* A coarse clock's first step covers only a part of its rows. */
    clock->frames_ms = isnan(step) ? NAN : frames_ms;
    clock->reading = reading;
}

static bool judge(const struct sample_check *check, unsigned least_moves, struct error *error)
{
    for (const struct sample_clock *clock = check->clocks; clock < check->clocks + check->count;
         clock++)
        if (clock->moves >= least_moves && 4 * clock->sparse_moves >= 3 * clock->moves &&
            4 * clock->moves_back < clock->moves)
            return error_set(error,
                             "%sits rows are samples or polls, not frames: the clock in column %d "
                             "moves by %.3g s while the frame times add up to %.3g s; log every "
                             "frame, or remove that column if it is no clock",
                             check->has_rates ? RATES ", and " : "", clock->column + 1,
                             clock->steps * unit_of(clock) / MS_PER_SECOND,
                             clock->covered_sum_ms / MS_PER_SECOND);
    return true;
}

static bool keeps_pace(const struct sample_clock *clock)
{
    /* A poll every 10 s at 100 FPS would pass for a clock in milliseconds. */
    const double mean_step = clock->steps / clock->moves;
    const bool is_like_seconds = mean_step < 10.5 && fabs(mean_step / round(mean_step) - 1) < 0.02;
    const unsigned pollers_moves = is_like_seconds ? clock->steady_moves : clock->equal_moves;
    const bool may_be_poller = clock->ms_per_unit == 0 && unit_of(clock) != MS_PER_SECOND &&
                               4 * pollers_moves >= 3 * (clock->moves - 1);

    return clock->moves >= MOVES_TO_JUDGE_AT_END && !may_be_poller &&
           fabs(clock->steps * unit_of(clock) / clock->covered_sum_ms - 1) <= AGREEING_SHARE;
}

/* A rate that is a mean of several frames keeps pace too, but hides their hitches. */
static bool judge_rates(const struct sample_check *check, bool has_ended, struct error *error)
{
    const struct sample_clock *stalled = NULL;

    for (const struct sample_clock *clock = check->clocks; clock < check->clocks + check->count;
         clock++) {
        if (clock->has_lost_stall || (has_ended && is_stall(clock->long_ms, clock->longest_ms)) ||
            clock->long_moves > 1 + LONG_MOST_SHARE * clock->moves)
            stalled = clock;
        else if (keeps_pace(clock))
            return true;
    }
    if (stalled != NULL)
        return error_set(error,
                         RATES " that lacks a stall which the clock in column %d shows; if each "
                               "row is a frame, read that column with --cumulative",
                         stalled->column + 1);
    return error_set(error, RATES ", and no clock shows that its rows are frames; if each row is "
                                  "one frame's rate, give --unit fps");
}

void sample_check_frame(struct sample_check *check, uint64_t stream_key, const struct frame *frame)
{
    if (check->frames_ms == 0)
        check->stream_key = stream_key;
    if (stream_key != check->stream_key)
        return;
    check->frames_ms +=
        ns_to_ms(MAX(frame->interval_ns[SERIES_PRESENTED], frame->interval_ns[SERIES_RENDERED]));
    check->has_new_frame = true;
}

bool sample_check_row(struct sample_check *check, const struct row *row, struct error *error)
{
    ASSERT(check->rows_left > 0);
    check->rows_left--;
    if (!check->has_new_frame)
        return true;
    for (int column = 0; !check->has_seen_a_row && column < row->count; column++)
        if (!isnan(read_time_of_day_s(row_cell(row, column))))
            add_clock(check, column, true, MS_PER_SECOND);
    check->has_seen_a_row = true;
    check->has_new_frame = false;
    for (size_t i = 0; i < check->count; i++)
        follow(check, &check->clocks[i], row, check->frames_ms);
    if (!judge(check, MOVES_TO_JUDGE, error))
        return false;

    const bool is_due = check->count == 0 || (UINT64_MAX - check->rows_left) % ROWS_CHECKED == 0;
    return !check->has_rates || !is_due || judge_rates(check, false, error);
}

bool sample_check_end(const struct sample_check *check, struct error *error)
{
    return judge(check, MOVES_TO_JUDGE_AT_END, error) &&
           (!check->has_rates || !check->has_seen_a_row || judge_rates(check, true, error));
}
