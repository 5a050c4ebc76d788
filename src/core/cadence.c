#include "core/cadence.h"

#include <stdlib.h>

#define FINE_BITS 4

/* Evenly paced generation shows neither bursts nor alternation. tests/bench/README.md gives how
 * often the two signs are right on real runs. */
#define LEAST_FRAMES 32
#define TINY_RATIO 8
#define BURST_MOST_FRAMES 7
#define ALTERNATION_LEAST_FRAMES 100
#define ALTERNATION_RATIO 2
/* Less is the rounding of a steady rate. */
#define ALTERNATION_LEAST_SHARE 0.005

_Static_assert(CADENCE_STEPS_PER_DOUBLING == 1 << FINE_BITS, "steps are found by shifting");

static size_t step_of(uint64_t change_us)
{
    const int shift = 63 - __builtin_clzll(change_us | 1U << FINE_BITS) - FINE_BITS;

    return MIN(((size_t)shift << FINE_BITS) + (size_t)(change_us >> shift), CADENCE_STEPS - 1);
}

/* The least change that falls into a step. */
static double step_start_us(size_t step)
{
    const size_t shift = MAX(step >> FINE_BITS, 1) - 1;

    return (double)((step - (shift << FINE_BITS)) << shift);
}

void cadence_add(struct cadence *cadence, int64_t interval_ns)
{
    for (enum cadence_lag lag = 0; cadence->frames >= LAG_COUNT && lag < LAG_COUNT; lag++)
        cadence->changes[lag][step_of((uint64_t)llabs(interval_ns - cadence->earlier_ns[lag]) /
                                      NS_PER_US)]++;
    if (interval_ns * TINY_RATIO < cadence->long_ns) {
        cadence->burst_frames++;
    } else {
        /* A longer run of short frames is a faster scene, or what follows a stall. */
        cadence->tiny_frames +=
            cadence->burst_frames <= BURST_MOST_FRAMES ? cadence->burst_frames : 0;
        cadence->burst_frames = 0;
    }
    if (cadence->burst_frames == 0 || cadence->burst_frames > BURST_MOST_FRAMES) {
        cadence->long_ns = interval_ns;
        cadence->burst_frames = 0;
    }
    cadence->earlier_ns[LAG_NEXT_BUT_ONE] = cadence->earlier_ns[LAG_NEXT];
    cadence->earlier_ns[LAG_NEXT] = interval_ns;
    cadence->frames++;
}

static double median_change_us(const struct cadence *cadence, enum cadence_lag lag)
{
    double left = (double)(cadence->frames - LAG_COUNT) / 2;

    for (size_t step = 0; step < CADENCE_STEPS; step++) {
        const double count = cadence->changes[lag][step];

        if (count > left)
            return step_start_us(step) +
                   (step_start_us(step + 1) - step_start_us(step)) * left / count;
        left -= count;
    }
    return 0;
}

bool cadence_is_uneven(const struct cadence *cadence, double median_ms)
{
    if (cadence->frames >= LEAST_FRAMES && cadence->tiny_frames * 10 > cadence->frames * 3)
        return true;
    if (cadence->frames < ALTERNATION_LEAST_FRAMES)
        return false;

    const double next_us = median_change_us(cadence, LAG_NEXT);
    return next_us > ALTERNATION_RATIO * median_change_us(cadence, LAG_NEXT_BUT_ONE) &&
           next_us / 1000 > ALTERNATION_LEAST_SHARE * median_ms;
}
