/* What the clock in PresentMon's rows says: a repeated Present, an impossible interval, a gap, or
 * a pause between two swap chains. */
#ifndef FRAMETAIL_SOURCES_DECODE_PRESENT_TIMING_H
#define FRAMETAIL_SOURCES_DECODE_PRESENT_TIMING_H

#include "core/run/stream.h"
#include "sources/decode/animation.h"
#include "sources/decode/clock_check.h"
#include "sources/decode/presents.h"

/* All zeros is ready for present_timing_start. */
struct present_timing {
    int column; /* NO_COLUMN if the log has no clock */
    bool is_late, counts_from_start;
    enum clock_kind kind;
    enum series_kind series; /* whose intervals the column follows */
    size_t count, latest;
    uint64_t rows;
    struct timed_stream {
        uint64_t key, last_row;
        uint64_t program; /* a hash of its name, or for want of one its PID */
        double first_reading;
        bool has_begun; /* a row has had a reading */
        struct clock_check clock;
        /* The previous row, to see whether the next is the same Present. */
        double reading;
        int64_t interval_ns;
        bool is_generated;
        struct animation animation;
        struct present_stream presents;
    } streams[STREAMS_MAX];
    /* A long frame on a clock that is read at its start waits for its stream's next row. */
    struct waiting_row {
        struct timed_stream *stream; /* NULL when none waits */
        struct stream_id id;
        struct present present;
        uint64_t line;
    } waiting;
    struct presents presents;
};

void present_timing_start(struct present_timing *time, const struct header *header);
/* Of the reader's stream. */
struct animation *present_timing_animation(struct present_timing *time,
                                           const struct reader *reader);
/* Pass on the row's frame, now or later, unless the clock contradicts it. The reading is
 * the number in the clock's column, or NAN. */
enum row_result present_timing_emit(struct present_timing *time, struct reader *reader,
                                    const struct row *row, double reading, struct present *present);
/* Pass on every frame that is held. */
void present_timing_flush(struct present_timing *time, struct reader *reader);
/* Judge each stream's last frame. */
void present_timing_end(const struct present_timing *time, const struct reader *reader);
void present_timing_free(const struct present_timing *time);

#endif
