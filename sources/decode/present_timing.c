#include "sources/decode/present_timing.h"

#include <math.h>
#include <stdlib.h>

#include "core/run/process_name.h"

#define SUMMER_TIME_MS 3.6e6
#define WAIT_LINES_MAX 32 /* of other streams, before a frame is passed on unconfirmed */

_Static_assert(WAIT_LINES_MAX < STREAMS_MAX - 1, "a stream that waits could lose its place");

/* The first that a header has is used. */
static const struct time_column {
    const char *name;
    enum clock_kind kind;
    bool is_frame_start;
    bool counts_from_start; /* of the trace, so no interval is longer than the reading */
} time_columns[] = {
    {.name = "TimeInMs", .kind = CLOCK_MS, .counts_from_start = true},
    {.name = "TimeInQPC", .kind = CLOCK_TICKS},
    {.name = "TimeInSeconds", .kind = CLOCK_SECONDS_OR_MS},
    {.name = "TimeInDateTime", .kind = CLOCK_MS},
    {.name = "QPCTime", .kind = CLOCK_TICKS},
    {.name = "CPUStartTime", .kind = CLOCK_SECONDS_OR_MS, .is_frame_start = true},
    {.name = "CPUStartTimeInMs", .kind = CLOCK_MS, .is_frame_start = true},
    {.name = "CPUStartQPC", .kind = CLOCK_TICKS, .is_frame_start = true},
    {.name = "CPUStartQPCTime", .kind = CLOCK_MS, .is_frame_start = true},
    {.name = "CPUStartQPCTimeInMs", .kind = CLOCK_MS, .is_frame_start = true},
    {.name = "CPUStartDateTime", .kind = CLOCK_MS, .is_frame_start = true},
    {.name = "CPUFrameQPC", .kind = CLOCK_TICKS, .is_frame_start = true},
    {.name = "Time", .kind = CLOCK_SECONDS_OR_MS, .is_frame_start = true},
};

void present_timing_start(struct present_timing *time, const struct header *header)
{
    const bool has_presents = header_has(header, "MsBetweenPresents");
    const bool has_starts = header_has(header, "MsBetweenAppStart");

    time->column = NO_COLUMN;
    for (size_t i = 0; i < COUNT_OF(time_columns) && time->column == NO_COLUMN; i++) {
        const struct time_column *column = &time_columns[i];
        time->column = header_find(header, column->name);
        time->kind = column->kind;
        time->is_late = column->is_frame_start || !has_presents;
        time->counts_from_start = column->counts_from_start && has_presents;
        time->series = !has_presents || (column->is_frame_start && has_starts) ? SERIES_RENDERED
                                                                               : SERIES_PRESENTED;
    }
}

/* With no room left, a new stream takes the place of the one that has been silent longest. */
static struct timed_stream *find_stream(struct present_timing *time, uint64_t key)
{
    if (time->count > 0 && time->streams[time->latest].key == key)
        return &time->streams[time->latest];
    time->streams[time->latest].last_row = ++time->rows;
    for (time->latest = 0; time->latest < time->count; time->latest++)
        if (time->streams[time->latest].key == key)
            return &time->streams[time->latest];
    if (time->count < STREAMS_MAX) {
        time->count++;
    } else {
        time->latest = 0;
        for (size_t i = 1; i < STREAMS_MAX; i++)
            if (time->streams[i].last_row < time->streams[time->latest].last_row)
                time->latest = i;
        free(time->streams[time->latest].presents.judge);
    }
    time->streams[time->latest] =
        (struct timed_stream){.key = key,
                              .reading = NAN,
                              .clock = {.kind = time->kind, .is_late = time->is_late},
                              .animation = animation_start()};
    return &time->streams[time->latest];
}

struct animation *present_timing_animation(struct present_timing *time, const struct reader *reader)
{
    return &find_stream(time, reader->id.key)->animation;
}

/* Dates are in local time, which skips an hour in spring. */
SELDOM_CALLED static double read_date(struct timed_stream *stream, struct span cell,
                                      double interval_ms)
{
    const double reading = clock_read_date(cell);

    if (fabs(reading - stream->reading - interval_ms - SUMMER_TIME_MS) < CLOCK_TOLERANCE_MS)
        clock_interrupt(&stream->clock);
    return reading;
}

static double followed_ms(const struct present_timing *time, const struct frame *frame)
{
    return ns_to_ms(frame->interval_ns[time->series]);
}

/* Pass on a frame of the reader's stream and the gap before it. Returns ROW_TAKEN. */
static inline enum row_result pass_on(struct presents *presents, struct reader *reader,
                                      struct timed_stream *stream, struct present *present,
                                      double gap_ms)
{
    if (presents_can_pass(presents, &stream->presents, present))
        return clock_emit(reader, &present->frame, gap_ms);
    presents_add(presents, reader, &stream->presents, present, gap_ms);
    return ROW_TAKEN;
}

/* Pass on the frame that waits, if there is one. */
SELDOM_CALLED static void end_waiting(struct present_timing *time, struct reader *reader)
{
    struct timed_stream *stream = time->waiting.stream;
    struct present *present = &time->waiting.present;

    if (stream == NULL)
        return;
    const struct stream_id current = reader->id;
    time->waiting.stream = NULL;
    reader->id = time->waiting.id;
    pass_on(&time->presents, reader, stream, present,
            clock_follow(&stream->clock, stream->reading, followed_ms(time, &present->frame)));
    reader->id = current;
}

SELDOM_CALLED void present_timing_flush(struct present_timing *time, struct reader *reader)
{
    end_waiting(time, reader);
    presents_flush(&time->presents, reader);
}

void present_timing_end(const struct present_timing *time, const struct reader *reader)
{
    for (size_t i = 0; i < time->count; i++)
        present_stream_end(&time->streams[i].presents, reader);
}

void present_timing_free(const struct present_timing *time)
{
    for (size_t i = 0; i < time->count; i++)
        free(time->streams[i].presents.judge);
}

/* Skip the frame that waits, pass it on, or let it wait on, by a later row of any stream. */
SELDOM_CALLED static void judge_waiting(struct present_timing *time, struct reader *reader,
                                        const struct timed_stream *stream, double reading)
{
    struct waiting_row *waiting = &time->waiting;
    const double interval_ms = followed_ms(time, &waiting->present.frame);

    if (stream == waiting->stream && reading > stream->reading &&
        clock_contradicts_by_next(&stream->clock, reading, interval_ms)) {
        waiting->stream = NULL;
        clock_damaged(reader, interval_ms);
        reader_skip(reader, waiting->line, reader->why.message);
    } else if (stream == waiting->stream || reader->line - waiting->line >= WAIT_LINES_MAX) {
        end_waiting(time, reader);
    }
}

/* Say how long its program had presented nothing before the stream's latest row, if other streams
 * have presented since that reading. */
SELDOM_CALLED static void send_pause(struct present_timing *time, struct reader *reader,
                                     const struct timed_stream *stream, double since_reading,
                                     double interval_ms)
{
    const struct clock_check *latest = NULL;
    double first_reading = stream->first_reading;

    for (const struct timed_stream *other = time->streams; other < time->streams + time->count;
         other++) {
        if (other == stream || other->program != stream->program || !other->clock.has_reading)
            continue;
        first_reading = fmin(first_reading, other->first_reading);
        if (latest == NULL || other->clock.reading > latest->reading)
            latest = &other->clock;
    }
    if (latest == NULL || latest->reading <= since_reading)
        return;

    /* A first frame that is longer than any stall is not counted. */
    const double counted_ms = interval_ms <= ns_to_ms(STALL_MAX_NS) ? interval_ms : 0;
    const struct pause pause = {
        .presented_ms = (latest->reading - first_reading) * latest->ms_per_unit,
        .length_ms = (stream->reading - latest->reading) * latest->ms_per_unit +
                     (time->is_late ? interval_ms - latest->previous_ms : 0) - counted_ms -
                     clock_slack_ms(latest)};
    if (!pause_counts(pause))
        return;
    presents_flush(&time->presents, reader);
    pause_send(reader, pause);
}

/* After the first row of a stream that has a reading. */
SELDOM_CALLED static void begin_stream(struct present_timing *time, struct reader *reader,
                                       struct timed_stream *stream, double interval_ms)
{
    const struct stream_id *id = &reader->id;

    stream->has_begun = true;
    stream->program = process_name_is_unknown(id->process) ? (uint64_t)id->pid
                                                           : span_hash(span_of(id->process), 0);
    stream->first_reading = stream->reading;
    send_pause(time, reader, stream, -INFINITY, interval_ms);
}

enum row_result present_timing_emit(struct present_timing *time, struct reader *reader,
                                    const struct row *row, double reading, struct present *present)
{
    struct frame *frame = &present->frame;

    if (time->column == NO_COLUMN)
        return pass_on(&time->presents, reader, find_stream(time, reader->id.key), present, 0);
    for (size_t i = 0; reader->follows_hole && i < time->count; i++)
        clock_interrupt(&time->streams[i].clock);

    struct timed_stream *stream = find_stream(time, reader->id.key);
    const int64_t presented_ns = frame->interval_ns[SERIES_PRESENTED];
    const bool generated = (frame->flags & FRAME_GENERATED) != 0;

    if (isnan(reading))
        reading = read_date(stream, row_cell(row, time->column), ns_to_ms(presented_ns));
    /* One Present can put several images on the screen, and then has a row for each. */
    if ((generated || stream->is_generated) && reading == stream->reading &&
        presented_ns == stream->interval_ns)
        frame->interval_ns[SERIES_PRESENTED] = 0;

    /* A generated image's time need not be the end of the frame before it. */
    if (time->waiting.stream != NULL)
        judge_waiting(time, reader, stream, generated ? NAN : reading);

    const double interval_ms = followed_ms(time, frame);
    if (interval_ms > CLOCK_TOLERANCE_MS &&
        (clock_contradicts(&stream->clock, reading, interval_ms) ||
         (time->counts_from_start && isnan(stream->reading) && reading > 0 &&
          interval_ms > reading + CLOCK_TOLERANCE_MS)))
        return clock_damaged(reader, interval_ms);
    stream->reading = reading;
    stream->interval_ns = presented_ns;
    stream->is_generated = generated;
    /* A row without an address stays in its place, since it may fill a hole in another stream. */
    if (interval_ms > CLOCK_TOLERANCE_MS && stream->clock.has_reading &&
        !stream_id_lacks_address(&reader->id) && clock_is_late(&stream->clock)) {
        end_waiting(time, reader);
        time->waiting = (struct waiting_row){stream, reader->id, *present, reader->line};
        return ROW_TAKEN;
    }

    const double earlier_reading = stream->clock.reading;
    const double gap_ms = clock_follow(&stream->clock, reading, interval_ms);
    pass_on(&time->presents, reader, stream, present, gap_ms);
    if (!stream->has_begun && !isnan(reading))
        begin_stream(time, reader, stream, interval_ms);
    else if (gap_ms > 0) /* a new swap chain may have an address that PresentMon has forgotten */
        send_pause(time, reader, stream, earlier_reading, interval_ms);
    return ROW_TAKEN;
}
