/* The frames of a whole test, kept for its requirements. Nothing resets it. */
#ifndef FRAMETAIL_CORE_GATE_GATE_SINK_H
#define FRAMETAIL_CORE_GATE_GATE_SINK_H

#include "core/monitor.h"
#include "core/run/overlap.h"

#define GATE_DOUBT_SIZE 400

/* It holds only programs that could be the game, or those that --process names. */
struct gate_sink {
    struct monitor *streams; /* each stream by itself, on its program's time axis */
    struct monitor
        *programs; /* all the streams of a program as one, in the order in which rows came */
    struct overlap overlap;
    const char *launched;
    uint64_t rows;               /* of every program */
    char passed_over[NAME_SIZE]; /* one that is no game, or empty */
    bool passed_over_latest;     /* the last row was of such a one */
    uint64_t latest_key;
    struct stream_id latest_program;
    char doubt[GATE_DOUBT_SIZE]; /* of the last judgement */
};

/* `process` is from --process, and `launched` a name that is surely the game's. Either may be NULL.
 */
struct gate_sink *gate_sink_new(struct measure_options measure, const char *process,
                                const char *launched);
struct sink gate_sink_input(struct gate_sink *test);
/* The caller's clock, with which arriving frames are stamped. */
void gate_sink_set_time(struct gate_sink *test, int64_t now_ns);
/* The id under which `programs` has a stream's frames. */
struct stream_id gate_sink_program_of(const struct stream_id *id);
/* The stream that has come furthest on its program's time axis; NULL for none. */
const struct stream *gate_sink_furthest(const struct gate_sink *test);
void gate_sink_free(struct gate_sink *test);

#endif
