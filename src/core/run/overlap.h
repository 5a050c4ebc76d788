/* Tells streams that presented side by side from those that followed one another. */
#ifndef FRAMETAIL_CORE_RUN_OVERLAP_H
#define FRAMETAIL_CORE_RUN_OVERLAP_H

#include "base/base.h"

#define OVERLAP_STREAMS_MAX 32

struct overlap_stream {
    uint64_t key;
    uint64_t rows;
    int64_t length_ns;
    uint64_t first_turn, last_turn; /* its first and last row among those of all streams */
    int64_t first_arrived_ns;
    /* For each other stream: how far it had come at this one's last row, and how much of its time
     * lay between two rows of this one. */
    struct {
        uint64_t seen_rows;
        int64_t seen_ns, between_ns;
    } others[OVERLAP_STREAMS_MAX];
};

/* It goes by the order of rows, which is all that every format has. All zeros has seen nothing. */
struct overlap {
    struct overlap_stream streams[OVERLAP_STREAMS_MAX];
    size_t count, latest;
    uint64_t turns;
    bool has_forgotten; /* there were too many streams */
};

/* Count a row that moved its stream's time axis by a step. */
void overlap_add(struct overlap *overlap, uint64_t key, int64_t step_ns, int64_t arrived_ns);
/* For how long two of the streams presented side by side. */
int64_t overlap_shared_ns(const struct overlap *overlap, size_t a, size_t b);
/* Whether a stream has only a few rows, all between rows of another. */
bool overlap_is_stray(const struct overlap *overlap, size_t stream, size_t other);

#endif
