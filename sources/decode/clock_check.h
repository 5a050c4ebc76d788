/* Holding one stream's intervals against the time column of its log. */
#ifndef FRAMETAIL_SOURCES_DECODE_CLOCK_CHECK_H
#define FRAMETAIL_SOURCES_DECODE_CLOCK_CHECK_H

#include "sources/decode/reader.h"

#define CLOCK_TOLERANCE_MS 1000
/* A step of a clock of an unknown unit may stand for so many frames. */
#define CLOCK_STEP_MOST_FRAMES 16

enum clock_kind {
    CLOCK_MS,
    CLOCK_SECONDS_OR_MS,
    CLOCK_TICKS,      /* at a rate that the log does not state */
    CLOCK_MS_SAMPLED, /* the rows may be samples, with frames between them that are not missing */
};

/* The steps of a counter whose rate is not known yet, and their intervals. */
struct rate_search {
    double ticks, ms, last_ticks, last_ms[2];
    int steps;
    int proofs[2]; /* steps that differed from the one before just as their intervals did */
};

/* Start with `kind` and `is_late` set and the rest zero. */
struct clock_check {
    enum clock_kind kind;
    bool is_late; /* it is read as a frame starts, so an interval shows in the next row */
    bool has_reading, has_moved, stepped_back, last_fitted, has_misfit, has_gaps;
    int trust;     /* rises with each step that fits the intervals, and falls with each other */
    int lateness;  /* above 0, the steps fit the previous interval better than their own */
    int intervals; /* since the clock last moved */
    double reading, ms_per_unit;
    double covered_ms, previous_ms; /* the intervals since it last moved, and in the step before */
    double resolution_ms;           /* of a clock that is too coarse to move on every row */
    double uncovered_ms;            /* not reported yet */
    double odd_step, odd_ms;        /* a step from before the unit was known, and its intervals */
    struct rate_search search;
};

/* A date with its time of day, year first, in milliseconds. NAN for any other text. */
double clock_read_date(struct span text);

/* How far a reading may be off. */
double clock_slack_ms(const struct clock_check *clock);

/* Whether the clock leaves no room for this interval. Such a row is not to be followed. */
bool clock_contradicts(const struct clock_check *clock, double reading, double interval_ms);

/*
 * The same for a clock that may be read as a frame starts, by the reading of the row after this
 * one: the steps before and after the row are too short even together.
 */
bool clock_contradicts_by_next(const struct clock_check *clock, double next_reading,
                               double interval_ms);

/* Whether only the next row can contradict an interval. */
static inline bool clock_is_late(const struct clock_check *clock)
{
    return clock->is_late || clock->lateness > 0;
}

/* Give that as the reason, and return ROW_DAMAGED. */
enum row_result clock_damaged(struct reader *reader, double interval_ms);

/* Take a row's reading, which may be NAN. Returns the milliseconds found uncovered, mostly 0. */
double clock_follow(struct clock_check *clock, double reading, double interval_ms);

/* Do not measure from the last reading to the next. */
void clock_interrupt(struct clock_check *clock);

/* The time between the last present of a program's swap chains and the first of a new one. */
struct pause {
    double presented_ms; /* for how long the program had presented until then */
    double length_ms;
};

bool pause_counts(struct pause pause);
/* After the first frame of the new swap chain. */
void pause_send(const struct reader *reader, struct pause pause);

/* Of the frame that the sink had last. */
static inline void clock_send_gap(const struct reader *reader, double gap_ms)
{
    sink_event(&reader->sink,
               (struct log_event){.kind = EVENT_GAP, .count = (uint64_t)(gap_ms + 0.5)});
}

/* Pass on a frame and the gap before it, if there is one. Returns ROW_TAKEN. */
static inline enum row_result clock_emit(struct reader *reader, const struct frame *frame,
                                         double gap_ms)
{
    reader_emit(reader, frame);
    if (gap_ms > 0)
        clock_send_gap(reader, gap_ms);
    return ROW_TAKEN;
}

#endif
