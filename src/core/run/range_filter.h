/* A sink that passes on only one stream's frames between two moments, and the events that belong to
 * them. */
#ifndef FRAMETAIL_CORE_RUN_RANGE_FILTER_H
#define FRAMETAIL_CORE_RUN_RANGE_FILTER_H

#include "core/sink.h"

/* Set the first four members, and leave the rest zero. */
struct range_filter {
    struct sink out;
    uint64_t stream_key;
    int64_t from_ns, to_ns; /* frames that start from the one, and before the other */
    struct axis axis;
    uint64_t passed_frames;
    int64_t passed_from_ns, passed_to_ns;
};

struct sink range_filter_sink(struct range_filter *filter);

#endif
