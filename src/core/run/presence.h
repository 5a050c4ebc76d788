/* When a stream was presenting, among the others of its log. Only the stream table writes this. */
#ifndef FRAMETAIL_CORE_RUN_PRESENCE_H
#define FRAMETAIL_CORE_RUN_PRESENCE_H

#include "base/base.h"

/* After this long without a frame a stream is no longer live. PresentMon sends a burst a second. */
#define STALE_AFTER_NS (3 * NS_PER_S)

struct presence {
    int64_t offset_ns; /* from the stream's time axis to the log's */
    int64_t first_ns, last_ns;
    int64_t clock_at_last_ns; /* the log's clock after its last row */
    uint64_t last_turn;
    uint64_t rows_at_review;
    uint64_t recent_rows;
    int64_t arrived_ns;     /* by the caller's clock */
    int64_t resumed_ns;     /* likewise: the end of the last silence */
    int64_t unexplained_ns; /* silence that no long frame accounts for */
    bool is_old; /* all its rows are from a log that has not grown while it was watched */
    bool is_background, is_wanted;
};

#endif
