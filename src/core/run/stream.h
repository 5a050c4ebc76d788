/*
 * The rows of one swap chain of one process in one log, and how a program's streams become one run.
 *
 * A new stream carries on from the stream that leads its program: it starts with a copy of that
 * one's run. If both then go on presenting, each adds to its own copy, and the one with more rows
 * leads. So no frame waits for a decision, and no frame is missing from any stream's run.
 */
#ifndef FRAMETAIL_CORE_RUN_STREAM_H
#define FRAMETAIL_CORE_RUN_STREAM_H

#include "core/run/run.h"

/* A stream has stopped once others have gone on for this long. PresentMon's bursts are closer. */
#define STOPPED_AFTER_NS (1500 * NS_PER_MS)
/* One that comes back within this time had only stalled. */
#define STALL_MAX_NS (10 * NS_PER_S)
/* No game, but a window that is only repainted. In a real capture Visual Studio gave 2.3 FPS. */
#define IDLE_BELOW_FPS 3

/* When a run was presenting, among the others of its log. A stream takes it over with the run. */
struct activity {
    int64_t offset_ns;              /* from the run's clock to the log's */
    int64_t first_ns, last_ns;      /* on the log's clock */
    int64_t clock_at_last_ns;       /* how far the log had come after its last row */
    uint64_t first_turn, last_turn; /* counting the rows of all streams */
    uint64_t recent_rows;           /* halved once a second */
    /* By the caller's clock: its first row, its last, and the end of its last silence. */
    int64_t first_arrived_ns, arrived_ns, resumed_ns;
    int64_t unexplained_ns; /* silence that no long frame accounts for */
};

struct stream {
    struct stream_id id;
    uint64_t bit; /* its own, among those of a table */
    bool is_background, is_wanted;
    bool may_be_compositor; /* it has no name, and has presented only as that does */
    bool is_old;            /* its log has not grown since the watching began */

    /* Of its own rows alone. */
    uint64_t rows, kept_rows;
    int64_t length_ns, first_interval_ns, last_interval_ns;
    int64_t beside_ns; /* the time for which it presented while another stream led */
    char picture[PICTURE_COUNT][NOTE_TEXT_SIZE]; /* of its next row; empty where it is not known */

    uint64_t run_key;  /* the same for all streams of one run of a program */
    bool leads;        /* true of one of them */
    bool is_continued; /* another stream has taken a copy of its run since its last row */
    bool is_displaced; /* or has outlived it, after presenting beside it */
    int64_t seen_ns;   /* the leader's clock after its last row */

    struct run *run;         /* NULL once it has been continued for good */
    uint64_t members;        /* the bits of the streams that have rows in that run */
    uint64_t weight;         /* its own rows, and those of the streams that ended before it began */
    int64_t inherited_ns;    /* how long that run was when it took it over */
    uint64_t inherited_turn; /* and when that was */
    struct {
        uint64_t rows, turn;
        int64_t clock_ns;
    } lent; /* how it stood when another carried on from it; zeros once it has taken that back */
    struct activity activity;

    /* The stream that it first carried on from, and its first frames while it is not known
     * whether that one had ended. */
    uint64_t parent_key, first_turn;
    struct frame *first_frames;
    size_t first_frame_count, first_frame_capacity;
};

/* A section that was declared for the streams of an origin. One that starts later begins with it.
 */
struct declaration {
    bool is_made;
    char origin[ORIGIN_SIZE], name[SECTION_NAME_SIZE];
};

/* The streams of a log. All zeros is an empty list. */
struct streams {
    struct stream *items[STREAMS_MAX];
    size_t count;
    uint64_t turns;   /* the rows of them all */
    int64_t clock_ns; /* the log's own clock: the furthest that any has come */
    struct choices choices;
    struct declaration declaration; /* the latest */
};

/*
 * Count the log's latest row in its stream's run, and settle which stream leads. The row arrived at
 * that time by the caller's clock.
 */
void stream_add(struct streams *streams, struct stream *stream, const struct frame *frame,
                int64_t arrived_ns, const struct measure_options *measure);

/* Its program had presented nothing for so long before its latest row. */
void stream_add_pause(const struct stream *stream, uint64_t pause_ms,
                      const struct measure_options *measure);

/* It holds from the next row on. One that is the stream's first, or follows its first row, holds
 * from the stream's start. */
void stream_set_picture(struct stream *stream, enum picture_kind kind, const char *text);

/* The stream that leads the run with this key, or else the stream with this key; NULL for none. */
struct stream *streams_find(const struct streams *streams, uint64_t key);
/* The same, but for a stream that has given up its run, the leader. */
const struct stream *streams_find_run(const struct streams *streams, uint64_t key);

/* Once a second: age the recent rows, and free the runs that have been carried on for good. */
void streams_tidy(struct streams *streams);
/* Add one without rows. There must be room. */
struct stream *streams_append(struct streams *streams, const struct stream_id *id);
/* Take one out, and free it. The leader of a run must be the last of it to go. */
void streams_remove(struct streams *streams, size_t index);

bool stream_is_of_program(const struct stream *stream, const struct stream *other);

static inline bool is_idle_rate(uint64_t rows, int64_t length_ns)
{
    return (double)rows < IDLE_BELOW_FPS * ns_to_s(length_ns);
}

static inline bool stream_is_idle(const struct stream *stream)
{
    return is_idle_rate(stream->rows, stream->length_ns);
}

/* Whether the rows of a stream, or some of them, are in the run of another. */
static inline bool stream_is_in(const struct stream *stream, const struct stream *leader)
{
    return (leader->members & stream->bit) != 0;
}

/* The key by which its run is found: one that outlasts a change of leader, if it leads. */
static inline uint64_t stream_run_key(const struct stream *stream)
{
    return stream->leads ? stream->run_key : stream->id.key;
}

struct stream *stream_copy(const struct stream *stream);

#endif
