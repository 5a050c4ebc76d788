/* What a PresentMon row's time says: a repeated Present, an impossible interval, or a gap. */
#ifndef FRAMETAIL_FORMATS_PRESENTMON_TIME_H
#define FRAMETAIL_FORMATS_PRESENTMON_TIME_H

#include "sources/decode/clock_check.h"

struct presentmon_time {
    int column;
    bool is_late, counts_from_start;
    enum clock_kind kind;
    enum series_kind series; /* whose intervals the column follows */
    size_t count, latest;
    uint64_t rows;
    struct timed_stream {
        uint64_t key, last_row;
        struct clock_check clock;
        /* The previous row, to see whether the next is the same Present. */
        double reading;
        int64_t interval_ns;
        bool is_generated;
    } streams[STREAMS_MAX];
    /* A long frame on a clock that is read at its start waits for its stream's next row. */
    struct waiting_row {
        struct timed_stream *stream; /* NULL when none waits */
        struct stream_id id;
        struct frame frame;
        uint64_t line;
    } waiting;
};

void presentmon_time_start(struct presentmon_time *time, const struct header *header);

/* Pass on the row's frame, unless the clock contradicts it. */
enum row_result presentmon_time_emit(struct presentmon_time *time, struct reader *reader,
                                     const struct row *row, struct frame *frame);

/* Pass on the frame that waits, if there is one. */
void presentmon_time_flush(struct presentmon_time *time, struct reader *reader);

#endif
