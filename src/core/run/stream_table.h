/* The streams of a log: which there are, which is the main one, and which is presenting now. */
#ifndef FRAMETAIL_CORE_RUN_STREAM_TABLE_H
#define FRAMETAIL_CORE_RUN_STREAM_TABLE_H

#include "core/run/stream.h"

/* All zeros is an empty table that wants any process. */
struct stream_table {
    const char *wanted;  /* a name, PID, origin or file name from --process, or NULL */
    uint64_t picked_key; /* a stream that the user chose, or 0 */
    struct stream *streams[STREAMS_MAX];
    size_t count;
    size_t latest;  /* the one that had the last row */
    uint64_t turns; /* rows of all streams */
    uint64_t followed_key;
    uint64_t paused_key; /* the one that was followed until it stopped, at paused_ns */
    int64_t paused_ns;
    /* The feeder of a live table keeps these three up to date. */
    int64_t front_pid;  /* of the window that has the keyboard; 0 if that is not known */
    bool is_live;       /* rows come as they are made, so the time of their arrival tells */
    bool takes_old_log; /* the rows now coming were in a folder's log before it was watched */
    /* The log's own clock: the furthest that any stream has come. */
    int64_t clock_ns, review_ns;
    uint64_t evicted_streams, evicted_rows;
};

/* The stream with this id, made if it is new. Past STREAMS_MAX the longest-idle one is dropped. */
struct stream *stream_table_admit(struct stream_table *table, const struct stream_id *id,
                                  const struct measure_options *measure);

/* Note that a stream has had a row, which arrived at this time by the caller's clock. */
void stream_table_touch(struct stream_table *table, struct stream *stream, int64_t step_ns,
                        int64_t arrived_ns);

/* Let time pass for a live table, in which a stream may have stopped without any row to say so. */
void stream_table_tick(struct stream_table *table, int64_t now_ns);

const struct stream *stream_table_find(const struct stream_table *table, uint64_t key);

/*
 * The wanted stream with the most rows, games before compositors and the like, and old logs last.
 * Of that program's successive streams it is the one that presented longest. NULL for none.
 */
const struct stream *stream_table_main(const struct stream_table *table);

/* The picked stream, or else the wanted one that is presenting now; NULL for none. */
const struct stream *stream_table_followed(const struct stream_table *table);

/*
 * Another program that could be the game: it presented beside this stream for a second or more,
 * at 3 FPS or more, and did not merely hand over to it. NULL for none, or if a process is wanted.
 */
const struct stream *stream_table_rival(const struct stream_table *table,
                                        const struct stream *stream);

/* The busiest scaler or frame generator that presented beside this stream; NULL for none. */
const struct stream *stream_table_scaler(const struct stream_table *table,
                                         const struct stream *stream);

/* The share of its process's presenting time that a stream covers. */
double stream_table_coverage(const struct stream_table *table, const struct stream *stream);

/* Fill `sorted` with the streams, most rows first. */
void stream_table_sorted(const struct stream_table *table,
                         const struct stream *sorted[STREAMS_MAX]);

/* Forget the streams, but not what is wanted or picked. */
void stream_table_clear(struct stream_table *table);

#endif
