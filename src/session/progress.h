/* What a session prints as it goes, when it has no dashboard. */
#ifndef FRAMETAIL_SESSION_PROGRESS_H
#define FRAMETAIL_SESSION_PROGRESS_H

#include "core/input_status.h"

/* Times count from the start of the session. */
struct progress {
    bool json;
    int64_t interval_ns, next_line_ns;
    uint64_t said_waiting; /* a hash of the last such message */
    bool said_trouble, said_probe_notice;
};

struct progress progress_start(int64_t interval_ns, bool json);
/* Whether this has yet to be said of what is awaited. It then counts as said. */
bool progress_takes_waiting(struct progress *progress, const char *waiting);
/* On standard error, once each: what is awaited, if `is_waiting`, and any trouble. */
void progress_print_news(struct progress *progress, const struct input_status *status,
                         bool is_waiting);
/* Print the present figures, and set the time of the next line. */
void progress_print_line(struct progress *progress, const struct snapshot *snapshot,
                         const struct input_status *status, int64_t elapsed_ns);

#endif
