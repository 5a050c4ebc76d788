/* A run in Chrome's JSON trace format, which Perfetto opens. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_TRACE_H
#define FRAMETAIL_OUTPUT_EXPORT_TRACE_H

#include <stdio.h>

#include "core/snapshot.h"

/* The caller fills in the first two, and leaves the rest zero. */
struct trace_writer {
    FILE *out;
    const struct snapshot *snapshot; /* every section of it must count */

    int64_t now_ns;          /* on the run's clock */
    int64_t frame_end_ns;    /* of the latest frame that was written */
    int64_t hitch_end_ns;    /* likewise */
    struct frame written;    /* the latest value of each counter */
    uint32_t readable;       /* a bit for each value_kind that the log itself has */
    struct load_report load; /* the latest */
    int64_t load_ns;
};

/* Write the start. The sink takes an excerpt on the run's clock. */
struct sink trace_begin(struct trace_writer *writer);
void trace_end(const struct trace_writer *writer);

#endif
