/* Which thread presents, where the log does not say. The logger writes from that thread. */
#ifndef FRAMETAIL_CORE_CAUSE_PRESENTER_H
#define FRAMETAIL_CORE_CAUSE_PRESENTER_H

#include "base/base.h"

#define PRESENTER_SAMPLES 32

/* A count for each of the latest samples, in the same order for all. 0 where it is not known. */
struct sample_counts {
    uint16_t items[PRESENTER_SAMPLES];
};

struct writing_thread {
    int32_t id;
    int64_t run_ns;              /* since it started */
    struct sample_counts writes; /* of all kinds */
};

/* The id of the thread whose writes follow the log's rows best. The one that was chosen before
 * stays, unless another does clearly better. */
int32_t presenter_choose(const struct writing_thread *threads, size_t count,
                         const struct sample_counts *rows, int32_t chosen);

#endif
