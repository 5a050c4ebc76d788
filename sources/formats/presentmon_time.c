#include "sources/formats/presentmon_time.h"

#include <math.h>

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

void presentmon_time_start(struct presentmon_time *time, const struct header *header)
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
static struct timed_stream *find_stream(struct presentmon_time *time, uint64_t key)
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
    }
    time->streams[time->latest] = (struct timed_stream){
        .key = key, .reading = NAN, .clock = {.kind = time->kind, .is_late = time->is_late}};
    return &time->streams[time->latest];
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

static double followed_ms(const struct presentmon_time *time, const struct frame *frame)
{
    return ns_to_ms(frame->interval_ns[time->series]);
}

SELDOM_CALLED void presentmon_time_flush(struct presentmon_time *time, struct reader *reader)
{
    struct timed_stream *stream = time->waiting.stream;
    const struct frame *frame = &time->waiting.frame;

    if (stream == NULL)
        return;
    const struct stream_id current = reader->id;
    time->waiting.stream = NULL;
    reader->id = time->waiting.id;
    clock_emit(reader, frame,
               clock_follow(&stream->clock, stream->reading, followed_ms(time, frame)));
    reader->id = current;
}

/* Skip the frame that waits, pass it on, or let it wait on, by a later row of any stream. */
SELDOM_CALLED static void judge_waiting(struct presentmon_time *time, struct reader *reader,
                                        const struct timed_stream *stream, double reading)
{
    struct waiting_row *waiting = &time->waiting;
    const double interval_ms = followed_ms(time, &waiting->frame);

    if (stream == waiting->stream && reading > stream->reading &&
        clock_contradicts_by_next(&stream->clock, reading, interval_ms)) {
        waiting->stream = NULL;
        clock_damaged(reader, interval_ms);
        sink_event(&reader->sink, (struct log_event){.kind = EVENT_SKIPPED,
                                                     .text = reader->why.message,
                                                     .line = waiting->line,
                                                     .count = 1});
    } else if (stream == waiting->stream || reader->line - waiting->line >= WAIT_LINES_MAX) {
        presentmon_time_flush(time, reader);
    }
}

enum row_result presentmon_time_emit(struct presentmon_time *time, struct reader *reader,
                                     const struct row *row, struct frame *frame)
{
    if (time->column == NO_COLUMN)
        return reader_emit(reader, frame);
    for (size_t i = 0; reader->follows_hole && i < time->count; i++)
        clock_interrupt(&time->streams[i].clock);

    struct timed_stream *stream = find_stream(time, reader->id.key);
    const int64_t presented_ns = frame->interval_ns[SERIES_PRESENTED];
    const bool is_generated = (frame->flags & FRAME_GENERATED) != 0;
    double reading = row_number(row, time->column);

    if (isnan(reading))
        reading = read_date(stream, row_cell(row, time->column), ns_to_ms(presented_ns));
    /* One Present can put several images on the screen, and then has a row for each. */
    if ((is_generated || stream->is_generated) && reading == stream->reading &&
        presented_ns == stream->interval_ns)
        frame->interval_ns[SERIES_PRESENTED] = 0;

    /* A generated image's time need not be the end of the frame before it. */
    if (time->waiting.stream != NULL)
        judge_waiting(time, reader, stream, is_generated ? NAN : reading);

    const double interval_ms = followed_ms(time, frame);
    if (interval_ms > CLOCK_TOLERANCE_MS &&
        (clock_contradicts(&stream->clock, reading, interval_ms) ||
         (time->counts_from_start && isnan(stream->reading) && reading > 0 &&
          interval_ms > reading + CLOCK_TOLERANCE_MS)))
        return clock_damaged(reader, interval_ms);
    stream->reading = reading;
    stream->interval_ns = presented_ns;
    stream->is_generated = is_generated;
    /* A row without an address stays in its place, since it may fill a hole in another stream. */
    if (interval_ms > CLOCK_TOLERANCE_MS && stream->clock.has_reading &&
        !stream_id_lacks_address(&reader->id) && clock_is_late(&stream->clock)) {
        presentmon_time_flush(time, reader);
        time->waiting = (struct waiting_row){stream, reader->id, *frame, reader->line};
        return ROW_TAKEN;
    }
    return clock_emit(reader, frame, clock_follow(&stream->clock, reading, interval_ms));
}
