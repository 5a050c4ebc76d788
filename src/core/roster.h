/* The streams of a log: which there are, which is the main one, and which is presenting now. */
#ifndef FRAMETAIL_CORE_ROSTER_H
#define FRAMETAIL_CORE_ROSTER_H

#include "core/stream.h"

#define STREAMS_MAX 64

/* All zeros is an empty roster that wants any process. */
struct roster {
    const char *wanted;  /* a name, PID or origin from --process, or NULL */
    uint64_t picked_key; /* a stream that the user chose, or 0 */
    struct stream *streams[STREAMS_MAX];
    size_t count;
    size_t latest;  /* the one that had the last row */
    uint64_t turns; /* rows of all streams */
    uint64_t followed_key;
    int outrun_reviews;
    /* The log's own clock: the furthest that any stream has come. */
    int64_t clock_ns, review_ns;
    uint64_t evicted_streams, evicted_rows;
};

/* The stream with this id, made if it is new. Past STREAMS_MAX the longest-idle one gives way. */
struct stream *roster_admit(struct roster *roster, const struct stream_id *id,
                            const struct measuring *measuring);

/* Note that a stream has had a row, which arrived at this time by the caller's clock. */
void roster_touch(struct roster *roster, struct stream *stream, int64_t step_ns,
                  int64_t arrived_ns);

const struct stream *roster_find(const struct roster *roster, uint64_t key);

/* The wanted stream with the most rows, games before compositors and the like; NULL for none. */
const struct stream *roster_main(const struct roster *roster);

/* The picked stream, or else the wanted one that is presenting now; NULL for none. */
const struct stream *roster_followed(const struct roster *roster);

/* The share of its process's presenting time that a stream covers. */
double roster_coverage(const struct roster *roster, const struct stream *stream);

/* Fill `sorted` with the streams, most rows first. */
void roster_sorted(const struct roster *roster, const struct stream *sorted[STREAMS_MAX]);

/* Forget the streams, but not what is wanted or picked. */
void roster_clear(struct roster *roster);

#endif
