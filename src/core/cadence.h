/* The rhythm of presents, which can betray generated frames that a log does not flag. */
#ifndef FRAMETAIL_CORE_CADENCE_H
#define FRAMETAIL_CORE_CADENCE_H

#include "base/base.h"

#define CADENCE_STEPS_PER_DOUBLING 16
/* Changes are counted in microseconds, up to about 65 ms. */
#define CADENCE_STEPS (13 * CADENCE_STEPS_PER_DOUBLING)

enum cadence_lag { LAG_NEXT, LAG_NEXT_BUT_ONE, LAG_COUNT };

/* All zeros has seen nothing. */
struct cadence {
    int64_t earlier_ns[LAG_COUNT];
    int64_t long_ns; /* the frame before the present burst */
    uint64_t burst_frames;
    uint64_t frames;
    uint64_t tiny_frames; /* in all bursts */
    uint32_t changes[LAG_COUNT][CADENCE_STEPS];
};

void cadence_add(struct cadence *cadence, int64_t interval_ns);
/* Whether presents alternate between long and short, or come in bursts. */
bool cadence_is_uneven(const struct cadence *cadence, double median_ms);

#endif
