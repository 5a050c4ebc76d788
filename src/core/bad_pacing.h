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

/* A limiter at fault makes up for its late frames with early ones. A game that is too slow cannot.
 */
static inline bool bad_pacing_misses_cap(const struct bad_pacing *pacing)
{
    return 4 * pacing->early_share < pacing->late_share;
}

/* It counts only if it is scattered too. */
struct bad_pacing bad_pacing_of(const struct histogram *histogram, const struct evidence *limit);
/* `variation_ms` is the mean difference between one frame's time and the next one's. */
bool bad_pacing_is_scattered(const struct bad_pacing *pacing, double variation_ms);

#endif
