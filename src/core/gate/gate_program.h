/* One program of a test, with its streams: which of them count, and which other programs matter. */
#ifndef FRAMETAIL_CORE_GATE_GATE_PROGRAM_H
#define FRAMETAIL_CORE_GATE_GATE_PROGRAM_H

#include "core/gate/gate.h"
#include "core/gate/gate_sink.h"

struct gate_program {
    struct gate_sink *test;
    struct stream_id id;
    /* Its streams, by their places in the test's overlap; NULL for another program's. */
    const struct stream *streams[OVERLAP_STREAMS_MAX];
    size_t stream_count;
    const struct stream *furthest;
    uint64_t rows, first_turn, last_turn;
    int64_t first_arrived_ns, last_arrived_ns;
    int64_t unexplained_ns; /* the most silence within one stream that no frame accounts for */
};

/* The program that a stream of the test belongs to. */
struct gate_program gate_program_of(struct gate_sink *test, const struct stream *stream);
/* The result has `covered_s` and `source`. Its reasons point to `doubt`, or into the test. */
struct gate_result gate_program_judge(const struct gate_program *program, const struct gate *gate,
                                      struct display_options display, const char *doubt);

enum rivalry {
    RIVAL_NONE,    /* too slight to be a game, or it only led up to the other */
    RIVAL_IN_TURN, /* it presented afterwards, or in a pause */
    RIVAL_SIDE_BY_SIDE
};

enum rivalry gate_program_rivalry(const struct gate_program *program,
                                  const struct gate_program *other);
/* Say in the test's doubt that either of two could be the game, and return that. */
const char *gate_program_doubt_between(struct gate_sink *test, const struct stream_id *a,
                                       const struct stream_id *b);

#endif
