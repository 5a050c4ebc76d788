/* Bad pacing: a cap holds the rate, but frames come whole refreshes early or late, as when 30 FPS
 * on a 60 Hz screen has frames of 17 and 50 ms among those of 33. */
#ifndef FRAMETAIL_CORE_BAD_PACING_H
#define FRAMETAIL_CORE_BAD_PACING_H

#include "core/histogram.h"
#include "core/limit/verdict.h"

/* All zeros is none. */
struct bad_pacing {
    double early_share, late_share; /* of the frames */
    double refresh_hz;
};

static inline bool bad_pacing_is_seen(const struct bad_pacing *pacing)
{
    return pacing->refresh_hz > 0;
}

struct bad_pacing bad_pacing_of(const struct histogram *histogram, const struct evidence *limit);

#endif
