/*
 * Telling by a table's clocks whether its rows are frames: they are if a clock moves as far as they
 * last. Frame times are believed until a clock shows otherwise, and rates once a clock shows so.
 */
#ifndef FRAMETAIL_SOURCES_DECODE_SAMPLE_CHECK_H
#define FRAMETAIL_SOURCES_DECODE_SAMPLE_CHECK_H

#include "sources/decode/header.h"

#define SAMPLE_CLOCKS_MAX 4
/* A clock that steps so many times further than the frames reach has left frames out. */
#define SAMPLE_USUAL_RATIO 1.5

/* A column that may be a clock. */
struct sample_clock {
    int column;
    bool is_time_of_day;
    double ms_per_unit;      /* 0 if its name does not say */
    double reading;          /* NAN before the first */
    double frames_ms;        /* of all rows up to that reading; NAN until the clock has moved */
    double step, covered_ms; /* its last step, and the frame times during it */
    double steps, covered_sum_ms; /* the sums of those */
    unsigned moves, sparse_moves, moves_back;
    unsigned equal_moves;  /* by the same step as the one before */
    unsigned steady_moves; /* by about that step, whatever the frames did */
    double resolution;     /* the power of ten that divides all its steps */
    double longest_ms;     /* of the frames in its last two steps */
    double long_ms;        /* its last step, if that was longer than the frames so far; else 0 */
    unsigned long_moves;   /* that were longer than the next frame too */
    bool has_lost_stall;   /* one of those was far longer */
};

/* All zeros checks nothing. */
struct sample_check {
    uint64_t rows_left;
    bool has_rates;
    double least_ratio;   /* of a sparse step to the frames during it */
    double least_step_ms; /* of a sparse step */
    bool has_seen_a_row, has_new_frame;
    uint64_t stream_key; /* only the first stream is followed */
    double frames_ms;    /* the sum of its frame times */
    size_t count;
    struct sample_clock clocks[SAMPLE_CLOCKS_MAX];
};

/* Start under a header. The frame times' own column is no clock. */
void sample_check_start(struct sample_check *check, const struct header *header, int frame_column);
/* The frames are worked out from rates, so every row is checked. */
void sample_check_expect_rates(struct sample_check *check);
/* While rows are left: take the frames that a row has given, and then the row. False, with the
 * reason, once the rows have proved to be samples. */
void sample_check_frame(struct sample_check *check, uint64_t stream_key, const struct frame *frame);
bool sample_check_row(struct sample_check *check, const struct row *row, struct error *error);
/* The same when no more rows will come, so that a few must do. */
bool sample_check_end(const struct sample_check *check, struct error *error);

#endif
