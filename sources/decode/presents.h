/* What PresentMon's rows tell only together: which were generated, and which hitches were compiles.
 */
#ifndef FRAMETAIL_SOURCES_DECODE_PRESENTS_H
#define FRAMETAIL_SOURCES_DECODE_PRESENTS_H

#include "core/cause/work_rule.h"
#include "sources/decode/reader.h"

#define GROUP_ROWS_MAX 8 /* a frame of the game's, and the images that are generated before it */
/* With fewer in a row, simulation steps that the trace lost could pass for generation. */
#define GROUPS_TO_BELIEVE 8

/* A row's frame, with what a frame has no place for. */
struct present {
    struct frame frame;
    int64_t step_ns; /* of the game's simulation; 0 if the row has none */
    int64_t compiling_ns;
    uint64_t pipelines; /* whose compiling began */
};

/*
 * A game that reports its simulation steps has one for each frame that it renders. So rows without
 * a step are generated, if they keep coming in groups that each last as long as their one step.
 */
struct generation {
    unsigned groups;     /* in a row, up to GROUPS_TO_BELIEVE */
    unsigned rows;       /* since the last step, up to GROUP_ROWS_MAX */
    unsigned usual_rows; /* of a group; 0 if that is not known */
    bool has_dropped_row, has_had_step;
    bool has_lost_steps;       /* in the last group; the next such group is taken for a new rate */
    int64_t rows_ns, group_ns; /* the length of those rows, and of the last group */
    struct frame owed;         /* the times of generated rows, for the next rendered one */
};

/* All zeros has had no row. The owner frees the judge. */
struct present_stream {
    struct generation generation;
    struct stream_id id;      /* set with the judge */
    struct work_judge *judge; /* NULL until it has a row with the compile time */
};

struct presents {
    bool has_steps, has_compiles; /* the log has those columns */
    /* The latest rows, all of one stream, while it is not known whether they are generated. */
    struct held_rows {
        struct present_stream *stream;
        struct stream_id id;
        size_t count;
        unsigned passed_by; /* rows of other streams since its last */
        struct present items[GROUPS_TO_BELIEVE * GROUP_ROWS_MAX];
    } held;
};

static inline int64_t present_own_ns(const struct frame *frame)
{
    const int64_t rendered_ns = frame->interval_ns[SERIES_RENDERED];

    return rendered_ns > 0 ? rendered_ns : frame->interval_ns[SERIES_PRESENTED];
}

/* Whether a row can go straight to the sink, as those of most games do. */
static inline bool presents_can_pass(const struct presents *presents,
                                     const struct present_stream *stream,
                                     const struct present *present)
{
    return present->step_ns == 0 && stream->generation.rows == GROUP_ROWS_MAX &&
           presents->held.count == 0 && stream->judge == NULL;
}

/* Pass on a row of the reader's stream, now or later, and the gap before it. */
void presents_add(struct presents *presents, struct reader *reader, struct present_stream *stream,
                  struct present *present, double gap_ms);
/* Pass on the rows that are held, though their step has not come. */
void presents_flush(struct presents *presents, const struct reader *reader);
/* Judge the stream's last frame. */
void present_stream_end(const struct present_stream *stream, const struct reader *reader);

#endif
